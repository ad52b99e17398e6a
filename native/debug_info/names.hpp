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
std::optional<std::uint64_t> length_of(const Entry& dimension);
// "std::map": the full name, without template arguments or inline namespaces.
std::string family_of(const Entry& entry);

class Names {
 public:
  // A brief name looks through typedefs, and leaves out "std::".
  enum class Spelling : std::uint8_t { brief, as_declared };

  explicit Names(Spelling spelling = Spelling::brief) : spelling_(spelling) {}

  // `declarator` is what follows the name of the innermost type, such as "*" or "[4]".
  std::string of_type(const Entry* type, const std::string& declarator = "");
  // Of a class, enum, function or global, after its classes and its namespaces.
  const std::string& qualified(const Entry& entry);

 private:
  // What decides where a declarator's marks and brackets go.
  const Entry* seen_through(const Entry* type) const;
  std::string unqualified(const Entry& entry);
  std::string of_pointer(const Entry& pointer, const std::string& declarator);
  std::string of_function_type(const Entry& function, const std::string& declarator);

  Spelling spelling_;
  std::unordered_map<const Entry*, std::string> known_;
};

}  // namespace cachewalk::debug_info
