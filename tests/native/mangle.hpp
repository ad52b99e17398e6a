// Seeded damage to valid input, for the tests that fuzz a parser. FUZZ_ROUNDS makes them longer,
// and SEED makes them differ.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "structures/basics/random.hpp"

namespace cachewalk {

inline int fuzz_rounds(int usual) {
  const char* const given = std::getenv("FUZZ_ROUNDS");
  return given != nullptr ? std::stoi(given) : usual;
}

inline std::uint64_t fuzz_seed(std::uint64_t usual) {
  const char* const given = std::getenv("SEED");
  return usual + (given != nullptr ? std::stoull(given) : 0);
}

// Up to three edits: one of `pieces`, any byte, or a copy of another part goes in; or it is cut.
inline std::string mangled(std::string text, const std::vector<std::string_view>& pieces,
                           Random& random) {
  const auto place = [&] { return random.below(static_cast<std::uint32_t>(text.size()) + 1); };
  for (std::uint32_t edits = 1 + random.below(3); edits > 0; --edits) {
    const std::uint32_t kind = random.below(12);
    const std::uint32_t at = place();
    const std::uint32_t length = random.below(3);
    if (kind == 0) {
      text.resize(at);
    } else if (kind == 1) {
      text.replace(at, length, 1, static_cast<char>(random.below(256)));
    } else if (kind < 4) {
      const std::size_t from = text.rfind('\n', place()) + 1;
      text.insert(text.rfind('\n', at) + 1, text.substr(from, text.find('\n', from) + 1 - from));
    } else {
      text.replace(at, length, pieces[random.below(static_cast<std::uint32_t>(pieces.size()))]);
    }
  }
  return text;
}

}  // namespace cachewalk
