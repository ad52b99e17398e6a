// The scene's params and presets.
#include <utility>

#include "scenes/game_loop/loop_view.hpp"

namespace cachewalk::loop_scene {
namespace {

std::string tour(const Params& params) {
  if (params.choice<Kind>("kind") >= Kind::polling) {
    const std::string length = exact(params.number("step"));
    return cat("frames 6 ", length, "; hit ", params.integer("count") * 2 / 3,
               "; mark hit; frames 8 ", length);
  }
  const char* const frames =
      "frames 4 steady; mark uneven; frame 9 47 12 31; mark slow; frame 74; frames 3 steady";
  // Under Compare the first variant's tour is played by all, so it must be true of both steps.
  return cat(frames,
             "; say \"However unevenly frames come, a fixed step spends their time in equal ticks, "
             "so every jump is the same on every machine. With a variable step, no two need be.\"");
}

}  // namespace

Description describe_scene(std::vector<OpForm> ops) {
  return {
      .id = "game-loop",
      .title = "The game loop",
      .lesson = "Frames take what time they take; the world moves in equal ticks.",
      .group = "The engine",
      .order = 150,
      .source = "native/structures/simulation/game_loop.hpp",
      .cache = "64,2,16",
      .variants = "kind=fixed,variable",
      .tour = tour,
      .params =
          {
              Param::choice(
                  "kind", "fixed|variable|polling|timers|distance",
                  "What is simulated. The first two show a runner, and the others show guards."),
              Param::integer("maxTicks", 5, 0, 1000, "The cap on ticks in one frame; 0 for none.")
                  .live(),
              Param::flag("interpolate", true, "Whether to draw between the last two ticks.")
                  .live(),
              Param::number("step", 20, 1, 100, "A fixed tick's length, in milliseconds."),
              Param::number("tickCost", 0, 0, 200,
                            "Simulated milliseconds that each tick adds to the next frame.")
                  .live(),
              Param::integer("count", 48, 1, 10'000, "How many guards there are."),
          },
      .ops = std::move(ops),
      .fields =
          {
              {"step", Role::field4},
              {"accumulator", Role::field2},
              {"x", Role::field0, "position"},
              {"y", Role::field0, "position"},
              {"due", Role::field3, "due tick"},
              {"period", Role::field7},
              {"hit", Role::field5},
              {"looks", Role::field1, "looks, alarms"},
              {"alarms", Role::field1, "looks, alarms"},
              {"guard", Role::field6, "guard's number"},
              {"events", Role::field6, "guard's number"},
              {"near", Role::field6, "guard's number"},
              {"middle", Role::field6, "guard's number"},
              {"far", Role::field6, "guard's number"},
          },
      .presets =
          {
              {"interpolation", "Drawing between ticks", "step=30",
               "frames 22 steady; say \"Frames are steady, but ticks fall between them. Drawn at "
               "the last tick, the runner stands still and then leaps; blended, it moves evenly.\"",
               "interpolate=false,true"},
              {"hitch", "One frame far too slow", "",
               "frames 4 steady; mark hitch; frame 170; frames 4 steady; say \"After the hitch the "
               "loop ran five ticks and dropped the rest. The game lost that time, but went on.\""},
              {"spiral", "The spiral of death, and the cap", "tickCost=8",
               "frames 3 10; mark heavy; set tickCost=26; frames 9 10; say \"A tick now takes 26 "
               "ms to simulate 20. Without a cap each frame owes more ticks than the last; with "
               "one, the game slows down but frames stay short.\"",
               "maxTicks=0,2"},
              {"variable", "A variable step drifts", "kind=variable",
               "frames 18 10; mark slow; frames 5 40; say \"The same jump reaches 90 at 100 frames "
               "a second, but only 64 at 25. With a fixed step it reaches 80 on both machines.\""},
              {"polling", "Polling against timers and events", "kind=polling",
               "frames 6 20; hit 32; mark hit; frames 8 20; say \"The same guards did the same "
               "things at the same ticks. Polling asked all 48 every time; timers and events woke "
               "only those with work.\"",
               "kind=polling,timers", "512,2,64"},
              {"timers", "Inside a tick with timers", "kind=timers",
               "frames 3 20; hit 5 30; mark hit; walk; walk; walk; walk", "", "512,2,64"},
              {"distance", "Far guards tick less often", "kind=distance",
               "frames 8 20; hit 1 23; mark hit; frames 8 20; player 9.5 1.5; mark moved; "
               "frames 4 20; say \"Far guards act a few ticks late, where the player will not "
               "notice, and the work falls by more than half. Drag the player.\"",
               "", "512,2,64"},
              {"crowd", "4,800 guards, three ways", "kind=polling count=4800", "frames 30 20",
               "kind=polling,timers,distance", "32K,8,64"},
          },
      .leeway =
          {
              {"However unevenly", "anything kind=variable"},
              {"Frames are steady|The same jump", "cache seed maxTicks interpolate count"},
              {"After the hitch|A tick now", "cache seed interpolate count"},
              {"The same guards", "cache seed maxTicks interpolate"},
              {"Far guards", "cache maxTicks interpolate"},
          },
  };
}

}  // namespace cachewalk::loop_scene
