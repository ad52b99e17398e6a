// What each target's compiler defines before it reads a line.

export const TARGETS = ['linux-x64', 'windows-x64', 'linux-arm64', 'wasm32'] as const;
export type Target = (typeof TARGETS)[number];
export type Language = 'c++' | 'c';

const GNU = '__GNUC__=12 __GNUC_MINOR__=2 __GNUG__=12 __unix__ __SIZEOF_INT128__=16';
const ORDER = '__ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 __BYTE_ORDER__=1234';
const WIDE = 'UINTPTR_MAX=0xffffffffffffffffull SIZE_MAX=UINTPTR_MAX INTPTR_MAX=INT64_MAX';
const LINUX = `${GNU} ${ORDER} ${WIDE} __linux__ __LP64__ _LP64 __SIZEOF_POINTER__=8 __SIZEOF_LONG__=8 __WORDSIZE=64 LONG_MAX=INT64_MAX ULONG_MAX=UINT64_MAX`;
const NARROW_LONG = 'LONG_MAX=INT32_MAX ULONG_MAX=UINT32_MAX';

const OWN: Record<Target, string> = {
  'linux-x64': `${LINUX} __x86_64__ __amd64__ __SSE__ __SSE2__`,
  'windows-x64': `${WIDE} ${NARROW_LONG} _WIN32 _WIN64 _MSC_VER=1940 _MSVC_LANG=202002L _M_X64=100 _M_AMD64=100 MAX_PATH=260`,
  'linux-arm64': `${LINUX} __aarch64__ __ARM_NEON`,
  wasm32: `${GNU} ${ORDER} ${NARROW_LONG} __clang__ __clang_major__=21 __wasm__ __wasm32__ __EMSCRIPTEN__ __ILP32__ __SIZEOF_POINTER__=4 __SIZEOF_LONG__=4 UINTPTR_MAX=UINT32_MAX SIZE_MAX=UINT32_MAX INTPTR_MAX=INT32_MAX`,
};

const ENDIAN =
  '__LITTLE_ENDIAN=1234 __BIG_ENDIAN=4321 __BYTE_ORDER=1234 LITTLE_ENDIAN=1234 BIG_ENDIAN=4321 BYTE_ORDER=1234';

const LIMITS =
  '__cplusplus=202002L CHAR_BIT=8 UCHAR_MAX=255 SHRT_MAX=32767 USHRT_MAX=65535 INT_MAX=INT32_MAX ' +
  'INT_MIN=INT32_MIN UINT_MAX=UINT32_MAX INT8_MAX=127 UINT8_MAX=255 INT16_MAX=32767 ' +
  'UINT16_MAX=65535 INT32_MAX=0x7fffffff INT32_MIN=(-INT32_MAX-1) UINT32_MAX=0xffffffffu ' +
  'INT64_MAX=0x7fffffffffffffffll UINT64_MAX=0xffffffffffffffffull UINT32_C(x)=x##u UINT64_C(x)=x##ull';

const ONLY_CPP = /^(__cplusplus|__GNUG__|_MSVC_LANG)=/;

// Other spellings of keywords, and keywords that make no difference to a layout.
const SPELLINGS =
  '_Bool=bool _Alignas=alignas _Alignof=alignof __alignof=alignof __alignof__=alignof ' +
  '_Static_assert=static_assert __typeof__=decltype __signed__=signed __volatile__=volatile ' +
  '__inline=inline __inline__=inline __forceinline=inline __extension__= restrict= __restrict= ' +
  '__restrict__= _Nullable= _Nonnull= __unaligned= __cdecl= __stdcall= __fastcall= __vectorcall=';

// Unreal Engine's markers, which are for its header tool and add no data.
const UNREAL =
  'UPROPERTY UFUNCTION UCLASS USTRUCT UENUM UMETA UPARAM UDELEGATE GENERATED_BODY GENERATED_USTRUCT_BODY';

export const isMarker = (name: string): boolean => UNREAL.split(' ').includes(name);

/** `NAME`, `NAME=VALUE` and `NAME(…)=VALUE` as directives. */
export function directivesFor(definitions: string[]): string {
  return definitions
    .map((each) => `#define ${each.includes('=') ? each.replace('=', ' ') : `${each} 1`}\n`)
    .join('');
}

export function predefinedFor(target: Target, language: Language): string {
  const markers = UNREAL.split(' ').map((name) => `${name}(...)=`);
  const all = [OWN[target], ENDIAN, LIMITS, SPELLINGS].join(' ').split(' ');
  if (language === 'c++') return directivesFor([...all, ...markers]);
  const standard = ['__STDC_VERSION__=201710L', ...(target === 'windows-x64' ? [] : ['__STDC__'])];
  return directivesFor([...all.filter((each) => !ONLY_CPP.test(each)), ...standard]);
}

const OTHER_PLATFORMS =
  /^(__(APPLE|ANDROID|MINGW\d+|CYGWIN|INTEL_COMPILER|i386|arm|\w+BSD)_*|_M_\w+)$/;
const OWN_NAMES = new Set(
  Object.values(OWN).flatMap((list) => list.replace(/=\S*/g, '').split(' ')),
);

/** Whether it is a compiler's business to define `name`, so that nothing is assumed if it does not. */
export const namesPlatform = (name: string): boolean =>
  OWN_NAMES.has(name) || name === '__cplusplus' || OTHER_PLATFORMS.test(name);
