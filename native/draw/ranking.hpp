// A titled list of names, each with a bar and a figure. Rows travel when their order changes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "draw/canvas.hpp"

namespace cachewalk {

struct Rank {
  std::string name;
  std::string figure;
  std::uint64_t count = 0;   // the length of the bar,
  std::uint64_t out_of = 0;  // and of the track behind it
  bool current = false;
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
  std::string tip;
  Role role = Role::bad;
};

// Of the title and so many rows. In a narrow column each bar goes under its name.
float ranking_height(float width, std::size_t rows);
// How many rows `area` shows, which may be none.
std::uint32_t ranks_fitting(Rect area);

// Draws the first rows, as many as fit, and takes their room off the top of `area`. Where there is
// room, rows grow up to `tallest_row`, and have their bars under their names. An empty title takes
// no room. Several rankings can share a scale through `full`, the count of a whole bar.
void draw_ranking(Canvas& canvas, Rect& area, std::string_view title, std::span<const Rank> rows,
                  float tallest_row = 0, std::uint64_t full = 1);

}  // namespace cachewalk
