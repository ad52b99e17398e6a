// The cache pane: a column for each MESI state, and each core in the one that its copy is in.
#include <algorithm>

#include "draw/widgets.hpp"
#include "scenes/false_sharing/machine_view.hpp"

namespace cachewalk::sharing {

void draw_states(Canvas& canvas, const MachineView& machine, const Step& step) {
  const std::uint32_t line = machine.history.empty() ? 0 : machine.history.back().line;
  const Turn* const turn = machine.turn_at(step);
  const std::uint32_t cores = machine.shape.threads;
  canvas.note("simulated: MESI, all cores");
  Rect area = canvas.area();
  using enum BusCounter;
  draw_stats(canvas, area.cut_bottom(44).moved(0, 5),
             {{compact(count_of(hits)), "hits"},
              {compact(count_of(misses)), "misses", Role::bad},
              {compact(count_of(invalidations)), "invalidations"},
              {compact(count_of(false_invalidations)), "of them false"},
              {compact(count_of(write_backs)), "write-backs"}});
  const std::uint32_t* const bytes = machine.words + line * machine.line_words;
  canvas.text({area.x, area.cut_top(18).y + 7},
              cat("Each core's copy of line ", line, ", at ", hex(address_of(bytes))),
              {.size = 11});
  area.cut_bottom(4);
  const float width = (area.w + 6) / 4;
  for (const Mesi state : {Mesi::modified, Mesi::exclusive, Mesi::shared, Mesi::invalid}) {
    Rect column = area.cut_left(width);
    column.w -= 6;
    const Role role = role_of(state);
    canvas.box(column).fill(role, 0.07F).stroke(role, 1, 0.6F);
    const bool fits = text_width("Exclusive", 11) + 6 < column.w;
    canvas.box(column.cut_top(20))
        .strong()
        .label(fits ? name_of(state) : letter_of(state), 12, role);
    column = column.inset(4);
    const float pitch = std::min(30.0F, column.h / cores);
    for (std::uint32_t core = 0; core < cores; ++core) {
      const Rect token = column.cut_top(pitch).inset(1);
      if (machine.lines[line].state[core] != state) continue;
      Shape shape = canvas.box(token).tile(field_role(core)).label(cat("core ", core), 11);
      shape.id(1, line * most_cores + core).at_bytes(bytes, machine.line_words * 4);
      if (turn != nullptr && turn->core == core) shape.current();
    }
  }
}

}  // namespace cachewalk::sharing
