#include "draw/links.hpp"

#include <algorithm>
#include <cmath>

#include "draw/looks.hpp"

namespace cachewalk {
namespace {

using Route = LinkStyle::Route;

constexpr float clearance = 1.5F;  // between an arrow and a box

Shape draw_arrow(Canvas& canvas, Point from, Point to, const LinkStyle& style) {
  if (style.tail) {
    Shape tail = canvas.circle(from, 3).fill(style.role);
    if (style.identity != 0) tail.id(link_kind, ~style.identity);
  }
  Shape arrow = canvas.arrow(from, to, style.role, style.width);
  return style.identity != 0 ? arrow.id(link_kind, style.identity) : arrow;
}

float reach_of(const LinkStyle& style) { return std::max(style.room - 3, 3.0F); }

Point top_of(Rect rect) { return {rect.centre().x, rect.y - clearance}; }
Point bottom_of(Rect rect) { return {rect.centre().x, rect.bottom() + clearance}; }

}  // namespace

Shape draw_link(Canvas& canvas, Rect from, Rect to, const LinkStyle& style) {
  const float run = to.centre().x - from.centre().x;
  // Arrows from several places to one box arrive side by side.
  const float most_lean = std::max(0.0F, to.w / 3);
  const Rect aim = to.moved(std::clamp(-run / 10, -most_lean, most_lean), 0);
  if (to.y >= from.bottom()) return draw_arrow(canvas, bottom_of(from), top_of(aim), style);
  if (to.bottom() <= from.y) return draw_arrow(canvas, top_of(from), bottom_of(aim), style);
  const float sign = run >= 0 ? 1 : -1;
  const bool apart = std::fabs(run) > (from.w + to.w) / 2 + 4 * clearance;
  if (style.route == Route::direct && apart) {
    const auto side = [](Rect rect, float towards) {
      return Point{rect.centre().x + towards * (rect.w / 2 + clearance), rect.centre().y};
    };
    return draw_arrow(canvas, side(from, sign), side(to, -sign), style);
  }
  // An arc leaves and arrives off centre, so that a chain of them can be followed.
  const bool over = style.route != Route::under;
  const auto foot = [over](Rect rect, float towards) {
    const Rect shifted = rect.moved(towards * std::min(rect.w / 8, 6.0F), 0);
    return over ? top_of(shifted) : bottom_of(shifted);
  };
  const Point start = foot(from, sign);
  const Point end = foot(to, -sign);
  const float rise = std::min(reach_of(style), 5 + std::fabs(run) / 6);
  return draw_arrow(canvas, start, end, style).bend(over == (end.x > start.x) ? rise : -rise);
}

void draw_link_or_stub(Canvas& canvas, std::optional<Rect> from, std::optional<Rect> to,
                       const LinkStyle& style) {
  if (from && to) return (void)draw_link(canvas, *from, *to, style);
  if (!from && !to) return;
  // A box may have one of each, so one that leaves stands beside one that arrives.
  const Rect shown =
      from ? from->moved(std::min(from->w / 8, 6.0F), 0) : to->moved(-std::min(to->w / 8, 6.0F), 0);
  const bool over = style.route == Route::over || (style.route == Route::direct && to);
  const Point near = over ? top_of(shown) : bottom_of(shown);
  const float reach = std::min(reach_of(style), 14.0F);
  const Point far{near.x + (style.backwards ? -reach : reach), near.y + (over ? -reach : reach)};
  draw_arrow(canvas, from ? near : far, from ? far : near, style).dashed();
}

}  // namespace cachewalk
