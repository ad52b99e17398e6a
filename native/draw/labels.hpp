// Words on a picture of space. One that would leave the frame, or cover an earlier one, is left
// out.
#pragma once

#include <string_view>
#include <vector>

#include "draw/canvas.hpp"

namespace cachewalk {

class Labels {
 public:
  Labels(Canvas& canvas, Rect frame) : canvas_(&canvas), frame_(frame) {}

  // As Canvas::text. Returns whether it was written, so that another place can be tried.
  bool write(Point place, std::string_view text, const TextStyle& style);

 private:
  Canvas* canvas_;
  Rect frame_;
  std::vector<Rect> written_;
};

}  // namespace cachewalk
