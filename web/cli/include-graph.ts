// The files on disk that a program consists of: those that were named, and all that they include.
// Conditions are not evaluated, so a header that is not found is left for the compiler to report.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { parseTar } from 'nanotar';
import { InputError } from '../engine/errors.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import { packagedFolder } from '../node/compiler-thread.ts';
import { GCC_HEADERS } from '../program/gcc-headers.ts';
import { fileMeant, SYSTEM_FOLDERS } from '../program/includes.ts';
import type { Source } from '../program/order.ts';
import { SYSROOT } from '../program/release.ts';
import { readText } from './text-files.ts';

export interface DiskFile {
  /** As its user would write it. */
  path: string;
  text: string;
}

export interface Include {
  from: DiskFile;
  to: DiskFile;
  /** What stands between the quotes or the brackets. */
  written: string;
  isQuoted: boolean;
  /** Whether it was found from the folder of the file that includes it. */
  isBeside: boolean;
}

export interface IncludeGraph {
  files: DiskFile[];
  /** A file's own includes come after the first that leads to it, if any does. */
  includes: Include[];
}

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\r\n]+)[>"]/gm;
/** For `#include CONFIG_HEADER`. */
const HEADER_MACRO = /^[ \t]*#[ \t]*define[ \t]+\w+[ \t]+([<"])([^>"\r\n]+\.[hi](?:pp)?)[>"]/gm;

let sysroot: Set<string> | undefined;

function compilerHas(header: string): boolean {
  sysroot ??= new Set([
    ...parseTar(readFileSync(new URL(SYSROOT.packaged, packagedFolder()))).map(({ name }) => name),
    ...GCC_HEADERS.map(([name]) => name),
  ]);
  return SYSTEM_FOLDERS.some((folder) => sysroot?.has(folder.slice('/usr/'.length) + header));
}

function kindOf(path: string): 'file' | 'folder' | undefined {
  if (!existsSync(path)) return undefined;
  return statSync(path).isDirectory() ? 'folder' : 'file';
}

const holdsCLibrary = (folder: string): boolean =>
  ['stdio.h', 'stdlib.h'].every((name) => existsSync(join(folder, name)));

export const withSlashes = (path: string): string => path.replaceAll(sep, '/');

/** A pipe has no real path. */
function identityOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** Where an include leads that is not beside its file. The compiler's own headers come first. */
function search(
  written: string,
  isQuoted: boolean,
  folders: string[],
  named: DiskFile[],
): string | undefined {
  const folder = folders.find((each) => kindOf(join(each, written)) === 'file');
  const paths = named.map(({ path }): Source => [withSlashes(path), '']);
  const path = folder === undefined ? fileMeant(written, paths) : join(folder, written);
  // In quotes, "math.h" may well be the user's own.
  const mayHide = isQuoted && (folder === undefined || !holdsCLibrary(folder));
  return path !== undefined && (mayHide || !compilerHas(written)) ? path : undefined;
}

/** The first of `named` is the main file. `folders` are those of -I. */
export async function followIncludes(named: DiskFile[], folders: string[]): Promise<IncludeGraph> {
  const missing = folders.find((folder) => kindOf(folder) !== 'folder');
  if (missing !== undefined) throw new InputError(`-I ${missing}: there is no such folder`);
  const known = new Map(named.toReversed().map((file) => [identityOf(file.path), file]));
  const given = named.filter((file) => known.get(identityOf(file.path)) === file);
  const files = new Set<DiskFile>();
  const includes: Include[] = [];

  const follow = async (from: DiskFile): Promise<void> => {
    if (files.has(from)) return;
    files.add(from);
    if (isCompiled(from.text)) return;
    const text = from.text.replace(/^\uFEFF/, '');
    const matches = [INCLUDE, HEADER_MACRO].flatMap((pattern) => [...text.matchAll(pattern)]);
    for (const [, mark, written = ''] of matches) {
      if (isAbsolute(written)) continue;
      const [isQuoted, beside] = [mark === '"', join(dirname(from.path), written)];
      const isBeside = isQuoted && kindOf(beside) === 'file';
      const path = isBeside ? beside : search(written, isQuoted, folders, given.slice(1));
      if (path === undefined) continue;
      const to = known.get(identityOf(path)) ?? { path, text: await readText(path) };
      known.set(identityOf(path), to);
      includes.push({ from, to, written, isQuoted, isBeside });
      await follow(to);
    }
  };
  for (const file of given) await follow(file);
  return { files: [...files], includes };
}
