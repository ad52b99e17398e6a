// The part of a compiled program's file that comes from DWARF: see docs/contributing/formats.md.
#pragma once

#include <string>

#include "debug_info/entries.hpp"
#include "debug_info/source_lines.hpp"

namespace cachewalk::debug_info {

// The rows from `type` to `allocates`. They name files by their numbers in `files`.
std::string program_rows(const Dwarf& dwarf, SourceFiles& files);

}  // namespace cachewalk::debug_info
