// Rewrites the text of a compiler's name as a programmer would write it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cachewalk::debug_info {

// "map<int, char>" is "map" and two arguments. A name that is no template's has no list.
struct TemplateName {
  std::string_view stem;
  std::vector<std::string_view> arguments;
  bool has_list = false;
};

TemplateName split_template(std::string_view name);

// The arguments are already readable. Those that are the standard library's defaults are left out.
std::string join_template(std::string_view stem, std::vector<std::string> arguments,
                          bool is_standard);

// "std::__2::vector<char *, std::__2::allocator<char *> >" is "vector<char*>".
std::string readable(std::string_view text);

// Namespaces such as __2, by which the standard libraries keep their versions apart.
bool is_version_namespace(std::string_view name);

}  // namespace cachewalk::debug_info
