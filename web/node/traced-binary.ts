// A traced binary on the disk, and the sources that it names, as a scenario's `files`.
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { isBinary } from '../binary/kinds.ts';
import { checkBinarySize, readBinaries } from '../binary/read.ts';
import { InputError } from '../engine/errors.ts';
import type { Task } from '../engine/task.ts';
import { decodeText } from '../input/decode.ts';
import { LARGEST_SOURCE, MOST_SOURCES, ownFiles } from '../trace/symbols.ts';
import { nodeHost } from './host.ts';

export interface TracedBinary {
  symbols: string;
  /** By their paths. */
  sources: Record<string, string>;
  /** The paths of those that were changed after the binary was built. */
  newer: string[];
}

export async function readTracedBinary(path: string, task?: Task): Promise<TracedBinary> {
  const { size, mtimeMs: built } = await stat(path);
  checkBinarySize(size, path);
  const bytes = await readFile(path);
  if (!isBinary(bytes))
    throw new InputError(`${path} is not a binary. Give the executable that was traced.`);
  const symbols = await readBinaries(nodeHost, [{ name: basename(path), bytes }], 'symbols', task);
  const [sources, newer] = [new Map<string, string>(), new Set<string>()];
  for (const file of ownFiles(symbols)) {
    if (sources.size === MOST_SOURCES) break;
    try {
      const found = await stat(file.path);
      if (!found.isFile() || found.size > LARGEST_SOURCE) continue;
      sources.set(file.path, decodeText(await readFile(file.path), file.path));
      if (found.mtimeMs > built) newer.add(file.path);
    } catch {
      // The run's notes name the sources that it lacks.
    }
  }
  return { symbols, sources: Object.fromEntries(sources), newer: [...newer] };
}
