// Points and axis-aligned boxes, in two or three dimensions. Both answer
// low(axis) and high(axis), so one algorithm serves either. Boxes are
// closed: two that only share an edge touch.
#pragma once

#include <cstdint>

namespace cachewalk {

// How much of a box lies in a region.
enum class Overlap : std::uint8_t { none, part, whole };

template <class Number, int Dimensions>
struct Location {
  using Real = Number;
  static constexpr int dimensions = Dimensions;

  Real at[Dimensions];

  [[nodiscard]] Real low(int axis) const { return at[axis]; }
  [[nodiscard]] Real high(int axis) const { return at[axis]; }
};

template <class Number, int Dimensions>
struct Bounds {
  using Real = Number;
  static constexpr int dimensions = Dimensions;

  Real min[Dimensions];
  Real max[Dimensions];

  [[nodiscard]] Real low(int axis) const { return min[axis]; }
  [[nodiscard]] Real high(int axis) const { return max[axis]; }
  [[nodiscard]] Real size(int axis) const { return max[axis] - min[axis]; }
  [[nodiscard]] Real middle(int axis) const {
    return (min[axis] + max[axis]) / 2;
  }

  // These two count edges: a branch for each would be mispredicted, and
  // compilers turn even | into branches.
  template <class Shape>
  [[nodiscard]] bool touches(const Shape& shape) const {
    int apart = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      apart += shape.high(axis) < min[axis];
      apart += shape.low(axis) > max[axis];
    }
    return apart == 0;
  }

  template <class Shape>
  [[nodiscard]] bool contains(const Shape& shape) const {
    int sticks_out = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      sticks_out += shape.low(axis) < min[axis];
      sticks_out += shape.high(axis) > max[axis];
    }
    return sticks_out == 0;
  }

  [[nodiscard]] Overlap overlap(const Bounds& box) const {
    if (!touches(box)) return Overlap::none;
    return contains(box) ? Overlap::whole : Overlap::part;
  }

  // A quarter, or in 3D an eighth. Bit 0 of `which` picks the upper half
  // along x, bit 1 along y and bit 2 along z.
  [[nodiscard]] Bounds part(int which) const {
    Bounds half{};
    for (int axis = 0; axis < Dimensions; ++axis) {
      const bool upper = (which >> axis & 1) != 0;
      half.min[axis] = upper ? middle(axis) : min[axis];
      half.max[axis] = upper ? max[axis] : middle(axis);
    }
    return half;
  }

  static constexpr int no_part = -1;

  // The part that holds all of `shape`. A point on a dividing line belongs
  // to the upper side.
  template <class Shape>
  [[nodiscard]] int part_holding(const Shape& shape) const {
    int which = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const Real line = middle(axis);
      if (shape.low(axis) < line && line < shape.high(axis)) return no_part;
      which |= int{shape.low(axis) >= line} << axis;
    }
    return which;
  }
};

}  // namespace cachewalk
