// Opens damaged data in the linked scene, and runs and draws whatever is not refused.
#pragma once

#include <gtest/gtest.h>

#include <array>

#include "mangle.hpp"
#include "panes/panes.hpp"
#include "panes/reports.hpp"
#include "traced.hpp"

namespace cachewalk {

inline void play_and_draw(const std::string& data, const char* params, Random& random) {
  const ArenaMemory memory(std::size_t{192} << 20);
  const std::array caches{"", "32,1,2", "96,3,32/1K,2,256+plru+prefetch"};
  Run run(linked_scene(), {params, caches[random.below(3)], data}, memory.bytes());
  run.edit("");
  run.advance();
  run.seek(random.below(run.steps() + 1));
  for (const Pane pane : {Pane::structure, Pane::memory, Pane::cache}) {
    Canvas canvas({.width = random.below(2) == 0 ? 300.0F : 700.0F, .height = 240});
    draw_pane(pane, run, canvas);
  }
  EXPECT_FALSE(run.caption().empty());
  EXPECT_TRUE(state_json(run).starts_with("{\"accesses\":"));
}

inline void fuzz_data(const std::string& valid, const std::vector<std::string_view>& pieces,
                      const char* params = "") {
  Random random(fuzz_seed(hash_text(valid)));
  int accepted = 0;
  const int rounds = fuzz_rounds(250);
  for (int round = 0; round < rounds; ++round) {
    const std::string data = mangled(valid, pieces, random);
    SCOPED_TRACE(data);
    const auto failure = attempt([&] { play_and_draw(data, params, random); });
    if (!failure) ++accepted;
    ASSERT_TRUE(!failure || failure->message.starts_with("data") ||
                failure->message.find("newer Cachewalk") != std::string::npos)
        << failure->message;
  }
  EXPECT_GT(accepted, rounds / 10);
  EXPECT_LT(accepted, rounds);
}

}  // namespace cachewalk
