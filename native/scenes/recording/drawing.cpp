// A recording's regions in the picture that programs get, beside the fields that miss most.
#include <algorithm>

#include "draw/looks.hpp"
#include "draw/ranking.hpp"
#include "draw/split.hpp"
#include "memory/tracer.hpp"
#include "objects/picture.hpp"
#include "scenes/recording/regions.hpp"

namespace cachewalk::recording_scene {
namespace {

void draw_accesses(Canvas& canvas, Rect side, const MemoryMap& map, const Step& step) {
  const Rect heading = side.cut_top(18);
  canvas.text({heading.x, heading.y + 8},
              step.accesses.empty() ? "no access at this step" : "accesses at this step",
              {.size = 11});
  for (const Access& access : step.accesses) {
    if (side.h < 18) break;
    Rect row = side.cut_top(18);
    canvas.box(row).at(access.address, access.size);
    const Point mark = row.cut_left(14).centre();
    access.outcome.hit() ? canvas.circle(mark, 3).fill(Role::good) : draw_miss_mark(canvas, mark);
    const bool last = side.h < 18 && &access != &step.accesses.back();
    canvas.text({row.x + 3, mark.y},
                cat(access.write ? "write " : "read ", place_name(map, access), last ? " …" : ""),
                {.size = 11, .ink = Role::ink, .most_width = row.w - 3});
  }
}

void draw_scores(Canvas& canvas, Rect side, const RecordingView& view) {
  std::vector<Rank> ranks;
  for (std::size_t label = 0; label < view.scores.size(); ++label) {
    const auto [accesses, misses] = view.scores[label];
    if (accesses == 0) continue;
    const auto place = std::ranges::find_if(ranks, [&](auto& rank) { return rank.count < misses; });
    ranks.insert(place, {view.recording.labels[label],
                         cat(compact(misses), " of ", compact(accesses)), misses, accesses});
    if (ranks.size() > 30) ranks.pop_back();
  }
  draw_ranking(canvas, side, "accesses that missed, by field", ranks);
}

}  // namespace

void draw_regions(Canvas& canvas, const RecordingView& view, const MemoryMap& map,
                  const Step& step) {
  const Rect area = canvas.area();
  if (view.recording.cut_off) canvas.note("cut off");
  const float width = std::clamp(area.w * 0.22F, 170.0F, 280.0F);
  const auto [wide, side] =
      split_across(area, {grow(412), optional(width).when(canvas.shows_counts())}, 18);
  const auto [high, under] =
      split(wide, {grow(242), optional(55).when(side.empty() && canvas.shows_counts())}, 3);
  const auto [scores, accesses] =
      split(side.empty() ? under : side, {grow(108).weighted(1.5F), optional(72, unlimited)});
  if (canvas.shows_counts()) draw_scores(canvas, scores, view);
  if (!accesses.empty()) draw_accesses(canvas, accesses, map, step);
  const auto colour_of = [&view](std::string_view name) {
    const auto found = std::ranges::find(view.colours, name, &FieldRole::name);
    return found == view.colours.end() ? Role::none : found->role;
  };
  draw_world(canvas, high, Regions(view, step),
             {.accesses = step.accesses,
              .cache = &tracer->state.cache,
              .has_only_blocks = true,
              .focus = view.focus,
              .pointed = canvas.pointed(),
              .colour_of = colour_of});
}

}  // namespace cachewalk::recording_scene
