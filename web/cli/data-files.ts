// A file that the command line names as data: its text, or the types of a binary.
import { open, readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isBinary, MAGIC_LENGTH } from '../binary/kinds.ts';
import type { BinaryFile } from '../binary/protocol.ts';
import { checkBinarySize, readBinaries } from '../binary/read.ts';
import { InputError } from '../engine/errors.ts';
import { nodeHost } from '../node/host.ts';
import { checkProgramFile } from '../program/compiled.ts';
import { fileProblem } from './file-problem.ts';
import type { DiskFile } from './include-graph.ts';
import { Terminal } from './terminal.ts';
import { readText } from './text-files.ts';

/** The binary that `path` is, or that it holds as a .dSYM folder. */
export async function binaryAt(path: string): Promise<string | undefined> {
  try {
    if (/\.dSYM[/\\]?$/i.test(path)) {
      const folder = join(path, 'Contents/Resources/DWARF');
      return join(folder, (await readdir(folder)).find((name) => !name.startsWith('.')) ?? '');
    }
    // A pipe can be read only once.
    if (!(await stat(path)).isFile()) return undefined;
    const file = await open(path);
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(MAGIC_LENGTH))
      .finally(() => file.close());
    return isBinary(buffer.subarray(0, bytesRead)) ? path : undefined;
  } catch {
    // Reading it as text says what is wrong.
    return undefined;
  }
}

export async function typesOf(paths: string[]): Promise<string> {
  const files: BinaryFile[] = [];
  for (const name of paths) {
    try {
      checkBinarySize((await stat(name)).size, name);
      files.push({ name, bytes: await readFile(name) });
    } catch (error) {
      throw error instanceof InputError ? error : fileProblem('read', name, error);
    }
  }
  const terminal = new Terminal({ scenario: { scene: 'struct' }, paths: new Map() });
  return terminal.watch((task) => readBinaries(nodeHost, files, 'types', task));
}

export async function diskFile(path: string): Promise<DiskFile> {
  const binary = await binaryAt(path);
  if (binary) return { path, text: await typesOf([binary]) };
  const text = await readText(path);
  checkProgramFile(text, path);
  return { path, text };
}
