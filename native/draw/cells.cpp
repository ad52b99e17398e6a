#include "draw/cells.hpp"

#include <algorithm>

#include "engine/rounding.hpp"

namespace cachewalk {
namespace {

constexpr float end_mark_width = 7;
constexpr float most_air = 24;  // added to a row that has room to spare
constexpr std::uint32_t few_rows = 4;
constexpr float label_size = 11.5F;  // in the narrowest cell
constexpr float label_margin = 10;

float below_of(const CellsOptions& options) {
  return options.below + (options.numbered ? index_height : 0);
}

float least_row_height(const CellsOptions& options) {
  return options.above + options.lowest + below_of(options) + 3;
}

std::uint32_t rows_of(std::uint32_t count, std::uint32_t columns) {
  return std::max(1U, divided_up(count, columns));
}

// Long rows begin at round numbers.
std::uint32_t round_columns(float width, const CellsOptions& options) {
  const std::uint32_t most = fitting(width, options.narrowest);
  if (options.count <= most) return std::max(options.count, 1U);
  const std::uint32_t round = options.group > 1 ? options.group : most >= 8 ? 4 : 1;
  return most >= round ? most - most % round : most;
}

// A few rows are made equally long instead.
std::uint32_t columns_for_all(float width, const CellsOptions& options) {
  const std::uint32_t groups = rows_of(options.count, options.group);
  const std::uint32_t groups_in_row = fitting(width, options.narrowest) / options.group;
  const std::uint32_t round = round_columns(width, options);
  if (groups_in_row == 0 || round >= options.count) return round;
  const std::uint32_t rows = rows_of(groups, groups_in_row);
  return rows <= few_rows ? rows_of(groups, rows) * options.group : round;
}

}  // namespace

float pitch_for(std::string_view label) {
  return text_width(label, label_size, true) + label_margin;
}

float Cells::height_of_all(float width, const CellsOptions& options) {
  const std::uint32_t rows = rows_of(options.count, columns_for_all(width, options));
  return static_cast<float>(rows) * least_row_height(options);
}

Cells::Cells(Canvas& canvas, Rect area, const CellsOptions& options)
    : canvas_(&canvas), shown_{0, options.count}, columns_(columns_for_all(area.w, options)) {
  const std::uint32_t rows = rows_of(options.count, columns_);
  if (rows > std::min(options.most_rows, fitting(area.h, least_row_height(options)))) {
    choose_window(area, options);
  }
  size_rows(area, options);
  if (options.numbered) draw_numbers(options.focus);
  draw_ends(options.count);
}

void Cells::choose_window(Rect& area, const CellsOptions& options) {
  const float row = least_row_height(options);
  const float map_height = std::min(area.h - row - 8, area.h * 0.5F);
  const std::uint32_t focus = std::min(options.focus.value_or(0), options.count - 1);
  if (options.map.dot && map_height >= Overview::least_height) {
    map_.emplace(*canvas_, Rect{area.x, area.y + 3, area.w, map_height}, options.count,
                 options.map);
    if (options.focus) map_->ring(focus, options.map.address);
    area.cut_top(map_->bounds().bottom() + 5 - area.y);
  }
  area = area.inset(end_mark_width, 0);
  columns_ =
      options.sliding > 0 ? fitting(area.w, options.narrowest) : round_columns(area.w, options);
  const std::uint32_t rows = std::min(options.most_rows, fitting(area.h, row));
  // The page is of whole rows, so that a cell keeps its column.
  const Range page = Range::page(rows_of(options.count, columns_), rows, focus / columns_);
  shown_ = {page.first * columns_, std::min(page.end * columns_, options.count)};
  if (rows == 1 && options.group == 1) shown_ = Range::page(options.count, columns_, focus);
  if (rows == 1 && options.sliding > 0) {
    const std::uint32_t before = (columns_ - std::min(options.sliding, columns_)) / 2;
    shown_.end = std::min(focus - std::min(focus, before) + columns_, options.count);
    shown_.first = shown_.end - columns_;
  }
}

void Cells::size_rows(Rect area, const CellsOptions& options) {
  const auto rows = static_cast<float>(rows_of(shown_.size(), columns_));
  const auto columns = static_cast<float>(columns_);
  pitch_ = std::min(std::max(options.widest, options.narrowest), area.w / columns);
  const float room = area.h / rows - options.above - below_of(options);
  const float wanted = std::max(options.lowest, std::min(options.highest, pitch_ + 4));
  const float height = std::max(std::min(wanted, room - 3), std::min(options.lowest, room));
  float spare = std::max(0.0F, room - height);
  const auto take = [&spare](float wish) {
    const float taken = std::clamp(wish, 0.0F, spare);
    spare -= taken;
    return taken;
  };
  above_ = options.above + take(options.most_above - options.above);
  below_ = below_of(options) + take(options.most_below - options.below);
  const float air = take(most_air);
  above_ += air / 2;
  below_ += air / 2;
  const float indent = (area.w - pitch_ * columns) * static_cast<float>(options.align) / 2;
  first_ = {area.x + indent + options.gap / 2, area.y + spare * rows / 2 + above_,
            pitch_ - options.gap, height};
  const float stretch =
      (pitch_ - 1.5F * label_margin) / std::max(1.0F, options.narrowest - label_margin);
  font_size_ = std::max(11.0F, std::min({17.0F, height / 2, label_size * stretch}));
}

// Where the numbers are wider than the cells, only every second or fourth is written.
void Cells::draw_numbers(std::optional<std::uint32_t> focus) const {
  const float width = text_width(cat(std::max(shown_.end, 1U) - 1), 11, true) + 4;
  std::uint32_t every = 1;
  while (static_cast<float>(every) * pitch_ < width && every < columns_) every *= 2;
  for (const auto [index, rect] : *this) {
    if (index % every != 0) continue;
    draw_index(*canvas_, rect, index, index == focus ? Role::accent : Role::muted);
  }
}

void Cells::draw_ends(std::uint32_t count) const {
  const auto mark = [this](float x, float y, float sign, std::uint32_t more) {
    canvas_->polygon({{x + sign * 3, y - 5}, {x + sign * 8, y}, {x + sign * 3, y + 5}})
        .fill(Role::muted, 0.6F)
        .tip(cat(grouped(more), " more"));
  };
  if (shown_.first > 0) mark(first_.x, first_.centre().y, -1, shown_.first);
  if (shown_.end == count) return;
  const Rect last = at(shown_.end - 1);
  mark(last.right(), last.centre().y, 1, count - shown_.end);
}

Rect Cells::at(std::uint32_t index) const {
  const std::uint32_t row = (index - shown_.first) / columns_;
  return first_.moved(static_cast<float>((index - shown_.first) % columns_) * pitch_,
                      static_cast<float>(row) * (above_ + first_.h + below_));
}

std::vector<Rect> Cells::stretch(std::uint32_t first, std::uint32_t end) const {
  std::vector<Rect> rows;
  end = std::min(end, shown_.end);
  for (first = std::max(first, shown_.first); first < end;) {
    const std::uint32_t next = std::min(end, first + columns_ - (first - shown_.first) % columns_);
    rows.push_back(at(first));
    rows.back().w = at(next - 1).right() - rows.back().x;
    first = next;
  }
  return rows;
}

void Cells::cursor(std::uint32_t index, Role role, std::uint32_t which) const {
  if (shows(index)) draw_cursor(*canvas_, at(index), role, which);
}

}  // namespace cachewalk
