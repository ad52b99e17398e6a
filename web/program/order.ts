// All that a compiled program depends on: its sources, and the params that reach the compiler.
import { InputError, quoted } from '../engine/errors.ts';
import { normalised } from '../engine/line-ends.ts';
import { parseDefines } from './defines.ts';

export const BUILD_PARAMS = ['language', 'optimise', 'defines', 'library'] as const;
export type BuildSettings = Record<(typeof BUILD_PARAMS)[number], string>;

/** As a scenario holds them. */
export interface Sources {
  data: string;
  files: Record<string, string>;
}

export type Source = [name: string, text: string];

export interface Order extends BuildSettings {
  /** The main file, and then the others by name. */
  sources: [Source, ...Source[]];
}

const LONGEST = 16_000_000;

export const mainFileOf = (language: string): string => (language === 'c' ? 'main.c' : 'main.cpp');

function checkNames(names: string[], main: string): void {
  const taken = new Set([main]);
  const refusal = (name: string, why: string): InputError =>
    new InputError(`files: the name ${quoted(name)} ${why}`);
  for (const name of names) {
    if (name.split('/').some((part) => ['', '.', '..'].includes(part))) {
      throw refusal(name, 'must be a relative path without "..", such as tsl/robin_map.h');
    }
    if (/[\p{Cc}\\"<>:]/u.test(name))
      throw refusal(name, 'cannot hold \\ " < > : or control characters');
    if (name === main) throw refusal(name, 'is that of the main file, whose text is the data');
    if (taken.has(name)) throw refusal(name, 'is given twice');
    taken.add(name);
  }
  for (const name of taken) {
    if (names.some((other) => other.startsWith(`${name}/`)))
      throw refusal(name, 'is both a file and a folder');
  }
}

/** Orders that give the same program come out equal, however their sources were saved. */
export function orderFor({ data, files }: Sources, params: Partial<BuildSettings>): Order {
  const { language = 'c++', optimise = '0', defines = '', library = 'over' } = params;
  const others = Object.entries(files)
    .map(([name, text]): Source => [name.replace(/^(\.\/)+/, ''), normalised(text)])
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const main = mainFileOf(language);
  checkNames(
    others.map(([name]) => name),
    main,
  );
  if (others.reduce((sum, [, text]) => sum + text.length, data.length) > LONGEST)
    throw new InputError('a program’s sources are limited to 16 MB');
  const sources: Order['sources'] = [[main, normalised(data)], ...others];
  return { language, optimise, defines: parseDefines(defines).join(', '), library, sources };
}

export function keyOf(order: Order): string {
  return JSON.stringify([...BUILD_PARAMS.map((name) => order[name]), order.sources]);
}
