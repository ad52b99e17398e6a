// A way from a variable to a value, and the expression that takes it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "objects/world.hpp"

namespace cachewalk {

// A value, and the last step of the way to it.
struct Waypoint {
  enum class Step : std::uint8_t { variable, same, field, index, key, star, get };

  Value value;
  std::uint32_t from = 0;  // the number of the waypoint before
  Step step = Step::same;
  const char* name = "";
  std::uint64_t index = 0;  // for a variable, the depth of its frame
  Value key;
};

// `way` runs backwards, and ends at the variable. Beyond 60 characters, the text loses its middle.
std::string path_text(const World& world, std::span<const Waypoint* const> way);

}  // namespace cachewalk
