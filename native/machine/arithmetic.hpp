// WebAssembly's arithmetic, as tables for the interpreter's switch. Each row has an opcode, the
// type that the operands `a` and `b` are read as, and the result.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace cachewalk::machine {

using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;

// A value lies in the low bytes of its slot.
template <class T>
[[gnu::always_inline]] inline T from_slot(const u64& slot) {
  T value;
  std::memcpy(&value, &slot, sizeof(T));
  return value;
}
template <class T>
[[gnu::always_inline]] inline u64 to_slot(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, u32, u64>>(value);
  } else {
    return static_cast<u64>(value);
  }
}

inline u32 low(u64 slot) { return static_cast<u32>(slot); }

// Unlike C's, these pass a NaN on, and tell the zeros apart.
template <class Real>
Real lesser(Real a, Real b) {
  if (std::isnan(a) || std::isnan(b)) return a + b;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}
template <class Real>
Real greater(Real a, Real b) {
  if (std::isnan(a) || std::isnan(b)) return a + b;
  return a > b || (a == b && !std::signbit(a)) ? a : b;
}

template <class Whole, class Real>
bool fits(Real value) {
  constexpr Whole half = std::numeric_limits<Whole>::max() / 2 + 1;
  constexpr Real beyond = static_cast<Real>(half) * 2;
  return std::trunc(value) >= static_cast<Real>(std::numeric_limits<Whole>::min()) &&
         value < beyond;
}
template <class Whole, class Real>
Whole saturated(Real value) {
  if (fits<Whole>(value)) return static_cast<Whole>(value);
  if (std::isnan(value)) return 0;
  return value < 0 ? std::numeric_limits<Whole>::min() : std::numeric_limits<Whole>::max();
}

// clang-format off
#define CACHEWALK_COMPARISONS(X, first, Signed, Unsigned) \
  X((first) + 0, Unsigned, a == b) X((first) + 1, Unsigned, a != b) \
  X((first) + 2, Signed, a < b)    X((first) + 3, Unsigned, a < b)  \
  X((first) + 4, Signed, a > b)    X((first) + 5, Unsigned, a > b)  \
  X((first) + 6, Signed, a <= b)   X((first) + 7, Unsigned, a <= b) \
  X((first) + 8, Signed, a >= b)   X((first) + 9, Unsigned, a >= b)

// Without the four divisions, which come after the first three.
#define CACHEWALK_WHOLE_OPERATIONS(X, first, Signed, Unsigned) \
  X((first) + 0, Unsigned, a + b) X((first) + 1, Unsigned, a - b) X((first) + 2, Unsigned, a * b) \
  X((first) + 7, Unsigned, a & b) X((first) + 8, Unsigned, a | b) X((first) + 9, Unsigned, a ^ b) \
  X((first) + 10, Unsigned, a << (b & (sizeof(a) * 8 - 1))) \
  X((first) + 11, Signed, a >> (b & (sizeof(a) * 8 - 1)))   \
  X((first) + 12, Unsigned, a >> (b & (sizeof(a) * 8 - 1))) \
  X((first) + 13, Unsigned, std::rotl(a, static_cast<int>(b & 63))) \
  X((first) + 14, Unsigned, std::rotr(a, static_cast<int>(b & 63)))

// The last column says when the result overflows.
#define CACHEWALK_DIVISIONS(X, first, Signed, Unsigned) \
  X((first) + 3, Signed, a / b, b == -1 && a == std::numeric_limits<Signed>::min()) \
  X((first) + 4, Unsigned, a / b, false) \
  X((first) + 5, Signed, b == -1 ? 0 : a % b, false) \
  X((first) + 6, Unsigned, a % b, false)

#define CACHEWALK_REAL_OPERATIONS(X, compare, first, Real) \
  X((compare) + 0, Real, a == b) X((compare) + 1, Real, a != b) X((compare) + 2, Real, a < b)  \
  X((compare) + 3, Real, a > b)  X((compare) + 4, Real, a <= b) X((compare) + 5, Real, a >= b) \
  X((first) + 0, Real, a + b) X((first) + 1, Real, a - b) X((first) + 2, Real, a * b) \
  X((first) + 3, Real, a / b) X((first) + 4, Real, lesser(a, b)) \
  X((first) + 5, Real, greater(a, b)) X((first) + 6, Real, std::copysign(a, b))

#define CACHEWALK_REAL_FUNCTIONS(X, first, Real) \
  X((first) + 0, Real, std::fabs(a))  X((first) + 1, Real, -a) \
  X((first) + 2, Real, std::ceil(a))  X((first) + 3, Real, std::floor(a)) \
  X((first) + 4, Real, std::trunc(a)) X((first) + 5, Real, std::rint(a)) \
  X((first) + 6, Real, std::sqrt(a))

#define CACHEWALK_FUNCTIONS(X) \
  X(0x45, u32, a == 0) X(0x50, u64, a == 0) \
  X(0x67, u32, std::countl_zero(a)) X(0x68, u32, std::countr_zero(a)) X(0x69, u32, std::popcount(a)) \
  X(0x79, u64, std::countl_zero(a)) X(0x7a, u64, std::countr_zero(a)) X(0x7b, u64, std::popcount(a)) \
  CACHEWALK_REAL_FUNCTIONS(X, 0x8b, float) CACHEWALK_REAL_FUNCTIONS(X, 0x99, double) \
  X(0xa7, u32, a) X(0xac, i32, a) X(0xad, u32, a) \
  X(0xb2, i32, static_cast<float>(a))  X(0xb3, u32, static_cast<float>(a))  \
  X(0xb4, i64, static_cast<float>(a))  X(0xb5, u64, static_cast<float>(a))  \
  X(0xb6, double, static_cast<float>(a)) \
  X(0xb7, i32, static_cast<double>(a)) X(0xb8, u32, static_cast<double>(a)) \
  X(0xb9, i64, static_cast<double>(a)) X(0xba, u64, static_cast<double>(a)) \
  X(0xbb, float, static_cast<double>(a)) \
  X(0xbc, u32, a) X(0xbd, u64, a) X(0xbe, u32, a) X(0xbf, u64, a) \
  X(0xc0, std::int8_t, a) X(0xc1, std::int16_t, a) \
  X(0xc2, std::int8_t, a) X(0xc3, std::int16_t, a) X(0xc4, i32, a)

// The opcode that traps, the number of the one that saturates, the operand and the result.
#define CACHEWALK_TRUNCATIONS(X) \
  X(0xa8, 0, float, i32) X(0xa9, 1, float, u32) X(0xaa, 2, double, i32) X(0xab, 3, double, u32) \
  X(0xae, 4, float, i64) X(0xaf, 5, float, u64) X(0xb0, 6, double, i64) X(0xb1, 7, double, u64)

// The type in memory. Widening it to a whole slot is right for either size of result.
#define CACHEWALK_LOADS(X) \
  X(0x28, u32) X(0x29, u64) X(0x2a, u32) X(0x2b, u64) \
  X(0x2c, std::int8_t) X(0x2d, std::uint8_t) X(0x2e, std::int16_t) X(0x2f, std::uint16_t) \
  X(0x30, std::int8_t) X(0x31, std::uint8_t) X(0x32, std::int16_t) X(0x33, std::uint16_t) \
  X(0x34, i32) X(0x35, u32)

#define CACHEWALK_STORES(X) \
  X(0x36, 4) X(0x37, 8) X(0x38, 4) X(0x39, 8) X(0x3a, 1) X(0x3b, 2) X(0x3c, 1) X(0x3d, 2) X(0x3e, 4)
// clang-format on

}  // namespace cachewalk::machine
