// The misses of the trace scene's latest walks, under a plot of the last.
#include <algorithm>

#include "draw/ranking.hpp"
#include "draw/split.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr float least_width = 92;
constexpr float least_plotted_width = 125;
constexpr float least_wordy_width = 160;

std::string name_of(const Walk& walk) {
  if (walk.activity == Activity::stride) return cat(grouped(walk.stride), " B apart");
  if (walk.activity != Activity::transpose)
    return walk.activity == Activity::rows ? "rows" : "columns";
  return walk.block == 1 ? "no blocks" : cat(walk.block, " × ", walk.block);
}

// The same for one walk as for two, so that a second does not move the picture.
float scores_height(const TraceView& view, Rect area) {
  return ranking_height(area.w, view.earlier.size() > 1 ? 4 : 2);
}

}  // namespace

std::array<Rect, 2> split_for_scores(Rect area, const TraceView& view, Point most, bool beside) {
  if (beside) {
    const float gap = is_narrow(area) ? 12 : 28;
    const float width = std::min({most.x, area.w * 0.68F, area.w - least_width - gap});
    return split_across(area, {exactly(width), grow()}, gap);
  }
  const float scores = is_low(area) ? ranking_height(area.w, 1) : scores_height(view, area);
  return split(area, {exactly(std::min(most.y, area.h - scores - 4)), grow()}, 4);
}

void draw_scores(Canvas& canvas, Rect area, const TraceView& view,
                 std::vector<AddressAxis::Stretch> stretches, bool stepping) {
  const Share plotted = optional(80, unlimited).when(area.w >= least_plotted_width);
  auto [plot, list] =
      split(area, {plotted, exactly(std::min(area.h, scores_height(view, area)))}, 4);
  if (!plot.empty()) {
    const AddressAxis axis(std::move(stretches));
    draw_plot(canvas, plot,
              {view.references, 0, std::max(view.walk.accesses, 1U), view.done, stepping, &axis});
  }
  const bool wordy = area.w >= least_wordy_width;
  std::vector<Rank> ranks;
  const auto add = [&](const Walk& walk) {
    const std::string of = wordy ? cat(" of ", compact(walk.accesses)) : "";
    ranks.push_back({name_of(walk), compact(walk.misses) + of, walk.misses, walk.accesses});
  };
  const std::size_t room = std::max(ranks_fitting(list), 1U) - 1;
  for (const Walk& walk : view.earlier.last(std::min(room, view.earlier.size()))) add(walk);
  if (view.walk.accesses > 0) add(view.walk);
  if (!ranks.empty()) draw_ranking(canvas, list, wordy ? "accesses that missed" : "misses", ranks);
}

}  // namespace cachewalk::trace_scene
