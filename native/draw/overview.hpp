// A map of an array that is too long for cells: a dot for each element, or for several.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "draw/canvas.hpp"

namespace cachewalk {

// Where an array's dots go. Arrays that are to be compared share one.
struct DotScale {
  float size = 14;
  std::uint32_t each = 1;    // elements to a dot
  std::uint32_t across = 1;  // dots in a row; or in a column, if they are filled by columns
  bool by_columns = false;   // so that a band reads from left to right, as a row of cells does

  // The largest dots at which `count` elements fit.
  static DotScale fit(Rect area, std::uint32_t count, bool by_columns = false);

  // These are for an array that begins at the top left corner of `area`.
  [[nodiscard]] Rect at(Rect area, std::uint32_t index) const;
  [[nodiscard]] Rect bounds(Rect area, std::uint32_t count) const;
};

struct OverviewOptions {
  // The colour of the dot for the elements from `first` to before `end`. Dots are asked for in
  // order.
  std::function<Texel(std::uint32_t first, std::uint32_t end)> dot;
  // These make the title, if there is room: "all 512 slots, 2 to a dot: blue is live".
  const char* noun = "";
  std::string key;
  // If the elements lie side by side in memory, this links dots that are in rows to them.
  std::uint64_t address = 0;
  std::uint32_t bytes_each = 0;
  std::optional<DotScale> scale;  // if not the largest that fits
};

// It is drawn as it is made, at the top of `area`, with the largest dots that fit.
class Overview {
 public:
  static constexpr float least_height = 14;

  Overview(Canvas& canvas, Rect area, std::uint32_t count, const OverviewOptions& options);

  [[nodiscard]] Rect bounds() const { return bounds_; }
  [[nodiscard]] Rect at(std::uint32_t index) const { return scale_.at(bounds_, index); }

  // Around the element that a step is about.
  void ring(std::uint32_t index, std::uint32_t which = 0) const;
  // Before an element that begins a block or a page.
  void tick(std::uint32_t index) const;

 private:
  Canvas* canvas_;
  Rect bounds_;
  DotScale scale_;
};

}  // namespace cachewalk
