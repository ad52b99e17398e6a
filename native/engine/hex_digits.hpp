// Reading hexadecimal. It is inline, since a trace has tens of millions of addresses.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cachewalk {

inline constexpr std::uint8_t no_digit = 16;
inline constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(no_digit);
  for (std::uint8_t digit = 0; digit < 16; ++digit) {
    values[static_cast<std::uint8_t>("0123456789abcdef"[digit])] = digit;
    values[static_cast<std::uint8_t>("0123456789ABCDEF"[digit])] = digit;
  }
  return values;
}();

inline std::uint8_t digit_of(char c) { return digit_values[static_cast<std::uint8_t>(c)]; }

// Takes hexadecimal digits, after an optional 0x, off the front of `text`.
inline bool take_hex(std::string_view& text, std::uint64_t& value) {
  if (text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x') text.remove_prefix(2);
  std::uint64_t sum = 0;
  std::size_t count = 0;
  for (; count < text.size() && digit_of(text[count]) != no_digit; ++count) {
    if (sum >> 60 != 0) return false;
    sum = sum * 16 + digit_of(text[count]);
  }
  text.remove_prefix(count);
  value = sum;
  return count > 0;
}

}  // namespace cachewalk
