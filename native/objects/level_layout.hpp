// One level of a tree whose nodes differ in width. If they do not fit side by side, every second
// one steps down, under a gap through which its arrow can pass.
#pragma once

#include <span>
#include <vector>

namespace cachewalk::picture {

struct LevelLayout {
  static constexpr float passage = 10;  // the width of such a gap

  LevelLayout(std::span<const float> widths, float room);

  std::vector<float> centres;  // none if they do not fit even so
  bool is_staggered = false;
};

}  // namespace cachewalk::picture
