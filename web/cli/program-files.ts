// From a program's files on disk to a scenario's `data` and `files`. The compiler sees one folder
// and takes no -I, so the files are given names under which each include finds the same file.
import { basename, dirname, posix, relative, resolve } from 'node:path';
import { InputError } from '../engine/errors.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import { fileMeant } from '../program/includes.ts';
import { definesMain, isSourcePath } from '../program/mains.ts';
import { mainFileOf, type Source, type Sources } from '../program/order.ts';
import {
  type DiskFile,
  followIncludes,
  type Include,
  type IncludeGraph,
  withSlashes,
} from './include-graph.ts';

export interface ProgramFiles extends Sources {
  /** Undefined for a compiled program, which knows its own. */
  language: string | undefined;
  /** By a file's name in the program, its path for the user. */
  paths: Map<string, string>;
}

type Names = Map<DiskFile, string>;

const inside = (path: string): string => posix.normalize(path).replace(/^(\.\.\/)+/, '');

function pathFrom(main: DiskFile, file: DiskFile): string {
  return withSlashes(relative(dirname(resolve(main.path)), resolve(file.path)));
}

/** Each header under the name by which it is first included. */
function namesAsIncluded({ files, includes }: IncludeGraph, main: DiskFile, top: string): Names {
  const names: Names = new Map([[main, top]]);
  const nameOf = (file: DiskFile): string => {
    const name = names.get(file) ?? inside(pathFrom(main, file));
    names.set(file, name);
    return name;
  };
  for (const { from, to, written, isBeside } of includes) {
    const folder = posix.dirname(nameOf(from));
    if (!names.has(to)) names.set(to, inside(isBeside ? posix.join(folder, written) : written));
  }
  for (const file of files) nameOf(file);
  return names;
}

/** Each file in its own folders, which keeps two of one name apart. */
function namesAsOnDisk({ files }: IncludeGraph, main: DiskFile, top: string): Names {
  const nameOf = (file: DiskFile): string => {
    const path = pathFrom(main, file);
    const isOutside = path === top || path.startsWith('../');
    return isOutside ? withSlashes(resolve(file.path)).replace(/^[^/]*\//, '') : path;
  };
  return new Map(files.map((file) => [file, file === main ? top : nameOf(file)]));
}

/** Why these names would not make the program that is on disk, if they would not. */
function clashIn(names: Names, includes: Include[]): string | undefined {
  const files = new Map([...names].map(([file, name]) => [name, file]));
  for (const [file, name] of names) {
    const other = files.get(name);
    if (other !== file) return `${file.path} and ${other?.path} would have the same name`;
  }
  const sources = [...files.keys()].map((name): Source => [name, '']);
  // As web/program/toolchain.ts has the compiler search.
  const found = ({ from, written, isQuoted }: Include): string | undefined => {
    const folders = isQuoted ? [posix.dirname(names.get(from) ?? ''), ''] : [''];
    const tried = folders.map((folder) => posix.join(folder, written));
    return tried.find((name) => files.has(name)) ?? fileMeant(written, sources);
  };
  const lost = includes.find((include) => found(include) !== names.get(include.to));
  return lost && `${lost.from.path} includes ${lost.written}, and two files answer to that name`;
}

/** `top` is the name of the main file. */
export function namesIn(graph: IncludeGraph, main: DiskFile, top: string): Names {
  const includes = graph.includes.filter(({ to }) => to !== main);
  let names = namesAsIncluded(graph, main, top);
  if (clashIn(names, includes)) names = namesAsOnDisk(graph, main, top);
  const clash = clashIn(names, includes);
  if (clash) throw new InputError(`${clash}. Rename one, or include it with its folder.`);
  return names;
}

/** By default the main file is the first, unless only a later one defines `main`, as with `*.cpp`. */
export async function programFiles(
  named: [DiskFile, ...DiskFile[]],
  folders: string[],
  chosenLanguage: string | undefined,
  chosenMain?: DiskFile,
): Promise<ProgramFiles> {
  const [first, ...later] = named;
  if (isCompiled(first.text)) {
    const files = Object.fromEntries(later.map(({ path, text }) => [basename(path), text]));
    return { data: first.text, files, language: undefined, paths: new Map() };
  }
  const candidates = [first, ...later.filter(({ path }) => isSourcePath(path))];
  const main = chosenMain ?? candidates.find(({ text }) => definesMain(text)) ?? first;
  const language = chosenLanguage ?? (main.path.endsWith('.c') ? 'c' : 'c++');
  const graph = await followIncludes([main, ...named.filter((file) => file !== main)], folders);
  const names = namesIn(graph, main, mainFileOf(language));
  const others = [...names].filter(([file]) => file !== main);
  return {
    data: main.text,
    files: Object.fromEntries(others.map(([{ text }, name]) => [name, text])),
    language,
    paths: new Map([...names].flatMap(([{ path }, name]) => (path === '-' ? [] : [[name, path]]))),
  };
}
