// The cache pane: a column for each MESI state, and each core in the one that its copy is in.
#include "draw/grid.hpp"
#include "draw/looks.hpp"
#include "draw/split.hpp"
#include "draw/stats.hpp"
#include "scenes/false_sharing/machine_view.hpp"

namespace cachewalk::sharing {

void draw_states(Canvas& canvas, const MachineView& machine, const Step& step) {
  const std::uint32_t line = machine.line_in_hand();
  const Turn* const turn = machine.turn_at(step);
  const std::uint32_t cores = machine.shape.threads;
  canvas.note("simulated: MESI, all cores");
  auto [area, figures] =
      split(canvas.area(), {grow(), exactly(39).when(canvas.shows(Extra::counts))}, 9);
  using enum BusCounter;
  draw_stats(canvas, figures,
             {{compact(count_of(hits)), "hits"},
              {compact(count_of(misses)), "misses", Role::bad},
              {compact(count_of(invalidations)), "invalidations"},
              {compact(count_of(false_invalidations)), "of them false"},
              {compact(count_of(write_backs)), "write-backs"}});
  const Count* const bytes = machine.words + line * machine.line_words;
  draw_heading(canvas, area, cat("Each core's copy of line ", line),
               canvas.shows(Extra::addresses) ? hex(address_of(bytes)) : "");
  const Grid grid({area.x - 3, area.y, area.w + 6, area.h - 3},
                  {.rows = {.count = cores, .least = 0, .most = 30},
                   .columns = {.count = 4, .most = unlimited, .names = 22}});
  for (std::uint32_t column = 0; column < 4; ++column) {
    const auto state = static_cast<Mesi>(3 - column);
    const Role role = role_of(state);
    const Rect name = grid.column_name(column).inset(2, 0);
    canvas.box({name.x, area.y, name.w, area.h}).fill(role, 0.07F).stroke(role, 1, 0.6F);
    const bool fits = text_width("Exclusive", 11) + 6 < name.w;
    canvas.box(name).strong().label(fits ? name_of(state) : letter_of(state), 12, role);
    for (std::uint32_t core = 0; core < cores; ++core) {
      if (machine.lines[line].state[core] != state) continue;
      const Rect token = grid.at(core, column).inset(7, 0);
      draw_tile(canvas, token, field_role(core))
          .label(cat("core ", core), 11)
          .id(1, line * most_cores + core)
          .at_bytes(bytes, machine.line_words * 4);
      if (turn != nullptr && turn->core == core) draw_cursor(canvas, token);
    }
  }
}

}  // namespace cachewalk::sharing
