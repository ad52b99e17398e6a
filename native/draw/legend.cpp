#include "draw/legend.hpp"

#include <utility>

#include "draw/looks.hpp"

namespace cachewalk {
namespace {

constexpr float legend_row = 18;

void draw_mark(Canvas& canvas, Rect swatch, const LegendItem& item) {
  using Mark = LegendItem::Mark;
  const Point middle = swatch.centre();
  switch (item.mark) {
    case Mark::solid:
      // Without a colour, it is a remark on the items before it.
      if (item.role != Role::none) canvas.box(swatch).fill(item.role);
      break;
    case Mark::tile:
      canvas.box(swatch).tile(item.role);
      break;
    case Mark::outline:
      canvas.box(swatch).stroke(item.role, 1.5F);
      break;
    case Mark::dashed:
      canvas.box(swatch).stroke(item.role).dashed();
      break;
    case Mark::hatched:
      canvas.box(swatch).fill(item.role, 0.8F).hatched();
      break;
    case Mark::dot:
      canvas.circle(middle, 3.5F).fill(item.role);
      break;
    case Mark::line:
      canvas.line({swatch.x, middle.y}, {swatch.right(), middle.y}, item.role, 2);
      break;
    case Mark::miss:
      draw_miss_mark(canvas, middle);
      break;
  }
}

}  // namespace

void draw_legend(Canvas& canvas, Rect& area, const std::vector<LegendItem>& items,
                 std::uint32_t most_rows) {
  if (items.empty() || !canvas.shows(Extra::legend)) return;
  const std::size_t before = canvas.shapes().size();
  std::vector<std::pair<const LegendItem*, Point>> places;
  Point next;
  for (const LegendItem& item : items) {
    const float width = 16 + text_width(item.text, 11);
    if (next.x > 0 && next.x + width > area.w) {
      if (most_rows <= 1) continue;
      --most_rows;
      next = {0, next.y + legend_row};
    }
    places.emplace_back(&item, next);
    next.x += width + 12;
  }
  const Rect strip = area.cut_bottom(next.y + legend_height);
  for (const auto& [item, place] : places) {
    const Rect swatch{strip.x + place.x, strip.y + place.y + 9, 11, 11};
    draw_mark(canvas, swatch, *item);
    canvas.text({swatch.right() + 5, swatch.centre().y}, item->text, {.size = 11});
  }
  for (ShapeRecord& shape : canvas.shapes().subspan(before)) shape.flags |= ShapeRecord::legend;
}

}  // namespace cachewalk
