// Values as a programmer would write them. The text is valid UTF-8, without control characters.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "objects/world.hpp"

namespace cachewalk {

// In at most `room` characters: 3, 2.5, true, 'a', "text", red, nullptr, 0x1a40, {x: 1, y: 2},
// [1, 2, 3, …], {3: "a", 8: "b"}. A reference, an optional and a unique_ptr or shared_ptr give what
// they hold. What cannot be read is "?".
std::string value_text(const World& world, const Value& value, std::size_t room = 40);

// "size 6 · room for 8", "size 4 · 5 buckets", "2 owners". Empty for what is not a container.
std::string container_summary(const World& world, const Value& value);

// With \n, \t, \x01 and the like for control characters and for bytes that are not UTF-8. A `quote`
// and, if there is one, a backslash are escaped too. Longer than `room` characters, it ends in "…".
std::string escaped(std::string_view bytes, std::size_t room = std::string::npos, char quote = 0);

// How many characters UTF-8 text has.
std::size_t character_count(std::string_view text);

}  // namespace cachewalk
