#include "memory/cache.hpp"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/cache_spec.hpp"
#include "memory/failure.hpp"
#include "memory/reference_cache.hpp"
#include "structures/basics/random.hpp"
#include "traced.hpp"

namespace cachewalk {
namespace {

Cache cache_of(const std::string& spec) { return Cache(parse_cache_spec(spec)); }

// Each letter is a 64-byte line, read if it is small and written if it is a capital. The answer
// has the level that answered each: 0 for the first.
std::string play(Cache& cache, std::string_view letters) {
  std::string levels;
  for (const char letter : letters) {
    const auto line = static_cast<std::uint64_t>((letter | 0x20) - 'a');
    levels += static_cast<char>('0' + cache.access(line * 64, 4, letter < 'a').level);
  }
  return levels;
}

std::string play(const std::string& spec, std::string_view letters) {
  Cache cache = cache_of(spec);
  return play(cache, letters);
}

auto fields(const Outcome& outcome) {
  return std::tuple(outcome.level, outcome.evicted, outcome.miss_class, outcome.wrote_back,
                    outcome.bypassed);
}

auto fields(const LevelCounts& counts) {
  return std::tuple(counts.accesses, counts.misses, counts.evictions, counts.write_backs,
                    counts.classes);
}

void compare_with_reference(const CacheSpec& spec, Random& random) {
  Cache cache(spec);
  ReferenceCache reference(spec);
  const std::uint32_t line = cache.line_size();
  std::uint64_t address = 0;
  for (int i = 0; i < 1200; ++i) {
    // Near the last access, anywhere in twice the cache, or as far up as a 64-bit stack.
    const std::uint32_t kind = random.below(8);
    address = kind < 3 ? address + random.below(line) : random.below(spec.levels.back().size * 2);
    if (kind == 7) address += 0xffff'7ff0'0000'0000;
    const std::uint32_t size = 1 + random.below(line - static_cast<std::uint32_t>(address % line));
    const bool write = random.below(3) == 0;
    ASSERT_EQ(fields(cache.access(address, size, write)),
              fields(reference.access(address, size, write)))
        << "access " << i;
  }
  for (std::size_t depth = 0; depth < spec.levels.size(); ++depth) {
    EXPECT_EQ(fields(cache.levels()[depth].counts), fields(reference.levels[depth].counts));
    EXPECT_EQ(cache.levels()[depth].counts.write_backs == 0, spec.write_through);
  }
  EXPECT_EQ(cache.bytes_used(), reference.bytes_used);
  EXPECT_EQ(cache.bytes_fetched(), reference.lines_fetched * line);
  EXPECT_EQ(cache.memory_writes(), reference.memory_writes);
  EXPECT_EQ(cache.cycles(), reference.cycles);
}

TEST(Cache, AgreesWithTheReferenceOnEveryAccess) {
  Random random(1);
  for (const std::string levels :
       {"64,1,8", "512,2,64", "480,3,32", "1K,16,64", "1280,5,256", "256,2,16/1K,4,32",
        "128,2,16,3/384,3,32,11/2K,8,128,37+memory=333"}) {
    for (const char* policy : {"+lru", "+fifo", "+plru", "+write-through", "+no-write-allocate",
                               "+fifo+write-through+no-write-allocate"}) {
      SCOPED_TRACE(levels + policy);
      compare_with_reference(parse_cache_spec(levels + policy), random);
    }
  }
}

// The textbook sequence: write a, write a, read b, write b, write a.
TEST(Cache, AWriteThatMissesBringsItsLineOnlyUnderWriteAllocate) {
  EXPECT_EQ(play("256,4,64", "AAbBA"), "10100");
  EXPECT_EQ(play("256,4,64+no-write-allocate", "AAbBA"), "11101");
  EXPECT_EQ(play("256,4,64+no-write-allocate+unclassed", "AAbBA"), "11101");
}

TEST(Cache, WriteThroughSendsEveryStoreToMemoryAndWriteBackOnlyTheLine) {
  for (const auto& [spec, writes] : {std::pair{"64,1,64", 1U}, {"64,1,64+write-through", 4U}}) {
    Cache cache = cache_of(spec);
    play(cache, "AAAAb");
    EXPECT_EQ(cache.memory_writes(), writes) << spec;
  }
}

TEST(Cache, AHitSavesALineUnderLruButNotUnderFifo) {
  EXPECT_EQ(play("128,2,64+lru", "abaca"), "11010");
  EXPECT_EQ(play("128,2,64+fifo", "abaca"), "11011");
}

// Belady, Nelson and Shedler's string of 1969.
TEST(Cache, FifoShowsBeladysAnomaly) {
  EXPECT_EQ(std::ranges::count(play("192,3,64+fifo", "abcdabeabcde"), '1'), 9);
  EXPECT_EQ(std::ranges::count(play("256,4,64+fifo", "abcdabeabcde"), '1'), 10);
}

// After "abcda" the oldest is b, but the tree points away from a's half, and there at c.
TEST(Cache, PseudoLruFollowsItsTreeRatherThanAge) {
  EXPECT_EQ(play("256,4,64+lru", "abcdaecb"), "11110101");
  EXPECT_EQ(play("256,4,64+plru", "abcdaebc"), "11110101");
}

TEST(Cache, RandomFillsEmptyWaysFirstThenEvictsEachAlikeAndRepeatably) {
  Cache cache = cache_of("256,4,64+random");
  Cache twin = cache;
  std::array<int, 4> evictions{};
  for (std::uint64_t line = 0; line < 4004; ++line) {
    const Outcome outcome = cache.access(line * 64, 1, false);
    ASSERT_EQ(outcome.evicted, twin.access(line * 64, 1, false).evicted);
    ASSERT_EQ(outcome.evicted == no_line, line < 4);
    ++evictions[cache.first().find(line) - cache.first().set(0).data()];
  }
  for (const int count : evictions) EXPECT_NEAR(count, 1000, 100);
}

TEST(Cache, ALoopOneLineTooLongAlwaysMissesUnderLruButNotUnderRandom) {
  const std::string loop = "abcdeabcdeabcdeabcde";
  EXPECT_EQ(play("256,4,64", loop), std::string(loop.size(), '1'));
  EXPECT_GT(std::ranges::count(play("256,4,64+random", loop), '0'), 3);
}

TEST(Cache, ClassesMissesByTheThreeCs) {
  // Two sets of one way: a and c share one, b and d the other.
  Cache cache = cache_of("128,1,64");
  const auto why = [&](std::uint64_t line) { return cache.access(line * 64, 1, false).miss_class; };
  EXPECT_EQ(why(0), MissClass::compulsory);
  EXPECT_EQ(why(2), MissClass::compulsory);
  EXPECT_EQ(why(0), MissClass::conflict);
  EXPECT_EQ(why(1), MissClass::compulsory);
  EXPECT_EQ(why(2), MissClass::capacity);
}

TEST(Cache, UnclassedCountsTheSameMissesWithoutReasons) {
  Cache cache = cache_of("128,1,64+unclassed");
  EXPECT_EQ(play(cache, "acabc"), play("128,1,64", "acabc"));
  EXPECT_EQ(cache.first().counts.of(MissClass::unclassed), 5U);
}

TEST(Cache, EachLevelAnswersWhatTheOneAboveHasLost) {
  Cache cache = cache_of("64,1,64,2/128,2,64,10/256,4,64,30+memory=100");
  EXPECT_EQ(play(cache, "aabacb"), "303132");
  EXPECT_EQ(cache.cycles(), 3 * 100 + 2 + 10 + 30U);
}

TEST(Cache, AChangedLineIsWrittenBackOnceByEachLevel) {
  Cache cache = cache_of("64,1,64/128,2,64");
  play(cache, "AAAb");
  EXPECT_EQ(cache.levels()[0].counts.write_backs, 1U);
  EXPECT_EQ(cache.levels()[1].counts.write_backs, 0U);
  play(cache, "cdab");
  EXPECT_EQ(cache.levels()[0].counts.write_backs, 1U);
  EXPECT_EQ(cache.levels()[1].counts.write_backs, 1U);
}

TEST(Cache, ThePrefetcherFollowsASteadyStrideInEitherDirection) {
  EXPECT_EQ(play("4K,4,64", "abcdefgh"), "11111111");
  EXPECT_EQ(play("4K,4,64+prefetch", "abcdefgh"), "11100000");
  EXPECT_EQ(play("4K,4,64+prefetch", "xurolif"), "1110000");
  EXPECT_EQ(play("4K,4,64+prefetch", "abdgkp"), "111111");
}

TEST(Cache, ThePrefetcherKeepsAStreamForEachPageAndStopsAtItsEnd) {
  Cache cache = cache_of("32K,8,64+prefetch");
  for (std::uint64_t at = 0; at < 8192; at += 8) {
    cache.access(at, 8, false);
    cache.access(0x100000 + at, 8, true);
  }
  EXPECT_EQ(cache.first().counts.misses, 4 * 3U);
  EXPECT_EQ(cache.prefetches(), 4 * 61U);
  EXPECT_EQ(cache.bytes_fetched(), 4 * 4096U);
  EXPECT_EQ(cache.bytes_used(), 4 * 4096U);
}

TEST(Cache, AByteCountsAsUsedOnceForEachStay) {
  Cache cache = cache_of("256,1,256");
  cache.access(60, 8, false);
  cache.access(64, 8, true);
  EXPECT_EQ(cache.bytes_used(), 12U);
  cache.access(256, 256, false);
  cache.access(60, 8, false);
  EXPECT_EQ(cache.bytes_used(), 12 + 256 + 8U);
  EXPECT_EQ(cache.bytes_fetched(), 3 * 256U);
}

TEST(Cache, ResettingKeepsTheLinesAndFlushingKeepsTheCounts) {
  Cache cache = cache_of("128,2,64/512,2,64");
  play(cache, "ab");
  cache.reset_counts();
  EXPECT_TRUE(cache.access(32, 4, false).hit());
  EXPECT_EQ(cache.bytes_used(), 0U) << "it must never exceed the bytes fetched";
  cache.flush();
  EXPECT_EQ(play(cache, "aba"), "220");
  EXPECT_EQ(cache.first().counts.accesses, 4U);
  EXPECT_EQ(cache.first().counts.of(MissClass::compulsory), 2U);
}

TEST(Cache, RefusesToClassAddressesTooScatteredToRemember) {
  Cache cache = cache_of("64,1,64");
  const auto failure = attempt([&] {
    for (std::uint64_t i = 0; i <= 1 << 20; ++i) cache.access(i << 20, 1, false);
  });
  ASSERT_TRUE(failure);
  EXPECT_NE(failure->message.find("+unclassed"), std::string::npos);
}

// All that a pane can show of a cache: its counts, and each way with its place in the order of use.
auto contents(const Cache& cache) {
  std::vector<std::uint64_t> all{cache.bytes_used(), cache.bytes_fetched(), cache.memory_writes()};
  for (const CacheLevel& level : cache.levels()) {
    const LevelCounts& counts = level.counts;
    all.insert(all.end(), {counts.accesses, counts.misses, counts.evictions, counts.write_backs});
    all.insert(all.end(), counts.classes.begin(), counts.classes.end());
    std::vector<const Way*> ways;
    for (const Way& way : level.ways()) ways.push_back(&way);
    std::ranges::stable_sort(ways, {}, &Way::last_use);
    for (const Way* const way : ways) {
      all.insert(all.end(), {level.link_to(*way), way->line, way->dirty, way->counted});
      all.insert(all.end(), way->used.begin(), way->used.end());
    }
  }
  return all;
}

void compare_short_way_with_full(const CacheSpec& spec, Random& random) {
  const Traced traced(spec);
  Tracer full(spec);
  const Watch idle{.name = "nothing"};
  full.watch = &idle;  // what is observed takes the full way
  const Cache& cache = traced.own.state.cache;
  ASSERT_TRUE(cache.is_quick(0, 4));
  const auto* const columns = ArenaProbe::allocate<std::uint8_t>(32768, "columns", 256);
  std::uint32_t offset = 0;
  std::uint32_t stride = 0;
  std::uint32_t count = 0;
  std::uint32_t written = 0;
  for (int i = 0; i < 3000; ++i) {
    // Mostly a sweep goes on from the one before, and sometimes one thing about it changes.
    const std::uint32_t change = random.below(40);
    if (change < 3) offset = random.below(spec.levels[0].size * 2);
    if (change == 3) offset -= offset % 16;
    if (change == 4) stride = random.below(200);
    if (change == 5 || change == 6) stride = cache.line_size() * random.below(5);
    if (change == 7) count = random.below(2U << random.below(5)) % 20;
    if (change == 8) written = random.below(count + 1);
    const std::uint64_t address = address_of(columns + offset);
    const std::uint32_t size = random.below(change == 9 ? 200 : 6);
    for (Tracer* each : {tracer, &full}) {
      if (change >= 9 && change < 14) each->access(address + (i % 7) * 64, size, i % 3 == 0);
      if (change == 14) each->state.cache.invalidate(address);
      if (change == 15) each->state.cache.copy_back(address);
      if (change == 16 && i % 4 == 0) each->state.cache.reset_counts();
      if (change == 17 && i % 4 == 0) each->state.cache.flush();
      if (change == 18) each->state.cache = Cache(std::as_const(each->state.cache));
    }
    TracingProbe::across(columns + offset, size, stride, count, written);
    for (std::uint64_t column = 0; column < count; ++column) {
      full.access(address + column * stride, size, column < written);
    }
    offset += size;
    ASSERT_EQ(traced.own.state.misses, full.state.misses) << "sweep " << i;
    if (i % 8 != 0) continue;
    ASSERT_EQ(contents(cache), contents(full.state.cache)) << "sweep " << i;
  }
  EXPECT_EQ(traced.own.state.work, full.state.work);
}

TEST(Tracer, TheShortWayAgreesWithTheFullOne) {
  Random random(6);
  for (const std::string levels : {"64,1,8", "512,2,64", "480,3,32", "2K,8,64", "1280,5,256",
                                   "256,2,16/1K,4,32", "128,2,16/384,3,32/2K,8,128"}) {
    for (const char* option : {"", "+unclassed"}) {
      SCOPED_TRACE(levels + option);
      compare_short_way_with_full(parse_cache_spec(levels + option), random);
    }
  }
}

TEST(Cache, AFillTakesTheLowestEmptyWayOrElseTheOldest) {
  Random random(7);
  for (const auto& [policy, time] : {std::pair{"lru", &Way::last_use}, {"fifo", &Way::arrival}}) {
    Cache cache = cache_of(std::string("384,6,64+") + policy);
    play(cache, "a");
    for (int i = 0; i < 2000; ++i) {
      const std::uint64_t line = random.below(10);
      if (random.below(3) == 0) {
        cache.invalidate(line * 64);
        continue;
      }
      const std::span<const Way> set = cache.first().set(0);
      auto expected = std::ranges::find(set, line, &Way::line);
      if (expected == set.end()) expected = std::ranges::min_element(set, {}, time);
      cache.access(line * 64, 4, false);
      ASSERT_EQ(cache.first().find(line), &*expected) << policy << ", access " << i;
    }
  }
}

TEST(Cache, EveryPolicyRefillsAnInvalidatedWayBeforeItEvicts) {
  for (const std::string policy : {"lru", "fifo", "plru", "random"}) {
    Cache cache = cache_of("256,4,64+" + policy);
    play(cache, "abcd");
    cache.invalidate(64);
    EXPECT_EQ(play(cache, "eacde"), "10000") << policy;
  }
}

TEST(Tracer, AnAccessCountsOnceForEachLineThatItTouches) {
  const Traced traced;
  TracingProbe::access(60, 8, false);
  TracingProbe::access(64, 200, true);
  TracingProbe::access(1000, 0, true);
  const Cache& cache = traced.own.state.cache;
  EXPECT_EQ(cache.first().counts.accesses, 2 + 4U);
  EXPECT_EQ(traced.own.state.misses, 5U);
  EXPECT_EQ(cache.bytes_used(), 204U);
}

}  // namespace
}  // namespace cachewalk
