// A traced binary as a scenario holds it: a table in `files`, beside the sources that it names.
import { lastPart } from '../engine/last-part.ts';
import { beginningOf } from '../engine/long-text.ts';
import { readTable } from '../engine/table.ts';

export interface OwnFile {
  /** In the table, from 1. */
  number: number;
  path: string;
  /** The path without the folders that all of the user's files share. */
  name: string;
}

/** Of one binary. A scenario has room for 2,000 files. */
export const MOST_SOURCES = 1900;
export const LARGEST_SOURCE = 4_000_000;

/** Where compilers and the system keep their headers, and where the C library was built. */
const LIBRARY = new RegExp(
  [
    '^/usr/(local/)?(include|lib\\w*|bin)/|^/(nix/store|Library|Applications)/|(^|/)<[^/]*>$',
    '/include/c\\+\\+/|/lib\\w*/(gcc|clang)/|(^|/)(sysroot|sysdeps|libgcc|csu)/|^/rustc/',
  ].join('|'),
);

export const isSymbols = (text: string): boolean =>
  /^\uFEFF?#cachewalk symbols /.test(beginningOf(text));

/** The name in `files` of the table for a binary, or for one of several compared logs. */
export const symbolsName = (owner: string): string => `${owner}.symbols`;

function rowsOf(symbols: string, pattern: RegExp): string[] {
  return readTable(symbols.match(pattern)?.join('\n') ?? '').map(([, cell = '']) => cell);
}

export function binaryName(symbols: string): string {
  return lastPart(rowsOf(symbols, /^binary\t.*/m)[0] ?? '');
}

export function ownFiles(symbols: string): OwnFile[] {
  const own = rowsOf(symbols, /^file\t.*/gm)
    .map((path, index) => ({ number: index + 1, path }))
    .filter(({ path }) => path !== '' && !LIBRARY.test(path));
  let folder = own[0]?.path.replace(/[^/]*$/, '') ?? '';
  while (!own.every(({ path }) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, '');
  return own.map((file) => ({ ...file, name: file.path.slice(folder.length) }));
}

/** How many of their last parts agree. A whole path has to agree in all. */
function likeness(path: string, given: string): number {
  if (path === given) return Infinity;
  if (given.startsWith('/')) return 0;
  const [ours, theirs] = [path.split('/').reverse(), given.split('/').reverse()];
  const differing = theirs.findIndex((part, index) => part !== ours[index]);
  return differing < 0 ? theirs.length : differing;
}

function likeliest(names: string[], score: (name: string) => number): string | undefined {
  const best = Math.max(1, ...names.map(score));
  const [first, second] = names.filter((name) => score(name) === best);
  return second === undefined ? first : undefined;
}

function byLastPart(paths: string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of new Set(paths))
    groups.set(lastPart(path), [...(groups.get(lastPart(path)) ?? []), path]);
  return groups;
}

/** By a source's path, the given name that means it. A name that could mean two means neither. */
export function matchSources(paths: string[], given: string[]): Map<string, string> {
  const [matches, offers] = [new Map<string, string>(), byLastPart(given)];
  for (const [last, namesakes] of byLastPart(paths)) {
    for (const path of namesakes) {
      const name = likeliest(offers.get(last) ?? [], (each) => likeness(path, each));
      if (name !== undefined && likeliest(namesakes, (each) => likeness(each, name)) === path)
        matches.set(path, name);
    }
  }
  return matches;
}

/** The file that Valgrind says it ran. */
export function commandOf(log: string): string | undefined {
  const path = /^==\d+== Command: ((?:\\.|\S)+)/m.exec(beginningOf(log).slice(0, 4096))?.[1];
  return path && lastPart(path.replace(/\\(.)/g, '$1'));
}
