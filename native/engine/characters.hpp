// What a byte of UTF-8 text is. Unlike <cctype>, these do not depend on a locale.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace cachewalk {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Whether it can be part of an identifier. Every byte outside ASCII can.
inline bool is_word_letter(char c) {
  return c == '_' || is_digit(c) || (c & 0x80) != 0 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

// The same, or the "$" that compilers and formulas allow in a name.
inline bool is_name_letter(char c) { return c == '$' || is_word_letter(c); }

// Whether it is the second or a later byte of its character.
[[gnu::always_inline]] inline bool is_continuation(char c) { return (c & 0xc0) == 0x80; }

inline std::size_t character_count(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return !is_continuation(c); });
}

}  // namespace cachewalk
