// Finds out what dropped, pasted or picked files are, and opens them.
import { isAbort } from '../engine/errors.ts';
import { type Dropped, SOURCE_NAME } from './code-screen.ts';
import { compareFiles, withFiles } from './compared-files.ts';
import { textOf } from './files.ts';
import type { Lab } from './lab.ts';
import { openDialog } from './open-dialog.ts';
import { isProgramText, openText } from './open-text.ts';

async function openData(lab: Lab, source: File | string): Promise<void> {
  const { player } = lab;
  player.report(undefined);
  let text: string;
  try {
    text = typeof source === 'string' ? source : await textOf(source);
  } catch (error) {
    return player.report(error);
  }
  const fileName = typeof source === 'string' ? undefined : source.name;
  try {
    await openText(lab, text, {}, fileName);
  } catch (error) {
    if (isAbort(error)) return;
    player.report(undefined);
    await openDialog(lab, 'data', { text, fileName, error });
  }
}

/** A program may come as several files or a folder. False if these are not one, or part of one. */
async function openProgram(lab: Lab, { files, entries }: Dropped): Promise<boolean> {
  const [first] = files;
  const many = files.length > 1 || entries.some(({ isDirectory }) => isDirectory);
  const code = first && SOURCE_NAME.test(first.name);
  if (!many && !(code && (lab.code?.shown || isProgramText(await textOf(first))))) return false;
  return (await lab.codeScreen()).takeFiles({ files, entries });
}

export async function openDropped(
  lab: Lab,
  source: File | string,
  dropped: Dropped,
): Promise<void> {
  try {
    await lab.described();
    const traces = dropped.files.length > 0 && (await import('./trace-files.ts'));
    if (traces && (await traces.takeTraceFiles(lab, dropped))) return;
    const binaries = dropped.files.length > 0 && (await import('./binaries.ts'));
    if (binaries && (await binaries.takeBinaries(lab, dropped))) return;
    if (await openProgram(lab, dropped)) return;
    if (binaries && (await (await import('./headers.ts')).takeHeaders(lab, dropped))) return;
    if (dropped.files.length > 1)
      return await compareFiles(lab, await withFiles([], dropped.files));
  } catch (error) {
    return lab.player.report(isAbort(error) ? undefined : error);
  }
  await openData(lab, source);
}
