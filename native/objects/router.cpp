// A* over a grid of a few pixels.
#include "objects/router.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace cachewalk::picture {
namespace {

enum RouteFlag : std::uint8_t { blocked = 1, near_box = 2, run_across = 4, run_down = 8 };

constexpr float most_route_cells = 20'000;
constexpr int step_cost = 2;
constexpr int turn_cost = 12;
constexpr int closed_side = -1;
constexpr int across_of[] = {1, 0, -1, 0};
constexpr int down_of[] = {0, 1, 0, -1};

Point ahead(Point from, int heading, float distance) {
  return {from.x + static_cast<float>(across_of[heading]) * distance,
          from.y + static_cast<float>(down_of[heading]) * distance};
}

}  // namespace

Router::Router(Rect area)
    : area_(area),
      pitch_(std::max(5.0F, std::ceil(std::sqrt(area.w * area.h / most_route_cells)))),
      columns_(static_cast<int>(area.w / pitch_) + 1),
      rows_(static_cast<int>(area.h / pitch_) + 1),
      flags_(static_cast<std::size_t>(columns_) * rows_) {}

int Router::cell_at(Point point) const {
  const auto column = static_cast<int>(std::lround((point.x - area_.x) / pitch_));
  const auto row = static_cast<int>(std::lround((point.y - area_.y) / pitch_));
  return column < 0 || column >= columns_ || row < 0 || row >= rows_ ? -1 : row * columns_ + column;
}

Point Router::centre_of(int cell) const {
  const int row = cell / columns_;
  return {area_.x + static_cast<float>(cell % columns_) * pitch_,
          area_.y + static_cast<float>(row) * pitch_};
}

void Router::flag(Rect box, std::uint8_t bit) {
  const auto first = [this](float offset) {
    return std::max(0, static_cast<int>(std::ceil(offset / pitch_)));
  };
  const int right = std::min(columns_, first(box.right() - area_.x));
  const int bottom = std::min(rows_, first(box.bottom() - area_.y));
  for (int row = first(box.y - area_.y); row < bottom; ++row) {
    for (int column = first(box.x - area_.x); column < right; ++column) {
      flags_[row * columns_ + column] |= bit;
    }
  }
}

void Router::block(Rect box) {
  flag(box.inset(-2.5F), blocked);
  flag(box.inset(-8), near_box);
}

void Router::occupy(Point from, Point to) {
  const float across = to.x - from.x;
  const float down = to.y - from.y;
  const int pieces = static_cast<int>(std::hypot(across, down) * 2 / pitch_) + 1;
  for (int piece = 0; piece <= pieces; ++piece) {
    const float share = static_cast<float>(piece) / static_cast<float>(pieces);
    const int cell = cell_at({from.x + across * share, from.y + down * share});
    if (cell >= 0) flags_[cell] |= std::fabs(across) > std::fabs(down) ? run_across : run_down;
  }
}

int Router::cost_of(int cell, int heading) const {
  const std::uint8_t flags = flags_[cell];
  const std::uint8_t along = heading % 2 == 0 ? run_across : run_down;
  return step_cost + ((flags & near_box) != 0 ? 1 : 0) + ((flags & along) != 0 ? 12 : 0) +
         ((flags & (run_across | run_down)) != 0 ? 6 : 0);
}

std::vector<Router::Port> Router::ports_of(Rect box, const int (&costs)[4]) const {
  std::vector<Port> ports;
  const auto add = [&](Point edge, int heading, int cost) {
    for (const float distance : {10.0F, 14.0F}) {
      const int cell = cell_at(ahead(edge, heading, distance));
      if (cell < 0 || (flags_[cell] & blocked) != 0) continue;
      ports.push_back({edge, cell, heading, cost + 2 * cost_of(cell, heading)});
      return true;
    }
    return false;
  };
  const auto [x, y] = box.centre();
  const Point edges[] = {{box.right(), y}, {x, box.bottom()}, {box.x, y}, {x, box.y}};
  for (int heading = 0; heading < 4; ++heading) {
    if (costs[heading] == closed_side || add(edges[heading], heading, costs[heading])) continue;
    // A column of a table has names beside all but its number.
    if (heading == 2 && box.h > 30) add({box.x, box.y + 6}, heading, costs[heading]);
  }
  return ports;
}

std::vector<Point> Router::route(Rect from, Rect to, bool leaves_right) {
  const int other = leaves_right ? closed_side : 0;
  const std::vector<Port> starts = ports_of(from, {0, other, other, other});
  const std::vector<Port> ends = ports_of(to, {30, 24, 0, 16});
  if (starts.empty() || ends.empty() || work_left_ <= 0) return {};
  costs_.assign(flags_.size() * 4, 0xffff);
  before_.resize(costs_.size());
  const auto estimate = [&](int cell) {
    int least = 0xffff;
    for (const Port& end : ends) {
      const int steps = std::abs(cell % columns_ - end.cell % columns_) +
                        std::abs(cell / columns_ - end.cell / columns_);
      least = std::min(least, steps * step_cost + end.cost);
    }
    return least;
  };
  std::vector<std::uint64_t> open;  // the estimate of the whole way, then the state
  const auto reach = [&](int cell, int heading, int cost, int before) {
    const int state = cell * 4 + heading;
    if (cost >= costs_[state]) return;
    costs_[state] = static_cast<std::uint16_t>(cost);
    before_[state] = static_cast<std::int8_t>(before);
    open.push_back(static_cast<std::uint64_t>(cost + estimate(cell)) << 32 | state);
    std::ranges::push_heap(open, std::greater<>());
  };
  for (const Port& start : starts) reach(start.cell, start.heading, start.cost, -1);

  int best_cost = 0xffff;
  int best_state = 0;
  const Port* best_end = nullptr;
  while (!open.empty() && static_cast<int>(open.front() >> 32) < best_cost && --work_left_ > 0) {
    std::ranges::pop_heap(open, std::greater<>());
    const auto state = static_cast<int>(open.back() & 0xffff'ffff);
    open.pop_back();
    const int cell = state / 4;
    const int heading = state % 4;
    for (const Port& end : ends) {
      if (end.cell != cell || end.heading == heading) continue;
      const int cost = costs_[state] + end.cost + (end.heading % 2 == heading % 2 ? 0 : turn_cost);
      if (cost >= best_cost) continue;
      best_cost = cost;
      best_state = state;
      best_end = &end;
    }
    for (const int turn : {0, 1, 3}) {
      const int next = (heading + turn) % 4;
      const int column = cell % columns_ + across_of[next];
      const int row = cell / columns_ + down_of[next];
      if (column < 0 || column >= columns_ || row < 0 || row >= rows_) continue;
      const int onward = row * columns_ + column;
      if ((flags_[onward] & blocked) != 0) continue;
      reach(onward, next, costs_[state] + cost_of(onward, next) + (turn != 0 ? turn_cost : 0),
            heading);
    }
  }
  if (best_end == nullptr) return {};
  std::vector<Point> corners = corners_to(best_state, starts, *best_end);
  for (std::size_t i = 1; i < corners.size(); ++i) occupy(corners[i - 1], corners[i]);
  return corners;
}

std::vector<Point> Router::corners_to(int state, const std::vector<Port>& starts,
                                      const Port& end) const {
  std::vector<Point> corners{end.edge};
  int later = (end.heading + 2) % 4;
  for (;;) {
    const int cell = state / 4;
    const int heading = state % 4;
    if (heading != later) corners.push_back(centre_of(cell));
    later = heading;
    if (before_[state] < 0) break;
    state = (cell - across_of[heading] - down_of[heading] * columns_) * 4 + before_[state];
  }
  const Port& start = *std::ranges::find(starts, later, &Port::heading);
  corners.push_back(start.edge);
  std::ranges::reverse(corners);
  // The first and last runs leave the grid, to meet the middles of their boxes.
  const auto align = [](Point& corner, const Port& port) {
    port.heading % 2 == 0 ? corner.y = port.edge.y : corner.x = port.edge.x;
  };
  if (corners.size() > 2) align(corners[corners.size() - 2], end);
  align(corners[1], start);
  return corners;
}

}  // namespace cachewalk::picture
