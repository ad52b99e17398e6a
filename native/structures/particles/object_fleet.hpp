// Rockets and emitters as objects: each has an allocation of its own, a rocket
// points to its emitters, and an emitter spawns through a virtual call.
#pragma once

#include <new>

#include "structures/basics/array.hpp"
#include "structures/particles/opening.hpp"

namespace cachewalk::particles {

struct EmitterObject {
  static constexpr std::size_t spawn_slot = 2;  // probe only

  virtual ~EmitterObject() = default;
  [[nodiscard]] virtual Particle spawn(Random random) const = 0;

  Motion motion{};
};

template <Kind kind>
struct EmitterOfKind final : EmitterObject {
  [[nodiscard]] Particle spawn(Random random) const override {
    return emit<kind>(motion, random);
  }
};

struct RocketObject {
  Course course;
  EmitterObject* emitter[2];  // by kind
};

template <class Probe>
void report_virtual_call(const void* object, std::size_t slot) {
  Probe::dispatch(object, slot);
  Probe::count(Counter::virtual_calls);
}

template <class Memory>
class ObjectFleet {
 public:
  explicit ObjectFleet(const Opening& opening) : clock(opening.clock) {
    rockets_.reserve(opening.rockets);
    for (std::uint32_t i = 0; i < opening.rockets; ++i) {
      auto* rocket = Memory::template allocate<RocketObject>(1, "rocket");
      *rocket = {opening.course(i), {emitter<smoke>(), emitter<fire>()}};
      carry_emitters<Memory>(*rocket);
      rockets_.push_back(rocket);
    }
  }
  ObjectFleet(const ObjectFleet&) = delete;
  ~ObjectFleet() {
    for (RocketObject* rocket : rockets_) {
      for (EmitterObject* each : rocket->emitter) Memory::release(each);
      Memory::release(rocket);
    }
  }

  template <class Probe>
  [[nodiscard]] Particle spawn(Kind kind, std::uint32_t birth) const {
    const std::uint32_t turn = clock.turn(birth, rockets_.size());
    const RocketObject* rocket = Probe::load(rockets_[turn]);
    const EmitterObject* emitter = Probe::load(rocket->emitter[kind]);
    report_virtual_call<Probe>(emitter, EmitterObject::spawn_slot);
    Probe::read(&emitter->motion, sizeof(Motion));
    return emitter->spawn(clock.for_birth(kind, birth));
  }

  template <class Probe>
  void fly() {
    for (std::uint32_t i = 0; i < rockets_.size(); ++i) {
      RocketObject& rocket = *Probe::load(rockets_[i]);
      rocket.course.fly(clock.for_rocket(i));
      Probe::write(&rocket.course, sizeof(Course));
      carry_emitters<Probe>(rocket);
    }
  }

  [[nodiscard]] const Course& course(std::uint32_t rocket) const {
    return rockets_[rocket]->course;
  }

  Clock clock;

 private:
  template <Kind kind>
  static EmitterObject* emitter() {
    void* place = Memory::template allocate<EmitterObject>(1, "emitter");
    return new (place) EmitterOfKind<kind>;
  }

  template <class Probe>
  static void carry_emitters(const RocketObject& rocket) {
    for (EmitterObject* const& each : rocket.emitter) {
      Probe::store(Probe::load(each)->motion, rocket.course.motion);
    }
  }

  Array<RocketObject*, Memory> rockets_{"fleet"};
};

}  // namespace cachewalk::particles
