#include "structures/simulation/game_loop.hpp"

#include <gtest/gtest.h>

#include "memory/probe.hpp"
#include "structures/simulation/guards.hpp"
#include "structures/simulation/jumper.hpp"

namespace cachewalk {
namespace {

using Loop = FixedStep<NullProbe>;

Runner runner_after(std::initializer_list<std::uint32_t> frames) {
  Loop loop(20'000);
  Jumper<NullProbe> world;
  for (const std::uint32_t elapsed : frames) loop.frame(elapsed, world);
  return *world.current;
}

TEST(GameLoop, AFixedStepEndsAlikeHoweverItsTimeIsCutIntoFrames) {
  const Runner even = runner_after({20'000, 20'000, 20'000, 20'000});
  const Runner uneven = runner_after({3'000, 61'000, 0, 16'000});
  EXPECT_FLOAT_EQ(even.y, 80);
  EXPECT_EQ(uneven.x, even.x);
  EXPECT_EQ(uneven.y, even.y);
}

TEST(GameLoop, TheCapDropsWholeTicksAndKeepsTheRemainder) {
  Loop loop(20'000);
  loop.most_ticks = 2;
  Guards<NullProbe> world(Schedule::polling);
  loop.frame(107'000, world);
  EXPECT_EQ(world.now, 2U);
  EXPECT_EQ(loop.clock().accumulator, 7'000U);
}

TEST(GameLoop, TimersWakeGuardsJustWhenPollingFindsThemDue) {
  for (const Schedule schedule : {Schedule::polling, Schedule::timers}) {
    Guards<NullProbe> world(schedule);
    for (std::uint16_t period = 9; period > 0; --period)
      world.add({.due = period, .period = period});
    world.hit(4);
    for (int tick = 0; tick < 100; ++tick) world.tick(20'000);
    for (const Guard& guard : world.guards) {
      EXPECT_EQ(guard.looks, 100U / guard.period);
      EXPECT_EQ(guard.alarms, guard.period == 5 ? 1U : 0U);
    }
  }
}

}  // namespace
}  // namespace cachewalk
