// GCC's <bits/stdc++.h>, which libc++ lacks and contest programs begin with.
import type { Source } from './order.ts';

// All of C++20's library but <csetjmp>, which cannot compile here.
const HEADERS = `
  algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv chrono
  cinttypes climits clocale cmath codecvt compare complex concepts condition_variable coroutine
  csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cuchar cwchar cwctype deque exception
  filesystem format forward_list fstream functional future initializer_list iomanip ios iosfwd
  iostream istream iterator latch limits list locale map memory memory_resource mutex new numbers
  numeric optional ostream queue random ranges ratio regex scoped_allocator semaphore set
  shared_mutex source_location span sstream stack stdexcept stop_token streambuf string string_view
  system_error thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility
  valarray variant vector version`;

// Such programs also call two of libstdc++'s own functions. libc++'s __gcd refuses signed numbers.
const EXTENSIONS = `
namespace std {
template <signed_integral T>
constexpr T __gcd(T a, T b) {
  return b == 0 ? a : std::__gcd(b, T(a % b));
}
template <integral T>
constexpr T __lg(T n) {
  return T(bit_width(make_unsigned_t<T>(n)) - 1);
}
}
`;

const includes = HEADERS.trim()
  .split(/\s+/)
  .map((name) => `#include <${name}>\n`);

/** By their paths under /usr. */
export const GCC_HEADERS: Source[] = [
  ['include/c++/v1/bits/stdc++.h', `#pragma once\n${includes.join('')}${EXTENSIONS}`],
];
