#include "objects/arrows.hpp"

#include <algorithm>
#include <cmath>

#include "draw/looks.hpp"
#include "objects/router.hpp"
#include "objects/utf8.hpp"

namespace cachewalk::picture {
namespace {

constexpr float tag_height = 16;
constexpr float tag_lift = tag_room - tag_height - 1;  // the length of its arrow
constexpr float corner_radius = 9;
constexpr std::ptrdiff_t few_fields = 2;  // of one exhibit, which all get arrows
constexpr std::size_t most_routes = 48;

bool is_same_box(Rect a, Rect b) { return a.x == b.x && a.y == b.y; }

// Liang and Barsky's clipping.
bool crosses(Point from, Point to, Rect box) {
  float enter = 0;
  float leave = 1;
  const auto clip = [&](float start, float run, float low, float high) {
    if (run == 0) return start > low && start < high;
    enter = std::max(enter, std::min((low - start) / run, (high - start) / run));
    leave = std::min(leave, std::max((low - start) / run, (high - start) / run));
    return enter < leave;
  };
  return clip(from.x, to.x - from.x, box.x, box.right()) &&
         clip(from.y, to.y - from.y, box.y, box.bottom());
}

Point towards(Point from, Point to, float distance) {
  const float share = distance / std::max(0.01F, std::hypot(to.x - from.x, to.y - from.y));
  return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

class ArrowPainter {
 public:
  ArrowPainter(Easel& easel, Rect area) : easel_(easel), canvas_(easel.canvas), area_(area) {}

  void draw() {
    std::vector<Aim> routed;
    std::vector<Aim> tagged;
    sort_out(routed, tagged);
    for (const bool current : {true, false}) {
      for (const Aim& aim : tagged) {
        if (aim.pointer->is_current == current) draw_tag(aim);
      }
      if (current) std::ranges::for_each(easel_.remarks, [&](auto& each) { draw_remark(each); });
    }
    std::erase_if(routed, [this](const Aim& aim) { return draw_straight(aim) || aim.is_optional; });
    if (routed.size() > most_routes) routed.resize(most_routes);
    if (!routed.empty()) route_all(routed);
    for (const Point miss : easel_.misses) {
      canvas_.circle(miss, 6.5F).fill(Role::paper);
      draw_miss_mark(canvas_, {miss.x, miss.y - 0.5F});
    }
  }

 private:
  struct Aim {
    const Pointer* pointer = nullptr;
    Rect to;
    bool is_optional = false;  // it is drawn only if it can be straight
    bool is_to_frame = false;
  };

  // The first variable that leads to an exhibit gets an arrow, and the others tags.
  void sort_out(std::vector<Aim>& routed, std::vector<Aim>& tagged) const {
    std::vector<const Exhibit*> entered;
    for (const Pointer& pointer : easel_.pointers) {
      const bool owns = pointer.exhibit != nullptr;
      Exhibit* const exhibit =
          owns ? pointer.exhibit : easel_.viewing.claims.at(pointer.target.address);
      const std::optional<Rect> to = owns ? exhibit->door : easel_.place_of(pointer.target);
      if (!to) continue;
      Aim aim{&pointer, *to};
      const Exhibit* const whole = exhibit != nullptr ? &exhibit->outermost() : nullptr;
      if (pointer.kind == Pointer::Kind::field) {
        const auto is_like = [&](const Pointer& other) {
          return other.source == pointer.source && other.kind == pointer.kind;
        };
        aim.is_optional =
            !pointer.mark.any() && (exhibit == pointer.source ||
                                    std::ranges::count_if(easel_.pointers, is_like) > few_fields);
        if (aim.is_optional && exhibit == pointer.source) continue;
      } else if (pointer.kind == Pointer::Kind::variable) {
        const bool is_in_frame = !owns && to->x < frames_right(pointer);
        const bool is_first = std::ranges::count(entered, whole) == 0 && whole != nullptr;
        aim.is_to_frame = is_in_frame;
        if (is_in_frame && !pointer.is_current) continue;
        if (!pointer.from || (!owns && !is_first && !is_in_frame)) {
          const bool is_named = is_first && whole->name == pointer.name && whole->door &&
                                is_same_box(*whole->door, *to) && !whole->is_tagged;
          const bool is_loose =
              whole == nullptr && easel_.viewing.variable_at(pointer.target.address);
          if (!owns && !is_named && !is_loose) tagged.push_back(aim);
          entered.push_back(whole);
          continue;
        }
        entered.push_back(whole);
      }
      routed.push_back(aim);
    }
  }

  static float frames_right(const Pointer& variable) {
    return variable.from ? variable.from->right() : 0;
  }

  [[nodiscard]] bool is_free(Rect box) const {
    return area_.contains({box.x, box.y}) && area_.contains({box.right(), box.bottom()}) &&
           std::ranges::none_of(easel_.obstacles, [&](Rect each) { return overlap(each, box); });
  }

  // The free place beside `to` that is nearest and hides the fewest arrows.
  [[nodiscard]] std::optional<Rect> place_beside(Rect to, float width, float lift) const {
    const float x = to.centre().x - width / 2;
    const float y = to.centre().y - tag_height / 2;
    std::optional<Rect> best;
    float least = 1e9F;
    const auto weigh = [&](float left, float top, float cost) {
      const Rect box{left, top, width, tag_height};
      if (cost >= least || !is_free(box.inset(-1, 0))) return;
      for (const Rect line : easel_.lines) {
        const auto meets = [&](Rect rect) {
          return crosses({line.x, line.y}, {line.right(), line.bottom()}, rect);
        };
        if (meets(box.inset(-4))) cost += meets(box) ? 45 : 8;
      }
      if (cost >= least) return;
      least = cost;
      best = box;
    };
    const float reach = (to.w + width) / 2 + 18;
    for (int pixels = 0; pixels < static_cast<int>(std::ceil(reach)); pixels += 5) {
      const auto shift = static_cast<float>(pixels);
      for (const float side : {shift, -shift}) {
        weigh(x + side, to.y - lift - tag_height, shift);
        weigh(x + side, to.bottom() + lift, shift + 30);
      }
    }
    weigh(to.x - lift - width, y, 36);
    weigh(to.right() + lift, y, 38);
    return best;
  }

  void draw_tag(const Aim& aim) {
    const Pointer& pointer = *aim.pointer;
    const std::string name = escaped(pointer.name, 14);
    const auto is_twin = [&](const Aim& other) {
      return other.pointer->name == pointer.name && is_same_box(other.to, aim.to);
    };
    if (std::ranges::any_of(tags_, is_twin)) return;
    const std::optional<Rect> box = place_beside(aim.to, text_width(name, 11, true) + 10, tag_lift);
    if (!box) return;
    tags_.push_back(aim);
    const Role role = pointer.mark.written ? Role::accent
                      : pointer.is_current ? pointer_role
                                           : Role::muted;
    const auto nearest = [](Rect rect, Point point, float margin) {
      margin = std::min(margin, rect.w / 2);
      const bool is_beside = point.y > rect.y && point.y < rect.bottom();
      const Rect inner = rect.inset(is_beside ? 0 : margin, 0);
      return Point{std::clamp(point.x, inner.x, std::max(inner.x, inner.right())),
                   std::clamp(point.y, rect.y, rect.bottom())};
    };
    const Point tip = nearest(aim.to, box->centre(), 6);
    canvas_.arrow(nearest(*box, tip, 7), tip, role, 1.25F).id(tag_id, blend(pointer.identity, 1));
    canvas_.box(*box)
        .radius(tag_height / 2)
        .fill(Role::paper)
        .stroke(role, pointer.mark.written ? 1.5F : 1)
        .mono()
        .label(name, 11, role)
        .id(tag_id, pointer.identity);
    easel_.obstacles.push_back(*box);
  }

  void draw_remark(const Remark& remark) {
    const std::optional<Rect> box = place_beside(remark.at, text_width(remark.text, 11) + 6, 1);
    if (!box) return;
    canvas_.box(*box).label(remark.text, 11, remark.role).id(tag_id, remark.identity);
    easel_.obstacles.push_back(*box);
  }

  static Stroke stroke_of(const Pointer& pointer) {
    const bool is_link = pointer.kind == Pointer::Kind::link && pointer.exhibit == nullptr;
    return stroke_for(pointer.mark, is_link ? Role::muted : pointer_role);
  }

  // From one row down or up to the next.
  bool draw_straight(const Aim& aim) {
    const Rect from = *aim.pointer->from;
    if (aim.pointer->kind == Pointer::Kind::variable) return false;
    const bool is_down = aim.to.y > from.bottom() + 10;
    if (!is_down && aim.to.bottom() > from.y - 10) return false;
    const Point start = is_down ? from.bottom_centre() : from.top_centre();
    Point end = is_down ? aim.to.top_centre() : aim.to.bottom_centre();
    end.x += std::clamp((start.x - end.x) / 8, -aim.to.w / 3, aim.to.w / 3);
    end.y += is_down ? -1 : 1;
    const float steepest = aim.is_optional ? 12 : 3;
    if (std::fabs(end.x - start.x) > steepest * std::fabs(end.y - start.y)) return false;
    if (!is_line_clear(easel_, start, end)) return false;
    Stroke stroke = stroke_of(*aim.pointer);
    if (aim.is_optional) stroke.width = 1;
    easel_.arrow(start, end, stroke, aim.pointer->identity);
    return true;
  }

  void route_all(const std::vector<Aim>& aims) {
    Router router(area_);
    for (const Rect box : easel_.obstacles) router.block(box);
    for (const Rect line : easel_.lines) {
      router.occupy({line.x, line.y}, {line.right(), line.bottom()});
    }
    std::vector<Aim> failed;
    for (const bool used : {true, false}) {
      for (const Aim& aim : aims) {
        const Pointer& pointer = *aim.pointer;
        const bool is_variable = pointer.kind == Pointer::Kind::variable;
        // The variables' arrows go first in every step, so that they stay where they are.
        if ((is_variable || pointer.mark.any()) != used) continue;
        const std::vector<Point> corners = router.route(*pointer.from, aim.to, is_variable);
        if (!corners.empty()) {
          draw_route(corners, pointer);
        } else if (is_variable && pointer.exhibit == nullptr && !aim.is_to_frame) {
          failed.push_back(aim);
        }
      }
    }
    for (const Aim& aim : failed) draw_tag(aim);
  }

  void draw_route(const std::vector<Point>& corners, const Pointer& pointer) {
    const Stroke stroke = stroke_of(pointer);
    const auto piece = [&](Point from, Point to, std::size_t number) {
      easel_.lines.push_back({from.x, from.y, to.x - from.x, to.y - from.y});
      return canvas_.line(from, to, stroke.role, stroke.width)
          .id(arrow_id, blend(pointer.identity, number));
    };
    const auto length = [&](std::size_t run) {
      return std::hypot(corners[run].x - corners[run - 1].x, corners[run].y - corners[run - 1].y);
    };
    Point at = corners[0];
    canvas_.circle(at, 2.6F).fill(stroke.role).id(dot_id, blend(pointer.identity, 0));
    for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
      const float after = i + 2 == corners.size() ? length(i + 1) - 8 : length(i + 1) / 2;
      const float radius = std::max(0.0F, std::min({corner_radius, length(i) / 2, after}));
      const Point in = towards(corners[i], corners[i - 1], radius);
      const Point out = towards(corners[i], corners[i + 1], radius);
      const float turn = (corners[i].x - in.x) * (out.y - corners[i].y) -
                         (corners[i].y - in.y) * (out.x - corners[i].x);
      piece(at, in, 2 * i);
      if (radius > 0) piece(in, out, 2 * i + 1).bend((turn > 0 ? 0.354F : -0.354F) * radius);
      at = out;
    }
    easel_.arrow(at, towards(corners.back(), at, 1), stroke, pointer.identity);
  }

  Easel& easel_;
  Canvas& canvas_;
  Rect area_;
  std::vector<Aim> tags_;
};

}  // namespace

bool is_line_clear(const Easel& easel, Point from, Point to) {
  return std::ranges::none_of(easel.obstacles, [&](Rect box) {
    return crosses(from, to, box.inset(0.5F)) && !box.inset(1).contains(from) &&
           !box.inset(1).contains(to);
  });
}

void draw_arrows(Easel& easel, Rect area) { ArrowPainter(easel, area).draw(); }

}  // namespace cachewalk::picture
