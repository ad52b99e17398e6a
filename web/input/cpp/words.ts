// The keywords that decide what kind of declaration a row of tokens is.
import { afterAngles, type Token } from './tokens.ts';

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(' '));

export const BUILT_IN = setOf(
  'void bool char short int long signed unsigned float double wchar_t char8_t char16_t char32_t ' +
    '__int8 __int16 __int32 __int64 __int128 _Float16 auto',
);
export const CLASS_KEYS = setOf('struct class union enum');
export const QUALIFIERS = setOf('const volatile');
export const SPECIFIERS = setOf(
  'static extern inline virtual explicit friend mutable constexpr consteval constinit ' +
    'thread_local typedef register',
);
const ATTRIBUTE_WORDS = setOf('alignas __attribute__ __attribute __declspec');
/** These take brackets without being functions. */
export const BRACKETED = setOf('decltype explicit requires _Atomic sizeof');

/** Macros of this sort are about linking and inlining, and say nothing of layout. */
export const HARMLESS_MACRO =
  /^(?=[A-Z_])\w*(API|EXPORTS?|IMPORT|DLL|INLINE|NODISCARD|NO_DISCARD|CONSTEXPR\w*|CALL|CALLBACK|APIENTRY|EXPLICIT|DEPRECATED)$/;
export const LAYOUT_MACRO = new RegExp(
  String.raw`^(?:_+|[A-Z\d_]*_|)(?:PACK|PACKED|ALIGN|ALIGNED)\d*(?:_|$)|^_+(?:packed|aligned)|` +
    String.raw`^__\w+_(?:packed|aligned)(?:_|\d*$)`,
);

export const isCapitals = (token: Pick<Token, 'kind' | 'text'> | undefined): boolean =>
  token?.kind === 'word' && /^[A-Z_][A-Z\d_]{2,}$/.test(token.text);

/** Names that begin with two underscores are kept for compilers, and so for attributes. */
export const mayBeMacro = (token: Token | undefined): boolean =>
  isCapitals(token) || token?.text.startsWith('__') === true;

export function isKeyword(text: string): boolean {
  return [BUILT_IN, CLASS_KEYS, QUALIFIERS, SPECIFIERS].some((words) => words.has(text));
}

/** How many tokens the attribute at `index` takes: 0 if there is none. */
export function attributeLength(tokens: readonly Token[], index: number): number {
  const token = tokens[index];
  if (token?.text === '[') return token.inner?.[0]?.text === '[' ? 1 : 0;
  return ATTRIBUTE_WORDS.has(token?.text ?? '') && tokens[index + 1]?.text === '(' ? 2 : 0;
}

/** The first token of each name or type in a row: `unsigned long` and `a::b<c>` count once. */
export function namesIn(tokens: readonly Token[]): Token[] {
  const names: Token[] = [];
  let builtIn = false;
  for (let i = 0, token = tokens[0]; token; token = tokens[i]) {
    const continues = tokens[i - 1]?.text === '::' && names.length > 0 && !tokens[i - 1]?.spaced;
    const skipped = attributeLength(tokens, i);
    if (BUILT_IN.has(token.text)) {
      if (!builtIn) names.push(token);
      builtIn = true;
    } else if (token.kind === 'word' && !isKeyword(token.text) && token.text !== 'typename') {
      if (!continues && !skipped) names.push(token);
    }
    i = Math.max(i + Math.max(1, skipped), afterAngles(tokens, i));
  }
  return names;
}
