// The same operations for one lane and for four, so that the flock's code is
// written once over a type Real: float for one boid, or Float4 for four.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "structures/basics/simd.hpp"

namespace cachewalk::boids {

template <class Real>
inline constexpr std::uint32_t lanes_of = sizeof(Real) / sizeof(float);
template <class Real>
using Whole = std::conditional_t<lanes_of<Real> == 1, std::int32_t, Int4>;

template <class Real>
struct Vec2 {
  Real x, y;

  Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  Vec2 operator*(auto factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] Real length_squared() const { return x * x + y * y; }
};

using cachewalk::select, cachewalk::square_root, cachewalk::to_float;
inline float select(bool mask, float yes, float no) { return mask ? yes : no; }
inline float square_root(float x) { return std::sqrt(x); }
inline float to_float(std::int32_t x) { return static_cast<float>(x); }

// -1 in each lane where a comparison holds, and 0 in the others.
inline std::int32_t mask(bool holds) { return holds ? -1 : 0; }
inline Int4 mask(Int4 holds) { return holds; }

inline bool any(std::int32_t mask) { return mask != 0; }
inline bool any(Int4 mask) { return lane_bits(mask) != 0; }

inline std::int32_t total(std::int32_t x) { return x; }
inline std::int32_t total(Int4 x) { return sum_of_lanes(x); }

inline float least(float x) { return x; }
inline float least(Float4 x) {
  const Float4 far = __builtin_shufflevector(x, x, 2, 3, 0, 1);
  const Float4 pair = select(far < x, far, x);
  const Float4 next = __builtin_shufflevector(pair, pair, 1, 0, 3, 2);
  return select(next < pair, next, pair)[0];
}
float most(auto x) { return -least(-x); }

inline Vec2<float> lane(Vec2<float> one, std::uint32_t /*i*/) { return one; }
inline Vec2<float> lane(Vec2<Float4> four, std::uint32_t i) {
  return {four.x[i], four.y[i]};
}

inline void set_lane(Vec2<float>& one, std::uint32_t /*i*/, Vec2<float> to) {
  one = to;
}
inline void set_lane(Vec2<Float4>& four, std::uint32_t i, Vec2<float> to) {
  four.x[i] = to.x;
  four.y[i] = to.y;
}

template <class Real>
Real clamped(Real x, float low, float high) {
  x = select(x < low, Real{} + low, x);
  return select(x > high, Real{} + high, x);
}

}  // namespace cachewalk::boids
