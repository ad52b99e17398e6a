#include "objects/picture.hpp"

#include "draw/widgets.hpp"
#include "objects/value_text.hpp"

namespace cachewalk {

void draw_world(Canvas& canvas, Rect area, const World& world, const PictureOptions& /*options*/) {
  draw_paragraph(canvas, area, counted(world.live_blocks(), "block"));
  if (world.depth() == 0) return;
  for (const Variable& variable : world.frame(world.depth()).variables) {
    draw_paragraph(canvas, area, cat(variable.name, " = ", value_text(world, variable.value)));
  }
}

}  // namespace cachewalk
