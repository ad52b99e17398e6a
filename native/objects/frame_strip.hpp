// The globals and the calls as lines of text over the exhibits, where there is no room beside them.
#pragma once

#include <span>

#include "objects/easel.hpp"
#include "objects/survey.hpp"

namespace cachewalk::picture {

inline constexpr float strip_line_height = 24;

// Call it after the exhibits are drawn. What does not fit is folded away, as in the column.
void draw_frame_strip(Easel& easel, Rect area, std::span<const FrameRows> frames);

}  // namespace cachewalk::picture
