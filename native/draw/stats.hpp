// A run's counts, as large figures or as a histogram. A figure's `hide` can leave them out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "draw/canvas.hpp"

namespace cachewalk {

struct Stat {
  std::string value;
  std::string label;
  Role ink = Role::ink;
};

inline constexpr float stats_height = 40;
// A row of large figures over small labels.
void draw_stats(Canvas& canvas, Rect row, const std::vector<Stat>& stats);

// Bars for 0, 1, 2…, under a title. The last bar takes in whatever does not fit.
void draw_histogram(Canvas& canvas, Rect rect, std::string_view title,
                    std::vector<std::uint32_t> counts, Role role);

}  // namespace cachewalk
