// Frames, the accumulator and ticks along one axis of real time, over the runner that they move.
#include <algorithm>
#include <cmath>
#include <functional>

#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "scenes/game_loop/loop_view.hpp"

namespace cachewalk::loop_scene {
namespace {

enum Id : std::uint8_t {
  frame_id = 1,
  cost_id,
  tick_id,
  saved_id,
  spent_id,
  lost_id,
  gap_id,
  marker_id,
  scale_id,
  path_id,
  state_id,
  reference_id,
  picture_id,
  note_id,
  repeat_id,
};

constexpr Role frame_role = Role::field0;
constexpr Role tick_role = Role::field1;
constexpr Role saved_role = Role::field2;
constexpr float tallest_jump = 104;
constexpr double jump_time = 2e6 * Runner::jump / Runner::gravity;  // in microseconds

class TimeAxis {
 public:
  TimeAxis(Canvas& canvas, const LoopView& loop, const Step& step)
      : canvas_(canvas),
        loop_(loop),
        journal_(loop.journal),
        step_(step),
        wide_(!is_narrow(canvas.area())) {}

  void draw() {
    canvas_.note(cat(counted(journal_.frame_count, "frame"), " · ",
                     counted(journal_.tick_count, "tick"), " · simulated times"));
    Rect area = canvas_.area();
    const bool roomy = !is_low(area);
    if (roomy) draw_key(area);
    const Rect names = area.cut_left(wide_ ? 84 : 46);
    const Share row = grow(18, 32).weighted(0.1F);
    const Share savings =
        optional(30, unlimited).weighted(0.4F).when(roomy && loop_.kind == Kind::fixed);
    const auto [scale, frames, saved, ticks, world] =
        split(area, {optional(12).when(roomy), row, savings, row, grow(60)}, 5);
    const auto name = [&](Rect part, const char* text) {
      if (part.empty()) return;
      canvas_.text({names.x, part.centre().y}, text,
                   {.size = wide_ ? 12.0F : 11.0F, .strong = true});
    };
    name(scale, wide_ ? "real time" : "time");
    name(frames, "frames");
    name(saved, wide_ ? "accumulator" : "saved");
    name(ticks, "ticks");
    name(world, "world");
    choose_window(frames);

    if (!scale.empty()) draw_scale(scale, ticks.bottom());
    canvas_.clip({left_ - 2, 0, width_ + 14, world.y});
    draw_frames(frames);
    if (!saved.empty()) draw_saved(saved);
    draw_ticks(ticks);
    if (journal_.frames.empty()) {
      canvas_.box(frames).label("pictures, drawn as fast as possible", 12, Role::muted);
      canvas_.box(ticks).label("steps that move the world on", 12, Role::muted);
    }
    canvas_.clip({left_ - 10, world.y - 4, width_ + 22, world.h + 6});
    draw_world({world.x, world.y, world.w, world.h - 4});
    canvas_.unclip();
  }

 private:
  void draw_key(Rect& area) {
    using Mark = LegendItem::Mark;
    std::vector<LegendItem> legend{
        {wide_ ? "where a frame drew the runner" : "drawn", frame_role},
        {wide_ ? "where a tick left it" : "at a tick", tick_role, Mark::dot}};
    if (loop_.kind == Kind::variable) {
      legend.push_back({wide_ ? "with a fixed step" : "fixed step", Role::muted, Mark::dashed});
    } else {
      legend.push_back({wide_ ? "time saved up" : "saved", saved_role, Mark::solid});
    }
    if (loop_.kind == Kind::fixed && !loop_.interpolates) {
      legend.push_back({"drawn twice", Role::bad, Mark::outline});
    }
    if (journal_.dropped > 0) legend.push_back({"dropped", Role::bad, Mark::hatched});
    draw_legend(canvas_, area, legend);
  }

  // The window widens when frames grow long, and moves on by halves so that things keep still.
  void choose_window(Rect row) {
    left_ = row.x;
    width_ = std::max(row.w, 1.0F);
    const double step = loop_.kind == Kind::fixed ? loop_.clock.step : 20'000;
    span_ = std::max(step * std::clamp(width_ / 24.0, 10.0, 15.0), 160'000.0);
    if (loop_.kind == Kind::variable && wide_) span_ = 400'000;
    const std::size_t count = std::min<std::size_t>(journal_.frames.size(), wide_ ? 5 : 4);
    double recent = 0;
    for (const FrameRecord& frame : std::span(journal_.frames).last(count)) recent += frame.elapsed;
    while (span_ < recent * 1.15) span_ *= 1.5;
    start_ = window_start(static_cast<double>(journal_.real_time));
  }

  [[nodiscard]] double window_start(double now) const {
    const double stride = span_ / 5;
    return std::max(0.0, std::ceil((now - span_) / stride)) * stride;
  }

  [[nodiscard]] float length_of(double time) const {
    return static_cast<float>(time / span_) * width_;
  }
  [[nodiscard]] float x_of(std::uint64_t time) const {
    return left_ + length_of(static_cast<double>(time) - start_);
  }

  // The part of a stretch of time that is in view.
  [[nodiscard]] Rect block(Rect row, std::uint64_t end, std::uint64_t length) const {
    const float from = std::max(x_of(end - length), left_);
    const float gap = std::min(1.0F, length_of(static_cast<double>(length)) / 6);
    return {from + gap, row.y, x_of(end) - from - 2 * gap, row.h};
  }

  // A frame or a tick. The scale's lines do not show through it.
  Shape draw_block(Rect rect, Role role, Id kind, std::uint64_t number, std::uint64_t length) {
    canvas_.box(rect).fill(Role::paper).id(kind, number * 2 + 1);
    Shape shape = draw_tile(canvas_, rect, role).id(kind, number * 2);
    const std::string text = milliseconds(length);
    const float width = text_width(text, 11, true);
    if (width + 3 <= rect.w) shape.label(width + 36 <= rect.w ? text + " ms" : text, 12);
    return shape;
  }

  Shape draw_dropped(Rect rect) {
    return draw_spent(canvas_, rect).fill(Role::bad, 0.6F).stroke(Role::bad);
  }

  void draw_scale(Rect row, float bottom) {
    std::uint64_t every = 10'000;
    for (int i = 0; length_of(static_cast<double>(every)) < 72; ++i) {
      every = i % 3 == 1 ? every * 5 / 2 : every * 2;
    }
    auto time = divided_up(static_cast<std::uint64_t>(start_), every) * every;
    for (; x_of(time) <= left_ + width_ - 50; time += every) {
      const float x = x_of(time);
      canvas_.line({x, row.y + 2}, {x, bottom}, Role::line).id(scale_id, time);
      canvas_.text({x + 4, row.y + 7}, cat(grouped(time / 1000), " ms"), {.size = 11})
          .id(scale_id, time + 1);
    }
  }

  void draw_frames(Rect row) {
    canvas_.box(row).fill(Role::surface, 0.6F);
    for (const FrameRecord& frame : journal_.frames) {
      const Rect rect = block(row, frame.end, frame.elapsed);
      if (rect.w <= 0) continue;
      draw_block(rect, frame_role, frame_id, frame.number, frame.elapsed)
          .tip(cat("frame ", frame.number, ": ", milliseconds(frame.elapsed), " ms, then ",
                   counted(frame.ticks, "tick")));
      if (step_.is("frame") && frame.number == journal_.frame_count) draw_cursor(canvas_, rect);
      const Rect cost = block(row, frame.end - frame.elapsed + frame.ticking, frame.ticking);
      if (cost.w <= 0) continue;
      canvas_.box({cost.x, row.bottom() - 4, cost.w, 4})
          .fill(tick_role)
          .id(cost_id, frame.number)
          .tip(cat(milliseconds(frame.ticking), " ms spent on running ticks"));
    }
  }

  // At each frame's end, a column of what had been saved: kept, spent on ticks, or dropped.
  void draw_saved(Rect row) {
    const std::uint32_t step = loop_.clock.step;
    float most = 3.0F * static_cast<float>(step);
    for (const FrameRecord& frame : journal_.frames) {
      if (x_of(frame.end) > left_) most = std::max(most, static_cast<float>(frame.saved));
    }
    const auto height = [&](std::uint32_t time) { return row.h * static_cast<float>(time) / most; };
    const float level = row.bottom() - height(step);
    canvas_.line({row.x, row.bottom()}, {row.right(), row.bottom()}, Role::line);
    canvas_.line({row.x, level}, {row.right(), level})
        .stroke(tick_role, 1, 0.6F)
        .dashed()
        .id(marker_id, 1);
    if (x_of(journal_.real_time) < row.right() - 56) {
      canvas_.text({row.right(), level - 8}, "one tick", {11, tick_role, Align::right})
          .id(marker_id, 2);
    }
    for (const FrameRecord& frame : journal_.frames) {
      const float width = std::clamp(length_of(frame.elapsed) - 2, 1.0F, 12.0F);
      const float x = x_of(frame.end) - width - 1;
      if (x < left_) continue;
      float top = row.bottom();
      const auto stack = [&](std::uint32_t time) {
        top -= height(time);
        return canvas_.box({x, top, width, std::max(height(time) - 1, 0.5F)}).radius(1.5F);
      };
      const std::uint32_t kept = frame.saved - frame.ticks * step - frame.dropped;
      if (kept > 0) {
        Shape shape = stack(kept).fill(saved_role).id(saved_id, frame.number);
        shape.tip(cat(milliseconds(kept), " ms kept"));
        if (frame.number == journal_.frame_count) shape.at(&loop_.clock.accumulator);
      }
      if (frame.dropped > 0) {
        stack(frame.dropped).fill(Role::bad).hatched().stroke(Role::bad).id(lost_id, frame.number);
      }
      // Ticks too thin to tell apart are drawn as one.
      const std::uint32_t each = height(step) < 3 ? frame.ticks : 1;
      for (std::uint32_t i = frame.ticks; i > 0; i -= each) {
        stack(step * each).fill(tick_role, 0.45F).id(spent_id, frame.number * 4096ULL + i);
      }
    }
  }

  void draw_ticks(Rect row) {
    canvas_.box(row).fill(Role::surface, 0.6F);
    for (const TickRecord& tick : journal_.ticks) {
      const Rect rect = block(row, tick.end, tick.length);
      if (rect.w <= 0) continue;
      Shape shape = draw_block(rect, tick_role, tick_id, tick.number, tick.length);
      shape.tip(cat("tick ", tick.number, ", run by frame ", tick.frame));
      if (tick.number != journal_.tick_count) continue;
      shape.at(loop_.current);
      if (step_.is("tick")) draw_cursor(canvas_, rect);
    }
    for (const FrameRecord& frame : journal_.frames) {
      const Rect rect = block(row, frame.end - frame.saved % loop_.clock.step, frame.dropped);
      if (rect.w <= 0) continue;
      draw_dropped(rect)
          .id(gap_id, frame.number)
          .tip(cat(milliseconds(frame.dropped), " ms dropped"));
      if (step_.is("drop") && frame.number == journal_.frame_count) draw_cursor(canvas_, rect);
    }
    // The accumulator is just the time by which the ticks lag behind the frames.
    const std::uint32_t saved = loop_.clock.accumulator;
    if (loop_.kind != Kind::fixed) return;
    const Rect rect = block(row, journal_.real_time, saved);
    Shape shape = canvas_.box(rect).fill(saved_role).id(marker_id).at(&loop_.clock.accumulator);
    shape.tip(cat("the accumulator: ", milliseconds(saved), " ms"));
    const std::string text = milliseconds(saved);
    if (text_width(text, 11) + 4 <= rect.w) shape.strong().label(text, 12, Role::paper);
  }

  // The runner's pace is steady, so its way across has the scale of the axis above.
  void draw_world(Rect rect) {
    const float radius = std::clamp(rect.h / 14, 4.0F, 10.0F);
    const float ground = rect.bottom() - radius - 5;
    const double start = journal_.dropped == 0 ? start_ : window_start(loop_.current->x * 1000.0);
    const auto to_pane = [&](ScreenPlace place) {
      return Point{left_ + length_of(place.x * 1000.0 - start),
                   ground - place.y / tallest_jump * (ground - rect.y - radius)};
    };
    const float floor = ground + radius;
    canvas_.line({rect.x, floor}, {rect.right(), floor}, Role::muted);

    for (std::size_t i = 1; i < loop_.reference.size(); ++i) {
      const Point to = to_pane(loop_.reference[i]);
      if (to.x < left_) continue;
      canvas_.line(to_pane(loop_.reference[i - 1]), to, Role::muted, 1.25F)
          .dashed()
          .id(reference_id, std::bit_cast<std::uint32_t>(loop_.reference[i].x));
    }
    draw_path(to_pane, radius);
    float last_x = -1;
    for (const FrameRecord& frame : journal_.frames) {
      const Point at = to_pane(frame.drawn);
      if (!frame.is_drawn || at.x < left_ - radius) continue;
      if (std::exchange(last_x, at.x) == at.x && frame.drawn.x > 0) {
        canvas_.circle(at, radius + 3).stroke(Role::bad, 1.25F).id(repeat_id, frame.number);
      }
      canvas_.circle(at, radius)
          .fill(frame_role, 0.16F)
          .stroke(frame_role, 1, 0.6F)
          .id(picture_id, frame.number * 2ULL)
          .tip(cat("drawn by frame ", frame.number));
      canvas_.line({at.x, floor}, {at.x, floor + 5}, frame_role, 1.5F)
          .id(picture_id, frame.number * 2ULL + 1);
    }
    const Point now = to_pane({loop_.current->x, loop_.current->y});
    const Point drawn = to_pane(*loop_.drawn);
    if (step_.is("draw") && loop_.kind == Kind::fixed && loop_.interpolates) {
      canvas_.line(to_pane({loop_.previous->x, loop_.previous->y}), now, Role::accent, 2.5F)
          .at(loop_.previous);
    }
    if (loop_.kind == Kind::variable && std::fabs(loop_.drift) >= 4) {
      canvas_.line(now, to_pane({loop_.current->x, loop_.current->y - loop_.drift}), Role::bad, 2)
          .id(marker_id, 3);
    }
    Shape runner = canvas_.circle(drawn, radius).fill(frame_role).id(marker_id, 4).at(loop_.drawn);
    if (step_.is("draw")) runner.current();
    if (journal_.tick_count == 0) {
      canvas_.text({drawn.x + radius + 8, floor - 11}, "a runner, about to jump").id(marker_id, 5);
    }
    if (loop_.hung)
      canvas_.text({rect.x + 6, rect.y + 8}, "hung", {13, Role::bad, Align::left, false, true});
  }

  // The states that ticks left, joined up, with the height of each jump.
  void draw_path(const std::function<Point(ScreenPlace)>& to_pane, float radius) {
    const auto& ticks = journal_.ticks;
    float labelled = left_ - 20;
    for (std::size_t i = 0; i < ticks.size(); ++i) {
      const ScreenPlace place = ticks[i].place;
      const Point at = to_pane(place);
      if (at.x < left_) continue;
      const ScreenPlace before = i > 0                  ? ticks[i - 1].place
                                 : ticks[i].number == 1 ? ScreenPlace{}
                                                        : place;
      canvas_.line(to_pane(before), at).stroke(tick_role, 1.25F, 0.7F).id(path_id, ticks[i].number);
      const bool latest = i + 1 == ticks.size();
      Shape dot =
          canvas_.circle(at, latest ? 4 : 2.5F).fill(tick_role).id(state_id, ticks[i].number);
      if (latest) dot.at(loop_.current);
      if (i + 2 == ticks.size()) dot.at(loop_.previous);
      if (latest || place.y <= before.y || place.y < ticks[i + 1].place.y) continue;
      const float room = to_pane({}).y - at.y;
      if (at.x < labelled + 64 || at.x > left_ + width_ - 20 || room < radius + 22) continue;
      const std::string height =
          cat(length_of(jump_time) >= 240 ? "height " : "", std::lround(place.y));
      canvas_
          .text({at.x, at.y + std::max(radius + 12, room * 0.4F)}, height,
                {11, tick_role, Align::centre})
          .id(note_id, ticks[i].number);
      labelled = at.x;
    }
  }

  Canvas& canvas_;
  const LoopView& loop_;
  const Journal& journal_;
  const Step& step_;
  bool wide_;
  float left_ = 0;
  float width_ = 0;
  double start_ = 0;  // the window, in microseconds
  double span_ = 0;
};

}  // namespace

void draw_time_axis(Canvas& canvas, const LoopView& loop, const Step& step) {
  TimeAxis(canvas, loop, step).draw();
}

}  // namespace cachewalk::loop_scene
