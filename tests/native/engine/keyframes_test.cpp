#include "engine/keyframes.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <set>

#include "traced.hpp"

namespace cachewalk {
namespace {

constexpr std::size_t plenty = std::size_t{1} << 30;

// A run in which each unit does `work`, and writes its own number into the arena.
struct Counting {
  Counting(std::uint32_t state_bytes, std::size_t budget)
      : counter(ArenaProbe::allocate<std::uint32_t>(state_bytes / 4, "state")), frames(budget) {
    frames.add(0);
  }

  void run(std::uint32_t units, std::uint64_t work, bool wanted = false) {
    for (const std::uint32_t end = *counter + units; *counter < end; ++*counter) {
      frames.offer(*counter, wanted);
      most_bytes = std::max(most_bytes, frames.bytes());
      ArenaProbe::worked(work);
    }
  }

  // The units that a seek to `unit` has to replay.
  [[nodiscard]] std::uint32_t replay_to(std::uint32_t unit) const {
    return unit - frames.before(unit).unit;
  }

  Traced traced{{{{512, 2, 64, 4}}}};
  std::uint32_t* counter;
  Keyframes frames;
  std::size_t most_bytes = 0;
};

TEST(Keyframes, EachHoldsTheStateFromBeforeItsUnit) {
  Counting run(64, plenty);
  run.run(200, 300);
  std::set<std::uint32_t> units;
  for (std::uint32_t unit = 0; unit < 200; ++unit) {
    const Keyframes::Keyframe& frame = run.frames.before(unit);
    ASSERT_LE(frame.unit, unit);
    arena.restore(frame.arena);
    ASSERT_EQ(*run.counter, frame.unit);
    ASSERT_EQ(frame.tracer.work, frame.unit * 300U);
    units.insert(frame.unit);
  }
  EXPECT_EQ(units.size(), run.frames.count());
  EXPECT_GT(units.size(), 20U);
}

TEST(Keyframes, NoneIsMadeWhereReplayingIsCheaperThanCopying) {
  Counting run(1 << 20, plenty);
  run.run(100, 1000);
  EXPECT_EQ(run.frames.count(), 1U);
}

TEST(Keyframes, AUnitThatIsBeingSteppedThroughGetsOneSooner) {
  Counting run(1 << 20, plenty);
  run.run(100, 1000);
  run.run(1, 1000, true);
  EXPECT_EQ(run.replay_to(100), 0U);
}

TEST(Keyframes, TheyStayWithinTheBudgetAndAreDensestWhereTheReaderIs) {
  constexpr std::size_t budget = 20 << 16;
  Counting run(1 << 16, budget);
  run.run(3000, 20'000);
  EXPECT_LE(run.most_bytes, budget);
  EXPECT_GE(run.frames.count(), 15U);
  EXPECT_EQ(run.frames.before(0).unit, 0U);
  const auto longest = [&](std::uint32_t from, std::uint32_t to) {
    std::uint32_t most = 0;
    for (; from < to; ++from) most = std::max(most, run.replay_to(from));
    return most;
  };
  EXPECT_LT(longest(0, 3000), 750U);
  EXPECT_LT(longest(2950, 3000), longest(0, 1000));
}

TEST(Keyframes, WithoutRoomForASecondOnlyTheFirstIsKept) {
  Counting run(1 << 16, 1 << 16);
  run.run(50, 1'000'000);
  EXPECT_EQ(run.frames.count(), 1U);
}

TEST(Keyframes, AnEditDropsThoseAfterItAndTheirBytes) {
  Counting run(64, plenty);
  const std::size_t each = run.frames.bytes();
  run.run(10, 100'000);
  run.frames.drop_after(4);
  EXPECT_EQ(run.frames.before(9).unit, 4U);
  EXPECT_EQ(run.frames.count(), 5U);
  EXPECT_EQ(run.frames.bytes(), 5 * each);
}

}  // namespace
}  // namespace cachewalk
