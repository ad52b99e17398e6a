#include "panes/panes.hpp"

#include <algorithm>

#include "draw/notes.hpp"
#include "draw/paragraph.hpp"
#include "draw/spotlight.hpp"
#include "panes/targets.hpp"

namespace cachewalk {
namespace {

// Notes take their room from the picture down to this height. Beyond that the pane scrolls.
constexpr float lowest_picture = 100;
constexpr int most_attempts = 3;
// Pictures search their elements for each of these, and no window shows more.
constexpr std::size_t most_sought = 64;

void draw_memory_pane(Canvas& canvas, const Run& run) {
  const MemoryMap map(scene_of(run), run.description());
  int level = canvas.view().level;
  if (level < 0) level = static_cast<int>(scene_of(run).memory_scale(run.step()));
  canvas.set_level(level);
  if (map.spans().empty()) {
    Rect area = canvas.area().inset(8);
    draw_paragraph(canvas, area, "Nothing is allocated at this step.");
  } else if (level <= static_cast<int>(MemoryScale::lines)) {
    draw_memory_rows(canvas, run, map, level == static_cast<int>(MemoryScale::bytes));
  } else {
    draw_memory_overview(canvas, run, map, level);
  }
}

void draw_picture(Pane pane, const Run& run, Canvas& canvas) {
  if (pane == Pane::structure) {
    scene_of(run).draw(canvas, run.step());
  } else if (pane == Pane::memory) {
    draw_memory_pane(canvas, run);
  } else {
    scene_of(run).draw_cache(canvas, run);
  }
}

// The first part of each note, from the latest, and then the focus, unless that is newer.
std::vector<Target> pointed_bytes(const Pointing& pointing, const Run& run) {
  std::vector<Target> all;
  for (auto note = pointing.notes.rbegin(); note != pointing.notes.rend(); ++note) {
    if (!note->continues) all.push_back(note->target);
  }
  const std::vector<const Op*> ops = run.pointing();
  const bool is_newer = !ops.empty() && ops.front()->is("focus");
  all.insert(is_newer ? all.begin() : all.end(), pointing.focus.begin(), pointing.focus.end());
  all.resize(std::min(all.size(), most_sought));
  return all;
}

// Returns the height that the pane has once they are drawn.
float draw_notes(Canvas& canvas, const std::vector<Pointing::Note>& notes, float height) {
  for (auto note = notes.begin(); note != notes.end();) {
    const std::string& text = note->text;
    std::vector<Target> parts{note->target};
    for (++note; note != notes.end() && note->continues; ++note) parts.push_back(note->target);
    height += draw_note(canvas, merged(std::move(parts)), text, height);
  }
  return height;
}

float bottom_of(const Canvas& canvas) {
  float bottom = 0;
  for (const Rect rect : canvas.bounds()) {
    if (!rect.empty()) bottom = std::max(bottom, rect.bottom());
  }
  return bottom;
}

std::size_t labels_in(Canvas& canvas) {
  return static_cast<std::size_t>(std::ranges::count_if(canvas.shapes(), [](const auto& shape) {
    return (shape.flags & ShapeRecord::annotation) != 0 && shape.tip != 0;
  }));
}

}  // namespace

void draw_pane(Pane pane, const Run& run, Canvas& canvas) {
  const Pointing pointing = pointing_of(run);
  if (pointing.focus.empty() && pointing.notes.empty()) return draw_picture(pane, run, canvas);
  std::vector<Target> lit = pointing.focus;
  for (const Pointing::Note& note : pointing.notes) lit.push_back(note.target);
  lit = merged(std::move(lit));
  const View offered = canvas.view();
  View view = offered;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    Canvas trial(view, canvas.layout());
    trial.point_at(pointed_bytes(pointing, run), !scene_of(run).chief_access(run.step()));
    draw_picture(pane, run, trial);
    if (!pointing.focus.empty()) dim_all_but(trial, lit);
    const float own = trial.header().height;
    const float added = draw_notes(trial, pointing.notes, own) - own;
    // A lower picture may have lost what a note points at.
    if (attempt > 0 && labels_in(trial) < labels_in(canvas)) break;
    const bool fits = added == 0 || bottom_of(trial) + 2 <= offered.height;
    trial.need_height(offered.height);
    if (!fits) trial.need_height(bottom_of(trial) + 6);
    canvas = std::move(trial);
    const float lower = std::max(offered.height - added, lowest_picture);
    if (fits || lower >= view.height) break;
    view.height = lower;
  }
}

std::uint64_t focus_address(const Run& run, const MemoryMap& map, const Canvas& canvas) {
  if (canvas.view().pin_size > 0) return canvas.view().pin;
  if (const auto access = scene_of(run).chief_access(run.step())) return access->address;
  if (!canvas.pointed().empty()) return canvas.pointed().front().address;
  const Way& latest = *std::ranges::max_element(run.cache().first().ways(), {}, &Way::last_use);
  if (latest.valid()) return latest.line * run.cache().line_size();
  return map.spans().empty() ? arena_address : map.spans().front().begin;
}

}  // namespace cachewalk
