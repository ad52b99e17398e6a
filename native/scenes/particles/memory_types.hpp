// The fields of what the layouts allocate, for the memory pane.
#pragma once

#include <cstddef>

#include "memory/type.hpp"
#include "scenes/particles/world.hpp"
#include "structures/particles/objects.hpp"
#include "structures/particles/structs.hpp"

// Both compilers give the right offsets for a class with virtual functions but no virtual base.
#pragma GCC diagnostic ignored "-Winvalid-offsetof"

namespace cachewalk::particles {

// Adds the twelve fields, each `lanes` floats long and `stride` floats from the one before.
inline Type with_particle(Type type, std::uint32_t lanes = 1, std::uint32_t stride = 1) {
  for (std::uint32_t f = 0; f < field_count; ++f) {
    type.fields.push_back({field_names[f], f * stride * 4, &array_type(type_of<float>(), lanes)});
  }
  return type;
}

inline Field vptr() { return field_of<std::uintptr_t>("vptr", 0); }

using Slot = PoolSlot<ParticleObject>;

inline Type describe(Of<Kind> /*type*/) { return enumeration<Kind>("Kind", {"smoke", "fire"}); }
inline Type describe(Of<Particle> /*type*/) {
  return with_particle({"Particle", sizeof(Particle)});
}
inline Type describe(Of<TaggedParticle> /*type*/) {
  return with_particle(
      {"Particle", sizeof(TaggedParticle), {CACHEWALK_FIELD(TaggedParticle, kind)}});
}
inline Type describe(Of<Census> /*type*/) {
  return {"Census", sizeof(Census), {CACHEWALK_FIELD(Census, faded)}};
}
inline Type describe(Of<ParticleObject> /*type*/) {
  return {"ParticleObject",
          sizeof(ParticleObject),
          {vptr(), CACHEWALK_FIELD(ParticleObject, census), CACHEWALK_FIELD(ParticleObject, alive),
           CACHEWALK_FIELD(ParticleObject, body)}};
}
inline Type describe(Of<Slot> /*type*/) {
  return {"PoolSlot", sizeof(Slot), type_of<ParticleObject>().fields};
}
inline Type describe(Of<Motion> /*type*/) {
  return {"Motion",
          sizeof(Motion),
          {CACHEWALK_FIELD(Motion, x), CACHEWALK_FIELD(Motion, y), CACHEWALK_FIELD(Motion, vx),
           CACHEWALK_FIELD(Motion, vy)}};
}
inline Type describe(Of<Course> /*type*/) {
  return {"Course",
          sizeof(Course),
          {CACHEWALK_FIELD(Course, motion), CACHEWALK_FIELD(Course, altitude),
           CACHEWALK_FIELD(Course, stiffness)}};
}
inline Type describe(Of<EmitterObject> /*type*/) {
  return {"Emitter", sizeof(EmitterObject), {vptr(), CACHEWALK_FIELD(EmitterObject, motion)}};
}
inline Type describe(Of<Rocket> /*type*/) {
  return {"Rocket",
          sizeof(Rocket),
          {CACHEWALK_FIELD(Rocket, course), CACHEWALK_FIELD(Rocket, emitters)}};
}
inline Type describe(Of<RocketObject> /*type*/) {
  return {"Rocket",
          sizeof(RocketObject),
          {CACHEWALK_FIELD(RocketObject, course), CACHEWALK_FIELD(RocketObject, emitter)}};
}

}  // namespace cachewalk::particles
