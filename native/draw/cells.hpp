// An array as cells. By the room that it has, it shows all of them in one row, all of them in
// wrapped rows, or a window on the focus, under a map of the whole if it is given one:
//
//   const Cells row(canvas, area, {.count = n, .focus = slot});
//   for (const auto [i, rect] : row) draw_tile(canvas, rect, role).label(keys[i]).at(&keys[i]);
//   row.cursor(slot);
#pragma once

#include <cstdint>
#include <optional>

#include "draw/looks.hpp"
#include "draw/overview.hpp"
#include "draw/split.hpp"

namespace cachewalk {

struct CellsOptions {
  std::uint32_t count = 0;
  std::optional<std::uint32_t> focus;
  float narrowest = 30;  // from one cell to the next
  float widest = 68;
  float gap = 4;
  float lowest = 22;  // of a cell
  float highest = 48;
  float above = 0;  // room to keep free in each row, beyond that of the numbers
  float below = 0;
  float most_above = 0;  // what those two grow to, in this order, once the cells are at their full
  float most_below = 0;  // height
  std::uint32_t most_rows = ~0U;
  std::uint32_t group = 1;  // rows and windows begin at a multiple of this, if a row holds so many
  // A window of one row turns pages. With this it slides instead, as suits a queue, and keeps so
  // many cells from the focus on in its middle.
  std::uint32_t sliding = 0;
  bool numbered = true;
  Align align = Align::centre;
  OverviewOptions map;
};

// The `narrowest` at which a tile can show `label`.
float pitch_for(std::string_view label);

// The numbers, the map and the marks at a window's ends are drawn as it is made. The rows are
// centred in the height that they do not need.
class Cells {
 public:
  struct Place {
    std::uint32_t index;
    Rect rect;
  };
  struct Iterator {
    const Cells* cells;
    std::uint32_t index;

    Place operator*() const { return {index, cells->at(index)}; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  Cells(Canvas& canvas, Rect area, const CellsOptions& options);

  // The least height in which `width` shows every cell.
  static float height_of_all(float width, const CellsOptions& options);

  [[nodiscard]] Iterator begin() const { return {this, shown_.first}; }
  [[nodiscard]] Iterator end() const { return {this, shown_.end}; }
  [[nodiscard]] Range shown() const { return shown_; }
  [[nodiscard]] bool shows(std::uint32_t index) const { return shown_.has(index); }
  [[nodiscard]] Rect at(std::uint32_t index) const;
  // The same, if it is shown: an end for draw_link_or_stub.
  [[nodiscard]] std::optional<Rect> find(std::uint32_t index) const {
    return shows(index) ? std::optional(at(index)) : std::nullopt;
  }
  [[nodiscard]] std::uint32_t columns() const { return columns_; }
  [[nodiscard]] float pitch() const { return pitch_; }
  // One size for all labels, at which the one that `narrowest` was made for has air around it.
  [[nodiscard]] float font_size() const { return font_size_; }
  // The room over and under each row's cells: what was asked for, and a share of what was spare.
  [[nodiscard]] float above() const { return above_; }
  [[nodiscard]] float below() const { return below_; }
  [[nodiscard]] const std::optional<Overview>& map() const { return map_; }
  // What shows of the cells from `first` to before `end`: a rectangle for each row.
  [[nodiscard]] std::vector<Rect> stretch(std::uint32_t first, std::uint32_t end) const;

  // Nothing, if the cell is not shown.
  void cursor(std::uint32_t index, Role role = Role::accent, std::uint32_t which = 0) const;

 private:
  void choose_window(Rect& area, const CellsOptions& options);
  void size_rows(Rect area, const CellsOptions& options);
  void draw_numbers(std::optional<std::uint32_t> focus) const;
  void draw_ends(std::uint32_t count) const;

  Canvas* canvas_;
  Range shown_;
  std::uint32_t columns_ = 1;
  Rect first_;  // the first cell that is shown
  float pitch_ = 0;
  float font_size_ = 0;
  float above_ = 0;
  float below_ = 0;
  std::optional<Overview> map_;
};

}  // namespace cachewalk
