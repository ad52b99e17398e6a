#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "scenes/program/fields.hpp"
#include "structures/basics/random.hpp"

namespace cachewalk::program_scene {
namespace {

TEST(FieldTable, FindsTheRemainderThatADivisionWould) {
  constexpr std::uint32_t most_offset = 512 << 20;
  Random random(1);
  for (std::uint32_t size = 1; size <= FieldTable::largest; ++size) {
    std::vector<std::uint16_t> by_offset(size);
    std::iota(by_offset.begin(), by_offset.end(), 0);
    const FieldTable table(by_offset);
    for (int i = 0; i < 50; ++i) {
      const std::uint32_t start =
          (i == 0 ? most_offset - size : random.below(most_offset)) / size * size;
      for (const std::uint32_t within : {0U, random.below(size), size - 1}) {
        ASSERT_EQ(table.field_at(start + within), within) << size << " bytes, at " << start;
      }
    }
  }
}

}  // namespace
}  // namespace cachewalk::program_scene
