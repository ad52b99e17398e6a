// Choosing the data files that run side by side.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { MOST_VARIANTS } from '../../engine/scenario.ts';
import { iconButton } from '../../player/icons.ts';
import { compareFiles, type NamedText, shownFiles, withFiles } from '../compared-files.ts';
import { Dialog } from '../dialog.ts';
import { takePicked } from '../fields.ts';
import type { Lab } from '../lab.ts';

export default function compareFilesDialog(lab: Lab): void {
  const dialog = new Dialog('Compare files');
  let all = shownFiles(lab);
  const run = async (): Promise<void> => {
    await compareFiles(lab, all).finally(() => lab.player.report(undefined));
    dialog.close();
  };
  const picked = (event: Event): Promise<void> =>
    dialog.attempt(async () => {
      const files = takePicked(event);
      all = await withFiles(all, files);
    });
  const row = (file: NamedText): TemplateResult => {
    const remove = (): void => {
      all = all.filter((each) => each !== file);
      dialog.update();
    };
    return html`<span class="param" role="listitem"><b>${file[0]}</b>${iconButton('close', `Remove ${file[0]}`, remove)}</span>`;
  };
  dialog.element.addEventListener('cancel', () => lab.player.cancel());
  dialog.show(
    () => html`<p>Runs from 2 to ${MOST_VARIANTS} files side by side, with the same settings and ops.</p>
      ${all.length > 0 ? html`<div class="choices" role="list" aria-label="Files to compare">${all.map(row)}</div>` : nothing}
      <label class="choices"><h3>Add files</h3><input type="file" multiple @change=${picked} /></label>
      <div><button type="button" class="primary" @click=${() => dialog.attempt(run)}>Run side by side</button></div>`,
  );
}
