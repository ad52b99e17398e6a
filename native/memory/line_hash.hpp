// The hash by which the cache model finds a line in its tables.
#pragma once

#include <cstdint>

namespace cachewalk {

// Use its low bits. The factor is a little over 1, so lines in a row get places in a row, which the
// real processor's cache and branch predictor both like. Its fraction spreads out long strides.
constexpr std::uint32_t line_hash(std::uint64_t line) {
  return static_cast<std::uint32_t>((line * 0x1'009e'3779) >> 32);
}

}  // namespace cachewalk
