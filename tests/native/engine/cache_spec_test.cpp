#include "engine/cache_spec.hpp"

#include <gtest/gtest.h>

#include <array>

#include "engine/text.hpp"
#include "mangle.hpp"
#include "memory/failure.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace {

// The spec in full, or the message that refuses it.
std::string read(std::string_view text) {
  std::string out;
  const auto failure = attempt([&] {
    const CacheSpec spec = parse_cache_spec(text);
    for (const auto [size, ways, line, latency] : spec.levels) {
      out += cat(out.empty() ? "" : "/", size, ",", ways, ",", line, ",", latency);
    }
    out += cat("+", std::array{"lru", "fifo", "plru", "random"}[static_cast<int>(spec.policy)],
               spec.prefetch ? "+prefetch" : "", spec.classify ? "" : "+unclassed",
               "+memory=", spec.memory_latency);
  });
  return failure ? failure->message : out;
}

TEST(CacheSpec, IsLruWithoutPrefetchUnlessAsked) {
  EXPECT_EQ(read("512,2,64"), "512,2,64,4+lru+memory=200");
  EXPECT_EQ(read("32K,8,64/1M,16,64/1.5M,12,128"),
            "32768,8,64,4/1048576,16,64,14/1572864,12,128,50+lru+memory=200");
  EXPECT_EQ(read("48K,12,64,5+plru+prefetch+unclassed+memory=300"),
            "49152,12,64,5+plru+prefetch+unclassed+memory=300");
}

TEST(CacheSpec, TakesTheWaysPeopleWriteIt) {
  for (const char* text : {"32768,8,64+fifo", " 32 KiB, 8, 64 + FIFO ", "32kb,8,64 fifo", "L1 fifo",
                           "32768B,8,64+lru+fifo+"}) {
    EXPECT_EQ(read(text), "32768,8,64,4+fifo+memory=200") << text;
  }
}

TEST(CacheSpec, TakesTheCacheLabsBitsOnlyByName) {
  EXPECT_EQ(read("s=5,E=1,b=5"), read("1K,1,32"));
  EXPECT_EQ(read("s=0, e=3, b=1 fifo"), read("6,3,2+fifo"));
  EXPECT_EQ(read("4,1,4"), "4,1,4,4+lru+memory=200");
  EXPECT_TRUE(read("5,1,5").ends_with("write s=5,E=1,b=5"));
  EXPECT_TRUE(read("s=5 E=1 b=5").ends_with("as s=5,E=1,b=5"));
  EXPECT_TRUE(read("b=5,E=1,s=4").ends_with("as s=5,E=1,b=5"));
  EXPECT_EQ(read("500,2,64").find("cache lab"), std::string::npos);
  EXPECT_NE(read("s=22,E=1024,b=8").find("size in bytes"), std::string::npos);
}

TEST(CacheSpec, EveryPresetIsValidAndTakesOptions) {
  for (const CachePreset& preset : cache_presets()) {
    EXPECT_EQ(read(cat(preset.name, "+random")), read(cat(preset.spec, "+random")));
    EXPECT_FALSE(read(preset.name).starts_with("cache")) << read(preset.name);
  }
  EXPECT_EQ(read("m1+memory=100"), "131072,8,64,3/12582912,12,128,18+lru+memory=100");
}

TEST(CacheSpec, ARefusalNamesTheSpecAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"512,2", "size,ways,line"},
      {"500,2,64", "such as 512"},
      {"480,2,48", "power of two, such as 64"},
      {"512,0,64", "ways"},
      {"1K,1,512", "line size"},
      {"1e12,8,64", "size in bytes"},
      {"32G,8,64", "is not a size"},
      {"256M,1,2", "4,194,304 lines"},
      {"512,2,64,0", "latency"},
      {"512,2,64/1K,2,32", "cannot be smaller"},
      {"64,1,64/128,1,64/256,1,64/512,1,64", "three levels"},
      {"skylak", "Did you mean \"skylake\""},
      {"l1+prefech", "Did you mean \"prefetch\""},
      {"l1+memory=", "memory's latency"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_TRUE(read(text).starts_with(cat("cache \"", text, "\": "))) << read(text);
    EXPECT_NE(read(text).find(cause), std::string::npos) << read(text);
  }
}

TEST(CacheSpec, AMangledSpecIsRefusedOrGivesAWorkingCache) {
  const std::vector<std::string_view> pieces{",",  "/", "+", " ", "0",    "1", "2",
                                             "64", "K", "-", ".", "e",    "=", "é",
                                             "",   "",  "m", "b", "1e99", "3", "+random"};
  Random random(3);
  int accepted = 0;
  const std::array valid{"512,2,64", "4K,4,16,3/12K,3,64+plru+prefetch", "tiny memory=9"};
  for (int round = 0; round < fuzz_rounds(3000); ++round) {
    const std::string text = mangled(valid[round % 3], pieces, random);
    const std::string full = read(text);
    if (full.starts_with("cache \"")) continue;
    ++accepted;
    ASSERT_EQ(read(full), full) << text;
    Cache cache(parse_cache_spec(text));
    for (int i = 0; i < 50; ++i) cache.access(random.next() >> random.below(64), 1, i % 2 == 0);
    ASSERT_EQ(cache.first().counts.accesses, 50U) << text;
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace cachewalk
