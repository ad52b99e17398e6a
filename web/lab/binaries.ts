// Binaries that are dropped or picked, on their way to the scene struct.
import { isBinary } from '../binary/kinds.ts';
import { magicOf, readBinaries } from '../binary/read.ts';
import type { Dropped } from './code-screen.ts';
import { filesUnder } from './dropped-folders.ts';
import type { Lab } from './lab.ts';
import { openDialog } from './open-dialog.ts';
import { openText } from './open-text.ts';

/** On macOS, the debug information of an executable lies in a folder beside it. */
async function filesInBundle(bundle: FileSystemEntry): Promise<File[]> {
  const files: File[] = [];
  for await (const [, file] of filesUnder(bundle, (path) => path.includes('/Resources/DWARF/')))
    files.push(file);
  return files;
}

/** False unless all of them are binaries. Their types make one list. */
export async function takeBinaries(lab: Lab, dropped: Dropped): Promise<boolean> {
  const { player } = lab;
  const bundle = dropped.entries.find(
    ({ isDirectory, name }) => isDirectory && /\.dSYM$/i.test(name),
  );
  const files = bundle ? await filesInBundle(bundle) : dropped.files;
  if (files.length === 0) return false;
  // A folder cannot be read.
  for (const file of files) if (!(await magicOf(file).then(isBinary, () => false))) return false;
  lab.controls.playback.pause();
  player.report(undefined);
  const binaries = files.map((file) => ({ name: file.name, bytes: file }));
  const table = await player.wait((task) => readBinaries(player.host, binaries, 'types', task));
  await openText(lab, table, {}, files[0]?.name);
  lab.set({ notesRead: true });
  await openDialog(lab, 'types');
  return true;
}
