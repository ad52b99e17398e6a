// The functions, inlined calls and blocks of the listed files, and the line and scope of each
// address.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "debug_info/variables.hpp"

namespace cachewalk::debug_info {

using ScopeNumber = std::uint32_t;  // from 1; 0 is none

struct Scope {
  ScopeNumber parent = 0;
  std::string_view kind;  // as docs/contributing/formats.md names them
  std::string name;
  Place place;
  TypeNumber result = 0;
  Expression frame_base;
  std::vector<Variable> variables;
};

struct ScopedLine {
  std::uint64_t address = 0;
  Place place;
  ScopeNumber scope = 0;
};

struct Allocation {
  Range code;
  TypeNumber type = 0;
};

struct Code {
  std::vector<Scope> scopes;
  std::vector<ScopedLine> lines;
  std::vector<Allocation> allocations;  // by address, and none inside another
};

Code read_code(const Dwarf& dwarf, Names& names, Types& types, SourceFiles& files);

}  // namespace cachewalk::debug_info
