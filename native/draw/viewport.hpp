// Fits a rectangle of a scene's own space into one of the pane, then applies the reader's pan and
// zoom, if the scene has called canvas.allow(Navigation::pan).
#pragma once

#include "draw/canvas.hpp"

namespace cachewalk {

struct Viewport {
  double scale = 1;
  double origin_x = 0;
  double origin_y = 0;
  double y_sign = 1;
  Rect home;  // where it lies without the reader's pan and zoom

  Viewport() = default;
  Viewport(const View& view, Rect frame, double x0, double y0, double x1, double y1,
           bool y_up = false);

  [[nodiscard]] Point to_pane(double x, double y) const {
    return {static_cast<float>(origin_x + x * scale),
            static_cast<float>(origin_y + y * scale * y_sign)};
  }
  [[nodiscard]] Rect to_pane(double x0, double y0, double x1, double y1) const;
  [[nodiscard]] double x_at(Point point) const { return (point.x - origin_x) / scale; }
  [[nodiscard]] double y_at(Point point) const { return (point.y - origin_y) / scale * y_sign; }
  // Sets a population's scale and origin.
  void place(Population& population) const;
};

}  // namespace cachewalk
