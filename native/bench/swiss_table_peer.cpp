// The gallery's Swiss table. It is a set of ints, so it keeps the low half of each key.
#include "bench/swiss_table.hpp"

#include <algorithm>

#include "bench/table_kernels.hpp"

namespace cachewalk {
namespace {

class SwissTable {
 public:
  explicit SwissTable(std::uint32_t slots)
      : set_{std::vector(slots, empty), std::vector(slots, 0)} {}

  void insert(std::uint64_t key, std::uint32_t /*value*/) { set_.insert(static_cast<int>(key)); }
  bool erase(std::uint64_t key) {
    set_.erase(static_cast<int>(key));
    return true;
  }
  [[nodiscard]] std::size_t size() const {
    return std::ranges::count_if(set_.control, [](std::int8_t byte) { return byte >= 0; });
  }
  [[nodiscard]] std::uint32_t value_of(std::uint64_t key) const {
    return set_.contains(static_cast<int>(key)) ? 1 : 0;
  }

 private:
  Set set_;
};

}  // namespace

std::vector<KernelEntry> linked_kernels() { return table_benchmark<SwissTable>(); }

}  // namespace cachewalk
