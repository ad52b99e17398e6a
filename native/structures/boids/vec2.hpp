// A vector in the plane. Real is a float, or a Float4 for four boids' vectors.
#pragma once

namespace cachewalk::boids {

template <class Real>
struct Vec2 {
  Real x, y;

  Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  Vec2 operator*(auto factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] Real length_squared() const { return x * x + y * y; }
};

}  // namespace cachewalk::boids
