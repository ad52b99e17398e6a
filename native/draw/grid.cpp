#include "draw/grid.hpp"

#include <algorithm>

namespace cachewalk {
namespace {

Range shown_of(const GridAxis& axis, float room) {
  return Range::page(axis.count, fitting(room, axis.least), axis.focus);
}

float pitch_of(const GridAxis& axis, float room, Range shown) {
  const float share = room / static_cast<float>(std::max(shown.size(), 1U));
  return std::clamp(share, 0.0F, std::max(axis.least, axis.most));
}

}  // namespace

Grid::Grid(Rect area, const GridOptions& options)
    : names_{options.rows.names, options.columns.names}, gap_(options.gap) {
  area.cut_left(names_.x);
  area.cut_top(names_.y);
  rows_ = shown_of(options.rows, area.h);
  columns_ = shown_of(options.columns, area.w);
  pitch_ = {pitch_of(options.columns, area.w, columns_), pitch_of(options.rows, area.h, rows_)};
  if (options.square) pitch_.x = pitch_.y = std::min(pitch_.x, pitch_.y);
  const float width = pitch_.x * static_cast<float>(columns_.size());
  bounds_ = {area.x + (area.w - width) * static_cast<float>(options.align) / 2, area.y, width,
             pitch_.y * static_cast<float>(rows_.size())};
}

Rect Grid::at(std::uint32_t row, std::uint32_t column, std::uint32_t across) const {
  const Rect room{bounds_.x + static_cast<float>(column - columns_.first) * pitch_.x,
                  bounds_.y + static_cast<float>(row - rows_.first) * pitch_.y,
                  pitch_.x * static_cast<float>(across), pitch_.y};
  return room.inset(gap_ / 2);
}

Rect Grid::row_name(std::uint32_t row) const {
  const Rect cell = at(row, columns_.first);
  return {bounds_.x - names_.x, cell.y, names_.x, cell.h};
}

Rect Grid::column_name(std::uint32_t column) const {
  const Rect cell = at(rows_.first, column);
  return {cell.x, bounds_.y - names_.y, cell.w, names_.y};
}

}  // namespace cachewalk
