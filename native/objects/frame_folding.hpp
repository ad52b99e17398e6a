// Chooses which frames and variables show when not all of them fit.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "objects/survey.hpp"

namespace cachewalk::picture {

struct ShownFrame {
  const FrameRows* frame = nullptr;
  std::vector<const Row*> rows;
  bool is_shut = false;            // it is one line
  std::uint32_t calls_before = 0;  // that are left out between it and the one before
  std::size_t rows_left_out = 0;
};
using ShownFrames = std::vector<ShownFrame>;

// All of them, with the rows for which `shows` holds.
ShownFrames unfolded(std::span<const FrameRows> frames,
                     const std::function<bool(const Row&)>& shows);
// Folds them until `fits` holds, or there is nothing left to fold.
void fold_frames(ShownFrames& frames, const std::function<bool(const ShownFrames&)>& fits);

}  // namespace cachewalk::picture
