// The parts of the colony's picture.
#pragma once

#include "draw/cells.hpp"
#include "scenes/colony/colony_view.hpp"

namespace cachewalk::colony_scene {

enum Id : std::uint8_t { slot_id = 1, value_id, links_id, skip_id, item_id, note_id, pointer_id };

inline constexpr float end_width = 16;  // of the skip value after a block's last slot

// How a block is to be shown. Its rows are `row_height` high.
struct BlockLook {
  static constexpr float least_row_height = 73;

  float legible = 0;  // the least pitch at which values can be read
  float pitch = 0;
  float row_height = least_row_height;
  bool reserved = false;
  bool captioned = false;  // "slots" and "skip" stand at its left
  std::uint32_t focus = 0;

  [[nodiscard]] CellsOptions cells(const Block& block) const;
};

// As many rows as `area` holds. Returns the last row's slots.
Rect draw_block(Canvas& canvas, Rect area, const Block& block, const BlockLook& look,
                const ColonyView& view, const Step& step);
void draw_vector(Canvas& canvas, Rect area, float pitch, const ColonyView& view, const Step& step);
// The tag of a pinned pointer, in the `room` above what it points at.
void draw_pin(Canvas& canvas, Rect target, float room, Role role, std::uint32_t which);

}  // namespace cachewalk::colony_scene
