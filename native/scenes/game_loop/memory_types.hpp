// The fields of what the loop and its worlds allocate, for the memory pane.
#pragma once

#include "memory/type.hpp"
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

}  // namespace cachewalk
