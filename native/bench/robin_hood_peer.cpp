#include <tsl/robin_map.h>

#include "bench/table_kernels.hpp"
#include "structures/hashing/hashing.hpp"

namespace cachewalk {
namespace {

class RobinMap {
 public:
  explicit RobinMap(std::uint32_t buckets) : map_(buckets) { map_.max_load_factor(table_max_load); }

  void insert(std::uint64_t key, std::uint32_t value) { map_.insert({key, value}); }
  bool erase(std::uint64_t key) { return map_.erase(key) != 0; }
  [[nodiscard]] std::size_t size() const { return map_.size(); }
  [[nodiscard]] std::uint32_t value_of(std::uint64_t key) const {
    const auto found = map_.find(key);
    return found != map_.end() ? found->second : 0;
  }

 private:
  struct Hash {
    std::size_t operator()(std::uint64_t key) const { return IntegerKeys::hash(key); }
  };

  tsl::robin_map<std::uint64_t, std::uint32_t, Hash> map_;
};

}  // namespace

std::vector<KernelEntry> linked_kernels() { return table_benchmark<RobinMap>(); }

}  // namespace cachewalk
