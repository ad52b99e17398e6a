// Where a placement's nodes and edges fall on the pane, under the reader's pan and zoom.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "scenes/kahn/graph_view.hpp"

namespace cachewalk::graph_scene {

// The pitch of the columns and rows, in pixels, and the boxes that it leaves room for.
struct Fit {
  bool downwards = false;  // edges run from top to bottom, not from left to right
  float column = 0;
  float row = 0;
  float width = 0;  // of a node's box
  float height = 0;

  Fit(bool down, float column_pitch, float row_pitch, float wanted)
      : downwards(down),
        column(column_pitch),
        row(row_pitch),
        width(std::min(wanted, down ? row * 0.92F : column - std::max(16.0F, column * 0.27F))),
        height(std::min(std::clamp(column / 7, 30.0F, 44.0F), down ? column * 0.6F : row * 0.8F)) {}

  [[nodiscard]] bool boxes() const { return width >= 34 && height >= 14; }
};

class Projection {
 public:
  using Stroke = std::function<void(Point from, Point to, float bend, bool last)>;

  Projection(const View& view, Rect frame, const GraphView& graph);

  // Between the pane's x and y, and distances along and across the edges.
  [[nodiscard]] Point turned(Point p) const { return fit.downwards ? Point{p.y, p.x} : p; }

  [[nodiscard]] Point to_pane(Point place) const {
    const Point offset = turned({place.x * fit.column, place.y * fit.row});
    return {origin_.x + offset.x, origin_.y + offset.y};
  }

  [[nodiscard]] Point node_size() const {
    return boxes ? Point{fit.width, fit.height} : Point{dot, dot};
  }

  [[nodiscard]] Rect rect_of(NodeId node) const {
    const Point centre = to_pane(map_.place[node]);
    const Point size = node_size();
    return {centre.x - size.x / 2, centre.y - size.y / 2, size.x, size.y};
  }

  // Calls `stroke` for each piece of the edge's path, and returns a point on it with room around.
  std::optional<Point> trace(Edge edge, const Stroke& stroke) const;

  Fit fit{false, 0, 0, 0};
  float heading = 0;  // room for the levels' titles
  Canvas::Home home;
  float dot = 0;
  bool boxes = false;  // or else dots

 private:
  const Placement& map_;
  Point origin_;
};

}  // namespace cachewalk::graph_scene
