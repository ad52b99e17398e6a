#include "draw/grid.hpp"

#include <algorithm>
#include <cmath>

namespace cachewalk {
namespace {

constexpr float name_height = 12;
constexpr float name_margin = 6;  // between a row's name and its cells

Range shown_of(const GridAxis& axis, float room) {
  if (axis.least <= 0) return {0, axis.count};
  // Room that was measured out for so many cells may fall short by a rounding error.
  return Range::page(axis.count, fitting(room + 0.01F, axis.least), axis.focus);
}

float pitch_of(const GridAxis& axis, float room, Range shown) {
  const float share = room / static_cast<float>(std::max(shown.size(), 1U));
  return std::clamp(share, 0.0F, std::max(axis.least, axis.most));
}

// How many cells apart things of `size` have to be.
std::uint32_t spacing_of(float size, float pitch, Range shown) {
  std::uint32_t every = 1;
  while (static_cast<float>(every) * pitch < size && every < shown.size()) every *= 2;
  return every;
}

}  // namespace

Grid::Grid(Rect area, const GridOptions& options)
    : names_{options.rows.names, options.columns.names} {
  area.cut_left(names_.x);
  area.cut_top(names_.y);
  rows_ = shown_of(options.rows, area.h);
  columns_ = shown_of(options.columns, area.w);
  pitch_ = {pitch_of(options.columns, area.w, columns_), pitch_of(options.rows, area.h, rows_)};
  if (options.square) {
    const float side = std::min(pitch_.x, pitch_.y);
    pitch_.x = pitch_.y = side > 4 ? std::floor(side) : side;
  }
  gap_ = {std::min(options.gap, pitch_.x / 4), std::min(options.gap, pitch_.y / 4)};
  const float width = pitch_.x * static_cast<float>(columns_.size());
  const float indent = std::floor((area.w - width) * static_cast<float>(options.align) / 2);
  bounds_ = {area.x + std::max(indent, 0.0F), area.y, width,
             pitch_.y * static_cast<float>(rows_.size())};
}

Rect Grid::at(std::uint32_t row, std::uint32_t column, std::uint32_t across,
              std::uint32_t down) const {
  const auto past = [](std::uint32_t index, Range shown) {
    return static_cast<float>(static_cast<std::int32_t>(index - shown.first));
  };
  const Rect room{bounds_.x + past(column, columns_) * pitch_.x,
                  bounds_.y + past(row, rows_) * pitch_.y, pitch_.x * static_cast<float>(across),
                  pitch_.y * static_cast<float>(down)};
  return room.inset(gap_.x / 2, gap_.y / 2);
}

Grid::Place Grid::place(std::uint32_t index) const {
  const std::uint32_t row = rows_.first + index / columns_.size();
  const std::uint32_t column = columns_.first + index % columns_.size();
  return {row, column, at(row, column)};
}

Rect Grid::row_name(std::uint32_t row) const {
  const Rect cell = at(row, columns_.first);
  return {bounds_.x - names_.x, cell.y, names_.x, cell.h};
}

Rect Grid::column_name(std::uint32_t column) const {
  const Rect cell = at(rows_.first, column);
  return {cell.x, bounds_.y - names_.y, cell.w, names_.y};
}

void Grid::name_rows(Canvas& canvas, const Namer& name_of) const {
  if (names_.x <= name_margin) return;
  const std::uint32_t every = spacing_of(name_height, pitch_.y, rows_);
  for (std::uint32_t row = rows_.first; row < rows_.end; row += every) {
    const Rect room = row_name(row);
    const float y = std::max(room.centre().y, room.y + 4);
    if (y + 4 > bounds_.bottom()) return;
    canvas.text({room.right() - name_margin, y}, name_of(row),
                {11, Role::muted, Align::right, true, false, room.w - name_margin});
  }
}

void Grid::name_columns(Canvas& canvas, const Namer& name_of) const {
  if (names_.y <= 0) return;
  float widest = 0;
  for (std::uint32_t column = columns_.first; column < columns_.end; ++column) {
    widest = std::max(widest, text_width(name_of(column), 11, true));
  }
  const std::uint32_t every = spacing_of(widest + 4, pitch_.x, columns_);
  for (std::uint32_t column = columns_.first; column < columns_.end; column += every) {
    canvas.text(column_name(column).centre(), name_of(column),
                {11, Role::muted, Align::centre, true});
  }
}

}  // namespace cachewalk
