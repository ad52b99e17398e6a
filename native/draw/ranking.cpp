#include "draw/ranking.hpp"

#include <algorithm>

#include "draw/looks.hpp"

namespace cachewalk {
namespace {

enum Part : std::uint8_t { name_part, figure_part, track_part, bar_part, parts };

constexpr float title_height = 18;
constexpr float least_unstacked_width = 190;
constexpr float stacked_height = 30;
constexpr float shortest_track = 30;

float row_height(float width) { return width < least_unstacked_width ? stacked_height : 18; }

}  // namespace

float ranking_height(float width, std::size_t rows) {
  return title_height + row_height(width) * static_cast<float>(rows);
}

std::uint32_t ranks_fitting(Rect area) {
  // Room that was measured out by ranking_height may fall short by a rounding error.
  const float room = std::max(0.0F, area.h + 0.01F - title_height);
  return static_cast<std::uint32_t>(room / row_height(area.w));
}

void draw_ranking(Canvas& canvas, Rect& area, std::string_view title, std::span<const Rank> rows,
                  float tallest_row, std::uint64_t full) {
  if (title.empty()) area.cut_top(-title_height);
  if (area.empty() || ranks_fitting(area) == 0) return;
  rows = rows.first(std::min<std::size_t>(rows.size(), ranks_fitting(area)));
  const Rect heading = area.cut_top(title_height);
  canvas.text({heading.x, heading.y + 8}, title, {.size = 11, .most_width = heading.w});
  const bool mono = !rows.empty() && rows.front().name.starts_with("0x");
  float names = 0;
  float figures = 0;
  auto longest = static_cast<float>(full);
  for (const Rank& row : rows) {
    names = std::max(names, text_width(row.name, 11, mono) + 8);
    figures = std::max(figures, text_width(row.figure, 11) + 8);
    longest = std::max(longest, static_cast<float>(std::max(row.out_of, row.count)));
  }
  const float share = area.h / static_cast<float>(std::max<std::size_t>(rows.size(), 1));
  const float height = std::max(row_height(area.w), std::min(tallest_row, share));
  const bool stacked = height >= stacked_height;
  names = std::max(8.0F, std::min(names, area.w - figures - (stacked ? 0 : shortest_track)));
  for (const Rank& row : rows) {
    const auto namesakes = std::ranges::count(rows.data(), &row, row.name, &Rank::name);
    const std::uint64_t which = hash_text(cat(title, row.name, namesakes)) * parts;
    const Rect place = area.cut_top(height);
    const float y = place.y + (stacked ? 9 : height / 2);
    Shape whole = canvas.box(place).at(row.address, row.bytes).tip(row.tip);
    if (row.current) whole.fill(Role::accent, 0.16F);
    canvas.text({place.x + 2, y}, row.name, {11, Role::ink, Align::left, mono, false, names - 6})
        .id(rank_kind, which + name_part);
    canvas.text({place.right() - 2, y}, row.figure, {11, Role::ink, Align::right})
        .id(rank_kind, which + figure_part);
    const Rect track = stacked ? Rect{place.x + 2, y + 10, place.w - 4, 7}
                               : Rect{place.x + names + 2, y - 4, place.w - names - figures - 2, 8};
    const auto draw_bar = [&](std::uint64_t count, Role role, Part part) {
      const float width = track.w * static_cast<float>(count) / longest;
      canvas.box({track.x, track.y, std::max(count > 0 ? 2.0F : 0, width), track.h})
          .radius(2)
          .fill(role)
          .id(rank_kind, which + part);
    };
    draw_bar(row.out_of, Role::line, track_part);
    draw_bar(row.count, row.role, bar_part);
  }
}

}  // namespace cachewalk
