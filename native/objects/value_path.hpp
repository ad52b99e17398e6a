// What a programmer would call the thing at an address.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "objects/world.hpp"

namespace cachewalk {

struct ValuePath {
  std::string text;  // enemies[3].health, head->next->value, by_id[13], grid[2][5], *p
  Value value;       // what the text names
  // Where the bytes are a container's own, the text names the container, and this says which: a
  // field such as "end" or "size", or "nodes", "buckets", "characters" or "spare room".
  const char* part = "";
  std::uint32_t depth = 0;  // of the frame of the variable that the text begins with; 0 if global
};

// The innermost thing that holds all `size` bytes from `address`; a string is not opened. It starts
// from the innermost frame and the globals, and then goes outwards. In each it prefers what a
// variable holds or owns to what a pointer leads to, and then the fewest pointers. It looks at
// about `budget` values at most. A path of more than 60 characters loses its middle.
std::optional<ValuePath> path_to(const World& world, std::uint64_t address, std::uint64_t size,
                                 std::uint32_t budget = 20'000);

}  // namespace cachewalk
