// The part of the plane that the close-up shows: 100 by 60 units, of a size that suits the shapes.
#pragma once

#include "structures/spatial/narrow_phase.hpp"

namespace cachewalk::collision_scene {

struct Window {
  static constexpr int width = 100;  // these four are in units
  static constexpr int height = 60;
  static constexpr int least_half = 3;  // the half sizes that a drag can give a shape
  static constexpr int most_half = 40;

  double unit = 1;  // 1, 2 or 5 times a power of ten
  double left = 0;  // these two are multiples of ten units
  double bottom = 0;

  [[nodiscard]] Bounds<float, 2> bounds() const;
  // A shape has changed. The window keeps still for any change that a drag or a click could make,
  // or the shape would jump from under the pointer.
  void follow(const Collider& before, const Collider& now, const Collider& other);
};

}  // namespace cachewalk::collision_scene
