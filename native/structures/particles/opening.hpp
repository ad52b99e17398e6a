// The sky that a run begins with: rockets in flight, and particles of all ages.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "structures/particles/rockets.hpp"

namespace cachewalk::particles {

class Opening {
 public:
  Opening(std::uint64_t seed, std::uint32_t count)
      : clock(seed),
        count(count),
        rockets(static_cast<std::uint32_t>(
            std::clamp(std::sqrt(count) / 6, 1.0, 24.0))) {
    for (std::uint32_t i = 0; i < rockets; ++i) {
      // Spreads them evenly across the sky, and up and down it.
      const float level = static_cast<float>((i * 62 + 30) % 100) / 100;
      const float altitude = (0.15F + 0.7F * level) * sky_height;
      Course course = Course::launch(altitude, clock.for_rocket(i));
      const float start = (i + 0.7F) / rockets * sky_width;
      const auto ticks = static_cast<std::uint32_t>(
          start / course.motion.vx + (sky_width + 40) / course.motion.vx + 1);
      for (std::uint32_t t = 0; t < ticks; ++t) {
        course.fly(clock.for_rocket(i));
        if (t + longest_life >= ticks) history_.push_back(course);
      }
    }
  }

  // One of every four is fire, in no regular pattern.
  [[nodiscard]] Kind kind(std::uint32_t index) const {
    const std::uint32_t four = index / 4;
    return four < count / 4 && index % 4 == mix(four) % 4 ? fire : smoke;
  }
  [[nodiscard]] std::uint32_t count_of(Kind kind) const {
    return kind == fire ? count / 4 : count - count / 4;
  }
  [[nodiscard]] const Course& course(std::uint32_t rocket,
                                     std::uint32_t age = 0) const {
    return history_[(rocket + 1) * longest_life - 1 - age];
  }
  // Draws until it finds a survivor, which gives the ages of a steady state.
  [[nodiscard]] Particle particle(std::uint32_t index) const {
    if (on_particle != nullptr) on_particle();
    const Kind own_kind = kind(index);
    for (Random random = clock.for_birth(own_kind, index);;) {
      const std::uint32_t age = random.below(longest_life);
      const Motion& from = course(index / 4 % rockets, age).motion;
      Particle p = emit(own_kind, from, Random(random.next()));
      if (p.opacity + p.fade * static_cast<float>(age) < 0.001F) continue;
      for (std::uint32_t t = 0; t < age; ++t) advance(p, drag_on(own_kind));
      return p;
    }
  }

  Clock clock;
  std::uint32_t count;
  std::uint32_t rockets;
  void (*on_particle)() = nullptr;  // since making millions takes long

 private:
  std::vector<Course> history_;
};

}  // namespace cachewalk::particles
