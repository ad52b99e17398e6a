#include "memory/heap.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "memory/failure.hpp"
#include "structures/basics/random.hpp"
#include "traced.hpp"

namespace cachewalk {
namespace {

constexpr std::uint32_t capacity = 1 << 20;

class HeapTest : public testing::Test {
 protected:
  struct Held {
    std::uint32_t bytes;
    std::uint16_t label;  // its bytes are filled with this, too
  };

  std::uint8_t* take(std::uint32_t bytes, std::uint32_t alignment = 8, std::uint16_t label = 1) {
    return static_cast<std::uint8_t*>(heap.allocate(bytes, alignment, label));
  }

  void take_or_release(Random& random) {
    if (held.size() > random.below(80)) {
      const auto victim = std::next(held.begin(), random.below(held.size()));
      heap.release(victim->first);
      held.erase(victim);
      return;
    }
    const Held wanted{random.below(random.below(3) == 0 ? 2000 : 100),
                      static_cast<std::uint16_t>(1 + random.below(200))};
    const std::uint32_t alignment = 1U << random.below(9);
    std::uint8_t* const payload = take(wanted.bytes, alignment, wanted.label);
    ASSERT_EQ(heap.offset_of(payload) % alignment, 0U);
    std::memset(payload, wanted.label, wanted.bytes);
    ASSERT_TRUE(held.emplace(payload, wanted).second);
  }

  // The memory pane walks the headers, so they have to lead to the top and tell the truth.
  void check_headers() {
    auto next = held.begin();
    std::uint32_t block = Heap::first_block;
    for (; block < heap.top(); block += heap.header(block).size) {
      const Heap::Header header = heap.header(block);
      ASSERT_GT(header.size, Heap::header_size);
      if (header.label == 0) continue;
      ASSERT_NE(next, held.end());
      const auto [payload, wanted] = *next++;
      ASSERT_EQ(heap.offset_of(payload), block + Heap::header_size);
      ASSERT_EQ(header.label, wanted.label);
      ASSERT_EQ(header.size - header.slack - Heap::header_size, wanted.bytes);
      ASSERT_EQ(std::count(payload, payload + wanted.bytes, wanted.label), wanted.bytes);
    }
    ASSERT_EQ(block, heap.top());
    ASSERT_EQ(next, held.end());
  }

  ArenaMemory memory{capacity};
  Heap heap{memory.bytes().data(), capacity};
  std::map<std::uint8_t*, Held> held;
};

TEST_F(HeapTest, TheFirstPayloadStartsACacheLine) { EXPECT_EQ(heap.offset_of(take(4)), 64U); }

TEST_F(HeapTest, BlocksAreAlignedKeepTheirBytesAndTileTheHeap) {
  Random random(3);
  for (int round = 0; round < 1500; ++round) {
    ASSERT_NO_FATAL_FAILURE(take_or_release(random));
    ASSERT_NO_FATAL_FAILURE(check_headers()) << "round " << round;
  }
}

TEST_F(HeapTest, SmallBlocksAreReusedLastInFirstOut) {
  const std::vector<std::uint8_t*> blocks{take(24), take(24), take(24)};
  heap.release(blocks[0]);
  heap.release(blocks[2]);
  EXPECT_GT(take(40), blocks[2]);
  EXPECT_EQ(take(24), blocks[2]);
  EXPECT_EQ(take(24), blocks[0]);
}

TEST_F(HeapTest, LargeBlocksMergeWithBothNeighbours) {
  const std::vector<std::uint8_t*> blocks{take(1000), take(1000), take(1000), take(8)};
  for (const int which : {0, 2, 1}) heap.release(blocks[which]);
  EXPECT_EQ(take(3016), blocks[0]);
}

TEST_F(HeapTest, ALargeBlockAtTheTopIsGivenBack) {
  heap.release(take(5000));
  EXPECT_EQ(heap.top(), Heap::first_block);
  EXPECT_GT(heap.high_water(), 5000U);
}

TEST_F(HeapTest, RunningOutAsksForALargerArenaAndLosesNothing) {
  std::uint8_t* const first = take(capacity / 2);
  for (const std::uint64_t bytes : {std::uint64_t{capacity / 2}, std::uint64_t{1} << 32}) {
    const auto failure = attempt([&] { heap.allocate(bytes, 8, 1); });
    ASSERT_TRUE(failure);
    EXPECT_TRUE(failure->arena_full);
  }
  EXPECT_EQ(take(8), first + capacity / 2 + Heap::header_size);
}

TEST_F(HeapTest, AReplayFromAnImageGivesTheSameBytesAtTheSameAddresses) {
  Random random(4);
  for (int round = 0; round < 100; ++round) take_or_release(random);
  const Heap::Image image = heap.save();
  const auto held_then = held;
  const auto replay = [&](std::uint64_t seed, int rounds) {
    heap.restore(image);
    held = held_then;
    Random again(seed);
    for (int round = 0; round < rounds; ++round) take_or_release(again);
    return std::vector(heap.memory(), heap.memory() + capacity);
  };
  const std::vector<std::uint8_t> first = replay(5, 100);
  EXPECT_NE(replay(6, 2000), first);
  EXPECT_EQ(replay(5, 100), first);
}

}  // namespace
}  // namespace cachewalk
