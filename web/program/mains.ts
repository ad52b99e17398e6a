// Which of a scenario's files are programs of their own, and so no part of another.

import { isCompiled } from '../engine/is-compiled.ts';
import { bareCode, fileMeant, includedNames, withoutProse } from './includes.ts';
import type { Source, Sources } from './order.ts';

const MAIN = /\bmain\s*\([^;{]*\)[^;{]*\{/;

export const isSourcePath = (path: string): boolean => /\.(c|cc|cpp|cxx|c\+\+)$/i.test(path);

export const definesMain = (text: string): boolean => MAIN.test(withoutProse(text));

/** A library may keep a test behind `#ifdef`, and a class may have a method of that name. */
function alwaysDefinesMain(text: string): boolean {
  const code = /\bmain\b/.test(text) ? bareCode(text) : '';
  return [...code.matchAll(/\b(?:int|auto|signed)\s+main\s*\([^;{]*\)[^;{]*\{/g)].some(
    ({ index }) => {
      const count = (pattern: RegExp): number => code.slice(0, index).match(pattern)?.length ?? 0;
      return count(/^\s*#\s*if/gm) === count(/^\s*#\s*endif/gm) && count(/\{/g) === count(/\}/g);
    },
  );
}

/** The names of those that are compiled, or that have a `main` although `data` has one. */
export function otherPrograms({ data, files }: Sources): string[] {
  const all = Object.entries(files);
  const sources = all.filter(([, text]): boolean => !isCompiled(text));
  let mains = sources.filter(([name, text]) => isSourcePath(name) && alwaysDefinesMain(text));
  if (mains.length > 0) {
    const includers: Source[] = [['', data], ...sources];
    const included = [...includedNames(includers)].map((name) => fileMeant(name, sources));
    const hasOwn = isCompiled(data) || definesMain(data);
    mains = mains.filter(([name]) => hasOwn && !included.includes(name));
  }
  return all
    .filter((file) => !sources.includes(file) || mains.includes(file))
    .map(([name]) => name);
}
