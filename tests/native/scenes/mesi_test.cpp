#include "scenes/false_sharing/mesi.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>

#include "memory/probe.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace {

std::array<LineCopies, 3> lines;
std::array<std::uint64_t, 8> counts;

void expect_one_writer_or_only_readers() {
  for (const LineCopies& line : lines) {
    const auto holders =
        std::ranges::count_if(line.state, [](Mesi s) { return s >= Mesi::shared; });
    const auto writers = std::ranges::count_if(line.state, [](Mesi s) { return s > Mesi::shared; });
    EXPECT_TRUE(writers == 0 || holders == 1);
  }
}

struct CheckingProbe : NullProbe {
  static void step(Event /*event*/, auto... /*values*/) { expect_one_writer_or_only_readers(); }
  static void count(BusCounter counter) { ++counts[static_cast<std::size_t>(counter)]; }
};

class MesiBus : public testing::Test {
 protected:
  MesiBus() {
    lines = {};
    counts = {};
  }
  // probe only
  static std::uint64_t count(BusCounter which) { return counts[static_cast<std::size_t>(which)]; }
  static std::string letters() {
    std::string text;
    for (const Mesi state : lines[0].state) text += "ISEM"[static_cast<int>(state)];
    return text;
  }

  SnoopingBus<CheckingProbe> bus_{lines};
};

TEST_F(MesiBus, ALineGoesThroughAllFourStates) {
  const std::array<std::array<std::string, 2>, 8> turns{{{"r0", "EIII"},
                                                         {"w0", "MIII"},
                                                         {"r2", "SISI"},
                                                         {"w2", "IIMI"},
                                                         {"r0", "SISI"},
                                                         {"r2", "SISI"},
                                                         {"r1", "SSSI"},
                                                         {"w3", "IIIM"}}};
  for (const auto& [turn, states] : turns) {
    turn[0] == 'r' ? bus_.read(turn[1] - '0', 0, 0) : bus_.write(turn[1] - '0', 0, 0);
    EXPECT_EQ(letters(), states) << turn;
  }
  EXPECT_EQ(count(BusCounter::misses), 5U);               // probe only
  EXPECT_EQ(count(BusCounter::hits), 3U);                 // probe only
  EXPECT_EQ(count(BusCounter::upgrades), 1U);             // probe only
  EXPECT_EQ(count(BusCounter::invalidations), 4U);        // probe only
  EXPECT_EQ(count(BusCounter::false_invalidations), 0U);  // probe only
  EXPECT_EQ(count(BusCounter::write_backs), 2U);          // probe only
}

// The outside truth needs no states: a core has a line if it has touched it since the last write
// by any other.
TEST_F(MesiBus, NoLineIsEverWritableInTwoCoresAndNoStaleCopyIsHit) {
  Random random(3);
  std::array<int, 3> version{};
  std::array<std::array<int, most_cores>, 3> seen{};
  for (auto& line : seen) line.fill(-1);
  std::uint64_t misses = 0;
  std::uint64_t invalidations = 0;
  for (int turn = 0; turn < 5000; ++turn) {
    const std::uint32_t core = random.below(most_cores);
    const std::uint32_t line = random.below(3);
    const std::uint32_t word = random.below(64);
    misses += seen[line][core] == version[line] ? 0 : 1;
    seen[line][core] = version[line];
    if (random.below(3) == 0) {
      invalidations += std::ranges::count(seen[line], version[line]) - 1;
      seen[line][core] = ++version[line];
      bus_.write(core, line, word);
    } else {
      bus_.read(core, line, word);
    }
    expect_one_writer_or_only_readers();
    ASSERT_EQ(count(BusCounter::misses), misses);                // probe only
    ASSERT_EQ(count(BusCounter::invalidations), invalidations);  // probe only
  }
}

}  // namespace
}  // namespace cachewalk
