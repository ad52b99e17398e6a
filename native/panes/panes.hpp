// The three drawn panes of the step that a run is showing.
#pragma once

#include <cstdint>

#include "draw/canvas.hpp"
#include "engine/run.hpp"
#include "panes/scene.hpp"

namespace cachewalk {

enum class Pane : std::uint8_t { structure, memory, cache };

// Every Subject is made by make_scene.
inline const Scene& scene_of(const Run& run) { return static_cast<const Scene&>(run.subject()); }

// With what the author points at. To make room for notes, the canvas may get a lower view.
void draw_pane(Pane pane, const Run& run, Canvas& canvas);

// Memory a row to a line, with values; or, closer, with each byte.
void draw_memory_rows(Canvas& canvas, const Run& run, const MemoryMap& map, bool each_byte);
// Memory as texels. Levels run from MemoryScale::close to MemoryScale::whole.
void draw_memory_overview(Canvas& canvas, const Run& run, const MemoryMap& map, int level);

// The cache's ways in rows of valid, dirty, tag and age, under the address in binary.
void draw_cache_table(Canvas& canvas, const Run& run);

// Where the action is: the pinned bytes, else the last access, else the bytes that the author
// points at, else the line used last.
std::uint64_t focus_address(const Run& run, const MemoryMap& map, const Canvas& canvas);

}  // namespace cachewalk
