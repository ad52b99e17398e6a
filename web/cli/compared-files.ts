// From several --data and `--compare "data=a|b"` to a scenario's `files`.
import { basename } from 'node:path';
import { InputError, unknownWord } from '../engine/errors.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import { mainFileOf } from '../program/order.ts';
import { byName } from './header-files.ts';
import { type DiskFile, followIncludes } from './include-graph.ts';
import { programFiles } from './program-files.ts';

interface ComparedFiles {
  files: Record<string, string>;
  /** By a file's name in the scenario, its path for the user. */
  paths: Map<string, string>;
}

/** A name is a path as --data has it, or else the last part of one. */
function fileNamed(name: string, given: DiskFile[]): DiskFile {
  const exact = given.find(({ path }) => path === name);
  const [file, other] = exact ? [exact] : given.filter(({ path }) => basename(path) === name);
  if (file && other)
    throw new InputError(
      `both ${file.path} and ${other.path} are called ${name}. Compare by path.`,
    );
  if (file) return file;
  const paths = given.map(({ path }) => path);
  throw unknownWord('file to compare', name, paths);
}

/** Each source brings what it includes. Files that are not compared belong to every program. */
async function addProgramParts(
  { files, paths }: ComparedFiles,
  compared: DiskFile[],
  shared: DiskFile[],
  folders: string[],
): Promise<void> {
  for (const main of compared.filter(({ text }) => !isCompiled(text))) {
    const program = await programFiles([main, ...shared], folders, undefined, main);
    program.paths.delete(mainFileOf(program.language ?? ''));
    for (const [name, text] of Object.entries(program.files)) {
      const path = program.paths.get(name) ?? name;
      if (Object.hasOwn(files, name) && files[name] !== text) {
        throw new InputError(
          `compared programs share their other files, but ${paths.get(name)} and ${path} are ` +
            `both ${name}. Compile each with "cachewalk compile", and compare the .cwp files.`,
        );
      }
      files[name] = text;
      paths.set(name, path);
    }
  }
}

/** Each header brings what it includes. Files that are not compared belong to all. */
async function addHeaders(
  { files }: ComparedFiles,
  compared: Map<string, DiskFile>,
  shared: DiskFile[],
  folders: string[],
): Promise<void> {
  for (const [top, main] of compared) {
    const graph = await followIncludes([main, ...shared], folders);
    for (const [name, { path, text }] of byName(graph, main, top)) {
      if (Object.hasOwn(files, name) && files[name] !== text) {
        throw new InputError(
          `compared headers share what they include, but ${path} is not the only ${name}. ` +
            'Compare them by path, each in a folder of its own.',
        );
      }
      files[name] = text;
    }
  }
}

export async function comparedFiles(
  scene: string,
  names: string[],
  given: DiskFile[],
  folders: string[],
): Promise<ComparedFiles> {
  const compared = new Map(names.map((name) => [name, fileNamed(name, given)]));
  const mains = [...compared.values()];
  const result = {
    files: Object.fromEntries([...compared].map(([name, { text }]) => [name, text])),
    paths: new Map([...compared].map(([name, { path }]) => [name, path])),
  };
  const others = given.filter((file) => !mains.includes(file));
  if (scene === 'program') await addProgramParts(result, mains, others, folders);
  else if (scene === 'struct') await addHeaders(result, compared, others, folders);
  else for (const { path } of others) console.error(`note: --compare leaves out ${path}`);
  return result;
}
