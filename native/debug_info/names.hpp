// The names of types, functions and globals, as a programmer would write them.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "debug_info/entries.hpp"

namespace cachewalk::debug_info {

// Looks through typedefs and qualifiers. Null is void.
const Entry* bare_type(const Entry* type);
bool is_lambda(const Entry& type);
// With each pack replaced by its contents.
std::vector<const Entry*> template_parameters(const Entry& entry);
// An array's entries for its dimensions, the outermost first.
std::vector<const Entry*> dimensions_of(const Entry& array);
// "std::map": the full name, without template arguments or inline namespaces.
std::string family_of(const Entry& entry);

class Names {
 public:
  // `declarator` is what follows the name of the innermost type, such as "*" or "[4]".
  std::string of_type(const Entry* type, const std::string& declarator = "");
  // Of a class, enum, function or global, after its classes and its namespaces other than std.
  const std::string& qualified(const Entry& entry);

 private:
  std::string unqualified(const Entry& entry);
  std::string of_pointer(const Entry& pointer, const std::string& declarator);
  std::string of_function_type(const Entry& function, const std::string& declarator);

  std::unordered_map<const Entry*, std::string> known_;
};

}  // namespace cachewalk::debug_info
