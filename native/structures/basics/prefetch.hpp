// Asks for a value's cache line before it is needed. WebAssembly has no
// instruction for that, so this is a load whose result nothing waits for.
// probe note: it is not traced. The access that it prepares takes the miss.
#pragma once

#include <cstdint>

namespace cachewalk {

inline void prefetch(const std::uint32_t& place) {
  [[maybe_unused]] const std::uint32_t unused =
      static_cast<const volatile std::uint32_t&>(place);
}

}  // namespace cachewalk
