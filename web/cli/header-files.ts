// From headers and folders on disk to the `data` and `files` of the scene struct.
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../engine/errors.ts';
import type { Scenario } from '../engine/types.ts';
import { Headers } from '../input/cpp/headers.ts';
import { areC, isHeaderPath, isUnseen, mayHoldTypes } from '../input/header-names.ts';
import { isSourcePath } from '../program/mains.ts';
import { diskFile } from './data-files.ts';
import { fileProblem } from './file-problem.ts';
import { type DiskFile, followIncludes, type IncludeGraph, withSlashes } from './include-graph.ts';
import { namesIn } from './program-files.ts';

const MOST_FILES = 2000;

/** A file of a folder. One that defines no type still tells the language. */
type Found = DiskFile & { isOfFolder?: true };

async function pathsUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw fileProblem('read', folder, error);
  });
  const paths: string[] = [];
  for (const entry of entries.filter(({ name }) => !isUnseen(name))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) paths.push(...(await pathsUnder(path)));
    else if (isHeaderPath(path) || isSourcePath(path)) paths.push(path);
    if (paths.length > MOST_FILES)
      throw new InputError(`${folder} has more than 2,000 C and C++ files. Name a part of it.`);
  }
  return paths.sort();
}

/** A folder stands for the C and C++ files in it. */
export async function filesAt(paths: string[]): Promise<Found[]> {
  const files: Found[] = [];
  for (const path of paths) {
    const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
    if (!isFolder || /\.dSYM[/\\]?$/i.test(path)) {
      files.push(await diskFile(path));
      continue;
    }
    const inside = await pathsUnder(path);
    if (inside.length === 0) throw new InputError(`${path} has no C or C++ files`);
    for (const each of inside) files.push({ ...(await diskFile(each)), isOfFolder: true });
  }
  return files;
}

/** By the names under which they are included. `main` is called `top`. */
export const byName = (graph: IncludeGraph, main: DiskFile, top: string): Map<string, DiskFile> =>
  new Map([...namesIn(graph, main, top)].map(([file, name]) => [name, file]));

/** By their paths from the folder that holds them all. */
function byPath(files: DiskFile[]): Map<string, DiskFile> {
  const paths = files.map(({ path }) => withSlashes(resolve(path)));
  let top = paths[0] ?? '';
  do top = top.replace(/[^/]*\/?$/, '');
  while (!paths.every((path) => path.startsWith(top)));
  return new Map(files.map((file, i) => [paths[i]?.slice(top.length) ?? '', file]));
}

/** Paths say best where a file is. Where they leave an include in doubt, its own words name it. */
function namedFiles(graph: IncludeGraph, main: DiskFile): Map<string, DiskFile> {
  const files = byPath(graph.files);
  const names = new Map([...files].map(([name, file]) => [file, name]));
  const headers = new Headers('', Object.fromEntries([...files.keys()].map((name) => [name, ' '])));
  const isClear = graph.includes.every(
    ({ from, to, written, isQuoted }) =>
      headers.find(written, isQuoted, headers.named(names.get(from)))?.name === names.get(to),
  );
  return isClear ? files : byName(graph, main, basename(main.path));
}

export async function headerScenario(
  base: Scenario,
  given: [Found, ...Found[]],
  folders: string[],
): Promise<Scenario> {
  const [first = given[0], ...others] = given.filter(
    ({ path, text, isOfFolder }) => !isOfFolder || mayHoldTypes(path, text),
  );
  const graph = await followIncludes([first, ...others], folders);
  // An included file may rely on its includer, so a folder is not read from there.
  const included = new Set(graph.includes.map(({ to }) => to));
  const main = (first.isOfFolder && graph.files.find((file) => !included.has(file))) || first;
  const all = namedFiles(graph, main);
  // Among others, the first file has a name too, by which they include it.
  const texts = all.size > 1 ? [...all].map(([name, { text }]) => [name, text]) : [];
  const language = areC(given.map(({ path }) => path)) && { language: 'c' };
  return {
    ...base,
    params: { ...language, ...base.params },
    data: main.text,
    files: { ...base.files, ...Object.fromEntries(texts) },
  };
}
