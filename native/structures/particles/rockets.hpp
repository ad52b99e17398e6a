// Where particles come from. Rockets cross the sky, each with a smoke and a
// fire emitter, and each particle that fades is replaced in the same tick.
//
// Layouts visit particles in different orders, so nothing may depend on order:
// a new particle follows from the tick and its number among that tick's births.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "structures/basics/random.hpp"
#include "structures/particles/particle.hpp"

namespace cachewalk::particles {

class Clock {
 public:
  explicit Clock(std::uint64_t seed) : seed_(seed), key_(mix(seed)) {}

  void advance() { key_ = Random(seed_, ++tick_, 0).next(); }

  [[nodiscard]] Random for_birth(Kind kind, std::uint32_t number) const {
    return Random(key_ + number * 4 + kind);
  }
  [[nodiscard]] Random for_rocket(std::uint32_t number) const {
    return Random(key_ + number * 4 + 2);
  }
  [[nodiscard]] Random for_reading() const { return Random(key_ + 3); }
  // The rockets take turns at emitting.
  [[nodiscard]] std::uint32_t turn(std::uint32_t birth,
                                   std::uint32_t rockets) const {
    return (tick_ + birth) % rockets;
  }

 private:
  std::uint64_t seed_;
  std::uint64_t key_;
  std::uint32_t tick_ = 0;
};

struct Motion {
  float x, y, vx, vy;
};

// A rocket weaves about its altitude, as if on a spring.
struct Course {
  Motion motion;
  float altitude, stiffness;

  static Course launch(float altitude, Random random) {
    const float room = std::min(altitude, sky_height - altitude) - 24;
    const float reach = random.between(0.4F, 1) * std::min(room, 130.0F);
    const float swing = random.below(2) == 0 ? reach : -reach;
    const float speed = random.between(2.2F, 3.8F);
    const float stiffness = random.between(0.0003F, 0.001F);
    return {{-20, altitude + swing, speed, 0}, altitude, stiffness};
  }

  void fly(Random random) {
    motion.vy += (altitude - motion.y) * stiffness;
    motion.x += motion.vx;
    motion.y += motion.vy;
    if (motion.x > sky_width + 20) *this = launch(altitude, random);
  }
};

// A new particle, from somewhere on the stretch that the emitter last covered.
template <Kind kind>
[[gnu::always_inline]] inline Particle emit(const Motion& from, Random random) {
  // Two draws give eight 16-bit numbers, each made into one from -1 to 1.
  const std::array draws{random.next(), random.next()};
  const auto dice = std::bit_cast<std::array<std::int16_t, 8>>(draws);
  const auto roll = [&dice](int i) { return dice[i] * 0x1p-15F; };
  const bool hot = kind == fire;
  const float behind = (hot ? 5.5F : 11) + roll(0) / 2;
  const float thrust = hot ? 0.1F : -0.2F;
  const float life = hot ? 30 + 12 * roll(1) : 130 + 48 * roll(1);
  const float scale = hot ? 17 + 5 * roll(2) : 9 + 3 * roll(2);
  return {.x = from.x - from.vx * behind,
          .y = from.y - from.vy * behind,
          .vx = from.vx * thrust + 0.5F * roll(3),
          .vy = from.vy * thrust + (hot ? 0.22F : 0.3F) * (roll(4) + roll(5)),
          .scale = scale,
          .opacity = 1,
          .rotation = 3 * roll(6),
          .ax = hot ? -0.02F : -0.004F,
          .ay = hot ? -0.004F : 0.005F * roll(7) - 0.006F,
          .growth = hot ? -0.5F * scale / life : 0.3F + 0.08F * roll(6),
          .fade = -1 / life,
          .spin = 0.03F * roll(3)};
}

[[gnu::always_inline]] inline Particle emit(Kind kind, const Motion& from,
                                            Random random) {
  return kind == fire ? emit<fire>(from, random) : emit<smoke>(from, random);
}

}  // namespace cachewalk::particles
