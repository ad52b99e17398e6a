// What is known of the insides of libc++.
#pragma once

#include <span>

#include "memory/type.hpp"

namespace cachewalk {

// Gives the standard library's types the names and shapes that a reader would: a vector gets the
// fields `begin`, `end` and `limit`, and a map's node `left`, `right`, `parent`, `key` and `value`.
// Offsets and sizes stay as they are. Call it once, with all of a program's types.
void name_library_types(std::span<Type> types);

}  // namespace cachewalk
