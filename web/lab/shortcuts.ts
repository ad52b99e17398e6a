// The lab's own keys. The rest go to the transport.
import { KeyFocus } from '../player/keys.ts';
import type { Lab } from './lab.ts';
import { openDialog } from './open-dialog.ts';

export function acceptKeys(lab: Lab, root: HTMLElement): void {
  const keyFocus = new KeyFocus(root);
  document.addEventListener('keydown', (event) => {
    if (document.querySelector('dialog[open]') || lab.inspector.takesKeys) return;
    if (lab.learn?.shown) return lab.learn.view?.key(event);
    if (lab.code?.shown && lab.code.takes(event)) return;
    const restores = event.key === 'Escape' && lab.enlarged && !event.defaultPrevented;
    if (!restores && keyFocus.claims(event)) return;
    const command = event.ctrlKey || event.metaKey;
    if (restores) lab.enlarge(undefined);
    else if (command && event.key === 'z') lab.controls.undo();
    else if (!command && event.key === '?') void openDialog(lab, 'help');
    else if (!command && event.key === '/') lab.opBox.focus();
    else {
      lab.controls.key(event);
      return;
    }
    event.preventDefault();
  });
}
