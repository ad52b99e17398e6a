#include <gtest/gtest.h>

#include <vector>

#include "scenes/program/journal.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk::program_scene {
namespace {

TEST(Journal, KnowsEveryByteThatAStepWroteHoweverManyStretchesThereAre) {
  constexpr std::uint32_t bytes = 4'000'000;
  Random random(7);
  Journal journal;
  for (const int writes : {100, 3000, 70'000, 5}) {
    std::vector<bool> written(bytes);
    journal.begin(1);
    for (int i = 0; i < writes; ++i) {
      const std::uint32_t address = random.below(bytes - 16);
      const std::uint32_t size = 1 + random.below(8);
      for (const std::uint32_t at : {address, address + size}) {
        journal.add(at, size, nullptr);
        for (std::uint32_t byte = at; byte < at + size; ++byte) written[byte] = true;
      }
    }
    std::vector<bool> known(bytes);
    std::int64_t last_end = -1;
    for (const auto [begin, end] : journal.stretches(0, bytes)) {
      ASSERT_GT(begin, last_end);
      last_end = end;
      for (std::uint32_t byte = begin; byte < end; ++byte) known[byte] = true;
    }
    EXPECT_TRUE(known == written) << writes;
  }
}

}  // namespace
}  // namespace cachewalk::program_scene
