// Pieces of drawing that several scenes and panes share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "draw/canvas.hpp"
#include "draw/split.hpp"

namespace cachewalk {

struct LegendItem {
  enum class Mark : std::uint8_t { solid, tile, outline, dashed, hatched, dot, line, miss };

  std::string text;
  Role role = Role::field0;
  Mark mark = Mark::tile;
};

inline constexpr float legend_height = 22;  // of one row
// The room to set aside for a legend of so many rows.
inline float legend_room(const Canvas& canvas, float rows = 1) {
  return canvas.shows(Extra::legend) ? legend_height * rows : 0;
}
// Takes the room that it needs off the bottom of `area`. What would need more rows is left out.
void draw_legend(Canvas& canvas, Rect& area, const std::vector<LegendItem>& items,
                 std::uint32_t most_rows = ~0U);

// Wraps at spaces. Takes the room that it needs off the top of `area`.
void draw_paragraph(Canvas& canvas, Rect& area, std::string_view text, const TextStyle& style = {});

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

// The triangle that marks a miss wherever one is shown.
Shape draw_miss_mark(Canvas& canvas, Point centre);

// For a population whose values do not lie in memory as they are drawn. Points `channels` at new
// room, for the caller to fill: a float for each channel, for each of `count` entities in turn.
float* interleave(Canvas& canvas, std::size_t count, std::initializer_list<Channel*> channels);

// Fits a rectangle of a scene's own space into one of the pane, then applies the reader's pan and
// zoom, if the scene has called canvas.allow(Navigation::pan).
struct Viewport {
  double scale = 1;
  double origin_x = 0;
  double origin_y = 0;
  double y_sign = 1;
  Rect home;  // where it lies without the reader's pan and zoom

  Viewport() = default;
  Viewport(const View& view, Rect frame, double x0, double y0, double x1, double y1,
           bool y_up = false);

  [[nodiscard]] Point to_pane(double x, double y) const {
    return {static_cast<float>(origin_x + x * scale),
            static_cast<float>(origin_y + y * scale * y_sign)};
  }
  [[nodiscard]] Rect to_pane(double x0, double y0, double x1, double y1) const;
  [[nodiscard]] double x_at(Point point) const { return (point.x - origin_x) / scale; }
  [[nodiscard]] double y_at(Point point) const { return (point.y - origin_y) / scale * y_sign; }
  // Sets a population's scale and origin.
  void place(Population& population) const;
};

}  // namespace cachewalk
