// The structure pane: each core's cache, the bus that joins them, and the turns so far.
#include <algorithm>
#include <utility>

#include "draw/grid.hpp"
#include "draw/legend.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "engine/rounding.hpp"
#include "scenes/false_sharing/machine_view.hpp"

namespace cachewalk::sharing {
namespace {

enum ShapeKind : std::uint8_t { copy_frame = 1, copy_word, copy_state, turn_mark, turn_link };

constexpr float memory_width = 64;
constexpr float least_height_with_key = 240;
constexpr float tallest_line = 76;

void draw_key(Canvas& canvas, Rect& area) {
  const bool wide = area.w > 640;
  const char* const meanings[] = {"Invalid: no copy", "Shared: may read", "Exclusive: only copy",
                                  "Modified: only copy, changed"};
  std::vector<LegendItem> items;
  for (const Mesi state : {Mesi::modified, Mesi::exclusive, Mesi::shared, Mesi::invalid}) {
    items.push_back({wide ? meanings[static_cast<int>(state)] : name_of(state), role_of(state),
                     state == Mesi::invalid ? LegendItem::Mark::dashed : LegendItem::Mark::tile});
  }
  if (wide) items.push_back({"miss", Role::bad, LegendItem::Mark::miss});
  draw_legend(canvas, area, items);
}

// A lane for each core and a column for each turn. A stroke joins two turns if the line passed.
void draw_turns(Canvas& canvas, Rect area, const MachineView& machine) {
  const std::string passed =
      "lines passed between cores: " + grouped(count_of(BusCounter::transfers));
  draw_heading(canvas, area, "Turns", canvas.shows(Extra::counts) ? passed : "");
  const auto count = static_cast<std::uint32_t>(machine.history.size());
  const Grid grid(area, {.rows = {.count = machine.shape.threads, .least = 0, .names = 46},
                         .columns = {std::max(count, 16U), count, 13, unlimited}});
  for (std::uint32_t core = 0; core < machine.shape.threads; ++core) {
    const float y = grid.row_name(core).centre().y;
    canvas.text({area.x, y}, cat("core ", core), {.size = 11, .ink = field_role(core)});
    canvas.line({grid.bounds().x, y}, {area.right(), y}, Role::line);
  }
  const auto turns = machine.history.last(std::min(count, grid.columns().size()));
  const auto place = [&](std::uint32_t i) {
    return grid.at(turns[i].core, grid.columns().first + i).centre();
  };
  const std::uint32_t number = machine.turns - turns.size();
  for (std::uint32_t i = 0; i < turns.size(); ++i) {
    if (turns[i].before != Mesi::invalid || turns[i].holders == 0) continue;
    std::uint32_t after = i;  // just after the last turn on this line
    while (after > 0 && turns[after - 1].line != turns[i].line) --after;
    if (after == 0) continue;
    canvas.line(place(after - 1), place(i), Role::bad, 1.2F).id(turn_link, number + i);
  }
  for (std::uint32_t i = 0; i < turns.size(); ++i) {
    const Turn& turn = turns[i];
    const bool miss = turn.before == Mesi::invalid;
    Shape mark = miss ? draw_miss_mark(canvas, place(i))
                      : canvas.circle(place(i), 3.5F).fill(field_role(turn.core));
    mark.id(turn_mark, number + i)
        .at(&machine.value(turn.index))
        .tip(cat(turn.write ? "add to " : "read of ", machine.name_of(turn.index),
                 miss ? ": a miss" : ": a hit"));
  }
}

// "values[1, 3…]"
std::string values_of(const MachineView& machine, std::uint32_t core) {
  const WorkShape& shape = machine.shape;
  if (shape.kind == Sharing::shared) return machine.name_of(0);
  if (!shape.is_array() || shape.chunk == 1) return machine.name_of(core);
  if (shape.kind == Sharing::interleaved) {
    return cat("values[", core, ", ", core + shape.threads, "…]");
  }
  return cat("values[", core * shape.chunk, "…", (core + 1) * shape.chunk - 1, "]");
}

class CoresPicture {
 public:
  CoresPicture(Canvas& canvas, const MachineView& machine, const Step& step, Rect caches, Rect bus)
      : canvas_(canvas),
        machine_(machine),
        step_(step),
        turn_(machine.turn_at(step)),
        caches_(caches),
        bus_(bus),
        roomy_(caches.h >= 90),
        gap_(is_narrow(caches) ? 6 : 16),
        grid_({caches.x - gap_ / 2, caches.y, caches.w + gap_, caches.h - (roomy_ ? 8.0F : 4.0F)},
              {.rows = {static_cast<std::uint32_t>(machine.lines.size()), machine.line_in_hand(),
                        15, tallest_line},
               .columns = {cores(), 0, 0, unlimited, roomy_ ? 44.0F : 22.0F},
               .gap = 0}) {}

  void draw() {
    draw_bus();
    for (std::uint32_t core = 0; core < cores(); ++core) draw_core(core);
    for (auto line = grid_.rows().first; line < grid_.rows().end; ++line) draw_copies(line);
  }

 private:
  [[nodiscard]] std::uint32_t cores() const { return machine_.shape.threads; }
  [[nodiscard]] Rect core_box(std::uint32_t core) const {
    const Rect name = grid_.column_name(core).inset(gap_ / 2, 0);
    return {name.x, caches_.y, name.w, caches_.h};
  }
  [[nodiscard]] Rect row_of(std::uint32_t core, std::uint32_t line) const {
    const Rect cell = grid_.at(line, core).inset(gap_ / 2, 0);
    return cell.inset(cell.w > 150 ? 10 : 4, cell.h > 30 ? 3 : 1);
  }
  // Memory hangs below the bus, if there is room for it.
  [[nodiscard]] bool shows_memory() const { return bus_.h >= 50; }
  [[nodiscard]] float bus_y() const {
    return bus_.y + (shows_memory() ? (bus_.h - 22) * 0.55F : bus_.h / 2);
  }
  [[nodiscard]] Point bus_centre() const { return {bus_.centre().x, bus_y()}; }

  // A line that has left its last holder and not yet arrived.
  [[nodiscard]] bool in_flight(std::uint32_t line) const {
    if (turn_ == nullptr || turn_->line != line || turn_->before != Mesi::invalid) return false;
    const auto valid = [](Mesi state) { return state != Mesi::invalid; };
    return step_.is("invalidate") && std::ranges::none_of(machine_.lines[line].state, valid);
  }

  void draw_bus() {
    const float y = bus_y();
    const bool busy = turn_ != nullptr && !step_.is("add") && !step_.is("load");
    const auto foot = [this](std::uint32_t core) { return core_box(core).bottom_centre(); };
    canvas_.line({foot(0).x, y}, {foot(cores() - 1).x, y}, Role::line, 4);
    for (std::uint32_t core = 0; core < cores(); ++core) {
      canvas_.line(foot(core), {foot(core).x, y + 2}, Role::line, 4);
    }
    if (bus_.w > 300) {
      canvas_.text({foot(0).x - 9, y}, "bus", {.size = 11, .align = Align::right});
    }
    const bool asking = step_.is("miss") || step_.is("upgrade");
    for (std::uint32_t core = 0; busy && core < cores(); ++core) {
      const bool involved = (turn_->holders >> core & 1) != 0;
      if (involved && (!step_.is("invalidate") || step_.value(0) == core)) {
        const Point from = foot(asking ? turn_->core : core);
        const Point to = foot(asking ? core : turn_->core);
        canvas_.line(from, {from.x, y + 1}, Role::accent, 2);
        canvas_.line({from.x, y}, {to.x, y}, Role::accent, 2);
        asking || step_.is("fill") ? canvas_.arrow({to.x, y + 1}, to, Role::accent, 2)
                                   : canvas_.line({to.x, y + 1}, to, Role::accent, 2);
      }
    }
    const bool to_memory = busy && turn_->holders == 0 && !step_.is("upgrade");
    if (to_memory) {
      const Point core = foot(turn_->core);
      canvas_.line({core.x, y}, bus_centre(), Role::accent, 2);
      asking ? canvas_.line(core, {core.x, y + 1}, Role::accent, 2)
             : canvas_.arrow({core.x, y + 1}, core, Role::accent, 2);
    }
    if (!shows_memory()) return;
    const Rect memory{bus_centre().x - memory_width / 2, bus_.bottom() - 20, memory_width, 20};
    canvas_.line({bus_centre().x, y + 2}, memory.top_centre(), Role::line, 4);
    if (to_memory) canvas_.line(bus_centre(), memory.top_centre(), Role::accent, 2);
    canvas_.box(memory)
        .stroke(to_memory ? Role::accent : Role::muted)
        .label("memory", 11, Role::muted);
  }

  void draw_core(std::uint32_t core) {
    const Rect box = core_box(core);
    const bool active = turn_ != nullptr && turn_->core == core;
    canvas_.box(box)
        .fill(Role::surface, 0.6F)
        .stroke(active ? Role::accent : Role::line, active ? 1.5F : 1)
        .tip(cat("Click for core ", core, "'s next add"))
        .click(cat("add ", core));
    const Rect row = row_of(core, grid_.rows().first);
    canvas_.text({row.x, box.y + (roomy_ ? 16 : 12)}, cat("Core ", core),
                 {.size = roomy_ ? 13.0F : 11.0F,
                  .ink = field_role(core),
                  .strong = true,
                  .most_width = row.w});
    if (roomy_) {
      std::string task = values_of(machine_, core);
      if (text_width("adds to " + task, 11) < row.w) task = "adds to " + task;
      if (text_width(task, 11) > row.w) task.erase(0, task.find('['));
      canvas_.text({row.x, box.y + 33}, task, {.size = 11, .most_width = row.w});
    }
    for (auto line = grid_.rows().first; line < grid_.rows().end; ++line) {
      if (machine_.lines[line].state[core] == Mesi::invalid) draw_vacancy(core, line);
    }
  }

  [[nodiscard]] static float badge_width(Rect row) {
    return std::clamp(std::min(row.h, row.w / 7), 14.0F, 32.0F);
  }

  void draw_vacancy(std::uint32_t core, std::uint32_t line) {
    Rect row = row_of(core, line);
    const bool wanted = turn_ != nullptr && turn_->core == core && turn_->line == line;
    const bool lost = step_.is("invalidate") && step_.value(0) == core && turn_->line == line;
    const Role edge = lost ? Role::bad : wanted ? Role::accent : Role::muted;
    canvas_.box(row).stroke(edge, 1, lost || wanted ? 1 : 0.6F).dashed().click(cat("add ", core));
    canvas_.box(row.cut_left(badge_width(row))).mono().label("I", 14, Role::muted);
    if (wanted && row.w > 60) draw_miss_mark(canvas_, {row.centre().x - 24, row.centre().y});
    const std::string text = wanted ? "miss" : lost ? "invalidated" : cat("no copy of line ", line);
    if (text_width(text, 11) + 16 < row.w) {
      canvas_.box(row).label(text, 11, wanted || lost ? Role::bad : Role::muted);
    }
  }

  // The first copy keeps the line's ids, so a line with one holder is seen to travel.
  void draw_copies(std::uint32_t line) {
    if (in_flight(line)) {
      Rect row = row_of(0, line);
      row.h = std::min(row.h, 2 * (bus_y() - bus_.y) - 10);
      row.w = std::min(row.w, bus_.w * 0.36F);
      const Point at = bus_centre();
      draw_line({at.x - row.w / 2, at.y - row.h / 2, row.w, row.h}, line, most_cores, line);
    }
    const auto& state = machine_.lines[line].state;
    const bool arriving = turn_ != nullptr && turn_->line == line && turn_->before == Mesi::invalid;
    bool first = true;
    for (std::uint32_t core = 0; core < cores(); ++core) {
      if (state[core] == Mesi::invalid) continue;
      const bool newcomer = arriving && turn_->core == core && state[core] == Mesi::shared;
      const bool keeps = !newcomer && std::exchange(first, false);
      draw_line(row_of(core, line), line, core, keeps ? line : line + 256 * (core + 1));
    }
  }

  // `core` is most_cores for a line on the bus.
  void draw_line(Rect row, std::uint32_t line, std::uint32_t core, std::uint32_t id) {
    const std::uint32_t word = line * machine_.line_words;
    const Point centre = row.centre();
    const Point bus = bus_centre();
    const auto via = [&](Rect part) -> Point {
      return {bus.x + part.centre().x - centre.x, bus.y};
    };
    const Mesi state = core < most_cores ? machine_.lines[line].state[core] : Mesi::invalid;
    const Role role = core < most_cores ? role_of(state) : Role::accent;
    canvas_.box(row)
        .fill(Role::paper)
        .stroke(role, 1.5F)
        .id(copy_frame, id)
        .via(bus)
        .at_bytes(machine_.words + word, machine_.line_words * 4);
    if (core < most_cores) {
      const Rect badge = row.cut_left(badge_width(row));
      canvas_.box(badge)
          .fill(role, 0.2F)
          .mono()
          .strong()
          .label(letter_of(state), 14, role)
          .id(copy_state, id)
          .via(via(badge))
          .tip(cat("line ", line, " is ", name_of(state), " here"));
    }
    row = row.inset(row.h > 24 ? 4 : 2);
    const std::uint32_t stride = machine_.stride;
    const std::uint32_t begin = divided_up(word, stride);
    const std::uint32_t end =
        std::min(machine_.shape.values(), divided_up(word + machine_.line_words, stride));
    // Counters are drawn wider than their 4 bytes, for their figures to fit.
    const float true_width = row.w / machine_.line_words;
    const float roomy_width =
        std::min(std::clamp(row.h, 30.0F, 44.0F), row.w / std::max(2U, end - begin + 1));
    const float width = machine_.shape.is_array() ? true_width : std::max(true_width, roomy_width);
    float right = row.x;
    for (std::uint32_t index = begin; index < end; ++index) {
      const float x = std::max(right, row.x + (index * stride - word) * true_width);
      const Rect cell{x, row.y, width - (width > 6 ? 1.5F : 0.5F), row.h};
      right = x + width;
      draw_value(cell, index, core).id(copy_word, id * 256 + index).via(via(cell));
    }
    const Rect rest{right, row.y, row.right() - right, row.h};
    if (rest.w < 3 || begin >= end) return;
    const std::uint32_t bytes = (machine_.line_words - (end - begin)) * 4;
    std::string text = cat(bytes, " other bytes");
    if (text_width(text, 11) + 8 > rest.w) text = cat(bytes, " B");
    if (text_width(text, 11) + 6 > rest.w) text.clear();
    canvas_.box(rest)
        .fill(Role::surface)
        .label(text, 11, Role::muted)
        .id(copy_word, id * 256 + 255)
        .via(via(rest));
  }

  Shape draw_value(Rect cell, std::uint32_t index, std::uint32_t core) {
    const std::uint32_t value = machine_.value(index);
    const Role role = machine_.owner_of(index).role;
    const bool mine = machine_.shape.kind == Sharing::shared || role == field_role(core);
    Shape shape = canvas_.box(cell).fill(role, mine ? 0.45F : 0.2F).at(&machine_.value(index));
    if (cell.w > 8) shape.stroke(role, 1, mine ? 1 : 0.5F);
    if (const std::string text = compact(value); text_width(text, 11, true) + 2 < cell.w) {
      shape.mono().label(text, 16);
    }
    shape.tip(cat(machine_.name_of(index), " = ", value));
    if (core < most_cores) shape.click(cat("write ", core, " ", index));
    const bool touched = (step_.is("add") || step_.is("load")) && turn_->core == core;
    if (touched && turn_->index == index) draw_cursor(canvas_, cell);
    return shape;
  }

  Canvas& canvas_;
  const MachineView& machine_;
  const Step& step_;
  const Turn* turn_;
  Rect caches_;
  Rect bus_;
  bool roomy_;  // a core has room to say what it adds to
  float gap_;   // between cores
  Grid grid_;   // a row for each line, and a column for each core
};

}  // namespace

void draw_cores(Canvas& canvas, const MachineView& machine, const Step& step) {
  const std::uint32_t cores = machine.shape.threads;
  canvas.note(cat(counted(cores, "core"), " · ", machine.line_words * 4, "-byte lines"));
  Rect area = canvas.area();
  if (area.h >= least_height_with_key) draw_key(canvas, area);
  const auto lines = static_cast<float>(machine.lines.size());
  const Share margin = grow().weighted(0.01F);
  const Share lanes = optional(26 + 14.0F * cores, 26 + 36.0F * cores).when(!is_low(area));
  auto [above, caches, bus, below, turns] =
      split(area, {margin, grow(90, 52 + tallest_line * lines).weighted(1.5F + lines),
                   grow(is_low(area) ? 30 : 50, 90), margin, lanes});
  CoresPicture(canvas, machine, step, caches, bus).draw();
  turns.cut_top(6);
  if (!turns.empty()) draw_turns(canvas, turns, machine);
}

}  // namespace cachewalk::sharing
