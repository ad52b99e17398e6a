// Where a program's files lie for the compiler, and how their includes are found.
import type { Source } from './order.ts';

export const OWN = '/src/';
/** It lies deep, so that an include which begins with ../ still leads to a place of its own. */
export const ALIASES = '/tmp/aliases/1/2/3/4/';
export const SYSTEM_FOLDERS = [
  '/usr/include/wasm32-wasip1/c++/v1/',
  '/usr/include/c++/v1/',
  '/usr/include/wasm32-wasip1/',
  '/usr/include/',
];

export function normalPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

/** A file's name as its user knows it: `main.cpp`, or `__vector/vector.h`. */
export function shownName(path: string): string {
  const whole = normalPath(path);
  const folder = [OWN, ...SYSTEM_FOLDERS].find((each) => whole.startsWith(each));
  return whole.slice(folder?.length ?? 0);
}

const PROSE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|R"(\w{0,16})\([\s\S]*?(?:\)\1"|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'/g;

/** The text with a space for each comment and literal. Much quicker than `bareCode`. */
export const withoutProse = (text: string): string => text.replace(PROSE, ' ');

/** The text with its comments and literals blanked, and every line in its place. */
export function bareCode(text: string): string {
  const blank = ({ length }: string): string => ' '.repeat(length);
  return text.replace(PROSE, (found) =>
    found.includes('\n') ? found.replace(/[^\n]+/g, blank) : blank(found),
  );
}

export function includedNames(sources: Source[]): Set<string> {
  const include = /^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"]/gm;
  const found = sources.flatMap(([, text]) => [...text.matchAll(include)]);
  return new Set(found.map(([, name = '']) => name));
}

/** The file whose path ends most like an included name, if one alone does. */
export function fileMeant(included: string, sources: Source[]): string | undefined {
  const wanted = included.split('/').reverse();
  const likeness = (name: string): number => {
    const parts = name.split('/').reverse();
    const unlike = wanted.findIndex((part, index) => part !== parts[index]);
    return unlike < 0 ? wanted.length : unlike;
  };
  const [best, second] = sources
    .map(([name]) => ({ name, score: likeness(name) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score > (second?.score ?? 0) ? best.name : undefined;
}

/**
 * Files that are dropped on a page lose their folders, and those from a project keep too many.
 * These headers, which are searched last, lead `<tsl/robin_map.h>` to robin_map.h, or to
 * include/tsl/robin_map.h.
 */
export function aliasesFor(sources: Source[]): Source[] {
  return [...includedNames(sources)].flatMap((included): Source[] => {
    const [path, meant] = [normalPath(ALIASES + included), fileMeant(included, sources)];
    return meant && path.startsWith('/tmp/aliases/') ? [[path, `#include "${OWN}${meant}"\n`]] : [];
  });
}

/**
 * The system headers that a file includes before anything that could change their meaning.
 * Compiling those ahead changes nothing but the time that the file takes.
 */
export function leadingIncludes(text: string, isSystem: (name: string) => boolean): string[] {
  const harmless =
    /\s+|\/\/.*(?<!\\\s*)\n|\/\*[\s\S]*?\*\/|#[ \t]*pragma[ \t]+GCC[ \t]+(?:optimize|target)\b.*|#[ \t]*include[ \t]*<([^>\n]+)>/gy;
  const names = [...text.matchAll(harmless)].flatMap(([, name]) => name ?? []);
  const own = names.findIndex((name) => !isSystem(name));
  return own < 0 ? names : names.slice(0, own);
}
