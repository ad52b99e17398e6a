// The ways in which a SIMD instruction can treat the lanes of its vectors. Each reads all its
// operands before it writes its result, since the two may share a slot.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <limits>
#include <type_traits>

#include "machine/arithmetic.hpp"

namespace cachewalk::machine::lanes {

// An operand lies in slots, or in the program's memory.
struct Inputs {
  const void* a;
  const void* b;
  const void* c;
  u32 lane;
};

template <class T>
inline constexpr std::size_t count = 16 / sizeof(T);
template <class T>
using Vector = std::array<T, count<T>>;

template <class T>
T read(const void* from, std::size_t offset = 0) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(from) + offset, sizeof(T));
  return value;
}

template <class T>
void write(void* to, const T& value) {
  std::memcpy(to, &value, sizeof(T));
}

template <class Narrow>
Narrow clamped(i32 value) {
  using Limits = std::numeric_limits<Narrow>;
  return static_cast<Narrow>(std::clamp<i32>(value, Limits::min(), Limits::max()));
}

// Applies a rule for one or two numbers to each lane. A result with wider lanes comes from one
// half of the operands, and one with narrower lanes ends in zeros.
template <class In, class Out, class Rule, std::size_t Half = 0>
void map(void* to, const Inputs& in) {
  using Part = std::array<In, std::min(count<In>, count<Out>)>;
  const auto a = read<Part>(in.a, Half * 8);
  Vector<Out> result{};
  if constexpr (std::is_invocable_v<Rule, In>) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): these lanes are numbers, and keep their signs
    for (std::size_t i = 0; i < a.size(); ++i) result[i] = static_cast<Out>(Rule()(a[i]));
  } else {
    const auto b = read<Part>(in.b, Half * 8);
    for (std::size_t i = 0; i < a.size(); ++i) result[i] = static_cast<Out>(Rule()(a[i], b[i]));
  }
  write(to, result);
}

template <class T, bool Left>
void shift(void* to, const Inputs& in) {
  auto vector = read<Vector<T>>(in.a);
  const u32 bits = read<u32>(in.b) % (sizeof(T) * 8);
  for (T& lane : vector) lane = static_cast<T>(Left ? lane << bits : lane >> bits);
  write(to, vector);
}

template <class In, class Out>
void narrow(void* to, const Inputs& in) {
  const std::array halves{read<Vector<In>>(in.a), read<Vector<In>>(in.b)};
  Vector<Out> result;
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = clamped<Out>(halves[i / count<In>][i % count<In>]);
  }
  write(to, result);
}

// Adds neighbouring lanes; for a dot product, after multiplying them by the second operand's.
template <class In, class Out, bool Dot = false>
void add_pairs(void* to, const Inputs& in) {
  const auto term = [&](std::size_t i) {
    const auto a = read<In>(in.a, i * sizeof(In));
    return static_cast<Out>(Dot ? a * read<In>(in.b, i * sizeof(In)) : a);
  };
  Vector<Out> result;
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = term(2 * i) + term(2 * i + 1);
  write(to, result);
}

// One bit for each lane.
template <class T>
void signs(void* to, const Inputs& in) {
  const auto vector = read<Vector<T>>(in.a);
  u64 bits = 0;
  for (std::size_t i = 0; i < vector.size(); ++i) bits |= u32{vector[i] < 0} << i;
  write(to, bits);
}

template <class T>
void all_true(void* to, const Inputs& in) {
  bool all = true;
  for (const T lane : read<Vector<T>>(in.a)) all &= lane != 0;
  write(to, u64{all});
}

inline void any_true(void* to, const Inputs& in) {
  write(to, u64{(read<u64>(in.a) | read<u64>(in.a, 8)) != 0});
}

template <class T>
void splat(void* to, const Inputs& in) {
  Vector<T> result;
  result.fill(read<T>(in.a));
  write(to, result);
}

template <class T>
void pad_with_zeros(void* to, const Inputs& in) {
  write(to, Vector<T>{read<T>(in.a)});
}

template <class T, class Out = T>
void extract(void* to, const Inputs& in) {
  write(to, static_cast<Out>(read<T>(in.a, in.lane * sizeof(T))));
}

template <class T>
void replace(void* to, const Inputs& in) {
  auto vector = read<Vector<T>>(in.a);
  vector[in.lane] = read<T>(in.b);
  write(to, vector);
}

// Each byte of the last operand names a byte of those before it, or else gives 0.
template <std::size_t Sources>
void pick(void* to, const Inputs& in) {
  using Bytes16 = Vector<std::uint8_t>;
  const std::array sources{read<Bytes16>(in.a), read<Bytes16>(in.b)};
  auto result = read<Bytes16>(Sources == 2 ? in.c : in.b);
  for (std::uint8_t& byte : result) byte = byte < 16 * Sources ? sources[byte / 16][byte % 16] : 0;
  write(to, result);
}

inline void select_bits(void* to, const Inputs& in) {
  const auto half = [&](std::size_t at) {
    const auto mask = read<u64>(in.c, at);
    return (read<u64>(in.a, at) & mask) | (read<u64>(in.b, at) & ~mask);
  };
  write(to, Vector<u64>{half(0), half(8)});
}

}  // namespace cachewalk::machine::lanes
