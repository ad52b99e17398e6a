// The misses of the trace scene's latest walks, under a plot of the last.
#include "draw/ranking.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

std::string name_of(const Walk& walk) {
  if (walk.activity == Activity::stride) return cat(grouped(walk.stride), " B apart");
  if (walk.activity != Activity::transpose)
    return walk.activity == Activity::rows ? "rows" : "columns";
  return walk.block == 1 ? "no blocks" : cat(walk.block, " × ", walk.block);
}

}  // namespace

void draw_scores(Canvas& canvas, Rect area, const TraceView& view,
                 std::vector<AddressAxis::Stretch> stretches, bool stepping) {
  const float plot = area.h - scores_height(view, area.w) - 4;
  if (area.w >= 125 && plot >= 80) {
    const AddressAxis axis(std::move(stretches));
    draw_plot(canvas, area.cut_top(plot),
              {view.references, 0, std::max(view.walk.accesses, 1U), view.done, stepping, &axis,
               nullptr, "address ↓ over time →"});
    area.cut_top(4);
  }
  const std::size_t room = std::max(ranks_fitting(area), 1U) - 1;
  std::vector<Rank> ranks;
  const auto add = [&](const Walk& walk) {
    const std::string of = area.w < 160 ? "" : cat(" of ", compact(walk.accesses));
    ranks.push_back({name_of(walk), compact(walk.misses) + of, walk.misses, walk.accesses});
  };
  for (const Walk& walk : view.earlier.last(std::min(room, view.earlier.size()))) add(walk);
  if (view.walk.accesses > 0) add(view.walk);
  if (!ranks.empty())
    draw_ranking(canvas, area, area.w < 160 ? "misses" : "accesses that missed", ranks);
}

// The same for one walk as for two, so that a second does not move the picture.
float scores_height(const TraceView& view, float width) {
  return ranking_height(width, view.earlier.size() > 1 ? 4 : 2);
}

}  // namespace cachewalk::trace_scene
