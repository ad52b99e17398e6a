#include "structures/pools/colony.hpp"

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "memory/probe.hpp"
#include "missing_peer.hpp"
#include "structures/basics/random.hpp"

#if __has_include(<plf_colony.h>)
#include <plf_colony.h>
#endif

namespace cachewalk {
namespace {

using Plain = Colony<int, NullProbe>;

std::vector<int> forwards(const Plain& colony) {
  std::vector<int> values;
  colony.for_each([&](int value) { values.push_back(value); });
  return values;
}

std::string skip_field(const Plain::Block& block) {
  std::string digits;
  for (std::uint32_t i = 0; i < block.capacity; ++i) digits += std::to_string(block.skip[i]);
  return digits;
}

std::vector<int> capacities(const Plain::Block* block) {
  std::vector<int> all;
  for (; block != nullptr; block = block->next) all.push_back(block->capacity);
  return all;
}

std::vector<Plain::Place> fill(Plain& colony, int count) {
  std::vector<Plain::Place> places;
  places.reserve(count);
  for (int value = 0; value < count; ++value) places.push_back(colony.insert(value));
  return places;
}

void check_block(const Plain::Block& block, SkipField field) {
  std::set<std::uint32_t> runs;
  std::uint32_t live = 0;
  for (std::uint32_t i = 0; i < block.used;) {
    const std::uint32_t length = block.skip[i];
    if (length == 0) {
      ++live;
      ++i;
      continue;
    }
    runs.insert(i);
    ASSERT_LE(i + length, block.used);
    ASSERT_EQ(block.skip[i + length - 1], length);
    ASSERT_EQ(std::count(block.skip + i, block.skip + i + length, 0), 0);
    i += length;
    ASSERT_TRUE(field == SkipField::boolean ? length == 1 : block.skip[i] == 0);
  }
  ASSERT_EQ(live, block.size);
  ASSERT_EQ(block.skip[block.capacity], 0);
  SlotIndex previous = no_slot;
  for (SlotIndex run = block.free_run; run != no_slot; run = block.slots[run].links.next) {
    ASSERT_EQ(runs.erase(run), 1U);
    ASSERT_EQ(block.slots[run].links.previous, previous);
    previous = run;
  }
  ASSERT_TRUE(runs.empty()) << "a run is missing from the free list";
}

void check_invariants(const Plain& colony, SkipField field) {
  std::set<const Plain::Block*> holed;
  for (const auto* block = colony.first_block(); block != nullptr; block = block->next) {
    ASSERT_NO_FATAL_FAILURE(check_block(*block, field));
    ASSERT_TRUE(block->size > 0 || colony.first_block() == colony.last_block());
    if (block->size < block->used) holed.insert(block);
  }
  for (const auto* block = colony.first_holed(); block != nullptr; block = block->next_holed) {
    ASSERT_EQ(holed.erase(block), 1U);
  }
  ASSERT_TRUE(holed.empty());
  std::vector<int> back;
  colony.for_each_back([&](int value) { back.push_back(value); });
  ASSERT_EQ(std::vector(back.rbegin(), back.rend()), forwards(colony));
  ASSERT_EQ(back.size(), colony.size());
}

// Phases of growth and of decay, so that blocks fill, empty and come back from the reserve.
template <class Insert, class Erase>
void churn(std::uint64_t seed, Insert insert, Erase erase) {
  Random random(seed);
  std::vector<int> live;
  for (int op = 0, next = 0; op < 900 && !testing::Test::HasFatalFailure(); ++op) {
    if (live.empty() || random.below(10) < (op / 100 % 2 == 0 ? 8U : 2U)) {
      live.push_back(next);
      insert(next++);
      continue;
    }
    // Half of the runs erase near the newest, which empties the blocks at the end.
    const auto size = static_cast<std::uint32_t>(live.size());
    const std::uint32_t reach = seed % 2 == 0 ? size : std::min(size, 9U);
    const auto victim = live.end() - 1 - random.below(reach);
    erase(*victim);
    live.erase(victim);
  }
}

TEST(Colony, IteratesInTheOrderOfPlfColonyAndHasItsCapacity) {
#if __has_include(<plf_colony.h>)
  std::uint64_t seed = 0;
  for (const BlockLimits limits : {BlockLimits{3, 3}, {4, 16}, {5, 11}, {8, 64}}) {
    for (int round = 0; round < 4; ++round) {
      Plain ours(limits);
      plf::colony<int> peer(plf::colony_limits(limits.least, limits.most));
      std::vector<std::pair<Plain::Place, plf::colony<int>::iterator>> places;
      const auto compare = [&] {
        ASSERT_EQ(forwards(ours), std::vector(peer.begin(), peer.end())) << "seed " << seed;
        std::size_t capacity = 0;
        for (const int each : capacities(ours.first_block())) capacity += each;
        for (const int each : capacities(ours.first_reserved())) capacity += each;
        ASSERT_EQ(capacity, peer.capacity());
        check_invariants(ours, SkipField::jump_counting);
      };
      const auto insert = [&](int value) {
        places.emplace_back(ours.insert(value), peer.insert(value));
        compare();
      };
      const auto erase = [&](int value) {
        ours.erase(places[value].first);
        peer.erase(places[value].second);
        compare();
      };
      churn(++seed, insert, erase);
    }
  }
#else
  MISSING_PEER("libplf-colony-dev");
#endif
}

TEST(Colony, KeepsEveryElementInItsPlaceUnderEitherSkipField) {
  for (const SkipField field : {SkipField::jump_counting, SkipField::boolean}) {
    for (const std::uint64_t seed : {1, 2}) {
      Plain colony({2, 12}, field);
      std::vector<Plain::Place> places;
      std::set<int> expected;
      const auto compare = [&] {
        for (const int value : expected) {
          ASSERT_EQ(places[value].block->slots[places[value].index].value, value);
        }
        const std::vector<int> values = forwards(colony);
        ASSERT_EQ(std::set(values.begin(), values.end()), expected);
        check_invariants(colony, field);
      };
      const auto insert = [&](int value) {
        places.push_back(colony.insert(value));
        expected.insert(value);
        compare();
      };
      const auto erase = [&](int value) {
        colony.erase(places[value]);
        expected.erase(value);
        compare();
      };
      churn(seed, insert, erase);
    }
  }
}

TEST(Colony, WritesARunsLengthAtItsEndsOnly) {
  Plain colony({8, 64});
  const auto places = fill(colony, 8);
  const std::vector<std::pair<int, std::string>> steps{
      {2, "00100000"}, {3, "00220000"}, {1, "03230000"}, {5, "03230100"}, {4, "05231500"}};
  for (const auto& [slot, digits] : steps) {
    colony.erase(places[slot]);
    EXPECT_EQ(skip_field(*colony.first_block()), digits);
  }
  colony.insert(8);
  EXPECT_EQ(skip_field(*colony.first_block()), "00431400");
}

TEST(Colony, GrowsByItsSizeWithinTheLimits) {
  Plain colony({8, 64});
  fill(colony, 129);
  EXPECT_EQ(capacities(colony.first_block()), (std::vector{8, 8, 16, 32, 64, 64}));
}

TEST(Colony, JumpsTheLongestRunThatABlockCanHave) {
  Plain colony({no_slot, no_slot});
  const auto places = fill(colony, no_slot);
  for (int i = no_slot - 1; i > 0; --i) colony.erase(places[i]);
  check_invariants(colony, SkipField::jump_counting);
  EXPECT_EQ(forwards(colony), std::vector{0});
}

}  // namespace
}  // namespace cachewalk
