// Finds what the current step changed, from the bytes that it wrote.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scenes/program/terms.hpp"

namespace cachewalk::program_scene {

// A variable, a field, an element or a whole container; or several elements of one array.
struct Change {
  std::string name;
  Value value;                 // as it is now; of several elements, the first
  std::uint64_t elements = 0;  // how many, if several
  bool is_declared = false;    // a variable that this line brings into being
  std::size_t turn = 0;
};

struct Changes {
  std::vector<Change> named;      // in the order in which they were first written
  bool has_more = false;          // of the program's own, but too many or without a name
  std::optional<Block> nameless;  // a block that was written, and to which no path was found
  bool has_hidden = false;        // such as a range-for's iterator, or the library's own data
};

// It leaves out what was written into blocks that the step allocated or freed. If a function is
// `entered` or `left`, it leaves out its parameters or all of its variables.
Changes find_changes(const Terms& terms, bool entered, bool left);

// Each change as the predicate of a sentence about the line: "sets count to 3". The step's
// allocations are among them. `cause` may receive an opening, such as "v was full, so ".
std::vector<std::string> predicates_of(const Terms& terms, const Changes& changes,
                                       std::string& cause);

// Whether the two values have exchanged their bytes, which differ.
bool are_swapped(const Terms& terms, const Value& one, const Value& other);

}  // namespace cachewalk::program_scene
