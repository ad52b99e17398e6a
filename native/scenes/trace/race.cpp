// The picture of `race`: the model's latencies as lanes on one scale of cycles.
#include <algorithm>

#include "draw/looks.hpp"
#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

enum Id : std::uint8_t { lane_id = 30, clock_id, hit_id };

constexpr std::size_t opening_loads = 2;  // the one that warms a line, and the one from RAM

void draw_ruler(Canvas& canvas, Rect row, std::uint32_t cycles, float scale) {
  std::uint32_t every = 1;
  for (int i = 0; static_cast<float>(every) * scale < 44; ++i) {
    every = i % 3 == 1 ? every / 2 * 5 : every * 2;
  }
  canvas.line({row.x, row.y}, {row.x + static_cast<float>(cycles) * scale, row.y}, Role::muted);
  for (std::uint32_t cycle = 0; cycle <= cycles; cycle += every) {
    const float x = row.x + static_cast<float>(cycle) * scale;
    canvas.line({x, row.y}, {x, row.y + 4}, Role::muted);
    canvas.text({x, row.y + 12}, cycle, {11, Role::muted, Align::centre, true});
  }
}

void draw_reloads(Canvas& canvas, Rect lane, std::span<const Reference> loads, float each) {
  if (each < 2.5F) {
    lane.w = each * static_cast<float>(loads.size());
    canvas.box(lane).radius(2).fill(Role::field0).id(lane_id);
    return;
  }
  for (const Reference& load : loads) {
    canvas.box({lane.cut_left(each).x, lane.y, each - std::min(2.0F, each / 4), lane.h})
        .radius(2)
        .fill(load.missed ? Role::bad : Role::field0)
        .at(load.address, load.size)
        .id(hit_id, static_cast<std::uint64_t>(&load - loads.data()));
  }
}

}  // namespace

void draw_race(Canvas& canvas, const TraceView& view, const Step& step) {
  const Cache& cache = tracer->state.cache;
  const std::size_t levels = cache.levels().size();
  const std::uint32_t hit = cache.latency(0);
  const std::uint32_t trip = cache.latency(levels);
  const auto reloads = view.references.subspan(std::min(opening_loads, view.done));
  const bool over = view.done == view.walk.accesses && !step.is("reload") && !step.is("request");
  const std::uint32_t clock = over ? trip : static_cast<std::uint32_t>(reloads.size()) * hit;
  canvas.note("model cycles, to scale");

  Rect area = canvas.area();
  area.cut_right(6);
  const Rect ruler = area.cut_bottom(18);
  const float scale = area.w / static_cast<float>(std::max(trip, hit));
  const bool every_level = area.h >= 36 * static_cast<float>(levels + 1);
  const float pitch = area.h / static_cast<float>(every_level ? levels + 1 : 2);
  for (std::size_t level = 0; level <= levels; ++level) {
    const bool runs = level == 0 || level == levels;
    if (!runs && !every_level) continue;
    Rect lane = area.cut_top(pitch);
    lane.cut_bottom(std::min(14.0F, pitch / 6));
    const Point tally{lane.right(), lane.y + 8};
    draw_heading(canvas, lane, level == levels ? "RAM" : cat("L", level + 1),
                 cat(counted(cache.latency(level), "cycle"), " a load"));
    const float length = std::min(lane.w, static_cast<float>(cache.latency(level)) * scale);
    if (!runs) {
      canvas.box({lane.x, lane.y, length, lane.h}).radius(2).stroke(Role::muted).dashed();
      continue;
    }
    canvas.box(lane).radius(3).fill(Role::surface);
    const std::size_t loads = level == 0 ? reloads.size() : std::size_t{over};
    canvas.text(tally, cat(grouped(loads), " done"),
                {13, level == 0 ? Role::field0 : Role::bad, Align::right, false, true});
    if (level == 0) {
      draw_reloads(canvas, lane, reloads, length);
    } else if (view.done >= opening_loads) {
      Shape bar = canvas.box({lane.x, lane.y, static_cast<float>(clock) * scale, lane.h});
      bar.radius(3).fill(Role::bad, over ? 1 : 0.55F).at(view.references[1].address, 8);
      bar.id(lane_id, 1);
      if (!over) bar.hatched();
    }
  }
  draw_ruler(canvas, ruler, trip, scale);
  const float x = ruler.x + static_cast<float>(clock) * scale;
  canvas.polygon({{x - 5, ruler.y - 8}, {x + 5, ruler.y - 8}, {x, ruler.y}})
      .fill(Role::accent)
      .id(clock_id);
}

}  // namespace cachewalk::trace_scene
