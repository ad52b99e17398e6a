// What a run tells JavaScript, as JSON. web/engine/types.ts has the shapes.
#pragma once

#include <cstdint>
#include <string>

#include "draw/canvas.hpp"
#include "engine/run.hpp"

namespace cachewalk {

// The ops and their units.
std::string outline_json(const Run& run);
std::string chapters_json(const Run& run);
// The current step without its state, which can be large: enough to paint a frame.
std::string moment_json(const Run& run);
std::string state_json(const Run& run);
// The state, and a hash that covers it and the cache's counts.
std::string hashed_state_json(const Run& run);
// What lies in these bytes, and how they stand with the cache.
std::string place_json(const Run& run, std::uint64_t address, std::uint64_t size);
// The inspector's view of the current step, as a table; native/inspector/inspection.hpp reads it.
std::string inspection_table(const Run& run, const View& view);

}  // namespace cachewalk
