#include "draw/free_room.hpp"

#include <algorithm>
#include <cmath>

namespace cachewalk {
namespace {

// A plain ground behind other shapes, such as a band of a graph. It has nothing to cover.
bool is_backdrop(const ShapeRecord& shape) {
  constexpr float least_size = 40;
  return shape.kind == ShapeRecord::Kind::box && shape.fill == Role::surface && shape.text == 0 &&
         shape.bytes == 0 && shape.stroke_alpha == 0 &&
         std::min(shape.rect.w, shape.rect.h) >= least_size;
}

}  // namespace

FreeRoom::FreeRoom(Canvas& canvas, Rect frame)
    : frame_(frame),
      columns_(std::max(0, column_of(frame.right()))),
      rows_(std::max(0, row_of(frame.bottom()))),
      costs_(index_of(0, rows_)),
      runs_(costs_.size()) {
  const std::vector<Rect> bounds = canvas.bounds();
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const ShapeRecord& record = canvas.shapes()[i];
    const Rect rect = bounds[i];
    const bool is_note = (record.flags & ShapeRecord::annotation) != 0;
    if (rect.empty() || is_backdrop(record)) continue;
    if (record.kind == ShapeRecord::Kind::line) {
      take_line(record, rect, is_note ? note : line);
    } else if (record.kind == ShapeRecord::Kind::text) {
      take(rect, words);
    } else if (record.kind == ShapeRecord::Kind::raster || record.fill_alpha > 0 ||
               record.stroke_alpha > 0 || record.text != 0) {
      take(rect, is_note && record.fill_alpha > 0 ? note : shape);
      // A label lies in the middle of its box.
      if (record.text != 0) take(rect.inset(rect.w / 4, std::max(0.0F, rect.h / 2 - 6)), words);
    }
  }
  for (int row = 0; row < rows_; ++row) {
    int run = 0;
    for (int column = columns_; column-- > 0;) {
      run = costs_[index_of(column, row)] == nothing ? std::min(run + 1, 255) : 0;
      runs_[index_of(column, row)] = static_cast<std::uint8_t>(run);
    }
  }
}

int FreeRoom::column_of(float x) const {
  return static_cast<int>(std::floor(std::clamp(x - frame_.x, -1.0F, frame_.w + pitch) / pitch));
}

int FreeRoom::row_of(float y) const {
  return static_cast<int>(std::floor(std::clamp(y - frame_.y, -1.0F, frame_.h + pitch) / pitch));
}

std::size_t FreeRoom::index_of(int column, int row) const {
  return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns_) +
         static_cast<std::size_t>(column);
}

void FreeRoom::take(Rect rect, Cost cost) {
  const int last_column = std::min(columns_ - 1, column_of(rect.right()));
  const int last_row = std::min(rows_ - 1, row_of(rect.bottom()));
  for (int row = std::max(0, row_of(rect.y)); row <= last_row; ++row) {
    for (int column = std::max(0, column_of(rect.x)); column <= last_column; ++column) {
      std::uint8_t& cell = costs_[index_of(column, row)];
      cell = std::max<std::uint8_t>(cell, cost);
    }
  }
}

// The curve is that of web/render/outline.ts.
void FreeRoom::take_line(const ShapeRecord& line, Rect bounds, Cost cost) {
  const auto [x, y, w, h] = line.rect;
  const float length = std::max(1.0F, std::sqrt(w * w + h * h));
  const int pieces = static_cast<int>(std::min(2000.0F, (length + 2 * std::fabs(line.radius)) / 2));
  for (int piece = 0; piece <= pieces; ++piece) {
    const float t = static_cast<float>(piece) / static_cast<float>(std::max(1, pieces));
    const float bow = 4 * t * (1 - t) * line.radius / length;
    const Point at{x + w * t + h * bow, y + h * t - w * bow};
    if (bounds.contains(at)) take(Rect{at.x, at.y, 0, 0}.inset(-1), cost);
  }
}

bool FreeRoom::is_free(Rect rect) const {
  const int column = column_of(rect.x);
  const int width = column_of(rect.right()) - column + 1;
  const int last_row = row_of(rect.bottom());
  if (column < 0 || column >= columns_ || rect.y < frame_.y || last_row >= rows_) return false;
  for (int row = row_of(rect.y); row <= last_row; ++row) {
    if (runs_[index_of(column, row)] < width) return false;
  }
  return true;
}

float FreeRoom::cost_of_line(Point from, Point to) const {
  const Point run{to.x - from.x, to.y - from.y};
  const int pieces = static_cast<int>(std::sqrt(run.x * run.x + run.y * run.y) / pitch);
  float cost = 0;
  for (int piece = 0; piece < pieces; ++piece) {
    const float t = static_cast<float>(piece) / static_cast<float>(pieces);
    const int column = column_of(from.x + run.x * t);
    const int row = row_of(from.y + run.y * t);
    if (column < 0 || column >= columns_ || row < 0 || row >= rows_) continue;
    cost += static_cast<float>(costs_[index_of(column, row)]);
  }
  return cost;
}

}  // namespace cachewalk
