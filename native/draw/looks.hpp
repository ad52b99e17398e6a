// How the same thing looks in every scene. Each returns its shape, for a label, an id and a place
// in memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "draw/canvas.hpp"

namespace cachewalk {

// The kinds of id that the diagram layer uses. A scene's own are below these.
enum DiagramId : std::uint32_t {
  cursor_kind = 0x1000,
  ring_kind,
  link_kind,
  tree_kind,
  card_kind,
  heading_kind,
  rank_kind
};

// A cell that holds something.
Shape draw_tile(Canvas& canvas, Rect rect, Role role);
// A cell that holds nothing.
Shape draw_vacant(Canvas& canvas, Rect rect);
// A cell that holds nothing and cannot be used, such as a tombstone or padding.
Shape draw_spent(Canvas& canvas, Rect rect);
// The triangle that marks a miss wherever one is shown.
Shape draw_miss_mark(Canvas& canvas, Point centre);
// Around the cell that a step is about. It travels from step to step; `which` tells several apart.
Shape draw_cursor(Canvas& canvas, Rect cell, Role role = Role::accent, std::uint32_t which = 0);
// In the middle of the room of a structure that does not exist: "no nodes yet".
Shape draw_placeholder(Canvas& canvas, Rect area, Piece text);

// A name over a detail in the colour of `role`, such as a handle and what it finds.
struct Card {
  std::string name;
  std::string detail;
  Role role = Role::muted;
  std::uint64_t identity = 0;  // under which it travels
};
inline constexpr float card_height = 32;  // or more
Shape draw_card(Canvas& canvas, Rect rect, const Card& card);

inline constexpr float index_height = 16;
// Under a cell.
Shape draw_index(Canvas& canvas, Rect cell, Piece index, Role ink = Role::muted);

inline constexpr float heading_height = 19;
// The room to set aside for a heading.
inline float heading_room(const Canvas& canvas) {
  return canvas.shows(Extra::headings) ? heading_height : 0;
}
// A part's name, and a fainter detail beside it. Takes its room off the top of `area`. With an
// `identity`, it travels with its part.
void draw_heading(Canvas& canvas, Rect& area, std::string_view name, std::string_view detail = {},
                  Role detail_ink = Role::muted, std::uint64_t identity = 0);

inline constexpr float button_height = 27;
inline float button_room(const Canvas& canvas) {
  return canvas.shows(Extra::ops) ? button_height : 0;
}
float button_width(std::string_view name);
// A word that issues `ops` when it is clicked. Takes its room off the left of `row`.
Shape draw_button(Canvas& canvas, Rect& row, std::string_view name, std::string_view ops);

}  // namespace cachewalk
