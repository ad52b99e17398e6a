#include "draw/grid.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "draw/ranking.hpp"

namespace cachewalk {
namespace {

constexpr Rect area{10, 20, 300, 200};

TEST(Grid, ShowsAWindowOnTheFocusWithinItsArea) {
  for (const std::uint32_t focus : {0U, 37U, 99U}) {
    const Grid grid(area, {.rows = {.count = 100, .focus = focus, .names = 40},
                           .columns = {.count = 100, .focus = 99 - focus, .names = 20}});
    EXPECT_TRUE(grid.rows().has(focus) && grid.columns().has(99 - focus));
    std::uint32_t cells = 0;
    for (const auto [row, column, rect] : grid) {
      ++cells;
      EXPECT_TRUE(grid.rows().has(row) && grid.columns().has(column));
      EXPECT_TRUE(area.contains({rect.x - 40, rect.y - 20}));
      EXPECT_TRUE(area.contains({rect.right(), rect.bottom()}));
    }
    EXPECT_EQ(cells, 9U * 13U);
  }
}

TEST(Grid, PutsARowBeforeTheWindowJustAboveIt) {
  const Grid grid(area, {.rows = {.count = 100, .focus = 50}, .columns = {.count = 3}});
  EXPECT_FLOAT_EQ(grid.at(grid.rows().first - 1, 0).centre().y, area.y - 10);
}

TEST(Grid, WithNoLeastSizeShowsEveryCellHoweverSmall) {
  const GridAxis all{.count = 256, .least = 0};
  const Grid grid(area, {.rows = all, .columns = all, .gap = 5, .square = true});
  EXPECT_TRUE(grid.rows().has(0) && grid.columns().has(0) && grid.rows().has(255) &&
              grid.columns().has(255));
  EXPECT_FALSE(grid.at(255, 255).empty());
  EXPECT_FLOAT_EQ(grid.bounds().w, area.h);
}

TEST(Grid, WritesFewerNamesWhereTheyWouldTouch) {
  Canvas canvas({.width = 320, .height = 240});
  const Grid grid(area, {.rows = {.count = 50, .least = 0, .names = 40}, .columns = {.count = 1}});
  grid.name_rows(canvas, [](std::uint32_t row) { return cat(row); });
  const Canvas::Header list = canvas.header();
  ASSERT_EQ(list.shape_count, 12U);  // every fourth; that of row 48 would hang under the grid
  EXPECT_GE(list.shapes[1].rect.y - list.shapes[0].rect.y, 11);
}

// The id of the shape that is filled in `role`.
std::uint32_t bar_of(const std::vector<Rank>& rows, Role role) {
  Canvas canvas({.width = 320, .height = 240});
  Rect room = area;
  draw_ranking(canvas, room, "misses", rows);
  EXPECT_FLOAT_EQ(room.y, area.y + ranking_height(area.w, rows.size()));
  const std::span shapes(canvas.header().shapes, canvas.header().shape_count);
  return std::ranges::find(shapes, role, &ShapeRecord::fill)->id;
}

TEST(Ranking, ABarKeepsItsIdWhenItIsOvertaken) {
  const Rank x{.name = "x", .count = 1, .role = Role::field0};
  const Rank y{.name = "y", .count = 2, .role = Role::field1};
  EXPECT_EQ(bar_of({x, y}, x.role), bar_of({y, x}, x.role));
}

TEST(Ranking, RowsOfOneNameHaveBarsOfTheirOwn) {
  const std::vector<Rank> rows{{.name = "x", .role = Role::field0}, {.name = "x"}};
  EXPECT_NE(bar_of(rows, Role::field0), bar_of(rows, Role::bad));
}

}  // namespace
}  // namespace cachewalk
