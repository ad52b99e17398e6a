// Files and text that are dropped or pasted on the page.
import { isAbort } from '../engine/errors.ts';
import { openText, textOf } from './files.ts';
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
  try {
    await openText(lab, text);
  } catch (error) {
    if (isAbort(error)) return;
    player.report(undefined);
    const fileName = typeof source === 'string' ? undefined : source.name;
    await openDialog(lab, 'data', { text, fileName, error });
  }
}

export function acceptFiles(lab: Lab): void {
  const take = (event: Event, transfer: DataTransfer | null): void => {
    const source = transfer?.files[0] ?? transfer?.getData('text/plain');
    const typing = (event.target as Element).matches?.('input:not([type=range]), textarea');
    if (!source || (typing && typeof source === 'string')) return;
    const dialog = document.querySelector('dialog');
    // Another dialog may hold work of the reader's, or take the file itself.
    const elsewhere = dialog && dialog.ariaLabel !== 'Open data';
    if (elsewhere && (event.target as Element).matches('[type=file]')) return;
    event.preventDefault();
    if (elsewhere) return;
    dialog?.close();
    void openData(lab, source);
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
