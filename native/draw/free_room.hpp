// A coarse map of what a finished pane has drawn where, for placing more on it.
#pragma once

#include <cstdint>
#include <vector>

#include "draw/canvas.hpp"

namespace cachewalk {

class FreeRoom {
 public:
  static constexpr float pitch = 4;  // the pixels to a side of one cell

  // `frame` is the part of the pane that is mapped. All beyond it counts as taken.
  FreeRoom(Canvas& canvas, Rect frame);

  [[nodiscard]] bool is_free(Rect rect) const;
  // How much a line between two points would be in the way. Crossing words costs most.
  [[nodiscard]] float cost_of_line(Point from, Point to) const;

 private:
  // What it costs to cross a cell.
  enum Cost : std::uint8_t { nothing = 0, shape = 3, line = 6, words = 24, note = 120 };

  void take(Rect rect, Cost cost);
  void take_line(const ShapeRecord& line, Rect bounds, Cost cost);
  [[nodiscard]] int column_of(float x) const;
  [[nodiscard]] int row_of(float y) const;
  [[nodiscard]] std::size_t index_of(int column, int row) const;

  Rect frame_;
  int columns_;
  int rows_;
  std::vector<std::uint8_t> costs_;
  std::vector<std::uint8_t> runs_;  // of free cells, from each to the right
};

}  // namespace cachewalk
