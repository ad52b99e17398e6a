// Why each step happens, with its own values.
#include <cmath>

#include "scenes/game_loop/loop_view.hpp"

namespace cachewalk::loop_scene {
namespace {

std::string ms(std::uint64_t microseconds) { return cat(milliseconds(microseconds), " ms"); }

std::string frame_caption(const LoopView& loop) {
  const FrameRecord& frame = loop.journal.frames.back();
  const std::string took =
      cat("Frame ", grouped(frame.number), " took ", bold(ms(frame.elapsed)),
          frame.ticking == 0 ? "" : cat(", ", milliseconds(frame.ticking), " of them on ticks"));
  if (loop.kind == Kind::variable) return took + ". A variable step hands all of it to the world.";
  const std::uint32_t due = frame.saved / loop.clock.step;
  return cat(took, ", so the accumulator holds ", bold(ms(frame.saved)), ": ",
             due == 0 ? cat("not yet a tick of ", ms(loop.clock.step))
                      : cat("enough for ", counted(due, "tick")),
             ".");
}

std::string draw_caption(const LoopView& loop) {
  const FrameRecord& frame = loop.journal.frames.back();
  const std::uint32_t left = loop.clock.accumulator;
  if (loop.has_guards()) {
    return cat("The accumulator holds only ", bold(ms(left)), ", so this frame runs no tick.");
  }
  if (loop.kind == Kind::variable) {
    const auto gap = static_cast<std::uint32_t>(std::lround(std::fabs(loop.drift)));
    if (gap == 0) return "The runner is drawn where it is. For now, a fixed step has it there too.";
    return cat("The runner is drawn ", bold(cat(gap, loop.drift < 0 ? " lower" : " higher")),
               " than a fixed step has it. Only the lengths of the ticks differed.");
  }
  if (loop.journal.tick_count == 0)
    return "No tick has run yet, so the runner is drawn at its start.";
  if (loop.interpolates) {
    return cat(bold(ms(left)), " is left over, so the runner is drawn ",
               bold(percent(left, loop.clock.step)), " of the way between the last two ticks.");
  }
  if (frame.ticks == 0)
    return "No tick ran, so the runner is drawn in the same place again: it judders.";
  return cat("The runner is drawn at the last tick: a leap of ",
             bold(ms(std::uint64_t{frame.ticks} * loop.clock.step)), " in a frame of ",
             ms(frame.elapsed), ".");
}

std::string tick_caption(const LoopView& loop) {
  const TickRecord& tick = loop.journal.ticks.back();
  const std::string name = cat("Tick ", grouped(tick.number));
  if (loop.kind == Kind::variable) {
    return cat(name, " moves the world on by ", bold(ms(tick.length)),
               " in one straight line. The longer the line, the more of the curve it cuts off.");
  }
  if (loop.kind == Kind::fixed) {
    return cat(name, " moves the world on by exactly ", bold(ms(tick.length)), ", which leaves ",
               bold(ms(loop.clock.accumulator)), " in the accumulator.");
  }
  const std::uint32_t visits = tick.useful + tick.idle;
  const std::string visited =
      cat(name, " visited ", bold(visits == 0 ? "no guard" : counted(visits, "guard")));
  if (loop.kind == Kind::timers) {
    return cat(visited, ". The soonest timer is for tick ", grouped(loop.timers[0].due),
               ", so no other guard needs to be polled.");
  }
  return cat(visited,
             loop.kind == Kind::distance ? ": all the near ones, and a share of the rest. " : ". ",
             bold(grouped(tick.idle)), " of them had nothing to do.");
}

std::string guard_caption(const LoopView& loop, const Step& step) {
  const auto id = step.value<std::uint32_t>(0);
  const std::string name = bold(cat("Guard ", id));
  const bool woken = loop.kind == Kind::timers;
  if (step.is("idle")) {
    return cat(name, " is not hit, and not due until tick ", grouped(loop.guards[id].due),
               ". Its memory was read for nothing.");
  }
  if (step.is("look")) {
    const auto late = step.value<std::uint32_t>(1);
    if (late > 0) {
      return cat(name, " is polled less often, so it looks around ", bold(counted(late, "tick")),
                 " late.");
    }
    return cat(
        name, woken ? " has the timer on top of the heap, and it is due" : " is polled, and is due",
        ": it looks around, and will again in ", counted(loop.guards[id].period, "tick"), ".");
  }
  if (step.is("rearm")) {
    return cat(name, "'s timer is set for tick ", grouped(loop.guards[id].due),
               " and sinks, which brings the soonest one to the top.");
  }
  if (step.is("alarm")) {
    return cat(name, woken ? " is named by an event" : " is polled, finds that it was hit",
               ", and raises the alarm.");
  }
  if (!step.is("hit")) return {};
  if (step.value<bool>(1)) return cat(name, " is hit again before it has noticed the first time.");
  return cat(name, " is hit. ",
             woken ? "An event joins the queue, to wake it on the next tick."
                   : "Only a flag is set: it will find out when it is next polled.");
}

std::string start_caption(const LoopView& loop) {
  if (!loop.has_guards()) {
    return "A game draws frames as fast as it can, and no two need take the same time. How far "
           "should the world move in each?";
  }
  return cat(counted(loop.guards.size(), "guard counts", "guards count"),
             " down to the next look around. In a typical tick, hardly any has work to do.");
}

}  // namespace

std::string caption_of(const LoopView& loop, const Step& step) {
  if (step.is("start")) return start_caption(loop);
  if (step.is("frame")) return frame_caption(loop);
  if (step.is("tick")) return tick_caption(loop);
  if (step.is("draw")) return draw_caption(loop);
  if (step.is("drop")) {
    return cat("The cap is ", counted(step.value(1), "tick"), " a frame, so ",
               bold(ms(step.value(0))),
               " is dropped. The game loses that time, rather than fall ever further behind.");
  }
  if (step.is("bands")) {
    return cat("The player has moved. Now ", bold(step.value(0)),
               " guards are polled on every tick, ", bold(step.value(1)), " on every 4th and ",
               bold(step.value(2)), " on every 8th.");
  }
  if (!step.is("done")) return guard_caption(loop, step);
  if (loop.hung) return "The game has hung: the next frame would take more than two seconds.";
  return loop.has_guards() ? "Where the player stands matters only with kind=distance."
                           : "There are guards only with kind=polling, timers or distance.";
}

}  // namespace cachewalk::loop_scene
