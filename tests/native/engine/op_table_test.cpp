#include "engine/op_table.hpp"

#include <gtest/gtest.h>

#include "engine/run.hpp"
#include "memory/step_filter.hpp"
#include "panes/scene.hpp"
#include "traced.hpp"

namespace cachewalk {
namespace {

bool is_loud(const StepCall& step) { return !step.is("quiet"); }

// Each step's caption is its event and its first two values.
class Echo final : public Scene {
 public:
  static Description description() {
    return {.ops = {
                op("put N…", "Help.").each(whole(0, 9), &Echo::put),
                op("put random N", "Help.").times(5, &Echo::put_any),
                op("put any", "Help.").once(&Echo::put_any),
                op("move X [Y]", "Help.").once(&Echo::move, whole(0, 9), or_else(whole(0, 9), 7U)),
                op("turn left|right", "Help.").once(&Echo::put, choice("left|right")),
                op("search", "Help.")
                    .units([](const Op& /*op*/) { return 6; }, &Echo::search)
                    .with_spare_units(),
                op("mumble", "Help.").once(&Echo::mumble),
                op("load").once(&Echo::put_any),
            }};
  }

  explicit Echo(const Setup& /*setup*/) {}

  [[nodiscard]] std::string caption(const Step& step) const override {
    return cat(step.event.name, " ", step.value(0), " ", step.value(1));
  }
  void state(Json& /*json*/) const override {}
  void draw(Canvas& /*canvas*/, const Step& /*step*/) const override {}

 private:
  using Probe = Filtered<TracingProbe, is_loud>;

  void put(std::uint32_t value) { Probe::step("put", value); }
  void put_any() { Probe::step("any"); }
  void move(std::uint32_t x, std::uint32_t y) { Probe::step("move", x, y); }
  void search(std::uint32_t unit) { unit < 2 ? put(unit) : void(); }
  void mumble() {
    Probe::load(*number_);
    Probe::step("quiet");
    Probe::step("loud");
  }

  int* number_ = Probe::allocate<int>(1, "number");
};

class OpTable : public testing::Test {
 protected:
  std::string story(std::string_view ops) {
    std::string captions;
    const auto failure = attempt([&] {
      run.edit(ops);
      run.advance();
    });
    if (failure) return failure->message;
    for (std::uint32_t step = 1; step <= run.steps(); ++step) {
      run.seek(step);
      captions += cat(step > 1 ? ", " : "", run.subject().caption(run.step()));
    }
    return captions;
  }

  void expect_refusal(std::string_view ops, std::string_view words) {
    const std::string message = story(ops);
    EXPECT_NE(message.find(words), std::string::npos) << message;
  }

  ArenaMemory memory{std::size_t{12} << 20};
  SceneEntry entry{Echo::description(), make_scene<Echo>};
  cachewalk::Run run{entry, {}, memory.bytes()};
};

TEST_F(OpTable, EachValueIsAUnit) {
  EXPECT_EQ(story("put 4 2"), "put 4 0, put 2 0");
  EXPECT_EQ(run.plan().units(), 2U);
}

TEST_F(OpTable, AKeywordChoosesTheFormButAQuotedRandomIsAValue) {
  EXPECT_EQ(story("put random 2"), "any 0 0, any 0 0");
  EXPECT_EQ(story("put any; put \"any\""), "any 0 0, any 0 0");
  expect_refusal("put \"random\" 2", "\"random\"");
}

TEST_F(OpTable, ValuesMayHaveDefaultsOrBeWords) {
  EXPECT_EQ(story("move 1 2; move 3; turn right"), "move 1 2, move 3 7, put 1 0");
}

TEST_F(OpTable, SpareUnitsTakeNoStep) { EXPECT_EQ(story("search"), "put 0 0, put 1 0, done 0 0"); }

TEST_F(OpTable, AMistakeIsRefusedBeforeAnythingRuns) {
  expect_refusal("put 1; put", "put N…");
  expect_refusal("put 1 10", "0 to 9");
  expect_refusal("put random 6", "to 5");
  expect_refusal("move 1 2 3", "move X [Y]");
  expect_refusal("turn up", "left");
  expect_refusal("mvoe 1", "\"move\"");
  expect_refusal("load", "unknown op");
  EXPECT_EQ(run.steps(), 0U);
}

TEST_F(OpTable, AFilteredStepLeavesItsAccessesToTheNext) {
  EXPECT_EQ(story("mumble"), "loud 0 0");
  EXPECT_EQ(run.step().accesses.size(), 1U);
}

TEST_F(OpTable, AStepOfTheEngineKeepsTheLastMark) {
  story("say first; put 1; say \"that was one\"");
  EXPECT_STREQ(run.step().event.name, "say");
  EXPECT_STREQ(run.mark().name, "put");
  run.seek(1);
  EXPECT_EQ(run.mark().line, 0U);
}

}  // namespace
}  // namespace cachewalk
