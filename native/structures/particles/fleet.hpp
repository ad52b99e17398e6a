// Rockets and emitters as plain arrays, for every layout but the objects. A
// rocket refers to its emitters by index, which survives a move of the array.
#pragma once

#include "structures/basics/array.hpp"
#include "structures/particles/opening.hpp"

namespace cachewalk::particles {

struct Rocket {
  Course course;
  std::uint32_t emitters[2];  // by kind
};

template <class Memory>
class Fleet {
 public:
  explicit Fleet(const Opening& opening) : clock(opening.clock) {
    rockets_.reserve(opening.rockets);
    emitters_.resize(2 * opening.rockets);
    for (std::uint32_t i = 0; i < opening.rockets; ++i) {
      rockets_.push_back({opening.course(i), {2 * i, 2 * i + 1}});
      carry_emitters<Memory>(rockets_.back());
    }
  }

  // The particle that is birth number `birth` of its kind in this tick.
  template <class Probe>
  [[nodiscard, gnu::always_inline]] Particle spawn(Kind kind,
                                                   std::uint32_t birth) const {
    const Rocket& rocket = rockets_[clock.turn(birth, rockets_.size())];
    const Motion& emitter = emitters_[Probe::load(rocket.emitters[kind])];
    return emit(kind, Probe::load(emitter), clock.for_birth(kind, birth));
  }

  template <class Probe>
  void fly() {
    for (std::uint32_t i = 0; i < rockets_.size(); ++i) {
      rockets_[i].course.fly(clock.for_rocket(i));
      Probe::write(&rockets_[i].course, sizeof(Course));
      carry_emitters<Probe>(rockets_[i]);
    }
  }

  [[nodiscard]] const Course& course(std::uint32_t rocket) const {
    return rockets_[rocket].course;
  }

  Clock clock;

 private:
  template <class Probe>
  void carry_emitters(const Rocket& rocket) {
    for (const std::uint32_t& index : rocket.emitters) {
      Probe::store(emitters_[Probe::load(index)], rocket.course.motion);
    }
  }

  Array<Rocket, Memory> rockets_{"rockets"};
  Array<Motion, Memory> emitters_{"emitters"};
};

}  // namespace cachewalk::particles
