// Shares out the structure pane. Where the world and the lens do not both fit, a search gets the
// lens.
#include <algorithm>

#include "draw/legend.hpp"
#include "draw/stats.hpp"
#include "draw/viewport.hpp"
#include "scenes/boids/flock_view.hpp"

namespace cachewalk::boids {

Stage stage_for(Canvas& canvas, const FlockView& flock, bool close_up) {
  constexpr float gap = 10;
  constexpr float height_for_legend = 240;
  constexpr float narrowest_stats = 105;
  Rect area = canvas.area();
  const bool wide = area.w > area.h * 1.75F;
  const bool lens = flock.survey && (wide || close_up);
  if (lens && area.h >= height_for_legend) {
    using Mark = LegendItem::Mark;
    std::vector<LegendItem> legend{{"solid: a neighbour", Role::muted, Mark::solid},
                                   {"hollow: too far", Role::muted, Mark::outline}};
    if (wide) legend.push_back({"never read", Role::line, Mark::solid});
    if (wide) legend.push_back({"sight", Role::accent, Mark::line});
    if (wide && flock.method.search != Search::brute) legend.push_back({"searched", Role::accent});
    draw_legend(canvas, area, legend);
  }
  const float marks = !flock.survey ? 0 : is_low(area) ? 10 : 17;
  const auto [top, strip] = split(area, {grow(), exactly(21 + marks)}, 6);
  const bool counts = !lens && canvas.shows_counts();
  Stage stage{.lens = top, .strip = strip};
  // The world is twice as wide as high. It gives way to the lens, but not to the figures.
  if (wide) {
    const float spare = top.w - gap - 2 * top.h;
    const auto [world, close, stats] =
        split_across(top,
                     {grow(), exactly(std::clamp(spare, top.h * 0.9F, top.h * 1.6F)).when(lens),
                      exactly(std::min(spare, 260.0F)).when(counts && spare >= narrowest_stats)},
                     gap);
    stage = {world, close, stats, strip};
  } else if (!lens) {
    const auto [world, stats] =
        split(top, {grow(top.w / 2), optional(stats_height).when(counts)}, 6);
    stage = {world, {}, stats, strip};
  }
  const auto [width, height] = flock.rules.world;
  stage.map = Viewport({}, stage.world, 0, 0, width, height);
  if (!stage.world.empty()) stage.world = stage.map.to_pane(0, 0, width, height);
  return stage;
}

}  // namespace cachewalk::boids
