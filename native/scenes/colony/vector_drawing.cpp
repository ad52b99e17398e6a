// The vector beside the colony, and what has become of the pointer into it.
#include "scenes/colony/drawing.hpp"

namespace cachewalk::colony_scene {
namespace {

std::string verdict(const ColonyView& view) {
  const auto& vector = view.pin->vector;
  if (vector.fate() == PointerFate::dangling) return "p dangles";
  if (vector.pointer_index >= vector.items.size()) return "p is past the end";
  return cat(vector.fate() == PointerFate::valid ? "p reads " : "p now reads ",
             view.name(*vector.pointer));
}

}  // namespace

void draw_pin(Canvas& canvas, Rect target, float room, Role role, std::uint32_t which) {
  const float x = target.centre().x;
  const float height = std::clamp(room - 6, 12.0F, 17.0F);
  const Rect tag{x - 9, target.y - std::min(room, 24.0F), 18, height};
  canvas.box(target).stroke(role, 2).id(pointer_id, which * 4);
  canvas.polygon({{x - 4, tag.bottom() - 1}, {x + 4, tag.bottom() - 1}, {x, target.y}})
      .fill(role)
      .id(pointer_id, which * 4 + 1);
  canvas.box(tag)
      .fill(role)
      .radius(4)
      .id(pointer_id, which * 4 + 2)
      .mono()
      .strong()
      .label("p", 12, Role::paper);
}

void draw_vector(Canvas& canvas, Rect area, float pitch, const ColonyView& view, const Step& step) {
  const auto& vector = view.pin->vector;
  const auto& items = vector.items;
  const bool dangling = vector.fate() == PointerFate::dangling;
  const bool narrow = is_narrow(area);
  const Role role = vector.fate() == PointerFate::valid ? Role::good : Role::bad;
  const float room = std::clamp(area.h * 0.27F, 14.0F, 26.0F);
  Rect row = area;
  row.cut_top(15 + room);
  draw_heading(canvas, area, narrow ? "a vector" : "a vector, given the same ops", verdict(view),
               role, 1);
  if (dangling) {
    const Rect freed = row.cut_left(narrow ? 52 : 104).inset(1.5F);
    row.cut_left(8);
    canvas.box(freed)
        .fill(Role::bad, 0.1F)
        .at(vector.pointer)
        .id(item_id)
        .tip("The old buffer was freed. Whatever is allocated there next, p will read.")
        .label(narrow ? "freed" : "freed buffer", 12, Role::bad);
    draw_pin(canvas, freed, room, role, 1);
  }

  // Spare room is cut off before elements are.
  const std::uint32_t focus = dangling ? vector.meant : vector.pointer_index;
  const float narrowest = std::min(pitch, pitch_for(view.name(items[vector.meant])));
  const std::uint32_t needed = std::max(items.size(), focus + 1);
  const std::uint32_t easy = fitting(row.w, std::max(narrowest, pitch * 0.8F));
  const Cells cells(canvas, row,
                    {.count = std::clamp(easy, needed, items.capacity()),
                     .focus = focus,
                     .narrowest = narrowest,
                     .widest = pitch,
                     .gap = 3,
                     .lowest = row.h - 3,
                     .most_rows = 1,
                     .numbered = false,
                     .align = Align::left});
  for (const auto [i, cell] : cells) {
    draw_vacant(canvas, cell).at(&items[i]).id(slot_id, address_of(&items[i]));
    if (i >= items.size()) continue;
    const auto copies = std::count(&items[cells.shown().first], &items[i], items[i]);
    draw_tile(canvas, cell, vector_role)
        .at(&items[i])
        .id(item_id, static_cast<std::uint64_t>(items[i]) * 64 + copies + 1)
        .label(view.name(items[i]), cells.font_size())
        .tip(cat("vector[", i, "] = ", view.name(items[i])));
  }
  if (!dangling) draw_pin(canvas, cells.at(focus), room, role, 1);
  if (step.is("vector-shift")) cells.cursor(vector.meant);
}

}  // namespace cachewalk::colony_scene
