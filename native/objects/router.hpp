// Finds a way for an arrow around the boxes, in straight runs with few turns.
#pragma once

#include <cstdint>
#include <vector>

#include "draw/geometry.hpp"

namespace cachewalk::picture {

class Router {
 public:
  explicit Router(Rect area);

  void block(Rect box);
  // Later ways cross this line rather than run along it.
  void occupy(Point from, Point to);
  // The corners from a side of one box to a side of the other, or none. All searches share a limit
  // on their work.
  std::vector<Point> route(Rect from, Rect to, bool leaves_right);

 private:
  // Where a way may begin or end. Headings are right, down, left and up.
  struct Port {
    Point edge;
    int cell;
    int heading;  // away from the box
    int cost;
  };

  [[nodiscard]] int cell_at(Point point) const;
  [[nodiscard]] Point centre_of(int cell) const;
  [[nodiscard]] std::vector<Port> ports_of(Rect box, const int (&costs)[4]) const;
  [[nodiscard]] int cost_of(int cell, int heading) const;
  void flag(Rect box, std::uint8_t bit);
  [[nodiscard]] std::vector<Point> corners_to(int state, const std::vector<Port>& starts,
                                              const Port& end) const;

  Rect area_;
  float pitch_;
  int columns_;
  int rows_;
  std::vector<std::uint8_t> flags_;
  std::vector<std::uint16_t> costs_;  // by state, which is a cell and a heading
  std::vector<std::int8_t> before_;   // the heading of the state before; -1 at a start
  int work_left_ = 150'000;
};

}  // namespace cachewalk::picture
