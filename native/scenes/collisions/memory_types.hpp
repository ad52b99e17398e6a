// The fields of what the crowd allocates, for the memory pane.
#pragma once

#include "memory/type.hpp"
#include "structures/simulation/crowd.hpp"

namespace cachewalk {

inline Type describe(Of<Form> /*type*/) {
  return enumeration<Form>("Form", {"point", "circle", "box"});
}

inline Type describe(Of<Collider> /*type*/) {
  return {"Collider",
          sizeof(Collider),
          {CACHEWALK_FIELD(Collider, x), CACHEWALK_FIELD(Collider, y),
           CACHEWALK_FIELD(Collider, half_width), CACHEWALK_FIELD(Collider, half_height),
           CACHEWALK_FIELD(Collider, form)}};
}

inline Type describe(Of<Body> /*type*/) {
  return {"Body",
          sizeof(Body),
          {CACHEWALK_FIELD(Body, shape), CACHEWALK_FIELD(Body, vx), CACHEWALK_FIELD(Body, vy),
           CACHEWALK_FIELD(Body, touching)}};
}

inline Type describe(Of<Contact> /*type*/) {
  return {"Contact",
          sizeof(Contact),
          {CACHEWALK_FIELD(Contact, earlier), CACHEWALK_FIELD(Contact, later)}};
}

inline Type describe(Of<Push> /*type*/) {
  return {"Push", sizeof(Push), {field_of<std::int32_t[2]>("push", 0)}};
}

}  // namespace cachewalk
