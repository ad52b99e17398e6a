// --binary: the program that made a trace, or one for each of several compared traces.
import { basename, relative } from 'node:path';
import { comparedNames } from '../engine/compared-data.ts';
import { InputError } from '../engine/errors.ts';
import type { Scenario } from '../engine/types.ts';
import { readTracedBinary } from '../node/traced-binary.ts';
import { isSymbols, ownFiles, symbolsName } from '../trace/symbols.ts';
import { fileProblem } from './file-problem.ts';

function shortest(path: string): string {
  const near = relative('', path);
  return near.startsWith('..') ? path : near;
}

/** Adds to `paths` where each source lies. */
export async function withBinaries(
  scenario: Scenario,
  binaries: string[],
  paths: Map<string, string>,
): Promise<Scenario> {
  const logs = comparedNames(scenario);
  if (scenario.scene !== 'trace' || (scenario.data === undefined && logs.length === 0))
    throw new InputError('--binary goes with a trace, as in "profile game.log --binary game"');
  if (binaries.length > 1 && binaries.length !== logs.length)
    throw new InputError('give one --binary, or one for each compared trace, in the same order');
  const files = new Map(
    Object.entries(scenario.files ?? {}).filter(([, text]) => !isSymbols(text)),
  );
  const disputed = new Set<string>();
  for (const [index, path] of binaries.entries()) {
    const { symbols, sources, newer } = await readTracedBinary(path).catch((error: unknown) => {
      throw error instanceof Error && 'syscall' in error ? fileProblem('read', path, error) : error;
    });
    files.set(symbolsName(binaries.length > 1 ? (logs[index] ?? '') : basename(path)), symbols);
    for (const [source, text] of Object.entries(sources)) files.set(source, text);
    for (const file of ownFiles(symbols).filter((each) => Object.hasOwn(sources, each.path))) {
      const near = shortest(file.path);
      if ((paths.get(file.name) ?? near) !== near) disputed.add(file.name);
      paths.set(file.name, near);
    }
    for (const source of newer)
      console.error(`note: ${shortest(source)} is newer than ${path}, so its lines may have moved`);
  }
  for (const name of disputed) paths.delete(name);
  return { ...scenario, files: Object.fromEntries(files) };
}
