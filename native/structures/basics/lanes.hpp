// The same operations for one lane and for four, so that a loop is written once
// over a type Real: float for one value at a time, or Float4 for SIMD.
// Comparing Reals gives a bool, or an Int4 with -1 in the lanes where it holds.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "structures/basics/simd.hpp"

namespace cachewalk {

template <class Real>
inline constexpr std::uint32_t lanes_of = sizeof(Real) / sizeof(float);

// An integer for each lane of a Real.
template <class Real>
using Whole = std::conditional_t<lanes_of<Real> == 1, std::int32_t, Int4>;

inline float select(bool holds, float yes, float no) {
  return holds ? yes : no;
}
inline float square_root(float x) { return std::sqrt(x); }
inline float to_float(std::int32_t x) { return static_cast<float>(x); }
inline std::int32_t sum_of_lanes(std::int32_t x) { return x; }

inline bool any(bool holds) { return holds; }
inline bool any(Int4 holds) { return lane_bits(holds) != 0; }

inline std::int32_t one_if(bool holds) { return holds ? 1 : 0; }
inline Int4 one_if(Int4 holds) { return -holds; }

template <class Real>
Real clamped(Real x, float low, float high) {
  const Real least = Real{} + low, most = Real{} + high;
  x = select(x < least, least, x);
  return select(most < x, most, x);
}

// `holds` is a test of element `i` of an array of Reals. These call `act` with
// the index of each float that passed it.
void for_each_where(bool holds, std::uint32_t i, auto act) {
  if (holds) act(i);
}
[[gnu::always_inline]] inline void for_each_where(Int4 holds, std::uint32_t i,
                                                  auto act) {
  for (std::uint32_t bits = lane_bits(holds); bits != 0; bits &= bits - 1) {
    act(i * simd_lanes + std::countr_zero(bits));
  }
}

}  // namespace cachewalk
