// A user's binaries as a table of text, which is what a scenario holds.
// See docs/contributing/formats.md.
import { InputError } from '../engine/errors.ts';
import type { Task } from '../engine/task.ts';
import { foreignKind, LARGEST_BINARY, MAGIC_LENGTH } from './kinds.ts';
import type { BinaryFile, BinaryHost, BinaryJob } from './protocol.ts';

export function checkBinarySize(size: number, name: string): void {
  if (size <= LARGEST_BINARY) return;
  throw new InputError(
    `${name} is larger than the limit of 1 GB for a binary. Give one of its libraries or objects.`,
  );
}

export async function magicOf(bytes: Uint8Array | Blob): Promise<Uint8Array> {
  if (!(bytes instanceof Blob)) return bytes;
  return new Uint8Array(await bytes.slice(0, MAGIC_LENGTH).arrayBuffer());
}

/** The types of all the files, or the symbols of the first. */
export async function readBinaries(
  host: BinaryHost,
  files: BinaryFile[],
  wanted: BinaryJob['wanted'],
  task: Task = {},
): Promise<string> {
  for (const { name, bytes } of files) {
    const kind = foreignKind(await magicOf(bytes));
    if (kind) throw new InputError(`${name} is ${kind}`);
    checkBinarySize(bytes instanceof Blob ? bytes.size : bytes.length, name);
  }
  if (!host.readBinaries) throw new InputError('binaries cannot be read here');
  const module = await WebAssembly.compile(await host.bytes('binaries/debug-info.wasm'));
  const doing = `Reading ${files.length > 1 ? `${files.length} binaries` : files[0]?.name}…`;
  const onProgress = (share: number): void => task.onProgress?.(share, doing);
  return host.readBinaries({ module, files, wanted }, onProgress, task.signal);
}
