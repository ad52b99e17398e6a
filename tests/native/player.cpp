// Plays one scenario of the linked scene natively. It reads a table of settings from standard input
// and prints the state at each op's end, a line each. It also draws every pane at steps all along
// the run, so that the sanitizers see that code too.
#include <iostream>
#include <iterator>
#include <map>
#include <string>

#include "engine/table.hpp"
#include "panes/panes.hpp"
#include "panes/reports.hpp"
#include "traced.hpp"

using namespace cachewalk;

namespace {

void show(const Run& run) {
  for (const Pane pane : {Pane::structure, Pane::memory, Pane::cache}) {
    Canvas canvas({.width = 480, .height = 260});
    draw_pane(pane, run, canvas);
  }
  if (moment_json(run).empty() || inspection_table(run, {}).empty()) std::abort();
}

void play(std::map<std::string, std::string>& given) {
  RunSettings settings{given["params"], given["cache"]};
  settings.seed = std::stoull(given["seed"]);
  settings.compare = given["compare"];
  if (given.contains("data")) settings.data = given["data"];
  const ArenaMemory memory(std::size_t{192} << 20);
  Run run(linked_scene(), settings, memory.bytes());
  run.edit(given["ops"]);
  run.advance();
  for (const PlannedOp& op : run.plan().ops()) {
    const std::uint32_t units = op.first_unit + op.units;
    run.seek(units == 0 ? 0 : run.unit_ends()[units - 1]);
    std::cout << state_json(run) << '\n';
  }
  for (std::uint32_t step = 0; step <= run.steps(); step += run.steps() / 7 + 1) {
    run.seek(step);
    show(run);
  }
}

}  // namespace

int main() {
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  std::map<std::string, std::string> given;
  const auto failure = attempt([&] {
    for (TableReader row(input); row.next();) given[row.text(0)] = row.text(1);
    play(given);
  });
  if (failure) std::cerr << failure->message << '\n';
  return failure ? 2 : 0;
}
