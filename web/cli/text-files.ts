// The files that the command line names, read and written.
import { readFile, stat, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../engine/errors.ts';
import { checkFileSize, decodeText } from '../input/decode.ts';
import { fileProblem } from './file-problem.ts';

/** `-` is standard input. */
export async function readText(path: string): Promise<string> {
  if (path === '-') return decodeText(await buffer(process.stdin), 'standard input');
  try {
    checkFileSize((await stat(path)).size, path);
    return decodeText(await readFile(path), path);
  } catch (error) {
    throw error instanceof InputError ? error : fileProblem('read', path, error);
  }
}

export async function writeResult(path: string, content: string | Uint8Array): Promise<void> {
  await writeFile(path, content).catch((error: unknown) => {
    throw fileProblem('write', path, error);
  });
}
