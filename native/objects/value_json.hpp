// Values as a snapshot gives them.
#pragma once

#include <span>

#include "engine/json.hpp"
#include "objects/world.hpp"

namespace cachewalk {

// An object with each variable's value under its name. Of two with one name, the later counts.
void write_variables(Json& json, const World& world, std::span<const Variable> variables);

}  // namespace cachewalk
