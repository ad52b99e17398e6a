// The picture of `stride`: memory wrapped so that each column is one set, above that set's ways.
#include <algorithm>

#include "draw/grid.hpp"
#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

constexpr std::uint32_t cached_id = 20;
constexpr std::uint32_t most_ways = 16;
constexpr float least_named_width = 280;  // of the picture, for addresses beside its rows
constexpr float set_names_height = 16;

// Too small for a label or an outline.
bool is_small(Rect cell) { return cell.w < 9 || cell.h < 8; }

class StridePicture {
 public:
  StridePicture(Canvas& canvas, const TraceView& view)
      : canvas_(canvas),
        view_(view),
        level_(tracer->state.cache.first()),
        sets_(level_.spec().sets()) {
    for (std::uint32_t item = 0; item < view.walk.count; ++item) {
      if (item == 0 || line_of(item) != line_of(item - 1)) firsts_.push_back(item);
      if (item == 0 || line_of(item) / sets_ != tags_.back())
        tags_.push_back(line_of(item) / sets_);
    }
  }

  void draw(Rect area, const Step& step) {
    const bool roomy = !is_low(area);
    if (roomy) draw_heading(canvas_, area, "memory", "wrapped to one column for each set");
    const auto tags = static_cast<std::uint32_t>(tags_.size());
    const std::uint32_t ways = std::min(level_.spec().ways, most_ways);
    const float room =
        area.h - set_names_height - 4 - heading_room(canvas_) - (roomy ? 18.0F : 0.0F);
    const float pitch = std::clamp(room / static_cast<float>(tags + ways), 0.0F, 56.0F);
    const Grid memory = draw_grid(area, tags, pitch, set_names_height);
    draw_heading(canvas_, area, "the cache", cat(counted(level_.spec().ways, "way"), " a set"));
    const Grid cache = draw_grid(area, ways, pitch, 0);
    memory.name_rows(canvas_, [this](std::uint32_t row) {
      return canvas_.shows(Extra::addresses) ? hex(tags_[row] * sets_ * level_.spec().line) : "";
    });
    cache.name_rows(canvas_, [](std::uint32_t way) { return cat("way ", way); });
    const float column = memory.pitch().x;
    if (column >= 1) {
      memory.name_columns(canvas_, [=](auto set) { return cat(column >= 48 ? "set " : "", set); });
    }
    for (std::uint32_t set = 0; roomy && column >= 18 && set < sets_; ++set) {
      draw_verdict(set, cache.at(ways - 1, set));
    }
    for (const std::uint32_t item : firsts_) draw_item(item, place_of(item, memory), cache);
    if (step.is("visit")) draw_cursor(canvas_, place_of(step.value<std::uint32_t>(0), memory));
  }

 private:
  [[nodiscard]] std::uint64_t address_of_item(std::uint32_t item) const {
    return address_of(view_.items) + std::uint64_t{item} * view_.walk.stride;
  }
  [[nodiscard]] std::uint64_t line_of(std::uint32_t item) const {
    return level_.line_of(address_of_item(item));
  }
  [[nodiscard]] Rect place_of(std::uint32_t item, const Grid& memory) const {
    const auto row = std::ranges::find(tags_, line_of(item) / sets_) - tags_.begin();
    Rect place = memory.at(static_cast<std::uint32_t>(row), level_.set_of(line_of(item)));
    place.w = std::max(place.w, 2.0F);
    return place;
  }

  // Empty, with a column for each set. Takes its room off the top of `area`.
  Grid draw_grid(Rect& area, std::uint32_t rows, float pitch, float above) {
    const float names = area.w >= least_named_width ? 68 : 0;
    const Grid grid(area, {.rows = {.count = rows, .least = 0, .most = pitch, .names = names},
                           .columns = {.count = sets_, .least = 0, .most = area.w, .names = above},
                           .gap = 4});
    area.cut_top(grid.bounds().bottom() + 4 - area.y);
    if (is_small(grid.at(0, 0))) {
      canvas_.box(grid.bounds()).radius(3).fill(Role::surface);
    } else {
      for (const Grid::Place place : grid) canvas_.box(place.rect).fill(Role::surface);
    }
    return grid;
  }

  void draw_verdict(std::uint32_t set, Rect last_way) {
    const auto lines = static_cast<std::uint32_t>(std::ranges::count_if(
        firsts_, [&](std::uint32_t item) { return level_.set_of(line_of(item)) == set; }));
    const bool crowded = lines > level_.spec().ways;
    std::string text =
        lines == 0 ? "unused" : cat(counted(lines, "line"), crowded ? ": too many" : "");
    if (text_width(text, 11) > last_way.w + 2) text = counted(lines, "line");
    if (text_width(text, 11) > last_way.w + 2) text = cat(lines);
    canvas_.text({last_way.centre().x, last_way.bottom() + 12}, text,
                 {11, crowded ? Role::bad : Role::muted, Align::centre});
  }

  void draw_item(std::uint32_t item, Rect home, const Grid& cache) {
    const std::string name = home.w >= 64 ? cat("item ", item) : cat(item);
    const std::uint64_t line = line_of(item);
    const Reference* latest = nullptr;
    for (const Reference& reference : view_.references) {
      if (level_.line_of(reference.address) == line) latest = &reference;
    }
    const bool missed = latest != nullptr && latest->missed;
    const Role role = missed ? Role::bad : Role::field0;
    const bool small = is_small(home);
    Shape tile = canvas_.box(home).at(address_of_item(item), 8).label(name, 12);
    if (latest == nullptr) {
      tile.stroke(Role::muted);
    } else {
      small ? tile.fill(role, missed ? 1 : 0.5F) : tile.tile(role);
    }
    if (missed && !small && home.w >= text_width(name, 12) + 24) {
      draw_miss_mark(canvas_, {home.x + 8, home.centre().y});
    }
    const Way* const way = level_.find(line);
    if (way == nullptr) return;
    const auto index = static_cast<std::uint32_t>(way - level_.set(level_.set_of(line)).data());
    if (!cache.rows().has(index)) return;
    canvas_.box({home.x, cache.at(index, 0).y, home.w, home.h})
        .fill(Role::field0, small ? 0.8F : 0.18F)
        .stroke(Role::ink, 1, small ? 0 : 0.85F)
        .label(name, 12)
        .at(line * level_.spec().line, level_.spec().line)
        .id(cached_id, line)
        .via(home.centre());
  }

  Canvas& canvas_;
  const TraceView& view_;
  const CacheLevel& level_;
  std::uint32_t sets_;
  std::vector<std::uint32_t> firsts_;  // the first item in each line
  std::vector<std::uint64_t> tags_;    // of their lines: a row for each
};

}  // namespace

void draw_stride(Canvas& canvas, const TraceView& view, const Step& step) {
  canvas.note(
      cat(counted(view.walk.count, "item"), ", ", grouped(view.walk.stride), " bytes apart"));
  auto [area, legend] = split(canvas.area(), {grow(208), optional(legend_room(canvas))});
  if (!legend.empty()) {
    draw_legend(canvas, legend,
                {{"cached, or last hit", Role::field0},
                 {"last read missed", Role::bad, LegendItem::Mark::miss}},
                1);
  }
  const bool beside =
      (legend.empty() && canvas.area().h < 208 + legend_height) || area.w >= area.h * 1.5F;
  const auto [picture, scores] = split_for_scores(area, view, {area.w * 0.64F, area.h}, beside);
  const std::uint64_t first = address_of(view.items);
  const std::uint64_t bytes =
      std::max(view.walk.count * view.walk.stride, tracer->state.cache.line_size());
  if (canvas.shows_counts())
    draw_scores(canvas, scores, view, {{first, first + bytes}}, step.is("visit"));
  StridePicture(canvas, view).draw(canvas.shows_counts() ? picture : area, step);
}

}  // namespace cachewalk::trace_scene
