// The narrow phase of collision detection: do these two shapes touch? Every
// pair of points, circles and axis-aligned boxes comes down to one of two
// questions: is a distance short enough, or do spans overlap on each axis?
//
// Shapes are closed, so two that only just meet touch.
//
// After Ericson, "Real-Time Collision Detection", chapters 4, 5 and 11.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "structures/spatial/bounds.hpp"

namespace cachewalk {

enum class Form : std::uint32_t { point, circle, box };

struct Collider {
  float x, y;  // the centre
  // Both are the radius of a circle, and 0 for a point.
  float half_width, half_height;
  Form form;

  [[nodiscard]] Bounds<float, 2> bounds() const {
    return {{x - half_width, y - half_height},
            {x + half_width, y + half_height}};
  }
};

// A float cannot hold 45.3, so a box that should end there may fall short by
// a few millionths. `tolerant` takes such near misses for the same number.
enum class Rounding : std::uint8_t { strict, tolerant };

template <class Probe, Rounding rounding = Rounding::strict>
class NarrowPhase {
 public:
  static bool touch(const Collider& first, const Collider& second) {
    const Collider a = probe.load(first);
    const Collider b = probe.load(second);
    const Slack slack = slack_for(a, b);
    if (a.form != Form::box && b.form != Form::box) {
      return within_reach(a, b.x, b.y, b.half_width, slack);
    }
    if (a.form == Form::circle) return circle_and_box(a, b, slack);
    if (b.form == Form::circle) return circle_and_box(b, a, slack);
    return spans_overlap(a.bounds(), b.bounds(), slack);
  }

 private:
  struct Slack {
    float x, y;
  };

  // Comparing squares spares a square root.
  static bool within_reach(const Collider& a, float x, float y, float radius,
                           Slack slack) {
    const float dx = snap(x - a.x, 0, slack.x);
    const float dy = snap(y - a.y, 0, slack.y);
    probe.step("offset", dx, dy, a.x, a.y);  // mark: float dx ...
    const float reach = a.half_width + radius;
    const float distance_squared =
        snap(dx * dx + dy * dy, reach * reach, 2 * reach * (slack.x + slack.y));
    probe.step("distance", distance_squared);
    probe.step("reach", reach * reach, a.half_width, radius);  // mark: next
    return distance_squared <= reach * reach;
  }

  // If any point of the box is in the circle, the nearest one is.
  static bool circle_and_box(const Collider& circle, const Collider& box,
                             Slack slack) {
    const auto [low, high] = box.bounds();
    const float x = std::clamp(circle.x, low[0], high[0]);
    const float y = std::clamp(circle.y, low[1], high[1]);
    probe.step("nearest", x, y);  // mark: float x = std::clamp ...
    return within_reach(circle, x, y, 0, slack);
  }

  // A gap along either axis is a line that separates the two.
  static bool spans_overlap(const Bounds<float, 2>& a,
                            const Bounds<float, 2>& b, Slack slack) {
    const float x_from = std::max(a.min[0], b.min[0]);
    const float x_to = snap(std::min(a.max[0], b.max[0]), x_from, slack.x);
    probe.step("span-x", x_from, x_to);  // mark: float x_from ...
    if (x_from > x_to) return false;
    const float y_from = std::max(a.min[1], b.min[1]);
    const float y_to = snap(std::min(a.max[1], b.max[1]), y_from, slack.y);
    probe.step("span-y", y_from, y_to);  // mark: float y_from ...
    return y_from <= y_to;
  }

  // The most by which rounding can have moved the two shapes' edges.
  static Slack slack_for(const Collider& a, const Collider& b) {
    constexpr float epsilon = std::numeric_limits<float>::epsilon();
    const float x = std::abs(a.x) + std::abs(b.x);
    const float y = std::abs(a.y) + std::abs(b.y);
    return {epsilon * (x + a.half_width + b.half_width),
            epsilon * (y + a.half_height + b.half_height)};
  }

  static float snap(float value, float to, float slack) {
    if constexpr (rounding == Rounding::strict) return value;
    return std::abs(value - to) <= slack ? to : value;
  }

  static constexpr Probe probe{};
};

}  // namespace cachewalk
