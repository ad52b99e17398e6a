// Four lanes at a time, by the compiler's vector extensions: one source gives
// WebAssembly SIMD and native SSE or NEON. The arithmetic operators work on
// these types, and a comparison gives a mask: -1 in each lane where it holds.
// Every lane gets the bits that the scalar operation would give.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace cachewalk {

inline constexpr std::uint32_t simd_lanes = 4;

using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));
using Unsigned4 = std::uint32_t __attribute__((vector_size(16)));

inline Float4 splat(float x) { return Float4{x, x, x, x}; }
inline Int4 splat(std::int32_t x) { return Int4{x, x, x, x}; }

// These need no alignment.
inline Float4 load4(const float* place) {
  Float4 lanes;
  std::memcpy(&lanes, place, sizeof(lanes));
  return lanes;
}
inline void store4(float* place, Float4 lanes) {
  std::memcpy(place, &lanes, sizeof(lanes));
}

// Bit i is set if the mask holds in lane i.
inline std::uint32_t lane_bits(Int4 mask) {
#if defined(__wasm_simd128__)
  return wasm_i32x4_bitmask(reinterpret_cast<v128_t>(mask));
#elif defined(__SSE__)
  return _mm_movemask_ps(reinterpret_cast<__m128>(mask));
#else
  return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

inline Float4 select(Int4 mask, Float4 yes, Float4 no) {
  return reinterpret_cast<Float4>((mask & reinterpret_cast<Int4>(yes)) |
                                  (~mask & reinterpret_cast<Int4>(no)));
}

inline Float4 square_root(Float4 x) {
#if defined(__wasm_simd128__)
  return reinterpret_cast<Float4>(wasm_f32x4_sqrt(reinterpret_cast<v128_t>(x)));
#elif defined(__SSE__)
  return _mm_sqrt_ps(x);
#else
  for (std::uint32_t i = 0; i < simd_lanes; ++i) x[i] = std::sqrt(x[i]);
  return x;
#endif
}

inline Float4 to_float(Int4 x) { return __builtin_convertvector(x, Float4); }

// The sum wraps. There is none for floats, whose sum depends on the order.
inline std::int32_t sum_of_lanes(Int4 x) {
  const auto bits = reinterpret_cast<Unsigned4>(x);
  return static_cast<std::int32_t>(bits[0] + bits[1] + bits[2] + bits[3]);
}

}  // namespace cachewalk
