#include "draw/viewport.hpp"

#include <algorithm>
#include <cmath>

namespace cachewalk {

Viewport::Viewport(const View& view, Rect frame, double x0, double y0, double x1, double y1,
                   bool y_up)
    : y_sign(y_up ? -1 : 1) {
  const double across = std::max(1.0F, frame.w) / std::max(x1 - x0, 1e-30);
  scale = std::min(across, std::max(1.0F, frame.h) / std::max(y1 - y0, 1e-30));
  home = frame.inset((frame.w - static_cast<float>((x1 - x0) * scale)) / 2,
                     (frame.h - static_cast<float>((y1 - y0) * scale)) / 2);
  scale *= view.zoom;
  origin_x = frame.centre().x * view.zoom + view.pan_x - (x0 + x1) / 2 * scale;
  origin_y = frame.centre().y * view.zoom + view.pan_y - (y0 + y1) / 2 * scale * y_sign;
}

Rect Viewport::to_pane(double x0, double y0, double x1, double y1) const {
  const Point a = to_pane(x0, y0);
  const Point b = to_pane(x1, y1);
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::fabs(b.x - a.x), std::fabs(b.y - a.y)};
}

void Viewport::place(Population& population) const {
  population.scale = {static_cast<float>(scale), static_cast<float>(scale * y_sign)};
  population.origin = to_pane(0, 0);
}

}  // namespace cachewalk
