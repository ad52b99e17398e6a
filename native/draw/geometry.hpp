// Points and rectangles of a pane, in CSS pixels from its top left corner.
#pragma once

namespace cachewalk {

struct Point {
  float x = 0;
  float y = 0;
};

struct Rect {
  float x = 0;
  float y = 0;
  float w = 0;
  float h = 0;

  [[nodiscard]] bool empty() const { return w <= 0 || h <= 0; }
  [[nodiscard]] float right() const { return x + w; }
  [[nodiscard]] float bottom() const { return y + h; }
  [[nodiscard]] Point centre() const { return {x + w / 2, y + h / 2}; }
  [[nodiscard]] Point top_centre() const { return {x + w / 2, y}; }
  [[nodiscard]] Point bottom_centre() const { return {x + w / 2, y + h}; }
  [[nodiscard]] Rect inset(float by) const { return {x + by, y + by, w - 2 * by, h - 2 * by}; }
  [[nodiscard]] Rect inset(float dx, float dy) const {
    return {x + dx, y + dy, w - 2 * dx, h - 2 * dy};
  }
  [[nodiscard]] Rect moved(float dx, float dy) const { return {x + dx, y + dy, w, h}; }
  [[nodiscard]] bool contains(Point p) const {
    return p.x >= x && p.x <= right() && p.y >= y && p.y <= bottom();
  }
  // Each takes a strip off this rectangle and returns it.
  Rect cut_top(float size) {
    *this = {x, y + size, w, h - size};
    return {x, y - size, w, size};
  }
  Rect cut_left(float size) {
    *this = {x + size, y, w - size, h};
    return {x - size, y, size, h};
  }
  Rect cut_bottom(float size) {
    h -= size;
    return {x, y + h, w, size};
  }
  Rect cut_right(float size) {
    w -= size;
    return {x + w, y, size, h};
  }
};

// Touching counts, so that this holds for lines and points too.
inline bool meet(Rect a, Rect b) {
  return a.x <= b.right() && b.x <= a.right() && a.y <= b.bottom() && b.y <= a.bottom();
}

// Touching does not count.
inline bool overlap(Rect a, Rect b) {
  return a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom();
}

}  // namespace cachewalk
