// The .cwp file of docs/contributing/formats.md: writing one, and reading back how it was made.
import { InputError } from '../engine/errors.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import { readTable, writeTable } from '../engine/table.ts';
import { HEADING, sealed, unsealed } from './checksum.ts';
import { BUILD_PARAMS, type BuildSettings, type Order, type Sources } from './order.ts';
import { COMPILER_VERSION } from './release.ts';

/** For a file that has just been read: refuses one that is meant as a compiled program and is none. */
export function checkProgramFile(text: string, name: string): void {
  const isNamedSo = /^[^?#]*\.cwp([?#]|$)/i.test(name);
  if (isNamedSo && text === '')
    throw new InputError(`${name} is not a compiled program: it is empty.`);
  if (isCompiled(text) || (isNamedSo && HEADING.startsWith(text.trim()))) unsealed(text, name);
  else if (isNamedSo)
    throw new InputError(`${name} is not a compiled program. "cachewalk compile" writes one.`);
}

/** Each build that a file holds, as a file of its own. */
export function buildsIn(compiled: string, name?: string): string[] {
  return unsealed(compiled, name)
    .split(/(?<=\n)(?=built\t)/)
    .map(sealed);
}

/** One file that holds all these builds. */
export function joinBuilds(builds: string[]): string {
  return sealed(builds.map((build) => unsealed(build)).join(''));
}

/** The cells, after the first, of the first build's rows of one kind. No other row is parsed. */
function rowsOf(compiled: string, kind: string): string[][] {
  const [, build = ''] = compiled.split(/[\r\n](?=built\t)/, 2);
  const lines = build.split(/\r\n?|\n/).filter((line) => line.startsWith(`${kind}\t`));
  return readTable(lines.join('\n')).map((row) => row.slice(1));
}

const lacks = (kind: string): InputError =>
  new InputError(`data: this compiled program is damaged: it has no "${kind}" row`);

/** The params that a compiled program was built with. */
export function settingsOf(compiled: string): BuildSettings {
  const [built] = rowsOf(compiled, 'built');
  if (!built) throw lacks('built');
  const [language = '', optimise = '', defines = '', library = ''] = built;
  return { language, optimise, defines, library };
}

/** The user's own files in a compiled program, as a scenario would give them. */
export function sourcesOf(compiled: string): Sources {
  const [main, ...others] = rowsOf(compiled, 'file').filter(([, whose]) => whose === 'user');
  if (!main) throw lacks('file');
  const files = Object.fromEntries(others.map(([name = '', , text = '']) => [name, text]));
  return { data: main[2] ?? '', files };
}

export function bytesOf(encoded: string): Uint8Array<ArrayBuffer> {
  try {
    return Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  } catch {
    throw new InputError('data: this compiled program is damaged: its module is not base64');
  }
}

/** Of a build that is not packed. */
export function moduleOf(compiled: string): Uint8Array {
  const [[encoded] = []] = rowsOf(compiled, 'module');
  if (encoded === undefined) throw lacks('module');
  return bytesOf(encoded);
}

/** A module's header, and then each of its sections. */
export function partsOf(module: Uint8Array): Uint8Array[] {
  const parts = [module.subarray(0, 8)];
  for (let start = 8; start < module.length; ) {
    let [at, size] = [start + 1, 0];
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = module[at++] ?? 0;
      size += (byte & 0x7f) * 2 ** shift;
    }
    parts.push(module.subarray(start, at + size));
    start = at + size;
  }
  return parts;
}

/** Custom sections hold names and debug information. */
const isCustom = (part: Uint8Array, index: number): boolean => index > 0 && part[0] === 0;

/** The C library refers to `main` weakly, so the linker puts a trap in its place and says nothing. */
export function lacksMain(module: Uint8Array): boolean {
  const decoder = new TextDecoder();
  return partsOf(module)
    .filter(isCustom)
    .filter((part) => decoder.decode(part.subarray(0, 12)).includes('\x04name'))
    .some((names) =>
      /undefined_weak:(main|__main_argc_argv)(?![a-z_])/.test(decoder.decode(names)),
    );
}

export function base64(parts: Uint8Array[]): string {
  let binary = '';
  for (const part of parts) {
    for (let at = 0; at < part.length; at += 8192)
      binary += Reflect.apply(String.fromCharCode, null, part.subarray(at, at + 8192));
  }
  return btoa(binary);
}

/** `library` are the files after the user's own, and `debugRows` the rows that follow them. */
export function writeCompiled(
  order: Order,
  module: Uint8Array,
  library: [name: string, text: string][],
  debugRows: string,
): string {
  const head = writeTable([
    ['built', ...BUILD_PARAMS.map((name) => order[name]), `clang ${COMPILER_VERSION}`],
    ['module', base64(partsOf(module).filter((part, index) => !isCustom(part, index)))],
    ...order.sources.map(([name, text]) => ['file', name, 'user', text]),
    ...library.map(([name, text]) => ['file', name, 'library', text]),
  ]);
  return sealed(head + debugRows);
}
