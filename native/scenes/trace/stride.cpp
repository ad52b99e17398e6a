// The picture of `stride`: memory wrapped so that each column is one set, above that set's ways.
#include <algorithm>
#include <cmath>

#include "draw/widgets.hpp"
#include "memory/tracer.hpp"
#include "scenes/trace/view.hpp"

namespace cachewalk::trace_scene {
namespace {

enum Id : std::uint8_t { cursor_id = 20, cached_id };

class StridePicture {
 public:
  StridePicture(Canvas& canvas, const TraceView& view, Rect area)
      : canvas_(canvas),
        view_(view),
        level_(tracer->state.cache.first()),
        sets_(level_.spec().sets()),
        area_(area) {
    for (std::uint32_t item = 0; item < view.walk.count; ++item) {
      if (item == 0 || line_of(item) != line_of(item - 1)) firsts_.push_back(item);
      if (item == 0 || line_of(item) / sets_ != rows_.back())
        rows_.push_back(line_of(item) / sets_);
    }
  }

  void draw(const Step& step) {
    const bool roomy = area_.h >= 170;
    labels_ = area_.cut_left(area_.w >= 280 ? 66 : 0);
    column_ = area_.w / static_cast<float>(sets_);
    if (roomy) title("memory, wrapped to one column for each set");
    const Rect heading = area_.cut_top(16);
    const Rect verdicts = area_.cut_bottom(roomy ? 18 : 0);
    const std::uint32_t ways = std::min(level_.spec().ways, 16U);
    pitch_ = std::min(56.0F, (area_.h - 22) / static_cast<float>(rows_.size() + ways));
    memory_ = area_.cut_top(pitch_ * static_cast<float>(rows_.size()));
    area_.cut_top(4);
    title(cat("the cache: ", counted(level_.spec().ways, "way"), " a set"));
    cache_ = area_.cut_top(pitch_ * static_cast<float>(ways));
    draw_grid(memory_, rows_.size(),
              [this](std::size_t row) { return hex(rows_[row] * sets_ * level_.spec().line); });
    draw_grid(cache_, ways, [](std::size_t way) { return cat("way ", way); });
    for (std::uint32_t set = 0; column_ >= 18 && set < sets_; ++set) {
      const float x = memory_.x + (static_cast<float>(set) + 0.5F) * column_;
      canvas_.text({x, heading.y + 7}, column_ >= 44 ? cat("set ", set) : cat(set),
                   {11, Role::muted, Align::centre, true});
      if (verdicts.h > 0) draw_verdict(set, {x, cache_.bottom() + 10});
    }
    for (const std::uint32_t item : firsts_) draw_item(item, ways);
    if (step.is("visit")) {
      canvas_.box(in_memory(step.value<std::uint32_t>(0)).inset(-1)).current().id(cursor_id);
    }
  }

 private:
  [[nodiscard]] std::uint64_t address_of_item(std::uint32_t item) const {
    return address_of(view_.items) + std::uint64_t{item} * view_.walk.stride;
  }
  [[nodiscard]] std::uint64_t line_of(std::uint32_t item) const {
    return level_.line_of(address_of_item(item));
  }
  [[nodiscard]] Rect slot(Rect grid, std::size_t row, std::uint32_t set) const {
    const float dx = column_ >= 12 ? 2 : 0;
    const float dy = pitch_ >= 8 ? 1.5F : 0;
    return {grid.x + static_cast<float>(set) * column_ + dx,
            grid.y + static_cast<float>(row) * pitch_ + dy, std::max(2.0F, column_ - 2 * dx),
            pitch_ - 2 * dy};
  }
  [[nodiscard]] Rect in_memory(std::uint32_t item) const {
    const auto row = std::ranges::find(rows_, line_of(item) / sets_) - rows_.begin();
    return slot(memory_, static_cast<std::size_t>(row), level_.set_of(line_of(item)));
  }

  void title(std::string_view text) {
    const Rect row = area_.cut_top(18);
    canvas_.text({labels_.x, row.y + 8}, text,
                 {.size = 11, .ink = Role::ink, .most_width = labels_.w + row.w});
  }

  template <class Name>
  void draw_grid(Rect grid, std::size_t rows, Name name) {
    if (column_ < 12 || pitch_ < 8) canvas_.box(grid).radius(3).fill(Role::surface);
    for (std::size_t row = 0; row < rows; row += pitch_ >= 12 ? 1 : fitting(28, pitch_)) {
      const float y = slot(grid, row, 0).y + std::max(pitch_ / 2 - 1.5F, 5.0F);
      if (labels_.w == 0 || y + 4 > grid.bottom()) break;
      canvas_.text({labels_.right() - 4, y}, name(row), {11, Role::muted, Align::right, true});
    }
    for (std::size_t i = 0; column_ >= 12 && pitch_ >= 8 && i < rows * sets_; ++i) {
      canvas_.box(slot(grid, i / sets_, static_cast<std::uint32_t>(i % sets_))).fill(Role::surface);
    }
  }

  void draw_verdict(std::uint32_t set, Point place) {
    const auto lines = static_cast<std::uint32_t>(std::ranges::count_if(
        firsts_, [&](std::uint32_t item) { return level_.set_of(line_of(item)) == set; }));
    const bool crowded = lines > level_.spec().ways;
    std::string text =
        lines == 0 ? "unused" : cat(counted(lines, "line"), crowded ? ": too many" : "");
    if (text_width(text, 11) > column_ - 2) text = cat(lines);
    canvas_.text(place, text, {11, crowded ? Role::bad : Role::muted, Align::centre});
  }

  void draw_item(std::uint32_t item, std::uint32_t ways) {
    const Rect home = in_memory(item);
    const std::string name = home.w >= 64 ? cat("item ", item) : cat(item);
    const std::uint64_t line = line_of(item);
    const Reference* latest = nullptr;
    for (const Reference& reference : view_.references) {
      if (level_.line_of(reference.address) == line) latest = &reference;
    }
    const bool missed = latest != nullptr && latest->missed;
    const bool small = home.w < 12 || home.h < 11;
    Shape tile = canvas_.box(home).at(address_of_item(item), 8).label(name, 12);
    if (latest == nullptr) {
      tile.stroke(Role::muted);
    } else if (small) {
      tile.fill(missed ? Role::bad : Role::field0, missed ? 1 : 0.5F);
    } else {
      tile.tile(missed ? Role::bad : Role::field0);
    }
    if (missed && !small && home.w >= text_width(name, 12) + 24) {
      draw_miss_mark(canvas_, {home.x + 8, home.centre().y});
    }
    const Way* const way = level_.find(line);
    if (way == nullptr) return;
    const auto index = static_cast<std::uint32_t>(way - level_.set(level_.set_of(line)).data());
    if (index >= ways) return;
    canvas_.box(slot(cache_, index, level_.set_of(line)))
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
  Rect area_;
  Rect labels_;
  Rect memory_;
  Rect cache_;
  float column_ = 0;
  float pitch_ = 0;
  std::vector<std::uint32_t> firsts_;  // the first item in each line
  std::vector<std::uint64_t> rows_;    // the tags of their lines
};

}  // namespace

void draw_stride(Canvas& canvas, const TraceView& view, const Step& step) {
  using Mark = LegendItem::Mark;
  Rect area = canvas.area();
  canvas.note(
      cat(counted(view.walk.count, "item"), ", ", grouped(view.walk.stride), " bytes apart"));
  if (area.h >= 230) {
    draw_legend(canvas, area,
                {{"last read hit", Role::field0}, {"last read missed", Role::bad, Mark::miss}});
  }
  const bool beside = area.h < 200 || area.w > 560;
  Rect side = beside ? area.cut_right(std::max(area.w * 0.36F, 104.0F))
                     : area.cut_bottom(scores_height(view, area.w));
  if (beside) side.cut_left(area.w > 240 ? 20 : 8);
  const std::uint64_t first = address_of(view.items);
  const std::uint64_t bytes =
      std::max(view.walk.count * view.walk.stride, tracer->state.cache.line_size());
  draw_scores(canvas, side, view, {{first, first + bytes}}, step.is("visit"));
  StridePicture(canvas, view, area).draw(step);
}

}  // namespace cachewalk::trace_scene
