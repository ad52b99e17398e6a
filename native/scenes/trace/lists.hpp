// A trace's results as text: what misses most, or what became of each access.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scenes/trace/log_run.hpp"

namespace cachewalk::trace_scene {

// "M 20,1", as the cache lab writes the access that begins at this reference.
std::string access_text(const Log& log, std::size_t index);
// "miss eviction"
const char* outcome_text(const Reference& reference);

// Lines such as "M 20,1 miss hit", for the last thousand accesses up to this step.
std::vector<std::string> latest_outcomes(const LogRun& run);

// As much as can go with every step.
Listing listing_of(const LogRun& run);
// The whole list, in parts that are numbered from 0. Empty after the last.
std::string list_part(const LogRun& run, std::size_t number);

}  // namespace cachewalk::trace_scene
