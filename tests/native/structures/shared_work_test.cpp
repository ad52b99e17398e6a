#include "structures/caches/shared_work.hpp"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "memory/probe.hpp"

namespace cachewalk {
namespace {

using Work = SharedWork<NullProbe>;
using Values = std::vector<std::uint32_t>;

Values values_of(const Work& work) {
  Values values;
  for (std::uint32_t i = 0; i < work.shape.values(); ++i) values.push_back(work[i]);
  return values;
}

TEST(SharedWork, AThreadAddsToItsOwnValuesWhetherOrNotItsLoopIsInterrupted) {
  const std::pair<WorkShape, Values> cases[] = {
      {{Sharing::adjacent, 3}, {0, 4, 0}},
      {{Sharing::padded, 3}, {0, 4, 0}},
      {{Sharing::padded, 3, 16, 128}, {0, 4, 0}},
      {{Sharing::interleaved, 2, 3}, {0, 2, 0, 1, 0, 1}},
      {{Sharing::chunks, 2, 3}, {0, 0, 0, 2, 1, 1}},
      {{Sharing::shared, 3}, {4}},
  };
  for (const auto& [shape, expected] : cases) {
    const Work at_once(shape);
    const Work in_turns(shape);
    at_once.run(1, 0, 4);
    for (std::uint32_t done = 0; done < 4; ++done) in_turns.run(1, done, 1);
    EXPECT_EQ(values_of(at_once), expected);
    EXPECT_EQ(values_of(in_turns), expected);
  }
}

TEST(SharedWork, RealThreadsLoseNoAddToOneCounter) {
  const Work work({Sharing::shared, 4});
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (std::uint32_t id = 0; id < 4; ++id) {
    threads.emplace_back([&work, id] { work.run(id, 0, 50'000); });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(values_of(work), Values{200'000});
}

}  // namespace
}  // namespace cachewalk
