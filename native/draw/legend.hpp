// The key to a picture's colours and marks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "draw/canvas.hpp"

namespace cachewalk {

struct LegendItem {
  enum class Mark : std::uint8_t { solid, tile, outline, dashed, hatched, dot, line, miss };

  std::string text;
  Role role = Role::field0;
  Mark mark = Mark::tile;
};

inline constexpr float legend_height = 22;  // of one row
// The room to set aside for a legend of so many rows.
inline float legend_room(const Canvas& canvas, float rows = 1) {
  return canvas.shows(Extra::legend) ? legend_height * rows : 0;
}
// Takes the room that it needs off the bottom of `area`. What would need more rows is left out.
void draw_legend(Canvas& canvas, Rect& area, const std::vector<LegendItem>& items,
                 std::uint32_t most_rows = ~0U);

}  // namespace cachewalk
