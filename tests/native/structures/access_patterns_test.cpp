#include "structures/caches/access_patterns.hpp"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include "memory/probe.hpp"

namespace cachewalk {
namespace {

TEST(AccessPatterns, EveryOrderVisitsEachCellOnceAndNoPadding) {
  NullProbe probe;
  std::array<double, 30> cells{};
  std::iota(cells.begin(), cells.end(), 0);
  const Matrix from{cells.data(), 5, 6};
  const double padding = 5 + 11 + 17 + 23 + 29;
  EXPECT_EQ(sum_by_rows(from, probe), 435 - padding);
  EXPECT_EQ(sum_by_columns(from, probe), 435 - padding);
  EXPECT_EQ(sum_strided(&cells[5], 6, 5, 2, probe), 2 * padding);
  for (const std::uint32_t block : {1U, 2U, 8U}) {
    std::array<double, 25> copy{};
    transpose(from, {copy.data(), 5, 5}, block, probe);
    for (std::uint32_t i = 0; i < 25; ++i) EXPECT_EQ(copy[i], from.at(i % 5, i / 5)) << block;
  }
}

}  // namespace
}  // namespace cachewalk
