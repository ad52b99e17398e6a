// The fields of what the loop and its worlds allocate, for the memory pane.
#pragma once

#include <array>
#include <string_view>

#include "panes/memory_map.hpp"
#include "structures/simulation/game_loop.hpp"
#include "structures/simulation/guards.hpp"
#include "structures/simulation/jumper.hpp"

namespace cachewalk {

inline Type describe(Of<LoopClock> /*type*/) {
  return {"LoopClock",
          sizeof(LoopClock),
          {CACHEWALK_FIELD(LoopClock, step), CACHEWALK_FIELD(LoopClock, accumulator)}};
}

inline Type describe(Of<Runner> /*type*/) {
  return {"Runner",
          sizeof(Runner),
          {CACHEWALK_FIELD(Runner, x), CACHEWALK_FIELD(Runner, y), CACHEWALK_FIELD(Runner, vx),
           CACHEWALK_FIELD(Runner, vy)}};
}

inline Type describe(Of<ScreenPlace> /*type*/) {
  return {"ScreenPlace",
          sizeof(ScreenPlace),
          {CACHEWALK_FIELD(ScreenPlace, x), CACHEWALK_FIELD(ScreenPlace, y)}};
}

inline Type describe(Of<Guard> /*type*/) {
  return {"Guard",
          sizeof(Guard),
          {CACHEWALK_FIELD(Guard, x), CACHEWALK_FIELD(Guard, y), CACHEWALK_FIELD(Guard, due),
           CACHEWALK_FIELD(Guard, period), CACHEWALK_FIELD(Guard, hit),
           CACHEWALK_FIELD(Guard, looks), CACHEWALK_FIELD(Guard, alarms)}};
}

inline Type describe(Of<GuardTimer> /*type*/) {
  return {"GuardTimer",
          sizeof(GuardTimer),
          {CACHEWALK_FIELD(GuardTimer, due), CACHEWALK_FIELD(GuardTimer, guard)}};
}

// The runner's three copies have the same fields, and each needs a colour of its own.
inline void tell_states_apart(Element& element) {
  const auto floats = [](std::initializer_list<const char*> names) {
    Type type{"Runner"};
    for (const char* name : names) {
      type.fields.push_back(field_of<float>(name, type.size));
      type.size += sizeof(float);
    }
    return type;
  };
  static const std::array types{floats({"previous.x", "previous.y", "previous.vx", "previous.vy"}),
                                floats({"current.x", "current.y", "current.vx", "current.vy"}),
                                floats({"drawn.x", "drawn.y"})};
  for (const Type& type : types) {
    if (!std::string_view(type.fields[0].name).starts_with(element.name)) continue;
    element.type = &type;
    element.name = "runner";
  }
}

}  // namespace cachewalk
