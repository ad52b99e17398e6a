// Stand-ins for the types that headers would bring. Each has the size, the alignment and the kind
// of constructors that the real one has: in libstdc++ on Linux, in a release build of Microsoft's
// STL on Windows, and in Emscripten's libc++ on wasm32, all as C++20.
import { marked } from './c-names.ts';
import type { Language } from './targets.ts';

const INTEGERS = `
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef int int32_t, int_least32_t;
typedef unsigned uint32_t, uint_least32_t;
typedef __BY(long, long long, long long) int64_t, int_least64_t, int_fast64_t, intmax_t;
typedef unsigned __BY(long, long long, long long) uint64_t, uint_least64_t, uint_fast64_t, uintmax_t;
typedef __BY(long, int, int) int_fast16_t, int_fast32_t;
typedef unsigned __BY(long, int, int) uint_fast16_t, uint_fast32_t;
typedef __BY(long, long long, long) ptrdiff_t, intptr_t;
typedef unsigned __BY(long, long long, long) size_t, uintptr_t;
typedef int64_t time_t;
typedef void* nullptr_t;
`;

const names = (text: string): string[] => text.split(' ');
const each = (text: string, make: (name: string) => string): string =>
  names(text).map(make).join('\n');
const vector = (lane: string, name: string, bytes: number): string =>
  `typedef ${lane} ${name} __attribute__((vector_size(${bytes}), aligned(${bytes})));`;

const NEON_LANES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  int64: 8,
  uint64: 8,
  float32: 4,
  float64: 8,
};
const NEON = Object.entries(NEON_LANES).flatMap(([name, size]) =>
  [8, 16].map((bytes) => {
    const lane = { float32: 'float', float64: 'double' }[name] ?? `${name}_t`;
    return vector(lane, `${name}x${bytes / size}_t`, bytes);
  }),
);
const x86 = (bits: number): string =>
  Object.entries({ '': 'float', d: 'double', i: 'long long' })
    .map(([suffix, lane]) => vector(lane, `__m${bits}${suffix}`, bits / 8))
    .join('\n');

// Vectors of up to 16 bytes are alike everywhere, and porting headers carry them between targets.
const SIMD = `
${[vector('long long', '__m64', 8), x86(128), vector('int', 'v128_t', 16), ...NEON].join('\n')}
#if defined __x86_64__ || defined _M_X64
${x86(256)}
${x86(512)}
#endif
`;

const SYSTEM = `
#ifdef _WIN32
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned long DWORD, ULONG;
typedef int BOOL, INT;
typedef unsigned UINT;
typedef long LONG, HRESULT;
typedef wchar_t WCHAR;
typedef void *HANDLE, *HWND;
#else
typedef long ssize_t;
typedef int64_t off_t;
typedef int pid_t;
typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;
#endif
`;

const STANDARD = `
enum class byte : unsigned char {};
struct monostate {};
${each('allocator char_traits default_delete hash', (name) => `template <class T> struct ${name} { ${name}(); };`)}
${each('less greater equal_to', (name) => `template <class T = void> struct ${name} {};`)}

template <class T, size_t N> struct array { T items[N]; static_assert(N > 0, "a std::array of no elements"); };
template <class A, class B> struct pair { pair(); A first; B second; };
template <class T> struct complex { complex(); T real, imaginary; };
template <class T> struct optional { optional(); T value; bool engaged; };
template <class A, ${names('B C D E F G H I J K L')
  .map((name) => `class ${name} = char`)
  .join(', ')}>
struct variant { variant(); union { ${each('A B C D E F G H I J K L', (name) => `${name} _${name};`)} } value; char index; };
template <size_t N> struct bitset {
  bitset();
  static_assert(N > 0, "a std::bitset of no bits");
  using word = conditional_t<__BY(true, (N > 32), false), uint64_t, uint32_t>;
  word words[(N + sizeof(word) * 8 - 1) / (sizeof(word) * 8)];
};
template <bool B, class T, class F> struct conditional { using type = conditional_t<B, T, F>; };

template <class C, class T = char_traits<C>, class A = allocator<C>>
struct basic_string { __WORDS(basic_string, __BY(4, 4, 3)) __STATELESS(A, "an allocator") };
template <class C> struct basic_string_view { __WORDS(basic_string_view, 2) };
${Object.entries({ '': 'char', w: 'wchar_t', u8: 'char8_t', u16: 'char16_t', u32: 'char32_t' })
  .map(
    ([prefix, type]) =>
      `using ${prefix}string = basic_string<${type}>; using ${prefix}string_view = basic_string_view<${type}>;`,
  )
  .join('\n')}
inline constexpr size_t dynamic_extent = -1;
template <class T, size_t N = dynamic_extent> struct span { __WORDS(span, N == dynamic_extent ? 2 : 1) };

#define __SEQUENCE(name, words) template <class T, class A = allocator<T>> \\
  struct name { __WORDS(name, words) __STATELESS(A, "an allocator") };
__SEQUENCE(vector, (__same<T, bool>() ? __BY(5, 4, 3) : 3))
__SEQUENCE(deque, __BY(10, 5, 6))
__SEQUENCE(list, __BY(3, 2, 3))
__SEQUENCE(forward_list, 1)
${each('queue stack', (name) => `template <class T, class C = deque<T>> struct ${name} { ${name}(); C items; };`)}
template <class T, class C = vector<T>, class L = less<T>> struct priority_queue { priority_queue(); C items; L order; };
${each('map multimap set multiset', (name) => {
  const keys = name.endsWith('map') ? 'class K, class V' : 'class K';
  return `template <${keys}, class L = less<K>, class A = allocator<K>>
    struct ${name} { __WORDS(${name}, __final<L>() ? __BY(6, 3, 4) : __BY(6, 2, 3))
      __EMPTY(L, "a comparison") __STATELESS(A, "an allocator") };
    template <${keys}, class H = hash<K>, class E = equal_to<K>, class A = allocator<K>>
    struct unordered_${name} { __WORDS(unordered_${name}, __BY(7, 8, 5)) __STATELESS(H, "a hash")
      __STATELESS(E, "a comparison") __STATELESS(A, "an allocator") };`;
})}

template <class T, class D = default_delete<T>> struct unique_ptr {
  __WORDS(unique_ptr, __VANISHES(D) ? 1 : 1 + (sizeof(D) + sizeof(void*) - 1) / sizeof(void*))
  static_assert(alignof(D) <= alignof(void*), "a deleter that is more aligned than a pointer");
};
${each('shared_ptr weak_ptr enable_shared_from_this', (name) => `template <class T> struct ${name} { __WORDS(${name}, 2) };`)}
template <class T> struct reference_wrapper { __WORDS(reference_wrapper, 1) };
template <class F> struct function { function(); uint64_t words[__BY(4, 8, 3)]; };
struct any { __WORDS(any, __BY(2, 8, 4)) };
namespace filesystem { struct path { __WORDS(path, __BY(5, 4, 3)) }; }
struct mt19937 { mt19937(); __BY(uint64_t, uint32_t, uint32_t) words[__BY(625, 1250, 625)]; };

template <class T> struct atomic {
  atomic();
  static_assert(sizeof(T) <= 8 && (sizeof(T) & (sizeof(T) - 1)) == 0, "a std::atomic of other than 1, 2, 4 or 8 bytes");
  alignas(sizeof(T)) conditional_t<sizeof(T) == 8, uint64_t, conditional_t<sizeof(T) == 4, int, conditional_t<sizeof(T) == 2, short, char>>> value;
};
${each('bool char short int long size_t int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t intptr_t uintptr_t', (name) => `using atomic_${name} = atomic<${name}>;`)}
using atomic_uint = atomic<unsigned>;
using atomic_flag = atomic<__BY(bool, long, bool)>;
#ifdef __aarch64__
${each('mutex recursive_mutex', (name) => `struct ${name} { __WORDS(${name}, 6) };`)}
#else
${each('mutex recursive_mutex', (name) => `struct ${name} { __WORDS(${name}, __BY(5, 10, 6)) };`)}
#endif
struct shared_mutex { __WORDS(shared_mutex, __BY(7, 1, 31)) };
struct condition_variable { __WORDS(condition_variable, __BY(6, 9, 12)) };
struct thread { __WORDS(thread, __BY(1, 2, 1)) };

namespace chrono {
  template <class R, class P = void> class duration { R count; };
  ${each('nanoseconds microseconds milliseconds seconds', (name) => `using ${name} = duration<int64_t>;`)}
  ${each('minutes hours', (name) => `using ${name} = duration<__BY(int64_t, int, long)>;`)}
  template <class C, class D = typename C::duration> struct time_point { time_point(); D since; };
  ${each('steady_clock system_clock high_resolution_clock', (name) => `struct ${name} { using duration = nanoseconds; using time_point = chrono::time_point<${name}>; };`)}
}
`;

const ATOMICS = {
  bool: 'bool',
  char: 'char',
  schar: 'signed char',
  llong: 'long long',
  ullong: 'unsigned long long',
};

// Keywords of C++ that C's headers define, and <stdatomic.h>. MSVC's atomic_flag is not clang's.
const C_HEADERS = `
${each('bool wchar_t char8_t char16_t char32_t', (name) => `typedef ${name} ${marked(name)};`)}
enum { ${marked('false')}, ${marked('true')} };
namespace std { template <class T> using atomic = _Atomic T; }
${Object.entries(ATOMICS)
  .map(([name, type]) => `typedef ${type} atomic_${name};`)
  .join('\n')}
${each('char short int long', (name) => `typedef unsigned ${name} atomic_u${name};`)}
${each('short int long wchar_t char16_t char32_t', (name) => `typedef ${name} atomic_${name};`)}
${(INTEGERS.match(/\w+_t\b/g) ?? []).map((name) => `typedef ${name} atomic_${name};`).join('\n')}
#ifndef _WIN32
typedef bool atomic_flag;
#endif
`;

export const libraryOf = (language: Language): string => `
#if defined _WIN32
#define __BY(libstdcxx, microsoft, libcxx) microsoft
#elif defined __wasm__
#define __BY(libstdcxx, microsoft, libcxx) libcxx
#else
#define __BY(libstdcxx, microsoft, libcxx) libstdcxx
#endif
#define __WORDS(name, count) name(); void* words[count];
// An empty class takes no room as a base, which a final one cannot be.
#define __VANISHES(type) (__empty<type>() && !__final<type>())
#define __EMPTY(type, what) static_assert(__empty<type>(), what " that holds data");
#define __STATELESS(type, what) __EMPTY(type, what) \\
  static_assert(__VANISHES(type), what " that is final");
${INTEGERS}
${SIMD}
${SYSTEM}
${language === 'c' ? C_HEADERS : `namespace std {${INTEGERS}${STANDARD}}`}
`;

/** Those that may own the user's objects, and so run the user's code when they are destroyed. */
export const ACTING_CLASSES = names(
  'unique_ptr shared_ptr function any thread vector deque list forward_list map multimap set ' +
    'multiset unordered_map unordered_multimap unordered_set unordered_multiset',
);

/** Those that end without padding in every library, so that a class can be derived from them. */
export const OPEN_CLASSES = names(
  'array vector basic_string enable_shared_from_this shared_ptr monostate less greater equal_to',
);
