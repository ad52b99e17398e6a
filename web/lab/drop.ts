// Files and text that are dropped or pasted on the page.
import type { Lab } from './lab.ts';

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
    const dropped = { files: [...(transfer?.files ?? [])], entries };
    import('./open-dropped.ts').then(
      ({ openDropped }) => openDropped(lab, source, dropped),
      (error: unknown) => lab.player.report(error),
    );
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
