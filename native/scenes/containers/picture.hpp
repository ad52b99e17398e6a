// What the drawings of the six containers share: the look of an element, and a list of those shown.
#pragma once

#include "draw/cells.hpp"
#include "draw/links.hpp"
#include "scenes/containers/contents.hpp"

namespace cachewalk::container_scene {

enum Id : std::uint8_t {
  item_id = 1,
  slot_id,
  pointer_id,
  frame_id,
  tag_id,
  name_id,
  mark_id,
  jump_id
};

inline constexpr float margin_width = 128;  // at the left of a wide pane, for what a row belongs to

struct Picture {
  // An element, and the box that shows it or points to it.
  struct Place {
    const Item* item;
    Rect rect;
  };

  Canvas& canvas;
  const Contents& contents;
  const Step& step;
  const Item* subject;
  float narrowest;  // the least width that holds a value
  std::vector<Place> shown;

  Shape draw_item(const Item& item, Rect rect, Role role = value_role) {
    shown.push_back({&item, rect});
    // The size at which the widest value would fit, so that neighbours match.
    const float size = std::min(16.0F, 11 * (rect.w - 7) / (narrowest - 10));
    return draw_tile(canvas, rect, role)
        .id(item_id, item.id)
        .at(&item)
        .label(item.value, size)
        .tip(cat(item.value, " at ", hex(address_of(&item))));
  }
  [[nodiscard]] std::optional<Rect> place_of(const void* address) const {
    return address == nullptr ? std::nullopt : canvas.place_of(address_of(address));
  }
};

// One row of cells without numbers, from the left.
inline CellsOptions strip_of(std::size_t count, float narrowest, float widest, float height) {
  return {.count = static_cast<std::uint32_t>(count),
          .narrowest = narrowest,
          .widest = widest,
          .lowest = height,
          .highest = height,
          .most_rows = 1,
          .numbered = false,
          .align = Align::left};
}

// Keeps a strip of the height `names` free just above the elements, and returns it.
Rect draw_kind(Picture& picture, Rect area, float names);

}  // namespace cachewalk::container_scene
