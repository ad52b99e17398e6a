// The binary and the sources that go with a trace, and the whole of its list.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { InputError } from '../../engine/errors.ts';
import { inSlices } from '../../engine/task.ts';
import { counted } from '../../engine/wording.ts';
import { save } from '../../player/save.ts';
import { wholeList } from '../../trace/list.ts';
import { binaryName, matchSources, ownFiles } from '../../trace/symbols.ts';
import { Dialog } from '../dialog.ts';
import { takePicked } from '../fields.ts';
import type { Lab } from '../lab.ts';
import { shownTrace, tablesIn, takeTraceFiles, withoutBinary } from '../trace-files.ts';

function missingIn(table: string, files: Record<string, string>): string[] {
  const own = ownFiles(table);
  const found = matchSources(
    own.map(({ path }) => path),
    Object.keys(files),
  );
  return own.filter(({ path }) => !found.has(path)).map(({ name }) => name);
}

async function saveList({ player }: Lab): Promise<void> {
  const variants = player.session?.variants ?? [];
  const parts: Blob[] = [];
  for (const { label, instance } of variants) {
    if (label) parts.push(new Blob([`# ${label}\n`]));
    const list = wholeList(instance);
    await inSlices({}, () => {
      const { value } = list.next();
      return value === undefined ? undefined : parts.push(new Blob([value]));
    });
  }
  const name = player.moments[0]?.params.list === 'accesses' ? 'accesses.txt' : 'misses.csv';
  save(name, new Blob(parts, { type: 'text/plain' }));
}

export default function binaryDialog(lab: Lab): void {
  const dialog = new Dialog('Binary and sources');
  const files = (): Record<string, string> => shownTrace(lab)?.files ?? {};
  const attempt = (action: () => Promise<void>): Promise<void> =>
    dialog.attempt(() => action().finally(() => lab.player.report(undefined)));
  const picked = (event: Event): Promise<void> =>
    attempt(async () => {
      const chosen = takePicked(event);
      if (chosen.length === 0) return;
      if (!(await takeTraceFiles(lab, { files: chosen, entries: [] }))) {
        throw new InputError(
          tablesIn(files()).length > 0
            ? 'none of these is a binary, or a source file that this one names'
            : 'none of these is a binary. Add the executable that was traced, before its sources',
        );
      }
      if (tablesIn(files()).every((table) => missingIn(table, files()).length === 0))
        dialog.close();
    });
  const remove = (): Promise<void> =>
    attempt(async () => {
      const shown = shownTrace(lab);
      if (shown) await lab.open(withoutBinary(shown));
    });
  const held = (table: string): TemplateResult => {
    const [name, missing] = [html`<b>${binaryName(table)}</b>`, missingIn(table, files())];
    if (missing.length === 0) return html`<p role="status">${name} is here, with its sources.</p>`;
    return html`<p role="status">${name} is here. To see its lines while you step, add
      ${counted(missing.length, 'source file')}: ${missing.join(', ')}</p>`;
  };
  dialog.element.addEventListener('cancel', () => lab.player.cancel());
  dialog.show(() => {
    const tables = tablesIn(files());
    const folder = html`<label class="choices"><h3>A folder of sources</h3>
      <input type="file" webkitdirectory @change=${picked} /></label>`;
    const removal = html`<button type="button" @click=${remove}>Remove the binary</button>`;
    const saving = (): Promise<void> => dialog.attempt(() => saveList(lab));
    return html`<p>
        With the executable that was traced, built with <code>-g</code>, misses are ranked by source
        line, function and global. You can also drop the files on the page. Nothing leaves this
        browser.
      </p>
      <label class="choices"><h3>Binary or sources</h3>
        <input type="file" multiple @change=${picked} /></label>
      ${tables.length > 0 ? folder : nothing}
      <div class="choices">
        <button type="button" @click=${saving}>Save the whole list</button>
        ${tables.length > 0 ? removal : nothing}
      </div>
      ${tables.map(held)}`;
  });
}
