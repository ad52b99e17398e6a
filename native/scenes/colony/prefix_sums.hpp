// A row of counts whose running totals can be changed and searched in logarithmic time: a binary
// indexed tree (Fenwick, 1994).
#pragma once

#include <cstdint>

#include "memory/arena.hpp"

namespace cachewalk::colony_scene {

class PrefixSums {
 public:
  // The row grows, with zeros, to take in `index`.
  void add(std::uint32_t index, int change) {
    while (index >= sums_.size()) {
      const std::uint32_t total = sums_.back();
      sums_.resize(2 * sums_.size());
      sums_.back() = total;
    }
    for (; index < sums_.size(); index |= index + 1) sums_[index] += change;
  }

  // The first index at which the running total exceeds `rank`, which is less than the whole sum.
  [[nodiscard]] std::uint32_t index_of(std::uint32_t rank) const {
    std::uint32_t index = 0;
    for (std::size_t stride = sums_.size() / 2; stride > 0; stride /= 2) {
      if (sums_[index + stride - 1] > rank) continue;
      rank -= sums_[index + stride - 1];
      index += stride;
    }
    return index;
  }

 private:
  // A power of two of them. Each is the sum of the counts from i & (i + 1) to i.
  NoteVector<std::uint32_t> sums_ = NoteVector<std::uint32_t>(1);
};

}  // namespace cachewalk::colony_scene
