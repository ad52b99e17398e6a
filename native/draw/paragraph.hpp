// Text of several lines.
#pragma once

#include <string_view>

#include "draw/canvas.hpp"

namespace cachewalk {

// Wraps at spaces. Takes the room that it needs off the top of `area`.
void draw_paragraph(Canvas& canvas, Rect& area, std::string_view text, const TextStyle& style = {});

}  // namespace cachewalk
