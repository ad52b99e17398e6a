// A titled list of miss counts with bars. The scene `recording` draws one too.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "draw/widgets.hpp"

namespace cachewalk {

struct Rank {
  std::string name;
  std::string figure;
  std::uint64_t misses = 0;
  std::uint64_t out_of = 0;  // the length of the track behind the bar
  bool current = false;
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
  std::string tip;
};

// In a narrow column each bar goes under its name.
inline float rank_height(float width) { return width < 190 ? 30 : 18; }
inline constexpr float ranking_title_height = 18;

// Draws the rows that fit, and takes their room off the top of `area`.
inline void draw_ranking(Canvas& canvas, Rect& area, std::string_view title,
                         std::vector<Rank> rows) {
  const float pitch = rank_height(area.w);
  if (area.h < ranking_title_height + pitch) return;
  const Rect heading = area.cut_top(ranking_title_height);
  canvas.text({heading.x, heading.y + 8}, title, {.size = 11, .most_width = heading.w});
  rows.resize(std::min<std::size_t>(rows.size(), fitting(area.h, pitch)));
  const bool mono = !rows.empty() && rows.front().name.starts_with("0x");
  float names = 0;
  float figures = 0;
  float longest = 1;
  for (const Rank& row : rows) {
    names = std::max(names, text_width(row.name, 11, mono) + 8);
    figures = std::max(figures, text_width(row.figure, 11) + 8);
    longest = std::max(longest, static_cast<float>(std::max(row.out_of, row.misses)));
  }
  const bool stacked = pitch > 18;
  names = std::min(names, area.w - figures - (stacked ? 0 : 30));
  for (const Rank& row : rows) {
    const Rect place = area.cut_top(pitch);
    const float y = place.y + 9;
    Shape whole = canvas.box(place).at(row.address, row.bytes).tip(row.tip);
    if (row.current) whole.fill(Role::accent, 0.16F);
    canvas.text({place.x + 2, y}, row.name, {11, Role::ink, Align::left, mono, false, names - 6});
    canvas.text({place.right() - 2, y}, row.figure, {11, Role::ink, Align::right});
    const Rect bar = stacked ? Rect{place.x + 2, y + 10, place.w - 4, 7}
                             : Rect{place.x + names + 2, y - 4, place.w - names - figures - 2, 8};
    const auto part = [&](std::uint64_t count, Role role, std::uint32_t kind) {
      const float width =
          std::max(count > 0 ? 2.0F : 0, bar.w * static_cast<float>(count) / longest);
      canvas.box({bar.x, bar.y, width, bar.h})
          .radius(2)
          .fill(role)
          .id(kind, hash_text(cat(title, row.name, &row - rows.data())));
    };
    part(row.out_of, Role::line, 0x7261);
    part(row.misses, Role::bad, 0x7262);
  }
}

}  // namespace cachewalk
