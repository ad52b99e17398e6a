#include "draw/looks.hpp"

#include <algorithm>

namespace cachewalk {

Shape draw_tile(Canvas& canvas, Rect rect, Role role) { return canvas.box(rect).tile(role).mono(); }

Shape draw_vacant(Canvas& canvas, Rect rect) { return canvas.box(rect).stroke(Role::line); }

Shape draw_spent(Canvas& canvas, Rect rect) {
  return draw_vacant(canvas, rect).fill(Role::muted, 0.4F).hatched();
}

Shape draw_miss_mark(Canvas& canvas, Point centre) {
  const auto [x, y] = centre;
  return canvas.polygon({{x, y - 4.5F}, {x + 5, y + 4}, {x - 5, y + 4}}).fill(Role::bad);
}

Shape draw_cursor(Canvas& canvas, Rect cell, Role role, std::uint32_t which) {
  const float radius = std::min({6.0F, cell.w / 6, cell.h / 6}) + 2;  // concentric with the cell's
  return canvas.box(cell.inset(-2)).radius(radius).stroke(role, 2).id(cursor_kind, which);
}

Shape draw_placeholder(Canvas& canvas, Rect area, Piece text) {
  const float width = std::min(area.w, text_width(cat(text), 12) + 40);
  const float height = std::min(area.h, 32.0F);
  return draw_vacant(canvas, area.inset((area.w - width) / 2, (area.h - height) / 2))
      .dashed()
      .label(text, 12, Role::muted);
}

Shape draw_card(Canvas& canvas, Rect rect, const Card& card) {
  const std::uint64_t first = card.identity * 3;
  Shape frame = canvas.box(rect).fill(card.role, 0.1F).stroke(card.role).id(card_kind, first);
  Rect lines = rect.inset(0, (rect.h - 28) / 2);
  canvas.box(lines.cut_top(14)).strong().label(card.name, 12).id(card_kind, first + 1);
  canvas.box(lines).label(card.detail, 11, card.role).id(card_kind, first + 2);
  return frame;
}

Shape draw_index(Canvas& canvas, Rect cell, Piece index, Role ink) {
  return canvas.text({cell.centre().x, cell.bottom() + 9.5F}, index,
                     {11, ink, Align::centre, true});
}

void draw_heading(Canvas& canvas, Rect& area, std::string_view name, std::string_view detail,
                  Role detail_ink, std::uint64_t identity) {
  if (!canvas.shows(Extra::headings)) return;
  Rect row = area.cut_top(heading_height);
  const auto write = [&](std::string_view text, const TextStyle& style, std::uint64_t which) {
    Shape shape = canvas.text({row.x, row.y + 8}, text, style);
    if (identity != 0) shape.id(heading_kind, which);
  };
  const float width = std::min(text_width(name, 12.5F), row.w * (detail.empty() ? 1 : 0.7F));
  write(name, {.ink = Role::ink, .strong = true, .most_width = width}, identity);
  row.cut_left(width + 8);
  if (detail.empty() || row.empty()) return;
  write(detail, {.size = 11, .ink = detail_ink, .most_width = row.w}, ~identity);
}

float button_width(std::string_view name) { return text_width(name, 12) + 28; }

Shape draw_button(Canvas& canvas, Rect& row, std::string_view name, std::string_view ops) {
  const Rect room = row.cut_left(button_width(name));
  return canvas.box({room.x, room.centre().y - 10.5F, room.w - 6, 21})
      .fill(Role::surface)
      .stroke(Role::muted, 1, 0.5F)
      .radius(10.5F)
      .label(name, 12)
      .click(ops)
      .control()
      .tip(cat("Runs ", ops));
}

}  // namespace cachewalk
