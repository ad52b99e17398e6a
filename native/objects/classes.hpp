// Which classes derive from which, and what class an object really has.
#pragma once

#include <cstdint>
#include <span>

#include "objects/world.hpp"

namespace cachewalk {

// Takes note of a program's classes, in place of the last program's. `name_library_types` calls it.
void note_classes(std::span<const Type> types);

// Whether it begins with a vptr.
bool is_polymorphic(const Type& type);

// Whether an object of `size` bytes may be of a class derived from `base`.
bool has_heir_of_size(const Type& base, std::uint32_t size);

// The whole object of which this is a base, by the class that its run-time type information names.
// It has no type if there is no such information, or if the program's types lack that class.
Value whole_object(const World& world, const Value& object);

}  // namespace cachewalk
