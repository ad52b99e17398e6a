// Writes the table of declarations.hpp for a struct that needs no parser.
#pragma once

#include <string>
#include <vector>

namespace cachewalk::struct_scene {

// Of a built-in type.
struct PlainField {
  const char* type;
  const char* name;
};

std::string plain_struct(const char* name, const std::vector<PlainField>& fields);

}  // namespace cachewalk::struct_scene
