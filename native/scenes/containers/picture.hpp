// What the drawings of the six containers share: the look of an element, and a record of where
// each was put, for the arrows that are drawn afterwards.
#pragma once

#include "draw/widgets.hpp"
#include "scenes/containers/contents.hpp"

namespace cachewalk::container_scene {

enum Id : std::uint8_t {
  item_id = 1,
  slot_id,
  pointer_id,
  arrow_id,
  back_arrow_id,
  frame_id,
  cursor_id,
  name_id,
  name_arrow_id,
  handle_id,
  mark_id,
  jump_id,
};

struct Picture {
  struct Place {
    const void* address;
    Rect rect;
    const Item* item = nullptr;  // null for a slot that holds none
  };

  Canvas& canvas;
  const Contents& contents;
  const Step& step;
  const Item* subject;
  float narrowest;  // the least width that holds a value
  std::vector<Place> places;

  Shape item(const Item& item, Rect rect, Role role = value_role);
  void slot(const void* address, std::size_t size, Rect rect, bool taken);
  [[nodiscard]] const Place* place_of(const void* address) const;
  void label(Point place, Piece text, Align align = Align::left) const;
};

// Keeps a strip of the height `names` free just above the elements, and returns it.
Rect draw_sequence(Picture& picture, Rect area, float names);
void draw_tree(Picture& picture, Rect area);

}  // namespace cachewalk::container_scene
