// A uniform grid: space cut into equal cells, and the items listed by
// cell. It is rebuilt whole by a counting sort, so there are no buckets to
// allocate. Cells are numbered row by row, which makes the items of several
// cells side by side one unbroken run of the list.
//
// Invariant, after sort(): items[starts[c]] up to items[starts[c + 1]] are
// the items of cell c, in ascending order.
//
// After Lagae and Dutré, "Compact, Fast and Robust Grids for Ray Tracing".
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "structures/basics/array.hpp"
#include "structures/basics/simd.hpp"

namespace cachewalk {

// A rectangle of cells, with its last column and row included.
struct CellBlock {
  std::uint32_t left, top, right, bottom;
};

// A stretch of a list.
struct Stretch {
  std::uint32_t begin, end;
};

// probe note: each call may name another probe, to run unwatched on the same
// memory.
template <class Probe>
class UniformGrid {
 public:
  // Covers (0, 0) to (width, height). The cells at the edge take in all that
  // lies beyond them. `slices` cuts each square into that many narrower
  // cells: a row is still one run, but it fits a search more closely.
  UniformGrid(float width, float height, float cell_size,
              std::uint32_t slices = 1)
      : columns(cells_along(width, cell_size) * slices),
        rows(cells_along(height, cell_size)),
        columns_a_unit_(static_cast<float>(slices) / cell_size),
        rows_a_unit_(1 / cell_size) {}

  void resize(std::uint32_t count) {
    starts.resize(columns * rows + 1);
    cells.resize(count);
    items.resize(count);
  }

  [[nodiscard]] std::uint32_t cell_at(float x, float y) const {
    return row_at(y) * columns + column_at(x);
  }
  [[nodiscard]] CellBlock cells_over(float x0, float y0, float x1,
                                     float y1) const {
    return {column_at(x0), row_at(y0), column_at(x1), row_at(y1)};
  }

  // Place every item, in any order and on any thread, and then sort.
  template <class CallProbe = Probe>
  void place(std::uint32_t item, float x, float y, CallProbe probe = {}) {
    probe.store(cells[item], cell_at(x, y));
  }
  // The same for the four items from `first` on.
  // probe note: the caller reports the store.
  void place_four(std::uint32_t first, Float4 x, Float4 y) {
    const Unsigned4 four = index(y * rows_a_unit_, rows) * columns +
                           index(x * columns_a_unit_, columns);
    std::memcpy(&cells[first], &four, sizeof(four));
  }

  template <class CallProbe = Probe>
  void sort(CallProbe probe = {}) {
    std::uint32_t* const start = starts.data();
    std::fill_n(start, starts.size(), 0U);
    probe.write(start, starts.size() * sizeof *start);
    for (const std::uint32_t& cell : cells) {
      std::uint32_t& count = start[probe.load(cell)];
      probe.store(count, count + 1);
    }
    // A running total turns each count into the end of that cell's run.
    std::uint32_t total = 0;
    for (std::uint32_t& end : starts) {
      total += end;
      probe.store(end, total);
    }
    // Filling each run from its back leaves its start behind.
    std::uint32_t* const list = items.data();
    const std::uint32_t* const cell = cells.data();
    for (std::uint32_t item = cells.size(); item-- > 0;) {
      std::uint32_t& place = start[probe.load(cell[item])];
      probe.store(place, place - 1);
      probe.store(list[place], item);
    }
  }

  // Where in `items` the cells from `left` to `right` of one row lie.
  template <class CallProbe = Probe>
  [[nodiscard]] Stretch run(std::uint32_t row, std::uint32_t left,
                            std::uint32_t right, CallProbe probe = {}) const {
    const std::uint32_t* const start = &starts[row * columns];
    return {probe.load(start[left]), probe.load(start[right + 1])};
  }

  std::uint32_t columns;
  std::uint32_t rows;
  Array<std::uint32_t, Probe> starts{"cell starts", 64};
  Array<std::uint32_t, Probe> items{"by cell", 64};
  Array<std::uint32_t, Probe> cells{"cell of", 64};

 private:
  static std::uint32_t cells_along(float length, float cell_size) {
    return static_cast<std::uint32_t>(
        std::max(1.0F, std::ceil(length / cell_size)));
  }
  [[nodiscard]] std::uint32_t column_at(float x) const {
    return index(x * columns_a_unit_, columns);
  }
  [[nodiscard]] std::uint32_t row_at(float y) const {
    return index(y * rows_a_unit_, rows);
  }
  static std::uint32_t index(float at, std::uint32_t count) {
    const auto last = static_cast<float>(static_cast<std::int32_t>(count - 1));
    const float cell = std::min(std::max(0.0F, at), last);
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(cell));
  }
  static Unsigned4 index(Float4 at, std::uint32_t count) {
    const Float4 last = to_float(splat(static_cast<std::int32_t>(count - 1)));
    at = select(at > 0, at, Float4{});
    at = select(last < at, last, at);
    return reinterpret_cast<Unsigned4>(__builtin_convertvector(at, Int4));
  }

  float columns_a_unit_;
  float rows_a_unit_;
};

}  // namespace cachewalk
