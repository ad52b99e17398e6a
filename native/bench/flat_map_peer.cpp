// Boost's open-addressing table, in the forms that match the Swiss table and Robin Hood.
// The linter passes over this file where Boost is not installed.
#if __has_include(<boost/unordered/unordered_flat_map.hpp>) || !defined(__clang_analyzer__)
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "bench/swiss_table.hpp"
#include "bench/table_kernels.hpp"
#include "structures/hashing/hashing.hpp"

// Boost knows nothing of wasm's SIMD. With -msse2, Emscripten turns its SSE2 into that.
// Boost undefines the macro that tells its choice, but only its SIMD group has `storage`.
template <class Group>
constexpr bool matches_with_simd = requires { Group::dummy_group_type::storage; };
static_assert(matches_with_simd<boost::unordered::detail::foa::group15>);

namespace cachewalk {
namespace {

// `is_avalanching` spares Boost a mixing step of its own.
struct SwissHash {
  using is_avalanching = void;
  std::size_t operator()(int key) const { return hash(key); }
};

struct RobinHoodHash {
  using is_avalanching = void;
  std::size_t operator()(std::uint64_t key) const { return IntegerKeys::hash(key); }
};

// Boost counts 15 slots to a group of 16 bytes, so this many make as many groups as ours has.
constexpr std::uint32_t as_many_groups(std::uint32_t slots) { return slots / 16 * 15 - 1; }

// The work of swiss_table_peer.cpp, for a set or for a map whose values go unread.
template <class Table>
class IntKeys {
 public:
  explicit IntKeys(std::uint32_t slots) : table_(as_many_groups(slots)) {}

  void insert(std::uint64_t key, std::uint32_t value) {
    if constexpr (requires { typename Table::mapped_type; }) {
      table_.try_emplace(static_cast<int>(key), value);
    } else {
      table_.insert(static_cast<int>(key));
    }
  }
  bool erase(std::uint64_t key) {
    table_.erase(static_cast<int>(key));
    return true;
  }
  [[nodiscard]] std::size_t size() const { return table_.size(); }
  [[nodiscard]] std::uint32_t value_of(std::uint64_t key) const {
    return table_.contains(static_cast<int>(key)) ? 1 : 0;
  }

 private:
  Table table_;
};

// The work of robin_hood_kernels.cpp.
class WideMap {
 public:
  explicit WideMap(std::uint32_t slots) : map_(as_many_groups(slots)) {}

  void insert(std::uint64_t key, std::uint32_t value) { map_.try_emplace(key, value); }
  bool erase(std::uint64_t key) { return map_.erase(key) != 0; }
  [[nodiscard]] std::size_t size() const { return map_.size(); }
  [[nodiscard]] std::uint32_t value_of(std::uint64_t key) const {
    const auto found = map_.find(key);
    return found != map_.end() ? found->second : 0;
  }

 private:
  boost::unordered_flat_map<std::uint64_t, std::uint32_t, RobinHoodHash> map_;
};

template <class Table>
void add(std::vector<KernelEntry>& entries, const TableNames& names) {
  for (const KernelEntry& entry : table_benchmark<Table>(names)) entries.push_back(entry);
}

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  std::vector<KernelEntry> entries;
  add<IntKeys<boost::unordered_flat_map<int, std::uint32_t, SwissHash>>>(
      entries, {"map/insert", "map/hit", "map/miss", "map/erase"});
  add<IntKeys<boost::unordered_flat_set<int, SwissHash>>>(
      entries, {"set/insert", "set/hit", "set/miss", "set/erase"});
  add<IntKeys<boost::unordered_flat_set<int>>>(
      entries, {"own-hash/insert", "own-hash/hit", "own-hash/miss", "own-hash/erase"});
  add<WideMap>(entries, {"wide/insert", "wide/hit", "wide/miss", "wide/erase"});
  return entries;
}

}  // namespace cachewalk
#endif
