// The world that boids fly in, and how they start out.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "structures/basics/random.hpp"
#include "structures/basics/trigonometry.hpp"
#include "structures/boids/storage.hpp"

namespace cachewalk::boids {

// Lengths are in the world's units, and speeds in units a tick.
inline constexpr float sight = 16;
inline constexpr float slowest = 0.9F;
inline constexpr float fastest = 1.8F;
inline constexpr float fear_radius = 56;
inline constexpr float wall_margin = 28;

struct Rules {
  Vec2<float> world;
  float separation = 1;  // these three are weights
  float alignment = 1;
  float cohesion = 1;
  bool hunted = false;
  Vec2<float> predator{};
};

// Twice as wide as high, and of the size at which `count` boids, spread
// evenly, would each see `density` others.
inline Vec2<float> world_for(std::uint32_t count, double density) {
  const double cells = count * pi / density;
  const double rows = std::max(4.0, std::sqrt(cells / 2));
  const auto height = static_cast<float>(std::floor(rows * sight));
  return {2 * height, height};
}

// Anywhere in the world, and heading along a slow swirl.
inline Boid hatch(std::uint32_t id, Vec2<float> world, std::uint64_t seed) {
  Random random(seed, id, 0);
  const float x = random.between(0, world.x);
  const float y = random.between(0, world.y);
  const double heading =
      2 * (sine(x / 90) + cosine(y / 70)) + random.between(-0.6F, 0.6F);
  const auto across = static_cast<float>(cosine(heading));
  return {{x, y}, {across, static_cast<float>(sine(heading))}, id};
}

}  // namespace cachewalk::boids
