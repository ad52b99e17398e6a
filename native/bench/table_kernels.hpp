// What is timed of a hash table, ours or a peer's. `Table` is made from a number of buckets, and
// has `insert(key, value)`, `value_of(key)` (0 if absent), `erase(key)` and `size()`.
#pragma once

#include <bit>
#include <optional>

#include "bench/kernel.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {

enum class TableWork : std::uint8_t { insert, hit, miss, erase };

// No table grows while it is timed.
inline constexpr double table_max_load = 0.96;

template <class Table, TableWork work>
class TableKernel final : public Kernel {
 public:
  // The buckets are the power of two that keeps the load within `load_percent`.
  TableKernel(const KernelSetup& setup, std::uint32_t load_percent)
      : buckets_(std::bit_ceil((setup.size * 100 + load_percent - 1) / load_percent)) {
    Random random(setup.seed);
    for (std::uint32_t i = 0; i < setup.size; ++i) keys_.push_back(random.next());
    // Not in the order of insertion, in which a chained table's nodes lie in memory.
    asked_ = keys_;
    for (std::uint32_t i = setup.size; i > 1; --i)
      std::swap(asked_[i - 1], asked_[random.below(i)]);
    if (work == TableWork::miss) {
      for (std::uint64_t& key : asked_) key = random.next();
    }
    if (!changes_table) refill();
  }

  bool reset() override {
    if (work == TableWork::insert) table_.emplace(buckets_);
    if (work == TableWork::erase) refill();
    return changes_table;
  }

  void run() override {
    if (work == TableWork::insert) return insert_all();
    Table& table = *table_;
    std::uint64_t sum = 0;
    for (const std::uint64_t key : asked_) {
      sum += work == TableWork::erase ? table.erase(key) : table.value_of(key);
    }
    sum_ = sum;
  }

  [[nodiscard]] std::uint64_t result() const override {
    std::uint64_t hash = mix(sum_) + table_->size();
    for (const std::uint64_t key : keys_) hash = mix(hash + table_->value_of(key));
    return hash;
  }

 private:
  static constexpr bool changes_table = work == TableWork::insert || work == TableWork::erase;

  void insert_all() {
    Table& table = *table_;
    std::uint32_t value = 0;
    for (const std::uint64_t key : keys_) table.insert(key, ++value);
  }

  void refill() {
    table_.emplace(buckets_);
    insert_all();
  }

  std::uint32_t buckets_;
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> asked_;
  std::optional<Table> table_;
  std::uint64_t sum_ = 0;
};

struct TableNames {
  const char* insert = "insert";
  const char* hit = "hit";
  const char* miss = "miss";
  const char* erase = "erase";
};

// The four kernels of the benchmark, at up to half load: the peer's default.
template <class Table>
std::vector<KernelEntry> table_benchmark(const TableNames& names = {}) {
  return {kernel<TableKernel<Table, TableWork::insert>, 50U>(names.insert),
          kernel<TableKernel<Table, TableWork::hit>, 50U>(names.hit),
          kernel<TableKernel<Table, TableWork::miss>, 50U>(names.miss),
          kernel<TableKernel<Table, TableWork::erase>, 50U>(names.erase)};
}

}  // namespace cachewalk
