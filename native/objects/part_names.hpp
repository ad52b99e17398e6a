// What a reader would call a block or a byte, from its type alone.
#pragma once

#include <cstdint>
#include <string>

#include "memory/type.hpp"

namespace cachewalk {

// The part of a container that a block of `held` objects is: "nodes", "buckets", "control block";
// and, given the type of the variable that owns it, "elements", "characters", "blocks" or "map".
// Empty if it is none of those.
const char* part_name(const Type& held, const Type* owner = nullptr);

// The innermost field that a reader knows at a byte of a type: "Enemy.health", "node.key",
// "vector.end". For a type without fields, its name; for padding, "Enemy padding".
std::string field_name_at(const Type& type, std::uint32_t offset);

}  // namespace cachewalk
