// A map of an array that is too long for cells: a dot for each element, or for several.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "draw/canvas.hpp"

namespace cachewalk {

struct OverviewOptions {
  // The colour of the dot for the elements from `first` to before `end`.
  std::function<Texel(std::uint32_t first, std::uint32_t end)> dot;
  // These make the title, if there is room: "all 512 slots, 2 to a dot: blue is live".
  const char* noun = "";
  std::string key;
  // If the elements lie side by side in memory, this links the dots to them.
  std::uint64_t address = 0;
  std::uint32_t bytes_each = 0;
};

// It is drawn as it is made, at the top of `area`, with the largest dots that fit.
class Overview {
 public:
  static constexpr float least_height = 14;

  Overview(Canvas& canvas, Rect area, std::uint32_t count, const OverviewOptions& options);

  [[nodiscard]] Rect bounds() const { return bounds_; }
  [[nodiscard]] Rect at(std::uint32_t index) const;

  // Around the element that a step is about.
  void ring(std::uint32_t index, std::uint32_t which = 0) const;
  // Before an element that begins a block or a page.
  void tick(std::uint32_t index) const;

 private:
  Canvas* canvas_;
  Rect bounds_;
  float dot_size_ = 14;
  std::uint32_t each_ = 1;  // elements to a dot
  std::uint32_t columns_ = 1;
};

}  // namespace cachewalk
