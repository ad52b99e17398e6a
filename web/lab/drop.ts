// Files and text that are dropped or pasted on the page.
import { isAbort } from '../engine/errors.ts';
import { type Dropped, SOURCE_NAME } from './code-screen.ts';
import { compareFiles, withFiles } from './compared-files.ts';
import { isProgramText, openText, textOf } from './files.ts';
import type { Lab } from './lab.ts';
import { openDialog } from './open-dialog.ts';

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

export function acceptFiles(lab: Lab): void {
  const take = (event: Event, transfer: DataTransfer | null): void => {
    const source = transfer?.files[0] ?? transfer?.getData('text/plain');
    // The editor lies in a shadow root, and has taken the text by now.
    const typing =
      event.defaultPrevented ||
      (event.composedPath()[0] as Element).closest?.(
        'input:not([type=range]), textarea, .cm-editor',
      );
    if (!source || (typing && typeof source === 'string')) return;
    const dialog = document.querySelector('dialog');
    // Another dialog may hold work of the reader's, or take the file itself.
    const elsewhere = dialog && dialog.ariaLabel !== 'Open data';
    if (elsewhere && (event.target as Element).matches('[type=file]')) return;
    event.preventDefault();
    if (elsewhere) return;
    dialog?.close();
    // These can be had only during the event.
    const entries = [...(transfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
    void openDropped(lab, source, { files: [...(transfer?.files ?? [])], entries });
  };
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (!lab.ui.dropping) lab.set({ dropping: true });
  });
  addEventListener('dragleave', (event) => event.relatedTarget || lab.set({ dropping: false }));
  addEventListener('drop', (event) => {
    lab.set({ dropping: false });
    take(event, event.dataTransfer);
  });
  addEventListener('paste', (event) => take(event, event.clipboardData));
}
