// The globals and the calls beside the exhibits, each a card with a row for each variable.
#pragma once

#include <span>

#include "objects/easel.hpp"
#include "objects/survey.hpp"

namespace cachewalk::picture {

// Call it after the exhibits are drawn. What does not fit is folded away, and last of all the
// current call's variables and what the step wrote.
void draw_frame_column(Easel& easel, Rect area, std::span<const FrameRows> frames);

}  // namespace cachewalk::picture
