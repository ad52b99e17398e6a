// How a boid steers (Reynolds, "Flocks, Herds, and Schools", 1987): away
// from those that crowd it, along with those it sees, and towards their
// middle. Real is float for one boid, or Float4 for four at once, and each
// lane gets the bits that a lone float would.
//
// Invariant: nothing depends on the order in which neighbours are met. Float
// addition is not associative, so their sums are kept in fixed point.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "structures/boids/boid_lanes.hpp"

namespace cachewalk::boids {

// Lengths are in the world's units, and speeds in units a tick.
inline constexpr float sight = 16;
inline constexpr float slowest = 0.9F;
inline constexpr float fastest = 1.8F;
inline constexpr float fear_radius = 56;
inline constexpr float wall_margin = 28;

struct Rules {
  Vec2<float> world;
  float separation = 1;
  float alignment = 1;
  float cohesion = 1;
  bool hunted = false;
  Vec2<float> predator{};
};

// Floats near `shift` are 1/1024 apart, so adding it rounds a term to that
// and leaves it in the low bits, in one instruction. The shifts are taken
// off at the end. 131,071 terms as long as `sight` still fit.
template <class Real>
class FixedSum {
 public:
  // `mask` is -1 in the lanes that count, and 0 in the others.
  void add(Real term, Whole<Real> mask) {
    bits_ += std::bit_cast<Bits>(term + shift) & std::bit_cast<Bits>(mask);
  }

  [[nodiscard]] Real total(Whole<Real> terms) const {
    const Bits shifts =
        std::bit_cast<Bits>(terms) * std::bit_cast<std::uint32_t>(shift);
    return to_float(std::bit_cast<Whole<Real>>(bits_ - shifts)) * (1.0F / 1024);
  }

 private:
  using Bits =
      std::conditional_t<lanes_of<Real> == 1, std::uint32_t, Unsigned4>;
  static constexpr float shift = 12288;

  Bits bits_{};
};

// Sums over the boids within sight of one, itself included.
template <class Real>
struct Neighbourhood {
  Whole<Real> count;
  Vec2<Real> offset, velocity, push;
  std::uint32_t candidates;  // those that the search offered
};

inline void set_lane(Neighbourhood<Float4>& four, std::uint32_t i,
                     const Neighbourhood<float>& one) {
  four.count[i] = one.count;
  set_lane(four.offset, i, one.offset);
  set_lane(four.velocity, i, one.velocity);
  set_lane(four.push, i, one.push);
  four.candidates += one.candidates;
}

template <class Real>
class Tally {
 public:
  // A lane that is not `near` adds zeros, which costs less than a branch.
  [[gnu::always_inline]] void add(Whole<Real> near, Vec2<Real> offset,
                                  Real distance_squared, Vec2<float> velocity) {
    const Real closeness = 1.0F / (distance_squared + 1.0F);
    offset_x_.add(offset.x, near);
    offset_y_.add(offset.y, near);
    push_x_.add(offset.x * closeness, near);
    push_y_.add(offset.y * closeness, near);
    velocity_x_.add(velocity.x - Real{}, near);
    velocity_y_.add(velocity.y - Real{}, near);
    count_ -= near;
  }

  [[nodiscard, gnu::always_inline]] Neighbourhood<Real> totals() const {
    return {count_,
            {offset_x_.total(count_), offset_y_.total(count_)},
            {velocity_x_.total(count_), velocity_y_.total(count_)},
            {push_x_.total(count_), push_y_.total(count_)},
            candidates};
  }

  std::uint32_t candidates = 0;

 private:
  FixedSum<Real> offset_x_, offset_y_, push_x_, push_y_;
  FixedSum<Real> velocity_x_, velocity_y_;
  Whole<Real> count_{};
};

template <class Real>
struct Motion {
  Vec2<Real> position, velocity;
};

template <class Real>
struct Forces {
  Vec2<Real> separation, alignment, cohesion;
};

template <class Real>
Forces<Real> forces_on(const Motion<Real>& boid,
                       const Neighbourhood<Real>& seen, const Rules& rules) {
  const Real share = 1.0F / to_float(seen.count);
  return {seen.push * (-0.15F * rules.separation),
          (seen.velocity * share - boid.velocity) * (0.1F * rules.alignment),
          seen.offset * share * (0.014F * rules.cohesion)};
}

// Away from the predator, and from the world's edges.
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

}  // namespace cachewalk::boids
