// The overview of a colony that is too large to show slot by slot.
#include "draw/widgets.hpp"
#include "scenes/colony/colony_view.hpp"

namespace cachewalk::colony_scene {
namespace {

struct Grid {
  Point origin;
  float pixels = 14;
  std::uint32_t each = 1;  // slots to a dot
  std::uint32_t columns = 1;

  [[nodiscard]] Rect dot(std::uint32_t slot) const {
    const std::uint32_t row = slot / each / columns;
    return {origin.x + static_cast<float>(slot / each % columns) * pixels,
            origin.y + static_cast<float>(row) * pixels, pixels, pixels};
  }
};

struct Tally {
  std::uint32_t live = 0;
  std::uint32_t used = 0;

  [[nodiscard]] Texel texel() const {
    if (used == 0) return {Role::surface, 255};
    if (live == 0) return {Role::muted, 50};
    return {value_role, static_cast<std::uint8_t>(50 + 170 * live / used)};
  }
};

}  // namespace

void draw_map(Canvas& canvas, Rect rect, const ColonyView& view, const Action& action) {
  const Block* const first = view.colony.first_block();
  std::uint32_t slots = 0;
  std::uint32_t blocks = 0;
  for (const Block* block = first; block != nullptr; block = block->next, ++blocks) {
    slots += block->capacity;
  }
  const Rect title = rect.cut_top(rect.h >= 44 ? 21 : 0);
  Grid grid{{rect.x, rect.y}};
  const auto fits = [&] {
    return fitting(rect.w, grid.pixels) * fitting(rect.h, grid.pixels) * grid.each >= slots;
  };
  while (!fits() && grid.pixels > 2) --grid.pixels;
  while (!fits()) ++grid.each;
  grid.columns = fitting(rect.w, grid.pixels);
  const std::uint32_t rows = (slots - 1) / (grid.columns * grid.each) + 1;

  std::vector<Tally> tallies((slots - 1) / grid.each + 1);
  std::uint32_t start = 0;
  for (const Block* block = first; block != nullptr; block = block->next) {
    for (std::uint32_t i = 0; i < block->used; ++i) {
      Tally& tally = tallies[(start + i) / grid.each];
      ++tally.used;
      tally.live += block->skip[i] == 0 ? 1 : 0;
    }
    start += block->capacity;
  }
  const Rect frame{rect.x, rect.y, static_cast<float>(grid.columns) * grid.pixels,
                   static_cast<float>(rows) * grid.pixels};
  std::ranges::transform(tallies, canvas.raster(frame, grid.columns, rows).begin(), &Tally::texel);

  const bool ticks = blocks <= 200;
  start = 0;
  for (const Block* block = first; block != nullptr; block = block->next) {
    if (ticks) {
      const Rect dot = grid.dot(start);
      canvas.box({dot.x - 1, dot.y - 1, 2, dot.h + 2}).fill(Role::ink);
    }
    if (block == action.block) {
      const std::uint32_t slot =
          std::min<std::uint32_t>(action.slot.value_or(0), block->capacity - 1);
      canvas.circle(grid.dot(start + slot).centre(), std::max(6.0F, grid.pixels * 0.8F))
          .current()
          .id(cursor_id, 1);
    }
    start += block->capacity;
  }
  if (title.h == 0) return;
  canvas.text(
      {title.x, title.y + 7},
      cat("all ", counted(slots, "slot"), grid.each > 1 ? cat(", ", grid.each, " to a dot") : "",
          ": blue is live", ticks && rect.w >= 460 ? ", a tick begins a block" : ""),
      {.size = 11});
}

}  // namespace cachewalk::colony_scene
