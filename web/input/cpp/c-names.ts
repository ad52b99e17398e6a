// C is read by the rules for C++, once its names that are keywords in C++ have been marked.
import { Refusal } from './refusal.ts';
import type { Token } from './tokens.ts';

const MARK = '$c';
const ONLY_CPP = new Set(
  (
    'and and_eq bitand bitor bool catch char8_t char16_t char32_t class co_await co_return ' +
    'co_yield compl concept consteval constinit decltype delete explicit export false final ' +
    'friend mutable namespace new noexcept not not_eq nullptr operator or or_eq override private ' +
    'protected public requires template this throw true try typeid typename using virtual ' +
    'wchar_t xor xor_eq'
  ).split(' '),
);
/** These predefined macros stand for keywords of C++. */
const SPELLINGS: Record<string, string> = { bool: '_Bool', decltype: '__typeof__' };

export const marked = (name: string): string => name + MARK;

export const asWritten = (text: string): string => text.replace(/(?<=\w)\$c(?![\w$])/g, '');

/** Whether something begins here that no C compiler would take. */
function beginsCpp([first, second, third]: Token[]): boolean {
  if (first?.kind !== 'word') return false;
  if (second?.text === '::') return third?.kind === 'word' && !/gnu|clang|msvc/.test(first.text);
  if (first.text === 'template') return second?.text === '<' && third?.kind === 'word';
  const isKey = /^(class|namespace|using)$/.test(first.text) && second?.kind === 'word';
  return isKey && /^[{:=]$/.test(third?.text ?? '');
}

export function markNames(tokens: Token[]): void {
  let brackets = 0;
  for (const [i, token] of tokens.entries()) {
    const { text, from } = token;
    brackets += Number(text === '(') - Number(text === ')');
    if (brackets === 0 && beginsCpp(tokens.slice(i, i + 3)))
      throw new Refusal('this is C++, not C: set language=c++', token);
    if (ONLY_CPP.has(text) && !from?.has(SPELLINGS[text] ?? '')) token.text = marked(text);
  }
}
