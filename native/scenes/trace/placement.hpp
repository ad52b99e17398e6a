// Finds where a binary lay while it was traced, and refuses a log that it cannot have made.
//
// Every row of a line table begins at an instruction. So at the right address many of the log's
// instructions begin exactly at a row, and none reaches across one. At a wrong address, or with
// another build, many do.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "scenes/trace/log.hpp"
#include "scenes/trace/symbols.hpp"

namespace cachewalk::trace_scene {

struct Placement {
  std::uint64_t base = 0;  // what was added to every linked address
  std::string doubt;       // a sentence, if the log could not confirm all of it
};

// `given` is the param `base`.
Placement place_binary(const Symbols& symbols, const Log& log, std::span<const Instruction> ran,
                       std::optional<std::uint64_t> given);

}  // namespace cachewalk::trace_scene
