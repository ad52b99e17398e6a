// The program's files as tabs, and the dialogs that add and rename them.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { InputError, quoted } from '../../engine/errors.ts';
import { iconButton } from '../../player/icons.ts';
import { Dialog } from '../dialog.ts';
import { pickedIn } from '../fields.ts';
import { compareAfterRenaming } from './compared-programs.ts';
import { takeFiles } from './intake.ts';
import type { Listing } from './listing.ts';
import { checkFileNames, mainNameOf } from './program.ts';
import type { Workbench } from './workbench.ts';

/** Without `old`, it makes a new file. */
function nameForm(
  bench: Workbench,
  listing: Listing,
  dialog: Dialog,
  old?: string,
): TemplateResult {
  const name = async (typed: string): Promise<void> => {
    const { program } = bench;
    if (typed === '') throw new InputError('give the file a name, such as list.h');
    if (typed !== old && (Object.hasOwn(program.files, typed) || typed === mainNameOf(program)))
      throw new InputError(`there is already a file ${quoted(typed)}`);
    const entries = Object.entries(program.files).map(([each, text]) => [
      each === old ? typed : each,
      text,
    ]);
    const files = Object.fromEntries(old === undefined ? [...entries, [typed, '']] : entries);
    const compare = compareAfterRenaming(program, old ?? '', typed);
    checkFileNames({ ...program, files, compare });
    dialog.close();
    bench.edit({ files, compare });
    listing.open(typed);
    listing.editor.placeCaret(1, 1);
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    const typed = (event.target as HTMLFormElement).querySelector('input')?.value ?? '';
    void dialog.attempt(() => name(typed.trim().replace(/^(\.\/)+/, '')));
  };
  return html`<form class="choices" @submit=${submit}>
    <label class="param long"><span>Name</span>
      <input type="text" autofocus spellcheck="false" autocapitalize="off" placeholder="list.h" .value=${old ?? ''} /></label>
    <button class="primary">${old === undefined ? 'Create' : 'Rename'}</button>
  </form>`;
}

function addDialog(bench: Workbench, listing: Listing): void {
  const dialog = new Dialog('Add files');
  const picked = (event: Event): void => {
    const files = pickedIn(event);
    const none = new InputError('that is not a C or C++ file, or a compiled program');
    dialog.close();
    takeFiles(bench, { files, entries: [] })
      .then((taken) => taken || Promise.reject(none))
      .catch((error: unknown) => bench.lab.player.report(error));
  };
  dialog.show(
    () => html`${nameForm(bench, listing, dialog)}
      <label class="choices"><h3>Files</h3><input type="file" multiple @change=${picked} /></label>
      <label class="choices"><h3>A folder</h3><input type="file" webkitdirectory @change=${picked} /></label>
      <p>
        You can also drop them on the page. A folder keeps its paths, so a header-only library is
        included as usual. A file with a <code>main</code> opens as a new program. Nothing leaves this browser.
      </p>`,
  );
}

export function fileTabs(bench: Workbench, listing: Listing): TemplateResult {
  const { program } = bench;
  const { file, header } = listing;
  const rename = (): void => {
    const dialog = new Dialog(`Rename ${file}`);
    dialog.show(() => nameForm(bench, listing, dialog, file));
  };
  const remove = (): void => {
    const { [file]: _removed, ...files } = program.files;
    bench.edit({ files, compare: compareAfterRenaming(program, file) });
    const undo = (): void => bench.edit({ files: program.files, compare: program.compare });
    bench.tell(`Removed ${file}.`, 'Undo', undo);
    bench.lab.layOut();
  };
  const tab = (name: string, isHeader = false): TemplateResult =>
    html`<button type="button" class=${isHeader ? 'library' : ''} aria-pressed=${name === file}
      title=${isHeader ? `${name}, from the library; read-only` : name} @click=${() => listing.open(name)}>${name}</button>`;
  const own = [mainNameOf(program), ...Object.keys(program.files)];
  return html`<div class="tabs" role="group" aria-label="Files">
      ${own.map((name) => tab(name))} ${header ? tab(header.name, true) : nothing}
    </div>
    ${
      Object.hasOwn(program.files, file)
        ? [
            iconButton('rename', `Rename ${file}`, rename),
            iconButton('close', `Remove ${file}`, remove),
          ]
        : nothing
    }
    ${iconButton('plus', 'Add files', () => addDialog(bench, listing))}`;
}
