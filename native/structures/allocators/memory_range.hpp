// A stretch of memory for an allocator to hand out.
//
// An address is a 32-bit number, which in WebAssembly is exactly what a
// pointer is. Writing it as one keeps every layout the same in other builds.
#pragma once

#include <cstdint>

namespace cachewalk {

using Address = std::uint32_t;
constexpr Address null_address = 0;

// `alignment` is a power of two.
constexpr std::uint32_t align_up(std::uint32_t n, std::uint32_t alignment) {
  return (n + alignment - 1) & ~(alignment - 1);
}

struct MemoryRange {
  static constexpr std::uint32_t largest_alignment = 64;

  std::uint8_t* bytes = nullptr;
  Address begin = null_address;  // of `bytes`; aligned as far as any request
  std::uint32_t size = 0;

  [[nodiscard]] Address end() const { return begin + size; }
  [[nodiscard]] bool holds(Address at) const { return at - begin < size; }

  template <class T>
  [[nodiscard]] T& at(Address address) const {
    return *reinterpret_cast<T*>(bytes + (address - begin));
  }
};

}  // namespace cachewalk
