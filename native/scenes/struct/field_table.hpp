// The table of a struct's fields, with the members inside them and the cache lines that they are
// in.
#pragma once

#include <vector>

#include "scenes/struct/struct_view.hpp"

namespace cachewalk::struct_scene {

struct FieldTable {
  std::vector<Point> origins;  // for each slot, where its row is
  Bits start = 0;              // of the first field on the page
};

// `current` is the member that is being placed, whose page is shown.
FieldTable draw_field_table(Canvas& canvas, Rect rect, const StructView& view,
                            std::uint32_t current);

}  // namespace cachewalk::struct_scene
