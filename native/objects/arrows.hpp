// What is drawn once all boxes have their places: arrows, name tags, remarks and miss marks.
#pragma once

#include "objects/easel.hpp"

namespace cachewalk::picture {

// All of it stays within `area`.
void draw_arrows(Easel& easel, Rect area);

// Whether a straight line keeps clear of the boxes, other than those that it begins and ends in.
bool is_line_clear(const Easel& easel, Point from, Point to);

}  // namespace cachewalk::picture
