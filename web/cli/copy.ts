// Puts the static files into a site: all of them or none, and over nothing of the site's own.
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { InputError } from '../engine/errors.ts';
import { writeAllOrNone } from './all-or-none.ts';
import { fileProblem } from './file-problem.ts';
import { isFromFirstRelease } from './first-release.ts';

const NOT_FOR_SITES = ['node', 'types', 'include', 'render.html'];
/** The digest of each file that `copy` wrote, by which a later one knows them. */
const MANIFEST = 'cachewalk-copy.json';

type Files = [name: string, bytes: Buffer][];
type Digests = Record<string, string>;

const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

function entryAt(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

const contentOf = (path: string): Buffer | undefined =>
  entryAt(path)?.isFile() ? readFileSync(path) : undefined;

function filesFor(source: string, compiler: Files | undefined): Map<string, Buffer> {
  const names = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll(sep, '/'))
    .filter((name) => name !== MANIFEST && !NOT_FOR_SITES.includes(name.split('/')[0] ?? ''))
    .filter((name) => !name.startsWith('compiler/') || (compiler && !name.endsWith('.gz')))
    .filter((name) => statSync(join(source, name)).isFile());
  const own: Files = names.sort().map((name) => [name, readFileSync(join(source, name))]);
  return new Map([...own, ...(compiler ?? [])]);
}

function readManifest(target: string): Digests | undefined {
  try {
    const { cachewalk } = JSON.parse(readFileSync(join(target, MANIFEST), 'utf8'));
    return typeof cachewalk === 'object' && cachewalk !== null ? cachewalk : undefined;
  } catch {
    return undefined;
  }
}

export function hasCompiler(target: string): boolean {
  return Object.keys(readManifest(target) ?? {}).some((name) => name.startsWith('compiler/'));
}

function listOf(names: string[]): string {
  return names.slice(0, 8).join(', ') + (names.length > 8 ? ` and ${names.length - 8} more` : '');
}

/** The files to write, by their paths, and those of the site's own that stand in their way. */
function plan(source: string, target: string, compiler?: Files): [Map<string, Buffer>, string[]] {
  if (entryAt(target)?.isDirectory() === false)
    throw new InputError(`cannot copy into ${target}: it is not a folder`);
  const earlier = readManifest(target);
  const files = filesFor(source, compiler);
  const digests = Object.fromEntries([...files].map(([name, bytes]) => [name, digestOf(bytes)]));
  files.set(MANIFEST, Buffer.from(`${JSON.stringify({ cachewalk: digests }, null, 2)}\n`));

  const read = (name: string): Buffer | undefined => contentOf(join(target, name));
  const isOurs = (name: string, bytes: Buffer): boolean =>
    name === MANIFEST
      ? earlier !== undefined
      : earlier?.[name] === digestOf(bytes) ||
        (earlier?.[name] === undefined && isFromFirstRelease(name, read));
  const writes = new Map<string, Buffer>();
  const foreign = new Set<string>();
  for (const [name, bytes] of files) {
    const [path, there] = [join(target, name), read(name)];
    if (there?.equals(bytes)) continue;
    if (entryAt(path)?.isDirectory())
      throw new InputError(`cannot write ${path}: it is a folder. Nothing was copied.`);
    if (entryAt(path) && !(there && isOurs(name, there))) foreign.add(name);
    for (let folder = dirname(name); folder !== '.'; folder = dirname(folder)) {
      if (entryAt(join(target, folder))?.isDirectory() === false) foreign.add(folder);
    }
    writes.set(name, bytes);
  }
  return [writes, [...foreign]];
}

/** The folder compiler/ goes along only with `compiler`, its large files. */
export function copyFiles(source: string, target: string, force: boolean, compiler?: Files): void {
  try {
    const [writes, foreign] = plan(source, target, compiler);
    if (foreign.length > 0 && !force) {
      throw new InputError(
        `${target} has files that are not from an earlier copy, or have been changed since: ` +
          `${listOf(foreign)}. Nothing was copied. Name a folder of its own, such as ` +
          `${join(target, 'cachewalk')}, or replace them with --force.`,
      );
    }
    writeAllOrNone(target, writes, foreign);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${fileProblem('write', target, error).message}. Nothing was copied.`);
  }
}
