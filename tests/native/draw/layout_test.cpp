// The parts of the diagram layer that find places: split, cells, grid and overview.
#include <gtest/gtest.h>

#include "draw/cells.hpp"
#include "draw/grid.hpp"
#include "draw/links.hpp"
#include "memory/arena.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace {

constexpr float slack = 0.01F;

bool holds(Rect outer, Rect inner) {
  outer = outer.inset(-slack);
  return outer.contains({inner.x, inner.y}) && outer.contains({inner.right(), inner.bottom()});
}

// `next` lies to the right of `last`, or in a later row.
bool follows(Rect last, Rect next) {
  return next.y >= last.bottom() - slack || (next.y == last.y && next.x >= last.right() - slack);
}

Rect any_area(Random& random) {
  const float width = random.between(200, 1200);
  return {14, 4, width, random.between(60, 600)};
}

TEST(Split, SpareRoomGoesByWeightUpToEachPartsMost) {
  const auto [a, b, c, d] =
      split({0, 0, 10, 430}, {exactly(40), grow(0, 60), grow(), grow().weighted(2)}, 10);
  EXPECT_NEAR(a.h, 40, slack);
  EXPECT_NEAR(b.h, 60, slack);
  EXPECT_NEAR(c.h, 100, slack);
  EXPECT_NEAR(d.h, 200, slack);
  EXPECT_NEAR(d.bottom(), 430, slack);
}

TEST(Split, AnOptionalPartShowsWholeOrNotAtAllAndTakesNoGapThen) {
  const auto parts = [](float width) {
    return split_across({0, 0, width, 10}, {grow(100), optional(50), exactly(20).when(false)}, 8);
  };
  EXPECT_EQ(parts(158)[1].w, 50);
  EXPECT_TRUE(parts(157)[1].empty());
  EXPECT_EQ(parts(157)[0].w, 157);
  EXPECT_TRUE(parts(900)[2].empty());
}

TEST(Split, WithTooLittleRoomThePartsThatCanGrowShrink) {
  const auto [fixed, rest] = split({0, 0, 10, 100}, {exactly(40), grow(200)});
  EXPECT_NEAR(fixed.h, 40, slack);
  EXPECT_NEAR(rest.h, 60, slack);
}

TEST(Cells, TheyLieInOrderInsideTheAreaAndShowTheFocus) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const Rect area = any_area(random);
    const std::uint32_t count = 1 + random.below(round % 2 == 0 ? 40 : 5000);
    const std::uint32_t focus = random.below(count);
    CellsOptions options{.count = count, .focus = focus, .group = 1U << random.below(4)};
    if (round % 3 == 0) options.map.dot = [](std::uint32_t, std::uint32_t) { return Texel{}; };
    Canvas canvas({.width = area.w + 28, .height = area.h + 14});
    const Cells cells(canvas, area, options);
    SCOPED_TRACE(round);
    ASSERT_TRUE(cells.shows(focus));
    Rect last = cells.map() ? cells.map()->bounds() : Rect{};
    for (const auto [index, rect] : cells) {
      ASSERT_TRUE(holds(area, rect) && follows(last, rect) && !rect.empty()) << index;
      last = rect;
    }
    if (area.h >= Cells::height_of_all(area.w, options) + slack) {
      ASSERT_EQ(cells.shown().size(), count);
    }
  }
}

TEST(Cells, AWindowStandsStillWhileTheFocusMovesInsideIt) {
  Canvas canvas({.width = 400, .height = 60});
  const auto window = [&](std::uint32_t focus) {
    return Cells(canvas, canvas.area(), {.count = 1000, .focus = focus}).shown();
  };
  const Range shown = window(500);
  ASSERT_GT(shown.size(), 4U);
  EXPECT_EQ(window(shown.first).first, shown.first);
  EXPECT_EQ(window(shown.end - 1).first, shown.first);
  EXPECT_EQ(window(shown.end).first, shown.end);
}

TEST(Grid, ItShowsTheFocusInsideTheArea) {
  Random random(2);
  const auto axis = [&random] {
    const std::uint32_t count = 1 + random.below(90);
    return GridAxis{.count = count, .focus = random.below(count), .names = 18};
  };
  for (int round = 0; round < 300; ++round) {
    const Rect area = any_area(random);
    const GridOptions options{.rows = axis(), .columns = axis(), .square = round % 2 == 0};
    const Grid grid(area, options);
    SCOPED_TRACE(round);
    ASSERT_TRUE(grid.rows().has(options.rows.focus) && grid.columns().has(options.columns.focus));
    ASSERT_TRUE(holds(area, grid.bounds()));
    ASSERT_TRUE(holds(grid.bounds(), grid.at(grid.rows().end - 1, grid.columns().end - 1)));
    ASSERT_TRUE(holds(area, grid.row_name(options.rows.focus)));
    ASSERT_TRUE(holds(area, grid.column_name(options.columns.focus)));
  }
}

TEST(Overview, EveryElementIsInOneDot) {
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    const Rect area = any_area(random);
    const std::uint32_t count = 1 + random.below(round % 10 == 0 ? 1'000'000 : 3000);
    std::uint32_t covered = 0;
    const auto dot = [&covered](std::uint32_t first, std::uint32_t end) {
      if (first == covered) covered = end;
      return Texel{};
    };
    Canvas canvas({.width = area.w + 28, .height = area.h + 14});
    const Overview map(canvas, area, count, {.dot = dot, .noun = "slot"});
    ASSERT_EQ(covered, count);
    ASSERT_TRUE(holds(area, map.bounds()) && holds(map.bounds(), map.at(count - 1))) << round;
  }
}

TEST(Links, ALinkRunsBetweenTheBoxesOfItsTwoAddresses) {
  const std::array<int, 3> nodes{};
  Canvas canvas({.width = 400, .height = 100});
  canvas.box({10, 10, 40, 20}).at(nodes.data());
  canvas.box({200, 10, 40, 20}).at(&nodes[1]);
  const auto place = [&](std::size_t node) { return canvas.place_of(address_of(&nodes[node])); };
  const auto last = [&] { return canvas.header().shapes[canvas.header().shape_count - 1]; };

  draw_link_or_stub(canvas, place(0), place(1), {});
  EXPECT_NEAR(last().rect.x, 50, 3);
  EXPECT_NEAR(last().rect.right(), 200, 3);
  EXPECT_EQ(last().flags & ShapeRecord::dashed, 0);
  draw_link_or_stub(canvas, place(1), place(2), {});
  EXPECT_NE(last().flags & ShapeRecord::dashed, 0) << "its end is not shown, so it is a stub";
}

}  // namespace
}  // namespace cachewalk
