// Shares out a pane's room, so that a scene says what its parts need and not where they go:
//
//   const auto [table, footer] = split(canvas.area(), {grow(120), optional(46)});
//   if (!footer.empty()) draw_footer(footer);
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "draw/canvas.hpp"

namespace cachewalk {

inline constexpr float unlimited = 1e9F;

struct Share {
  float least = 0;
  float most = 0;
  float weight = 1;  // its part of the room that is left when all have their least
  bool is_optional = false;

  [[nodiscard]] constexpr Share weighted(float by) const { return {least, most, by, is_optional}; }
  // Without `wanted`, it takes no room and no gap.
  [[nodiscard]] constexpr Share when(bool wanted) const { return wanted ? *this : Share{}; }
};

constexpr Share exactly(float size) { return {size, size}; }
constexpr Share grow(float least = 0, float most = unlimited) { return {least, most}; }
// Its rectangle is empty if the others leave too little. Of several, the first is served first.
constexpr Share optional(float least, float most = 0) {
  return {least, most > least ? most : least, 1, true};
}

enum class Direction : std::uint8_t { down, across };

// If even the least does not fit, the parts that can grow shrink. Room that no part wants is left
// at the end; a `grow()` on both sides centres what lies between.
void split_into(std::span<Rect> parts, Rect area, const Share* shares, Direction direction,
                float gap);

template <std::size_t count>
std::array<Rect, count> split(Rect area, const Share (&shares)[count], float gap = 0) {
  std::array<Rect, count> parts;
  split_into(parts, area, shares, Direction::down, gap);
  return parts;
}

template <std::size_t count>
std::array<Rect, count> split_across(Rect area, const Share (&shares)[count], float gap = 0) {
  std::array<Rect, count> parts;
  split_into(parts, area, shares, Direction::across, gap);
  return parts;
}

// The sizes at which every scene changes its arrangement.
inline bool is_narrow(Rect area) { return area.w < 520; }  // a phone, or one side of Compare
inline bool is_low(Rect area) { return area.h < 170; }     // room for the structure alone
inline bool is_tall(Rect area) { return area.h >= 330; }   // room for figures and charts too

// How many things of `size` fit in `room`; at least one.
std::uint32_t fitting(float room, float size);

// Which of many things are shown. It turns a page when the focus leaves it, and stands still
// otherwise, so that a cursor is seen to move.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  static Range page(std::uint32_t count, std::uint32_t most, std::uint32_t focus);

  [[nodiscard]] std::uint32_t size() const { return end - first; }
  [[nodiscard]] bool has(std::uint32_t index) const { return index >= first && index < end; }
};

}  // namespace cachewalk
