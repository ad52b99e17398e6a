// The globals and the calls, each a card with a row for each variable.
#pragma once

#include <span>

#include "objects/easel.hpp"
#include "objects/survey.hpp"

namespace cachewalk::picture {

// Call these after the exhibits are drawn. What does not fit is folded away, and last of all the
// current call's variables and what the step wrote.
// Beside the exhibits, with arrows to them.
void draw_frame_column(Easel& easel, Rect area, std::span<const FrameRows> frames);
// Over the exhibits where there is no room beside them, as lines of text.
void draw_frame_strip(Easel& easel, Rect area, std::span<const FrameRows> frames);
inline constexpr float strip_line_height = 24;

}  // namespace cachewalk::picture
