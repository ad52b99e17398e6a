// A table or a matrix: all its rows and columns if they fit, or else a window on the focus.
//
//   const Grid grid(area, {.rows = {.count = n, .focus = row}, .columns = {.count = m}});
//   for (auto r = grid.rows().first; r < grid.rows().end; ++r) …grid.at(r, c)…
#pragma once

#include <cstdint>

#include "draw/split.hpp"

namespace cachewalk {

struct GridAxis {
  std::uint32_t count = 0;
  std::uint32_t focus = 0;
  float least = 20;  // from one cell to the next
  float most = 48;
  float names = 0;  // room for their names: at the left for rows, at the top for columns
};

struct GridOptions {
  GridAxis rows;
  GridAxis columns;
  float gap = 2;
  bool square = false;
  Align align = Align::left;
};

// It only finds places, from the top of `area`; the scene draws in them.
class Grid {
 public:
  Grid(Rect area, const GridOptions& options);

  [[nodiscard]] Range rows() const { return rows_; }
  [[nodiscard]] Range columns() const { return columns_; }
  [[nodiscard]] bool shows(std::uint32_t row, std::uint32_t column) const {
    return rows_.has(row) && columns_.has(column);
  }
  // A cell, or `across` of them side by side.
  [[nodiscard]] Rect at(std::uint32_t row, std::uint32_t column, std::uint32_t across = 1) const;
  [[nodiscard]] Rect row_name(std::uint32_t row) const;
  [[nodiscard]] Rect column_name(std::uint32_t column) const;
  // Of the cells, without the names.
  [[nodiscard]] Rect bounds() const { return bounds_; }

 private:
  Range rows_;
  Range columns_;
  Point pitch_;
  Point names_;
  float gap_;
  Rect bounds_;
};

}  // namespace cachewalk
