// What clang and the linker say, placed in the user's files and put plainly.
import type { Diagnostic } from '../engine/types.ts';
import { bareCode, normalPath, OWN, shownName } from './includes.ts';
import type { Source } from './order.ts';

const LONGEST_MESSAGE = 1000;
const MOST_NOTES = 4;

const NO_JUMPS = 'setjmp and longjmp cannot run here';
/** By what the compiler says, the reason that it cannot know. */
const ADVICE: [RegExp, string][] = [
  [
    /'(\w*intrin\w*|cpuid|mm_malloc|arm_\w+)\.h' file not found|__builtin_ia32_/,
    'x86 and ARM intrinsics cannot run here, since programs are compiled for wasm32. ' +
      '<wasm_simd128.h> has its 128-bit vectors',
  ],
  [
    /'(windows|winsock2?|conio|direct|io|tchar|process|dos|graphics)\.h' file not found/i,
    'Windows and DOS headers are not available: programs run on wasm32 with the standard library',
  ],
  [
    /'(linux|mach|sys|net|netinet|asm)\/.*' file not found|'(termios|netdb|n?curses)\.h' file not/,
    'There is no operating system here: programs run on wasm32 with the standard library',
  ],
  [
    /'(ext|bits|tr1)\/.*' file not found/,
    'That header belongs to GCC’s library. This is libc++, with <bits/stdc++.h> added',
  ],
  [
    /^recursive template instantiation exceeded/,
    'If the recursion does end, it is deeper than the compiler can go here',
  ],
  [/' file not found/, 'If it is yours or a library’s, add it to the program’s files'],
  [
    /^invalid instruction|in asm$|inline asm/,
    'Assembly cannot run here, since programs are compiled for wasm32',
  ],
];

function plainly(said: string): string {
  if (/^Setjmp\/longjmp support/.test(said)) return NO_JUMPS;
  const message = said.replaceAll(OWN, '').replace(/\bstd::__\d::/g, 'std::');
  const advice = ADVICE.find(([sign]) => sign.test(message))?.[1];
  const cut = message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message;
  return advice ? `${cut}. ${advice}.` : cut;
}

type Place = Pick<Diagnostic, 'file' | 'line' | 'column'>;

/** Undefined outside the user's files. Clang counts a column in bytes, and an editor does not. */
function ownPlace(path: string, line: number, bytes: number, sources: Source[]): Place | undefined {
  const source = sources.find(([name]) => OWN + name === normalPath(path));
  if (!source) return undefined;
  const text = source[1].split('\n')[line - 1] ?? '';
  const before = new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, bytes - 1));
  return { file: source[0], line, column: before.length + 1 };
}

interface Remark {
  severity: Diagnostic['severity'];
  message: string;
  /** As `vector:12:3`. */
  where: string;
  own: Place | undefined;
  /** The user's line that included its file. */
  includer: Place | undefined;
}

/** Each error or warning, followed by its notes. */
function remarksIn(messages: string, sources: Source[]): [Remark, ...Remark[]][] {
  const groups: [Remark, ...Remark[]][] = [];
  let includer: Place | undefined;
  for (const text of messages.split('\n')) {
    const [, from, fromLine] = /^In file included from (.*):(\d+):$/.exec(text) ?? [];
    if (from) includer = ownPlace(from, Number(fromLine), 1, sources) ?? includer;
    const [, path = '', line, column, kind, said = ''] =
      /^(?:([^:]*):(\d+):(\d+): |[\w+-]+: )?(?:fatal )?(error|warning|note): (.*)/.exec(text) ?? [];
    if (!kind || said.startsWith('too many errors emitted')) continue;
    const remark: Remark = {
      severity: kind as Remark['severity'],
      message: plainly(said),
      where: path.startsWith('/') ? `${shownName(path)}:${line}:${column}` : '',
      own: ownPlace(path, Number(line), Number(column), sources),
      includer,
    };
    if (kind === 'note') groups.at(-1)?.push(remark);
    else groups.push([remark]);
  }
  return groups;
}

/** What is wrong inside a library header is placed at the user's line that led there. */
export function compilerDiagnostics(
  messages: string,
  unit: string,
  sources: Source[],
): Diagnostic[] {
  const blamed = new Set<string>();
  return remarksIn(messages, sources).flatMap(([first, ...notes]) => {
    const { severity, own, includer, where } = first;
    const mine = notes.filter((note) => note.own);
    const cause = mine.find(({ message }) => /(requested|required) here/.test(message)) ?? mine[0];
    const place = own ?? cause?.own ?? includer ?? { file: unit, line: 1, column: 1 };
    if (!own && severity === 'error') {
      // One mistake can upset a library in twenty places, and clang tells the way to each only once.
      if (blamed.has(JSON.stringify(place)) || (!cause && blamed.size > 0)) return [];
      blamed.add(JSON.stringify(place));
    }
    const inside = own || !where || first.message === NO_JUMPS ? '' : ` (in ${where})`;
    const related = mine
      .filter((note, index) => index === 0 || note.where !== mine[index - 1]?.where)
      .slice(0, MOST_NOTES)
      .map(
        (note): Diagnostic => ({ ...place, ...note.own, severity: 'note', message: note.message }),
      );
    return [{ ...place, severity, message: first.message + inside }, ...related];
  });
}

/** A name that follows a type is being declared. */
const AFTER_TYPE = /\b(?!(?:return|else|do)\b)\w+(?:\s+|[*&>]+\s+|\s+[*&]+)$/;

/**
 * Where a symbol is first used or declared in `unit`, or else where any file mentions it. The
 * linker knows no lines.
 */
function mentionOf(symbol: string, used: boolean, unit: string, sources: Source[]): Place {
  const path = symbol.replace(/\(.*|<.*>/g, '');
  const name = /operator|\w+(?=\W*$)/.exec(path)?.[0] ?? '';
  const ordered = [...sources].sort(([a], [b]) => Number(b === unit) - Number(a === unit));
  for (const [file, text] of name ? ordered : []) {
    const code = bareCode(text);
    const all = [...code.matchAll(new RegExp(`\\b${name}\\b`, 'g'))].map(({ index }) => index);
    const isUse = (at: number): boolean => !AFTER_TYPE.test(code.slice(Math.max(0, at - 80), at));
    const at = all.find((each) => isUse(each) === used) ?? all[0];
    if (at === undefined) continue;
    const lines = text.slice(0, at).split('\n');
    return { file, line: lines.length, column: (lines.at(-1) ?? '').length + 1 };
  }
  return { file: unit, line: 1, column: 1 };
}

function whyUndefined(symbol: string): string {
  if (/^_*(sig)?(set|long)jmp$/.test(symbol)) return NO_JUMPS;
  if (/^(fork|system|popen|exec[lv]p?e?|pipe|socket|tmpfile|wait(pid)?)$/.test(symbol))
    return `${symbol} cannot run here: a program has no other processes, no files and no network`;
  const [, type] = /^(?:vtable|typeinfo) for (.*)/.exec(symbol) ?? [];
  if (type) return `a virtual function of ${type} is declared, but no file defines it`;
  return `${symbol} is used, but no file defines it`;
}

export const objectOf = (unit: string): string => `/tmp/objects/${unit}.o`;

export function linkerDiagnostics(messages: string, sources: Source[]): Diagnostic[] {
  const main = sources[0]?.[0] ?? '';
  const found = new Map<string, Diagnostic>();
  for (const report of messages.split(/^wasm-ld: /m).slice(1)) {
    const units = [...report.matchAll(/\/tmp\/objects\/(.*?)\.o(?=:|$)/gm)].map(([, unit]) => unit);
    const [, fault, symbol = ''] =
      /(undefined symbol|duplicate symbol|signature mismatch): (.*)/.exec(report) ?? [];
    const name = plainly(symbol).replace(/^__(main_argc_argv|original_main|main_void)$/, 'main');
    const files = units.join(' and ');
    const message =
      {
        'undefined symbol': whyUndefined(name),
        'duplicate symbol': `${name} is defined twice, in ${files}`,
        'signature mismatch': `${name} is declared with other parameters or another result than it is defined with`,
      }[fault ?? ''] ?? plainly(report.replace(/^\w+: /, '').trim());
    const severity = fault || report.startsWith('error') ? 'error' : 'warning';
    const place = mentionOf(name, fault === 'undefined symbol', units.at(-1) ?? main, sources);
    found.set(message, { ...place, severity, message });
  }
  return [...found.values()];
}
