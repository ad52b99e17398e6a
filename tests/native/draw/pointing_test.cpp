#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "draw/labels.hpp"
#include "draw/notes.hpp"
#include "draw/spotlight.hpp"

namespace cachewalk {
namespace {

constexpr std::uint64_t start = 0x1000;

// Cells of 8 bytes, 8 to a row, which fill the width.
Canvas cells(std::uint32_t rows, float height) {
  Canvas canvas({.width = 332, .height = height});
  for (std::uint32_t i = 0; i < rows * 8; ++i) {
    const std::uint32_t row = i / 8;
    canvas.box({6 + static_cast<float>(i % 8) * 40, 2 + static_cast<float>(row) * 30, 38, 28})
        .tile(Role::field0)
        .at(start + std::uint64_t{i} * 8, 8);
  }
  return canvas;
}

std::array<ByteRange, 1> cell(std::uint64_t index, std::uint64_t count = 1) {
  return {{{start + index * 8, count * 8}}};
}

bool is_dimmed(const ShapeRecord& shape) { return (shape.flags & ShapeRecord::dimmed) != 0; }
bool is_label(const ShapeRecord& shape) { return shape.tip != 0; }

// How many labels there are. None may meet another box or leave the pane.
std::size_t clear_labels(Canvas& canvas, float height) {
  std::size_t count = 0;
  for (const ShapeRecord& label : canvas.shapes()) {
    if (!is_label(label)) continue;
    ++count;
    const Rect pane{0, 0, canvas.view().width, height};
    EXPECT_TRUE(pane.contains({label.rect.x, label.rect.y}));
    EXPECT_TRUE(pane.contains({label.rect.right(), label.rect.bottom()}));
    for (const ShapeRecord& other : canvas.shapes()) {
      if (&other == &label || other.kind != ShapeRecord::Kind::box) continue;
      EXPECT_FALSE(meet(label.rect, other.rect));
    }
  }
  return count;
}

TEST(Spotlight, DimsAllButTheBytesAndTheirWords) {
  Canvas canvas = cells(1, 100);
  canvas.text({105, 40}, "2", {.align = Align::centre});
  canvas.text({145, 40}, "3", {.align = Align::centre});
  dim_all_but(canvas, cell(2));
  for (std::size_t i = 0; i < 10; ++i) EXPECT_EQ(is_dimmed(canvas.shapes()[i]), i != 2 && i != 8);
  EXPECT_LT(canvas.shapes()[0].fill_alpha, canvas.shapes()[2].fill_alpha / 3);
}

TEST(Spotlight, DimsARasterTexelByTexel) {
  Canvas canvas({.width = 100, .height = 100});
  const std::span<Texel> texels = canvas.raster({10, 10, 40, 10}, 4, 1, start, 8);
  std::ranges::fill(texels, Texel{Role::ink, 200});
  dim_all_but(canvas, cell(1, 2));
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(texels[i].alpha, i == 1 || i == 2 ? 200 : 50);
}

TEST(Spotlight, JoinsNeighboursIntoOnePlaceForEachRow) {
  Canvas canvas = cells(2, 100);
  const std::vector<Rect> places = places_of(canvas, cell(6, 5));
  ASSERT_EQ(places.size(), 2U);
  EXPECT_EQ(places[0].w, 78);
  EXPECT_EQ(places[1].w, 118);
}

TEST(Notes, ALabelTakesFreeRoomAndMovesNothing) {
  Canvas canvas = cells(1, 200);
  EXPECT_EQ(draw_note(canvas, cell(3), "the home slot", 200), 0);
  EXPECT_EQ(clear_labels(canvas, 200), 1U);
  EXPECT_EQ(canvas.shapes()[3].rect.y, 2);
}

TEST(Notes, AFullPictureIsPartedBetweenItsRows) {
  Canvas canvas = cells(6, 182);
  float height = 182;
  for (const std::uint64_t index : {19, 20, 47}) {
    height += draw_note(canvas, cell(index), cat(std::string(70, 'w'), index), height);
  }
  EXPECT_GT(height, 182);
  canvas.need_height(height);
  EXPECT_EQ(clear_labels(canvas, height), 3U);
  for (const ShapeRecord& shape : canvas.shapes().first(48)) EXPECT_EQ(shape.rect.h, 28);
  EXPECT_EQ(canvas.without_gaps(canvas.shapes()[47].rect.centre()).y, 166);
}

TEST(Notes, BytesThatAreNotShownGetNoLabel) {
  Canvas canvas = cells(1, 200);
  EXPECT_EQ(draw_note(canvas, cell(8), "beyond the end", 200), 0);
  EXPECT_EQ(canvas.shapes().size(), 8U);
}

}  // namespace
}  // namespace cachewalk
