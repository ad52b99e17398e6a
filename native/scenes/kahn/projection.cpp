#include "scenes/kahn/projection.hpp"

#include <cmath>

namespace cachewalk::graph_scene {

Projection::Projection(const View& view, Rect frame, const GraphView& graph)
    : map_(graph.chart.placement) {
  const float large = frame.h >= 280 && frame.w >= 1000 ? 1.25F : 1;
  const float wanted = large * std::clamp(graph.widest_label(13) + 36, 64.0F, 230.0F);
  const float columns = std::max(1.0F, map_.level_starts.back());
  heading = frame.h >= 110 ? 16 : 0;
  const float row = std::min((frame.h - heading) / map_.rows, 76 * large * large);
  // Dots have their labels beside them, and those of the first level stand to the left.
  const float margin = map_.layered && row < 17.5F ? 0.5F : 0;
  const float widest = std::max(wanted * 2.2F, 180.0F);
  const Fit across(false, std::min(frame.w / (columns + margin), widest), row, wanted);
  const Fit down(true, std::min(frame.h / columns, 76.0F),
                 std::min(frame.w / map_.rows, wanted * 1.3F), wanted);
  const bool cramped = across.width < wanted * 0.7F && down.width > across.width * 1.25F;
  const Fit& base = down.boxes() && (cramped || !across.boxes()) ? down : across;
  if (base.downwards) heading = 0;

  // A tall graph needs much zoom, and its columns would soon be a pane apart. So they stop
  // spreading, about the middle of the pane.
  const float spread = base.column * view.zoom;
  const float column = map_.layered && !base.downwards && !base.boxes()
                           ? std::min(spread, std::max(base.column, wanted * 1.15F))
                           : spread;
  fit = {base.downwards, column, base.row * view.zoom, wanted};
  boxes = fit.boxes();
  dot = std::clamp(std::min(fit.row, fit.column) * 0.85F, 1.5F, 11.0F);
  const Point middle = frame.centre();
  const float before = base.downwards ? columns : columns - margin;
  const Point whole = turned({base.column * before, base.row * map_.rows});
  home = {frame.moved(0, heading / 2).inset((frame.w - whole.x) / 2, (frame.h - whole.y) / 2),
          base.downwards};
  const Point half = turned({fit.column * before / 2, fit.row * map_.rows / 2});
  origin_ = {middle.x + (middle.x * (view.zoom - 1) + view.pan_x) * column / spread - half.x,
             (middle.y + heading / 2) * view.zoom + view.pan_y - half.y};
}

std::optional<Point> Projection::trace(Edge edge, const Stroke& stroke) const {
  const Point half = turned({node_size().x / 2, node_size().y / 2});
  const Point start = turned(to_pane(map_.place[edge.from]));
  const Point end = turned(to_pane(map_.place[edge.to]));
  const float mirror = fit.downwards ? -1 : 1;
  if (edge.from == edge.to) {
    const float spread = std::min(half.x * 0.7F, 10.0F) + 1;
    const float top = start.y - half.y;
    stroke(turned({start.x - spread, top}), turned({start.x + spread, top}), mirror * 15, true);
    return turned({start.x - spread - 9, top - 10});
  }
  if (start.x == end.x) {
    const float bow = std::min(22.0F, fit.column * 0.2F + 4);
    stroke(turned({start.x + half.x, start.y}), turned({end.x + half.x, end.y}),
           mirror * (end.y > start.y ? bow : -bow), true);
    return std::nullopt;
  }
  const float way = end.x > start.x ? 1 : -1;
  std::vector<Point> stops{start};
  for (const float lane : map_.lanes(edge)) {
    stops.push_back({stops.back().x + way * fit.column, turned(to_pane({0, lane})).y});
  }
  stops.push_back(end);
  // Edges fan out along a box's side, and those that run backwards keep to its far end.
  const auto port = [&](Point at, Point towards) {
    const float lean = std::clamp((towards.y - at.y) * 0.22F, -half.y * 0.6F, half.y * 0.6F);
    return at.y + (way < 0 && std::fabs(lean) < 4 ? half.y * 0.7F : lean);
  };
  const float leaves = port(start, stops[1]);
  stops.back().y = port(end, stops[stops.size() - 2]);
  stops.front().y = leaves;
  Point middle;
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const Point from{stops[i - 1].x + way * half.x, stops[i - 1].y};
    const Point to{stops[i].x - way * half.x, stops[i].y};
    const bool last = i + 1 == stops.size();
    middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
    if (map_.layered && std::fabs(to.x - from.x) > 14) {
      // Two parabolas make an S that leaves and arrives along the columns.
      const float length = std::hypot(to.x - from.x, to.y - from.y) / 2;
      const float slope = std::clamp((to.y - from.y) / (to.x - from.x), -0.55F, 0.55F);
      stroke(turned(from), turned(middle), mirror * slope * length / 4, false);
      stroke(turned(middle), turned(to), -mirror * slope * length / 4, last);
    } else {
      stroke(turned(from), turned(to), 0, last);
    }
    if (!last) stroke(turned(to), turned({stops[i].x + way * half.x, to.y}), 0, false);
  }
  if (stops.size() > 2) return turned(stops[stops.size() / 2]);
  if (fit.column - 2 * half.x < 44) return std::nullopt;
  return turned(middle);
}

}  // namespace cachewalk::graph_scene
