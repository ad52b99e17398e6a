// Pointers, and indices that act as pointers, as arrows between boxes.
#pragma once

#include <cstdint>
#include <optional>

#include "draw/canvas.hpp"

namespace cachewalk {

struct LinkStyle {
  // Between the sides that face each other; or, within a row, in an arc over or under it. Boxes
  // that leave no room for a direct arrow get an arc over them.
  enum class Route : std::uint8_t { direct, over, under };

  Role role = Role::muted;
  Route route = Route::direct;
  float room = 16;  // how far an arc may rise, and a stub reach
  float width = 1.5F;
  std::uint64_t identity = 0;  // if not 0, the arrow travels from step to step
  bool backwards = false;      // a stub's missing end lies before the one that is shown
  bool tail = false;           // a dot marks where it begins, as for a pointer that a box holds
};

// A link from a box to itself is a small arc.
Shape draw_link(Canvas& canvas, Rect from, Rect to, const LinkStyle& style);

// If only one end is shown, it gets a short dashed stub.
void draw_link_or_stub(Canvas& canvas, std::optional<Rect> from, std::optional<Rect> to,
                       const LinkStyle& style);

}  // namespace cachewalk
