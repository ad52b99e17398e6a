// Keys and names that users choose, in ops and in data: 1 to 200 bytes, none of them zero.
// Messages call one a `noun`, such as "key".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ops.hpp"

namespace cachewalk {

inline constexpr std::size_t longest_word = 200;

// A reader for the op table.
struct WordReader {
  const char* noun;

  std::string_view operator()(const Op& op, std::size_t index) const;
};

// The first cell of each row of a table.
std::vector<std::string> read_words(std::string_view table, const char* noun, std::uint32_t most);

}  // namespace cachewalk
