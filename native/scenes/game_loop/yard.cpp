// The guards, with those that this tick visited, over a chart of each tick's work.
#include <algorithm>

#include "draw/cells.hpp"
#include "draw/legend.hpp"
#include "draw/split.hpp"
#include "draw/stats.hpp"
#include "scenes/game_loop/loop_view.hpp"

namespace cachewalk::loop_scene {
namespace {

enum YardId : std::uint8_t { guard_id = 1, player_id, ring_id, timer_id, idle_id, useful_id };

constexpr Role idle_role = Role::field2;
constexpr Role look_role = Role::field1;
constexpr Role hit_role = Role::field5;
constexpr Role timer_role = Role::field3;
constexpr std::size_t most_tiles = 600;
constexpr float least_height_with_chart = 220;

// Where the parts of the pane go. A part with no height is left out.
struct Parts {
  Parts(const View& view, const LoopView& loop) {
    const Rect area = Canvas(view).area();
    const bool charted = area.h >= least_height_with_chart;
    const bool counts = view.shows(Extra::counts);
    const bool beside =
        charted && counts && !is_narrow(area);  // the totals, which are otherwise one line
    const auto parts =
        split(area, {grow(56), optional(44, 50).when(loop.kind == Kind::timers),
                     exactly(20).when(counts && !beside),
                     exactly(std::max(58.0F, area.h * 0.21F)).when(counts && charted),
                     exactly(legend_height).when(charted && view.shows(Extra::legend))});
    field = parts[0];
    field.h -= 4;
    heap = parts[1];
    chart = parts[3];
    stats = beside ? chart.cut_right(270) : parts[2];
    if (beside) chart.w -= 20;
    legend = parts[4];
    const auto columns = static_cast<float>(loop.yard.columns);
    const auto rows = static_cast<float>(loop.yard.rows);
    pitch.y = std::clamp(std::min(field.w / columns, field.h / rows), 0.1F, 90.0F);
    // Distances must look true only where they matter.
    const float stretch = loop.kind == Kind::distance ? 1 : 2.2F;
    pitch.x = std::clamp(field.w / columns, 0.1F, pitch.y * stretch);
    grid = {field.centre().x - pitch.x * columns / 2, field.centre().y - pitch.y * rows / 2,
            pitch.x * columns, pitch.y * rows};
  }

  [[nodiscard]] Point to_pane(Point place) const {
    return {grid.x + (place.x + 0.5F) * pitch.x, grid.y + (place.y + 0.5F) * pitch.y};
  }

  Rect field, grid, heap, chart, stats, legend;
  Point pitch;
};

class YardDrawing {
 public:
  YardDrawing(Canvas& canvas, const LoopView& loop, const Step& step)
      : canvas_(canvas), loop_(loop), journal_(loop.journal), parts_(canvas.view(), loop) {
    if (step.is_any({"idle", "look", "alarm", "rearm", "hit"})) focus_ = step.value(0);
  }

  void draw() {
    canvas_.note(cat(counted(loop_.guards.size(), "guard"), " · tick ", grouped(loop_.now)));
    if (loop_.kind == Kind::distance) draw_rings();
    loop_.guards.size() <= most_tiles ? draw_tiles() : draw_map();
    if (focus_ >= 0) draw_cursor(canvas_, rect_of(loop_.guards[focus_]));
    if (loop_.kind == Kind::distance) draw_player();
    if (!parts_.heap.empty()) draw_heap(parts_.heap);
    if (!parts_.chart.empty()) draw_chart(parts_.chart);
    if (canvas_.shows(Extra::counts)) draw_totals(parts_.stats);
    if (parts_.legend.empty()) return;
    using Mark = LegendItem::Mark;
    std::vector<LegendItem> items{{"polled for nothing", idle_role},
                                  {"looked around", look_role, Mark::solid},
                                  {"hit", hit_role, Mark::hatched},
                                  {"raised the alarm", hit_role, Mark::solid}};
    if (has_numbers())
      items.push_back({"not touched; numbers are ticks to wait", Role::muted, Mark::outline});
    draw_legend(canvas_, parts_.legend, items, 1);
  }

 private:
  [[nodiscard]] bool has_numbers() const { return parts_.pitch.x >= 19 && parts_.pitch.y >= 15; }

  [[nodiscard]] Rect rect_of(const Guard& guard) const {
    const Point centre = parts_.to_pane({guard.x, guard.y});
    const auto [width, height] = parts_.pitch;
    const Rect cell{centre.x - width / 2, centre.y - height / 2, width, height};
    return cell.inset(std::min(height * (loop_.kind == Kind::distance ? 0.12F : 0.06F), 6.0F));
  }

  // What the latest tick did with a guard; `none` if it did not touch it.
  [[nodiscard]] Role outcome(std::uint32_t id) const {
    const auto [tick, what] = journal_.visits[id];
    if (tick != loop_.now || tick == 0) return Role::none;
    return std::array{idle_role, look_role, hit_role}[static_cast<std::size_t>(what)];
  }

  void draw_tiles() {
    const std::string one_tick = exact(loop_.clock.step / 1000.0);
    for (std::uint32_t id = 0; id < loop_.guards.size(); ++id) {
      const Guard& guard = loop_.guards[id];
      const Role role = outcome(id);
      const bool busy = !guard.hit && (role == look_role || role == hit_role);
      Shape tile = draw_tile(canvas_, rect_of(guard), role).id(guard_id, id).at(&guard);
      if (role == Role::none) tile.fill(Role::paper).stroke(Role::line);
      if (busy) tile.fill(role);
      if (guard.hit) tile.fill(hit_role, 0.7F).hatched().stroke(hit_role, 1.5F);
      tile.tip(cat("guard ", id, ", due at tick ", guard.due, ". Click to hit it."));
      tile.click(cat("hit ", id, "; frame ", one_tick));
      if (!has_numbers()) continue;
      const Role ink = busy ? Role::paper : role == Role::none ? Role::muted : Role::ink;
      tile.label(std::int64_t{guard.due} - loop_.now, parts_.pitch.y >= 36 ? 13 : 11, ink);
    }
  }

  void draw_map() {
    const std::span<Texel> texels = canvas_.raster(parts_.grid, loop_.yard.columns, loop_.yard.rows,
                                                   address_of(loop_.guards.data()), sizeof(Guard));
    for (std::uint32_t id = 0; id < loop_.guards.size(); ++id) {
      const Role role = loop_.guards[id].hit ? hit_role : outcome(id);
      texels[id] = {role, static_cast<std::uint8_t>(role == idle_role ? 90 : 255)};
      if (role == Role::none) texels[id] = {Role::line, 70};
    }
  }

  void draw_rings() {
    const Point centre = parts_.to_pane(loop_.yard.player);
    const float radius = loop_.yard.near * parts_.pitch.x;
    canvas_.clip(parts_.field);
    for (const int ring : {2, 1}) {
      canvas_.circle(centre, radius * static_cast<float>(ring))
          .fill(Role::field0, 0.09F)
          .stroke(Role::field0, 1, 0.7F)
          .dashed()
          .id(ring_id, ring);
    }
    canvas_.unclip();
  }

  void draw_player() {
    const float radius = std::clamp(parts_.pitch.y * 0.24F, 6.0F, 11.0F);
    canvas_.circle(parts_.to_pane(loop_.yard.player), radius)
        .fill(Role::field0)
        .stroke(Role::paper, 2)
        .id(player_id)
        .grabs(player_handle)
        .tip("the player: drag to move");
  }

  void draw_heap(Rect rect) {
    const std::string queued = cat(counted(loop_.events, "event"), " queued");
    const float right = loop_.events > 0 ? text_width(queued, 11) : 0;
    if (right > 0) canvas_.text({rect.right(), rect.y + 8}, queued, {11, hit_role, Align::right});
    Rect title{rect.x, rect.y, rect.w - right, rect.h};
    draw_heading(canvas_, title, "heap of timers",
                 is_narrow(rect) ? "" : "by tick: the soonest is first");
    rect.cut_top(heading_height);
    const Cells row(canvas_, rect,
                    {.count = static_cast<std::uint32_t>(loop_.timers.size()),
                     .narrowest = pitch_for(cat(loop_.now + 80)),
                     .highest = 22,
                     .most_rows = 1,
                     .numbered = false,
                     .align = Align::left});
    for (const auto [index, cell] : row) {
      const GuardTimer& timer = loop_.timers[index];
      draw_tile(canvas_, cell, timer_role)
          .label(timer.due, 11)
          .id(timer_id, timer.guard)
          .at(&timer)
          .tip(cat("guard ", timer.guard, " at tick ", timer.due));
      if (timer.guard == focus_) row.cursor(index, Role::accent, 1);
    }
  }

  // All kinds share one scale, on which asking every guard is the full height.
  void draw_chart(Rect rect) {
    const char* const rule = "all of the inner ring, 1 in 4 of the outer, 1 in 8 beyond";
    const bool by_distance = loop_.kind == Kind::distance && text_width(rule, 11) + 130 < rect.w;
    draw_heading(canvas_, rect, "visits in each tick",
                 by_distance ? rule : cat("out of ", grouped(loop_.guards.size())));
    canvas_.box(rect).fill(Role::surface, 0.6F).radius(2);
    const std::size_t room = std::min(fitting(rect.w, 12), 32U);
    const float pitch = rect.w / static_cast<float>(room);
    std::vector<TickRecord> ticks(journal_.ticks.end() - std::min(journal_.ticks.size(), room),
                                  journal_.ticks.end());
    if (loop_.now > journal_.tick_count) {
      if (ticks.size() == room) ticks.erase(ticks.begin());
      ticks.emplace_back(journal_.pending).number = loop_.now;
    }
    const auto height = [&](std::uint32_t count) {
      const float share = static_cast<float>(count) / static_cast<float>(loop_.guards.size());
      return count == 0 ? 0 : std::clamp(share * rect.h, 2.0F, rect.h);
    };
    for (const TickRecord& tick : ticks) {
      const float x = rect.cut_left(pitch).x + 1;
      const float all = height(tick.useful + tick.idle);
      const float useful = height(tick.useful);
      canvas_.box({x, rect.bottom() - all, pitch - 2, all})
          .fill(idle_role, 0.4F)
          .radius(1)
          .id(idle_id, tick.number)
          .tip(cat("tick ", tick.number, ": ", tick.useful, " with work, ", tick.idle, " without"));
      canvas_.box({x, rect.bottom() - useful, pitch - 2, useful})
          .fill(look_role)
          .radius(1)
          .id(useful_id, tick.number);
    }
  }

  void draw_totals(Rect rect) {
    const std::uint64_t visits = journal_.useful + journal_.idle;
    const std::string wasted = visits == 0 ? "0 %" : percent(journal_.idle, visits);
    if (rect.h < 30) {
      std::string text = cat(compact(visits), " visits, ", wasted, " for nothing");
      const std::string late = cat(text, ", ", compact(journal_.ticks_late), " ticks late");
      if (journal_.ticks_late > 0 && text_width(late, 12) <= rect.w) text = late;
      canvas_.text({rect.x, rect.centre().y}, text, {.size = 12, .ink = Role::ink});
      return;
    }
    rect.cut_top(rect.h - 42);
    draw_stats(canvas_, rect,
               {{compact(visits), "visits"},
                {wasted, "for nothing", idle_role},
                {compact(journal_.ticks_late), "ticks late in total"}});
  }

  Canvas& canvas_;
  const LoopView& loop_;
  const Journal& journal_;
  Parts parts_;
  std::int64_t focus_ = -1;
};

}  // namespace

void draw_yard(Canvas& canvas, const LoopView& loop, const Step& step) {
  YardDrawing(canvas, loop, step).draw();
}

Point yard_place(const View& view, const LoopView& loop, Point point) {
  const Parts parts(view, loop);
  const auto within = [](float offset, float size, float pitch) {
    return std::clamp(offset, 0.0F, size) / pitch - 0.5F;
  };
  return {within(point.x - parts.grid.x, parts.grid.w, parts.pitch.x),
          within(point.y - parts.grid.y, parts.grid.h, parts.pitch.y)};
}

}  // namespace cachewalk::loop_scene
