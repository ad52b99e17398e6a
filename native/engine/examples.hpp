// A `say` of a tour or a preset states what that example shows. Links and figures store it as plain
// ops, and readers change the settings round it. So the engine knows such a sentence by its text,
// and shows it only in a run that is the example's own, give or take the sentence's Leeway.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/description.hpp"
#include "engine/plan.hpp"
#include "memory/cache.hpp"

namespace cachewalk {

// All that decides a run, but for its ops.
struct Circumstances {
  Params params;
  CacheSpec cache;
  std::uint64_t seed = 1;
  std::optional<std::string> data;   // its start, as the user gave it
  std::vector<std::string> compare;  // under Compare: the name, and then each variant's value
};

class Examples {
 public:
  Examples(const Description& description, Circumstances circumstances);

  // Whether the op is a `say` of one of the scene's examples.
  [[nodiscard]] bool owns(const Op& op) const { return find(op) != nullptr; }
  // Whether the last of `ops`, a `say`, may be shown. An author's own always may.
  [[nodiscard]] bool allow(std::span<const PlannedOp> ops) const;
  [[nodiscard]] bool under_compare() const { return !circumstances_.compare.empty(); }

  struct Sentence {
    std::string text;
    Params params;                   // the example's
    const Preset* preset = nullptr;  // null for the tour
  };

 private:
  void collect_tours(const Params& defaults);
  void collect(const std::string& ops, const Params& params, const Preset* preset);
  [[nodiscard]] const Sentence* find(const Op& op) const;

  const Description* description_;
  Circumstances circumstances_;
  std::vector<Sentence> sentences_;
};

}  // namespace cachewalk
