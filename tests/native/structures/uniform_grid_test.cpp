#include "structures/spatial/uniform_grid.hpp"

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "memory/probe.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk {
namespace {

using Grid = UniformGrid<NullProbe>;

std::vector<std::uint32_t> items_in(const Grid& grid, CellBlock block) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t row = block.top; row <= block.bottom; ++row) {
    const Stretch run = grid.run(row, block.left, block.right);
    found.insert(found.end(), grid.items.begin() + run.begin, grid.items.begin() + run.end);
  }
  return found;
}

TEST(UniformGrid, ListsItemsByCellAndInOrderWithinOne) {
  Grid grid(30, 15, 10);
  const std::vector<std::array<float, 2>> points{{25, 12}, {1, 1}, {10, 0}, {9.9F, 9}, {-5, 99}};
  grid.resize(5);
  for (std::uint32_t i = 0; i < 5; ++i) grid.place(i, points[i][0], points[i][1]);
  grid.sort();
  EXPECT_EQ(items_in(grid, {0, 0, 2, 1}), (std::vector<std::uint32_t>{1, 3, 2, 4, 0}));
  EXPECT_EQ(std::vector(grid.starts.begin(), grid.starts.end()),
            (std::vector<std::uint32_t>{0, 2, 3, 3, 4, 4, 5}));
}

TEST(UniformGrid, PlacesFourItemsInTheCellsThatEachWouldGetAlone) {
  Grid grid(30, 15, 10, 4);
  grid.resize(5);
  // Beyond each edge, on a dividing line and just short of one.
  const Float4 x{-5, 2.5F, 9.999F, 1e30F};
  const Float4 y{99, 10, -1e30F, 9.999F};
  grid.place_four(1, x, y);
  for (std::uint32_t i = 0; i < 4; ++i) EXPECT_EQ(grid.cells[1 + i], grid.cell_at(x[i], y[i]));
}

TEST(UniformGrid, TheCellsOverABoxHoldEachOfItsPointsOnce) {
  Random random(1);
  Grid grid(100, 60, 7);
  for (const std::uint32_t count : {300U, 0U, 500U}) {
    std::vector<std::array<float, 2>> points(count);
    grid.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      for (float& axis : points[i]) axis = random.between(-20, 120);
      grid.place(i, points[i][0], points[i][1]);
    }
    grid.sort();
    for (int query = 0; query < 40; ++query) {
      const float x = random.between(-30, 110);
      const float y = random.between(-30, 110);
      const auto found = items_in(grid, grid.cells_over(x, y, x + 18, y + 9));
      for (std::uint32_t i = 0; i < count; ++i) {
        const auto [px, py] = points[i];
        if (px < x || px > x + 18 || py < y || py > y + 9) continue;
        EXPECT_EQ(std::ranges::count(found, i), 1);
      }
    }
  }
}

}  // namespace
}  // namespace cachewalk
