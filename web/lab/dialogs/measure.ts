import { measurePanel } from '../../measure/panel.ts';
import { filesAddress } from '../../player/page-host.ts';
import { Dialog } from '../dialog.ts';
import type { Lab } from '../lab.ts';

export default function measureDialog({ player }: Lab): void {
  if (!player.session) return;
  const dialog = new Dialog('Measure on this machine');
  const { element, close } = measurePanel(player.session, filesAddress ?? '');
  dialog.element.addEventListener('close', close);
  dialog.show(() => element);
}
