#include "scenes/collisions/window.hpp"

#include <algorithm>
#include <cmath>

namespace cachewalk::collision_scene {
namespace {

// Ops carry six digits, so what a drag leaves alone may still change by this share of a unit.
constexpr double drift = 0.2;
// Shapes are too small for a window whose unit is this many times what they need.
constexpr double too_coarse = 4;

bool is_gesture(const Window& window, const Collider& before, const Collider& now) {
  const auto same = [&window](float a, float b) { return std::fabs(a - b) < drift * window.unit; };
  const auto reachable = [&window](float half) {
    const double units = half / window.unit;
    return units > Window::least_half - drift && units < Window::most_half + drift;
  };
  if (!window.bounds().contains(Location<float, 2>{{now.x, now.y}})) return false;
  const bool carried = now.form == before.form && same(now.half_width, before.half_width) &&
                       same(now.half_height, before.half_height);
  const bool reshaped =
      same(now.x, before.x) && same(now.y, before.y) &&
      (now.form == Form::point || (reachable(now.half_width) && reachable(now.half_height)));
  return carried || reshaped;
}

// The closest window that leaves a margin, even once it has been moved on to the grid.
Window window_round(const Bounds<float, 2>& both) {
  const double furthest = std::max({-both.min[0], both.max[0], -both.min[1], both.max[1]});
  double needed =
      std::max(both.size(0) / (Window::width - 16), both.size(1) / (Window::height - 16));
  if (needed == 0) needed = 1;
  needed = std::max({needed, furthest * 1e-4, 1e-6});
  double power = 1e-6;
  while (5 * power < needed) power *= 10;
  const double unit = power * (needed <= power ? 1 : needed <= 2 * power ? 2 : 5);
  const auto start = [&](int axis, int size) {
    return std::round((both.middle(axis) / unit - size / 2.0) / 10) * 10 * unit;
  };
  return {unit, start(0, Window::width), start(1, Window::height)};
}

}  // namespace

Bounds<float, 2> Window::bounds() const {
  return {{static_cast<float>(left), static_cast<float>(bottom)},
          {static_cast<float>(left + width * unit), static_cast<float>(bottom + height * unit)}};
}

void Window::follow(const Collider& before, const Collider& now, const Collider& other) {
  if (is_gesture(*this, before, now)) return;
  Bounds<float, 2> both = now.bounds();
  for (int axis = 0; axis < 2; ++axis) {
    both.min[axis] = std::min(both.min[axis], other.bounds().min[axis]);
    both.max[axis] = std::max(both.max[axis], other.bounds().max[axis]);
  }
  const Window closest = window_round(both);
  if (!bounds().contains(both) || closest.unit * too_coarse <= unit) *this = closest;
}

}  // namespace cachewalk::collision_scene
