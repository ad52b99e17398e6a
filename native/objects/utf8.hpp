// Turns text from a program's memory, which may be any bytes at all, into valid UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace cachewalk {

// How many bytes the first character has; 0 if they are not valid UTF-8.
std::size_t character_size(std::string_view bytes);

// A number that is no character becomes U+FFFD.
void append_utf8(std::string& out, std::uint64_t code);

// With \n, \t, \x01 and the like for control characters and for bytes that are not UTF-8. A `quote`
// and, if there is one, a backslash are escaped too. Longer than `room` characters, it ends in "…".
std::string escaped(std::string_view bytes, std::size_t room = std::string::npos, char quote = 0);

}  // namespace cachewalk
