// Keys that cluster make a table quadratic. This stops such a run early, and says why.
#pragma once

#include <cstdint>

#include "engine/op_table.hpp"
#include "engine/text.hpp"
#include "memory/failure.hpp"

namespace cachewalk::hash_scene {

class ProbeBudget {
 public:
  explicit ProbeBudget(bool mixed) : mixed_(mixed) {}

  // Counts the probes of one key. `rebuilt` says that it made the table rehash without growing.
  void spend(std::uint64_t probes, OpProgress op, bool rebuilt) {
    if (op.done == 0) op_excess_ = 0;
    const std::int64_t excess = static_cast<std::int64_t>(probes) - probes_a_key;
    op_excess_ += excess;
    run_excess_ += excess;
    const std::int64_t pace = op_excess_ / (op.done + 1);
    const std::int64_t to_come = op_excess_ > telling_excess ? pace * (op.units - op.done - 1) : 0;
    if (run_excess_ + to_come <= most_excess) return;
    const char* const cause = mixed_ ? "the table is too crowded" : "the keys cluster";
    const char* const cure = mixed_ ? "a lower maxLoad, or more buckets" : "hash=mixed";
    fail(cat(rebuilt ? "tombstones keep forcing a rebuild" : cause, ": these take ",
             counted(pace + probes_a_key, "probe"), " each. Try ", rebuilt ? "more buckets" : cure,
             ". A run is limited to 100 probes a key, and 100,000,000 more"));
  }

 private:
  static constexpr std::int64_t probes_a_key = 100;
  static constexpr std::int64_t most_excess = 100'000'000;
  // From here on, an op is judged by its pace so far.
  static constexpr std::int64_t telling_excess = 5'000'000;

  bool mixed_;
  std::int64_t op_excess_ = 0;
  std::int64_t run_excess_ = 0;
};

}  // namespace cachewalk::hash_scene
