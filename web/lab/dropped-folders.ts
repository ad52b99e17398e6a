// The files inside a dropped folder.
import { isUnseen } from '../input/header-names.ts';

export type Found = [path: string, file: File];

/** Those whose paths are `wanted`, leaving out hidden folders and those of tools. */
export async function* filesUnder(
  entry: FileSystemEntry,
  wanted: (path: string) => boolean,
): AsyncGenerator<Found> {
  const path = entry.fullPath.slice(1);
  if (isUnseen(path)) return;
  if (entry.isFile) {
    if (!wanted(path)) return;
    yield [
      path,
      await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends)),
    ];
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return;
    for (const each of some) yield* filesUnder(each, wanted);
  }
}
