#include "panes/panes.hpp"

#include <algorithm>

#include "draw/widgets.hpp"

namespace cachewalk {
namespace {

void draw_memory_pane(Canvas& canvas, const Run& run) {
  const MemoryMap map(scene_of(run), run.description());
  int level = canvas.view().level;
  if (level < 0) level = static_cast<int>(scene_of(run).memory_scale(run.step()));
  canvas.set_level(level);
  if (map.spans().empty()) {
    Rect area = canvas.area().inset(8);
    draw_paragraph(canvas, area, "Nothing is allocated at this step.");
  } else if (level <= static_cast<int>(MemoryScale::lines)) {
    draw_memory_rows(canvas, run, map, level == static_cast<int>(MemoryScale::bytes));
  } else {
    draw_memory_overview(canvas, run, map, level);
  }
}

}  // namespace

void draw_pane(Pane pane, const Run& run, Canvas& canvas) {
  if (pane == Pane::structure) {
    scene_of(run).draw(canvas, run.step());
  } else if (pane == Pane::memory) {
    draw_memory_pane(canvas, run);
  } else {
    scene_of(run).draw_cache(canvas, run);
  }
}

std::uint64_t focus_address(const Run& run, const MemoryMap& map, const View& view) {
  if (view.pin_size > 0) return view.pin;
  if (const auto access = scene_of(run).chief_access(run.step())) return access->address;
  const Way& latest = *std::ranges::max_element(run.cache().first().ways(), {}, &Way::last_use);
  if (latest.valid()) return latest.line * run.cache().line_size();
  return map.spans().empty() ? arena_address : map.spans().front().begin;
}

}  // namespace cachewalk
