// Boids (Reynolds, "Flocks, Herds, and Schools", 1987). In each tick every boid
// finds those within its sight, and steers by three rules. No boid leads, and
// yet they flock.
//
// Here a Real is a float. flock_simd.hpp applies the same rules to four boids.
#pragma once

#include <cstdint>

#include "structures/boids/search.hpp"

namespace cachewalk::boids {

template <class Real>
struct Motion {
  Vec2<Real> position, velocity;
};

template <class Real>
struct Forces {
  Vec2<Real> separation, alignment, cohesion;
};

template <class Real>
Forces<Real> three_rules(const Motion<Real>& boid,
                         const Neighbourhood<Real>& seen, const Rules& rules,
                         auto probe) {
  probe.step("forces");  // mark: .separation =
  return {
      // Steer away from those that crowd you,
      .separation = seen.crowding * (-0.15F * rules.separation),
      // the way that your neighbours fly,
      .alignment =
          (seen.mean_velocity - boid.velocity) * (0.1F * rules.alignment),
      // and towards their middle.
      .cohesion = seen.mean_offset * (0.014F * rules.cohesion),
  };
}

// Away from the world's edges, and from the predator.
template <class Real>
Vec2<Real> avoidance(Vec2<Real> at, const Rules& rules) {
  const Vec2<Real> inside{
      clamped(at.x, wall_margin, rules.world.x - wall_margin),
      clamped(at.y, wall_margin, rules.world.y - wall_margin)};
  const Vec2<Real> turn = (inside - at) * 0.006F;
  if (!rules.hunted) return turn;
  const Vec2<Real> away{at.x - rules.predator.x, at.y - rules.predator.y};
  const Real distance = square_root(away.length_squared() + 1.0F);
  const Real fear = clamped(1.0F - distance / fear_radius, 0, 1);
  return turn + away * (fear * 0.9F / distance);
}

template <class Real>
Motion<Real> moved(const Motion<Real>& boid, const Forces<Real>& forces,
                   const Rules& rules) {
  Vec2<Real> velocity = boid.velocity + forces.separation + forces.alignment +
                        forces.cohesion + avoidance(boid.position, rules);
  const Real speed = square_root(velocity.length_squared() + 1e-12F);
  velocity = velocity * (clamped(speed * 1.01F, slowest, fastest) / speed);
  const Vec2<Real> to = boid.position + velocity;
  return {{clamped(to.x, 0, rules.world.x), clamped(to.y, 0, rules.world.y)},
          velocity};
}

template <class Real>
struct Decision {
  Motion<Real> boid;
  Forces<Real> forces;
  Effort effort;
};

// What the boid in `slot` makes of its surroundings. It changes nothing.
Decision<float> decide(const auto& flock, std::uint32_t slot, auto probe) {
  const Motion<float> boid{flock.now.position(slot, probe),
                           flock.now.velocity(slot, probe)};
  const auto seen = look_around(flock, boid.position, probe);
  return {boid, three_rules(boid, seen, flock.rules, probe), seen.effort};
}

[[gnu::flatten]] Effort steer(auto& flock, std::uint32_t slot, auto probe) {
  const auto [boid, forces, effort] = decide(flock, slot, probe);
  const auto [position, velocity] = moved(boid, forces, flock.rules);
  flock.move(slot, position, velocity, probe);
  probe.step("steer", slot, 1);  // mark: .separation =
  return effort;
}

void tick(auto& flock, auto probe) {
  Effort effort;
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    effort += steer(flock, slot, probe);
  }
  flock.last_tick = effort;
  flock.regroup(probe);
  probe.step("tick");  // mark: .separation =
}

}  // namespace cachewalk::boids
