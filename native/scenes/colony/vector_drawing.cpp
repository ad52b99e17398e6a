// The vector beside the colony, and what has become of the pointer into it.
#include "draw/widgets.hpp"
#include "scenes/colony/colony_view.hpp"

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

void draw_pointer(Canvas& canvas, Rect target, float room, Role role, std::uint32_t which) {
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

void draw_vector(Canvas& canvas, Rect rect, float pitch, const ColonyView& view, const Step& step) {
  const auto& vector = view.pin->vector;
  const auto& items = vector.items;
  const Role role = vector.fate() == PointerFate::valid ? Role::good : Role::bad;
  const float y = rect.cut_top(14).centre().y;
  const char* const title = rect.w >= 420 ? "a vector, given the same ops:" : "a vector:";
  canvas.text({rect.x, y}, title, {.size = 11}).id(title_id, 1);
  canvas
      .text({rect.x + text_width(title, 11) + 4, y}, verdict(view),
            {.size = 11, .ink = role, .strong = true})
      .id(title_id, 3);
  const float room = rect.cut_top(std::clamp(rect.h * 0.4F, 14.0F, 26.0F)).h;
  const float font = std::min(15.0F, rect.h * 0.5F);

  const bool dangling = vector.fate() == PointerFate::dangling;
  if (dangling) {
    const Rect freed = rect.cut_left(rect.w >= 420 ? 104 : 52);
    rect.cut_left(10);
    canvas.box(freed)
        .fill(Role::bad, 0.1F)
        .at(vector.pointer)
        .id(item_id)
        .tip("The old buffer was freed. Whatever is allocated there next, p will read.")
        .label(freed.w > 60 ? "freed buffer" : "freed", 12, Role::bad);
    draw_pointer(canvas, freed, room, role, 1);
  }

  // Spare room is cut off before elements are.
  const float legible = text_width(view.name(items[vector.meant]), 11, true) + 8;
  const float least = std::min(pitch, std::max(pitch * 0.8F, legible));
  pitch = std::clamp(rect.w / static_cast<float>(items.capacity()), least, pitch);
  std::uint32_t shown = std::min(items.capacity(), fitting(rect.w + 0.5F, pitch));
  if (shown < items.size()) shown = fitting(rect.w - 14, pitch);
  const std::uint32_t reach = std::max(vector.meant, dangling ? 0 : vector.pointer_index) + 2;
  const std::uint32_t first = std::min(reach - std::min(reach, shown), items.capacity() - shown);
  for (std::uint32_t i = first; i < first + shown; ++i) {
    const Rect cell{rect.cut_left(pitch).x, rect.y, pitch - 3, rect.h};
    canvas.box(cell).stroke(Role::line).at(&items[i]).id(slot_id, address_of(&items[i]));
    if (i < items.size()) {
      const auto copies = std::count(&items[first], &items[i], items[i]);
      Shape item = canvas.box(cell).tile(vector_role).at(&items[i]).mono();
      item.id(item_id, static_cast<std::uint64_t>(items[i]) * 64 + copies + 1);
      item.label(view.name(items[i]), font).tip(cat("vector[", i, "] = ", view.name(items[i])));
      if (step.is("vector-shift") && i == vector.meant) item.current();
    }
    if (!dangling && i == vector.pointer_index) draw_pointer(canvas, cell, room, role, 1);
  }
  if (first + shown < items.size()) canvas.text({rect.x, rect.centre().y}, "…");
}

}  // namespace cachewalk::colony_scene
