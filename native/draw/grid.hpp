// A table or a matrix: all its rows and columns if they fit, or else a window on the focus.
//
//   const Grid grid(area, {.rows = {.count = n, .focus = row, .names = 40},
//                          .columns = {.count = m}});
//   grid.name_rows(canvas, [&](std::uint32_t row) { return names[row]; });
//   for (const auto [row, column, rect] : grid) draw_tile(canvas, rect, role);
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "draw/split.hpp"

namespace cachewalk {

struct GridAxis {
  std::uint32_t count = 0;
  std::uint32_t focus = 0;
  float least = 20;  // from one cell to the next; with 0, all are shown, however small
  float most = 48;
  float names = 0;  // room for their names: at the left for rows, at the top for columns
};

struct GridOptions {
  GridAxis rows;
  GridAxis columns;
  float gap = 2;        // less between small cells
  bool square = false;  // and of whole pixels, so that a raster can take the cells' place
  Align align = Align::left;
};

// It finds places, from the top of `area`; the scene draws in them.
class Grid {
 public:
  struct Place {
    std::uint32_t row;
    std::uint32_t column;
    Rect rect;
  };
  // Over the cells that are shown, row by row.
  struct Iterator {
    const Grid* grid;
    std::uint32_t index;

    Place operator*() const { return grid->place(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };
  using Namer = std::function<std::string(std::uint32_t index)>;

  Grid(Rect area, const GridOptions& options);

  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, rows_.size() * columns_.size()}; }
  [[nodiscard]] Range rows() const { return rows_; }
  [[nodiscard]] Range columns() const { return columns_; }
  // A cell, or a block of them. One that is not shown lies outside the bounds.
  [[nodiscard]] Rect at(std::uint32_t row, std::uint32_t column, std::uint32_t across = 1,
                        std::uint32_t down = 1) const;
  [[nodiscard]] Rect row_name(std::uint32_t row) const;
  [[nodiscard]] Rect column_name(std::uint32_t column) const;
  // Of the cells, without the names.
  [[nodiscard]] Rect bounds() const { return bounds_; }
  [[nodiscard]] Point pitch() const { return pitch_; }

  // These write the names, if the options left room for them; where they would touch, only every
  // second or fourth.
  void name_rows(Canvas& canvas, const Namer& name_of) const;
  void name_columns(Canvas& canvas, const Namer& name_of) const;

 private:
  [[nodiscard]] Place place(std::uint32_t index) const;

  Range rows_;
  Range columns_;
  Point pitch_;
  Point names_;
  Point gap_;
  Rect bounds_;
};

}  // namespace cachewalk
