#include "bench/table_kernels.hpp"
#include "memory/probe.hpp"
#include "structures/hashing/chained_table.hpp"
#include "structures/hashing/open_addressing.hpp"
#include "structures/hashing/robin_hood.hpp"

namespace cachewalk {
namespace {

template <template <class...> class Table, auto... sequence>
class Ours : public Table<std::uint64_t, std::uint32_t, IntegerKeys, NullProbe> {
 public:
  explicit Ours(std::uint32_t buckets)
      : Table<std::uint64_t, std::uint32_t, IntegerKeys, NullProbe>(
            sequence..., BucketCount(buckets, {table_max_load})) {}

  [[nodiscard]] std::uint32_t value_of(std::uint64_t key) const {
    const auto* const entry = this->find(key);
    return entry != nullptr ? entry->value : 0;
  }
};

// Measure's tables are fuller than the benchmark's, as only then does probing matter.
template <class Table>
void add_searches(std::vector<KernelEntry>& entries, const char* hit, const char* miss) {
  entries.push_back(kernel<TableKernel<Table, TableWork::hit>, 90U>(hit));
  entries.push_back(kernel<TableKernel<Table, TableWork::miss>, 90U>(miss));
}

}  // namespace

std::vector<KernelEntry> linked_kernels() {
  std::vector<KernelEntry> entries = table_benchmark<Ours<RobinHood>>();
  add_searches<Ours<RobinHood>>(entries, "robin-hood/hit", "robin-hood/miss");
  add_searches<Ours<OpenAddressing, Sequence::linear>>(entries, "linear/hit", "linear/miss");
  add_searches<Ours<OpenAddressing, Sequence::quadratic>>(entries, "quadratic/hit",
                                                          "quadratic/miss");
  add_searches<Ours<OpenAddressing, Sequence::double_hashing>>(entries, "double/hit",
                                                               "double/miss");
  add_searches<Ours<ChainedTable>>(entries, "chained/hit", "chained/miss");
  return entries;
}

}  // namespace cachewalk
