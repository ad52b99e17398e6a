// How the crowd and the close-up both share out the pane: a stage, and a panel of figures.
#pragma once

#include "draw/split.hpp"

namespace cachewalk::collision_scene {

struct Rooms {
  static constexpr float stage_aspect = 100.0F / 60;
  static constexpr float lowest_stage = 146;  // over a panel
  static constexpr float lowest_panel = 224;  // beside the stage, with its title and buttons

  Rect stage;
  Rect panel;  // may be empty
  bool beside;

  // Under the stage, the panel needs `height`.
  Rooms(const View& view, float height) {
    Rect area = Canvas(view).area();
    area.h += 4;
    beside = !is_narrow(area) && area.h >= lowest_panel;
    const Share wide_stage = grow(0, area.h * stage_aspect).weighted(unlimited);
    const auto parts = beside ? split_across(area, {wide_stage, grow(250, 380)}, 24)
                              : split(area, {grow(lowest_stage), optional(height)}, 6);
    stage = parts[0];
    panel = parts[1];
  }
};

}  // namespace cachewalk::collision_scene
