// The variables that a programmer declared, and where each is.
#pragma once

#include <string>
#include <vector>

#include "debug_info/locations.hpp"
#include "debug_info/names.hpp"
#include "debug_info/source_lines.hpp"
#include "debug_info/types.hpp"

namespace cachewalk::debug_info {

struct Variable {
  std::string name;
  TypeNumber type = 0;
  Place place;
  bool is_parameter = false;
  std::vector<Location> locations;  // none if it was optimised away
  Expression length;                // of a variable-length array
};

class Variables {
 public:
  Variables(Names& names, Types& types, SourceFiles& files)
      : names_(names), types_(types), files_(files) {}

  // Those of the user's own files.
  std::vector<Variable> globals(const Dwarf& dwarf);
  // Of a function, an inlined call or a block. A variable that has no line is given that of the
  // one before it, or `start`.
  std::vector<Variable> of_scope(const Entry& scope, Place start);

 private:
  std::vector<Location> whereabouts(const Entry& entry);
  void add_local(const Entry& entry, Place start, std::vector<Variable>& list);
  bool add_captures(const Entry& self, const Variable& pointer, std::vector<Variable>& list);
  void add_length(const Entry& entry, Variable& variable);

  Names& names_;
  Types& types_;
  SourceFiles& files_;
};

}  // namespace cachewalk::debug_info
