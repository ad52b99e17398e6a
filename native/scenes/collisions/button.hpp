// A word in the pane that issues ops when it is clicked.
#pragma once

#include <string>

#include "draw/canvas.hpp"

namespace cachewalk::collision_scene {

inline constexpr float button_pitch = 27;

// Takes the room that it needs off the left of `row`.
inline Shape draw_button(Canvas& canvas, Rect& row, const char* name, const std::string& ops,
                         Role role = Role::muted) {
  const Rect room = row.cut_left(text_width(name, 12) + 28);
  return canvas.box({room.x, room.centre().y - 10.5F, room.w - 6, 21})
      .fill(Role::surface)
      .stroke(role, 1, 0.5F)
      .radius(10.5F)
      .label(name, 12, Role::ink)
      .click(ops)
      .control()
      .tip(cat("Runs ", ops));
}

}  // namespace cachewalk::collision_scene
