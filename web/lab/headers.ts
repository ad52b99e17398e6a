// Several headers, or a folder of them, on their way to the scene struct.
import { isAbort } from '../engine/errors.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import { allTypes } from '../input/all-types.ts';
import { firstRootOf } from '../input/cpp/headers.ts';
import { areC, mayHoldTypes } from '../input/header-names.ts';
import type { Dropped } from './code-screen.ts';
import { sourcesIn } from './dropped-sources.ts';
import type { Lab } from './lab.ts';
import { openDialog } from './open-dialog.ts';

/** False unless these are a folder with C or C++ in it, or several files of C or C++. */
export async function takeHeaders(lab: Lab, dropped: Dropped): Promise<boolean> {
  const isFolder =
    dropped.entries.some(({ isDirectory }) => isDirectory) ||
    dropped.files.some(({ webkitRelativePath }) => webkitRelativePath);
  if (!isFolder && dropped.files.length < 2) return false;
  const all = (await sourcesIn(dropped)).filter(([, text]) => !isCompiled(text));
  const sources = all.filter(([path, text]) => !isFolder || mayHoldTypes(path, text));
  if (sources.length === 0 || (!isFolder && all.length < dropped.files.length)) return false;

  const { player } = lab;
  const files = Object.fromEntries(sources);
  const fileName = firstRootOf(files);
  const data = files[fileName] ?? '';
  const params = { ...(areC(all.map(([path]) => path)) && { language: 'c' }), ...dropped.params };
  const { target } = player.authored?.scene === 'struct' ? (player.authored.params ?? {}) : {};
  const scenario = {
    scene: 'struct',
    data,
    files,
    params: { ...params, ...(target && { target }) },
  };
  lab.controls.playback.pause();
  player.report(undefined);
  try {
    await lab.open(scenario).catch(async (error: unknown) => {
      if (isAbort(error)) throw error;
      // The type that is shown by default has no layout, but others may.
      player.report(undefined);
      const { layouts } = await player.wait((task) => allTypes(player.host, scenario, false, task));
      if (!layouts[0]) throw error;
      await lab.open({ ...scenario, params: { ...scenario.params, type: layouts[0].name } });
    });
  } catch (error) {
    if (isAbort(error)) throw error;
    player.report(undefined);
    await openDialog(lab, 'data', { text: data, fileName, error, files, params });
    return true;
  }
  lab.set({ notesRead: true });
  await openDialog(lab, 'types');
  return true;
}
