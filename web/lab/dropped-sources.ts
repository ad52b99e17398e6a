// The C and C++ files among those that are dropped or picked, and in their folders.
import { InputError } from '../engine/errors.ts';
import { isUnseen } from '../input/header-names.ts';
import type { Source } from '../program/order.ts';
import { type Dropped, SOURCE_NAME } from './code-screen.ts';
import { textOf } from './files.ts';

const MOST_FILES = 2000;

type Found = [path: string, file: File];

async function filesUnder(entry: FileSystemEntry, found: Found[]): Promise<void> {
  const path = entry.fullPath.slice(1);
  if (isUnseen(path) || found.length > MOST_FILES) return;
  if (entry.isFile) {
    if (!SOURCE_NAME.test(path)) return;
    found.push([
      path,
      await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)),
    ]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return;
    for (const each of some) await filesUnder(each, found);
  }
}

export async function sourcesIn({ files, entries }: Dropped): Promise<Source[]> {
  let found = files.map((file): Found => [file.webkitRelativePath || file.name, file]);
  if (entries.some(({ isDirectory }) => isDirectory)) {
    found = [];
    for (const entry of entries) await filesUnder(entry, found);
  }
  found = found.filter(([path]) => SOURCE_NAME.test(path) && !isUnseen(path));
  if (found.length > MOST_FILES) throw new InputError(`the limit is ${MOST_FILES} source files`);
  const read = async ([path, file]: Found): Promise<Source> => [
    path,
    (await textOf(file)).replace(/\r\n?/g, '\n'),
  ];
  return (await Promise.all(found.map(read))).sort(([a], [b]) => (a < b ? -1 : 1));
}
