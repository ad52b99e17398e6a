// C and C++ text as tokens, without its comments.
import { OverLimit, type Place, Refusal } from './refusal.ts';

/** What pragmas have said about the classes that follow them. */
export interface Packing {
  pack: number;
  /** A pragma that changes layouts in a way that is not supported. */
  obstacle?: string;
}

export interface Token extends Place {
  kind: 'word' | 'number' | 'literal' | 'mark';
  text: string;
  /** Offsets in the text; for a token from a macro, those of the whole call. */
  start: number;
  end: number;
  startsLine: boolean;
  spaced: boolean;
  /** The macros that it came out of. */
  from?: ReadonlySet<string>;
  packing?: Packing;
  /** Its place among the tokens that are left after preprocessing. */
  index: number;
  /** For an opening bracket, once brackets are matched: what is inside, and the closing one. */
  inner?: Token[];
  close?: Token;
}

export const MOST_TOKENS = 300_000;

/** Ten times as fast as a spread that adds a member, which gives each copy a slow shape. */
export function copyOf(token: Token): Token {
  const { kind, text, line, column, start, end, startsLine, spaced, from, packing, index } = token;
  const { file } = token;
  return { kind, text, file, line, column, start, end, startsLine, spaced, from, packing, index };
}

// An unclosed quote runs to the end of its line, as it does for a compiler inside `#if 0`.
const PATTERNS: [Token['kind'], RegExp][] = [
  ['literal', /(?:u8|[uUL])?(?:"(?:[^"\\\n]+|\\[\s\S]){0,9999}"?|'(?:[^'\\\n]+|\\.){0,99}'?)/y],
  ['word', /[\p{L}_$][\p{L}\p{N}\p{M}_$]{0,999}/uy],
  ['number', /\.?\d(?:[eEpP][-+]|'\w|[\w.]){0,999}/y],
  ['mark', /\.\.\.|<=>|<<=|::|->|##|&&|\|\||<<|>>|\+\+|--|[-+*/%^&|<>=!]=|[\s\S]/uy],
];
const RAW_STRING = /(?:u8|[uUL])?R"([^\s()\\]{0,16})\(/y;
// Text copied from a web page or a chat brings zero-width spaces and code fences along.
const BLANK = /[^\S\n]+|[\u200b-\u200d]|\\[ \t]*\n|```.*/y;

function lengthAt(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0].length ?? 0;
}

/** The end of the comment that starts at `offset`, or `offset` if none does. */
function commentEnd(text: string, offset: number, place: Place): number {
  if (text.startsWith('/*', offset)) {
    const close = text.indexOf('*/', offset + 2);
    if (close < 0) throw new Refusal('this comment is never closed', place);
    return close + 2;
  }
  if (!text.startsWith('//', offset)) return offset;
  let end = text.indexOf('\n', offset);
  while (end > 0 && text[end - 1] === '\\') end = text.indexOf('\n', end + 1);
  return end < 0 ? text.length : end;
}

function tokenAt(text: string, offset: number, place: Place): [Token['kind'], number] {
  RAW_STRING.lastIndex = offset;
  const raw = RAW_STRING.exec(text);
  if (raw) {
    const ending = `)${raw[1]}"`;
    const close = text.indexOf(ending, offset);
    if (close < 0) throw new Refusal('this raw string is never closed', place);
    return ['literal', close + ending.length];
  }
  for (const [kind, pattern] of PATTERNS) {
    const length = lengthAt(pattern, text, offset);
    if (length > 0) return [kind, offset + length];
  }
  return ['mark', offset + 1];
}

/** Tokens of text that is not the user's own have line 0. */
export function tokenise(text: string, users = true, file?: string): Token[] {
  const tokens: Token[] = [];
  let [line, lineStart, startsLine, spaced] = [1, 0, true, false];
  for (let start = 0, end = 0; start < text.length; start = end) {
    const place = { file, line: users ? line : 0, column: start - lineStart + 1 };
    const isBreak = text[start] === '\n';
    end = start + (isBreak ? 1 : lengthAt(BLANK, text, start));
    if (end === start) end = commentEnd(text, start, place);
    if (end > start) {
      startsLine ||= isBreak;
      spaced = true;
    } else {
      const [kind, stop] = tokenAt(text, start, place);
      end = stop;
      const word = text.slice(start, end);
      const { line, column } = place;
      tokens.push({
        kind,
        text: word,
        file,
        line,
        column,
        start,
        end,
        startsLine,
        spaced,
        index: 0,
      });
      if (tokens.length > MOST_TOKENS) throw new OverLimit('the limit is 300,000 tokens', place);
      startsLine = spaced = false;
    }
    for (let offset = start; offset < end; offset++) {
      if (text[offset] === '\n') [line, lineStart] = [line + 1, offset + 1];
    }
  }
  return tokens;
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const DEEPEST = 100;
const DEEPEST_ANGLES = 32;

/** Folds what lies between brackets into the opening one. */
export function matchBrackets(tokens: Token[]): Token[] {
  const top: Token[] = [];
  const open: Token[] = [];
  for (const [index, original] of tokens.entries()) {
    const token = copyOf(original);
    token.index = index;
    const isMark = token.kind === 'mark';
    if (isMark && token.text.length === 1 && ')]}'.includes(token.text)) {
      const group = open.pop();
      if (!group) throw new Refusal(`this ${token.text} closes nothing`, token);
      if (CLOSERS[group.text] !== token.text) {
        throw new Refusal(
          `this ${group.text} is closed by ${token.text} in line ${token.line}`,
          group,
        );
      }
      group.close = token;
      continue;
    }
    (open.at(-1)?.inner ?? top).push(token);
    if (!isMark || !CLOSERS[token.text]) continue;
    token.inner = [];
    if (open.push(token) > DEEPEST)
      throw new OverLimit('brackets are limited to 100 levels', token);
  }
  const unclosed = open.at(-1);
  if (unclosed) throw new Refusal(`this ${unclosed.text} is never closed`, unclosed);
  return top;
}

/** As code, with spaces where the text had them or where tokens would run together. */
export function textOf(tokens: readonly Token[]): string {
  const pieces = tokens.map((token, index) => {
    const joins = token.kind !== 'mark' && tokens[index - 1]?.kind !== 'mark';
    const space = index > 0 && (token.spaced || joins || token.from) ? ' ' : '';
    const inner = token.inner ? textOf(token.inner) + CLOSERS[token.text] : '';
    return space + token.text + inner;
  });
  return pieces.join('');
}

/** The index after the `>` that closes the template arguments at `open`; `open` if there are none. */
export function afterAngles(tokens: readonly Token[], open: number): number {
  if (tokens[open]?.text !== '<' || tokens[open - 1]?.kind !== 'word') return open;
  const takesDefaults = tokens[open - 1]?.text === 'template';
  let depth = 0;
  for (let i = open; i < Math.min(tokens.length, open + 500); i++) {
    const text = tokens[i]?.text;
    if (text === ';' || (text === '=' && !takesDefaults)) break;
    if (text === '<' && tokens[i - 1]?.kind === 'word') depth++;
    if (text === '>' || text === '>>') depth -= text.length;
    if (depth <= 0) return i + 1;
    if (depth > DEEPEST_ANGLES)
      throw new OverLimit('template arguments are limited to 32 levels', tokens[open]);
  }
  return open;
}

/** The first of `texts` from `start` on, outside template arguments; the length if there is none. */
export function findOutside(tokens: readonly Token[], texts: string[], start = 0): number {
  let i = start;
  while (i < tokens.length && !texts.includes(tokens[i]?.text ?? '')) {
    i = Math.max(i + 1, afterAngles(tokens, i));
  }
  return i;
}

export function splitAtCommas(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [];
  for (let start = 0; start < tokens.length; ) {
    const end = findOutside(tokens, [','], start);
    parts.push(tokens.slice(start, end));
    start = end + 1;
  }
  return parts;
}
