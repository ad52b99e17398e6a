// The dialog that sets up Compare: what differs between the runs, and its values.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { comparedNames, comparisonOf } from '../../engine/compared-data.ts';
import { InputError } from '../../engine/errors.ts';
import { MOST_VARIANTS, parseCompare } from '../../engine/scenario.ts';
import { mainFileOf } from '../../program/order.ts';
import type { NamedText } from '../compared-files.ts';
import { Dialog } from '../dialog.ts';
import { choices, menu, takePicked, typedIn } from '../fields.ts';
import { textOf } from '../files.ts';
import { programNames, withProgram } from './compared-programs.ts';
import { mainNameOf } from './program.ts';
import type { Workbench } from './workbench.ts';

const PROGRAMS = 'the program';
const HINTS: Record<string, string> = {
  defines: 'Each line is the macros of one run, such as N=100 or N=100,FAST.',
  args: 'Each line is the arguments of one run.',
  cache: 'Each line is a cache: a name such as tiny, small or l1, or SIZE,WAYS,LINE.',
  optimise: 'Each line is a level: 0 or 2.',
  [PROGRAMS]: 'Each program gets a tab. They share the headers, the settings and the input.',
};

export function compareDialog(bench: Workbench): void {
  let { program } = bench;
  const { compare, params, data } = program;
  const dialog = new Dialog('Compare');
  const [, macro, value] = /^\s*#\s*ifndef\s+(\w+)\s+#\s*define\s+\1[ \t]+(\S+)/m.exec(data) ?? [];
  const typed: Record<string, string> = {
    defines: String(params.defines ?? (macro ? `${macro}=${value}\n${macro}=` : '')),
    args: String(params.args ?? ''),
    cache: 'tiny\nl1',
    optimise: '0\n2',
  };
  const compared = comparedNames(program);
  const chosen = new Set(compared.length > 0 ? compared : programNames(program));
  let name = chosen.size > 1 ? PROGRAMS : macro ? 'defines' : 'cache';
  try {
    const present = parseCompare(compare ?? '');
    if (present.name !== 'data')
      [name, typed[present.name]] = [present.name, present.values.join('\n')];
  } catch {
    // Nothing is compared yet.
  }
  const apply = (spec: string | undefined): void => {
    dialog.close();
    bench.set({}, { compare: spec, files: program.files });
  };
  const start = async (): Promise<void> => {
    if (name === PROGRAMS) {
      if (chosen.size < 2 || chosen.size > MOST_VARIANTS)
        throw new InputError(`choose from 2 to ${MOST_VARIANTS} programs. Add a file, or a copy.`);
      return apply(comparisonOf(programNames(program).filter((each) => chosen.has(each))));
    }
    const values = (typed[name] ?? '').split('\n').filter((line) => line.trim() !== '');
    if (values.some((each) => /[|;]/.test(each)))
      throw new InputError('a value cannot hold | or ;');
    if (values.length < 2 || values.length > MOST_VARIANTS)
      throw new InputError(`give from 2 to ${MOST_VARIANTS} values, one on each line`);
    apply(`${name}=${values.join('|')}`);
  };
  const choose = (kind: string): void => {
    name = kind;
    dialog.update();
  };
  const edited = (event: Event): void => {
    typed[name] = typedIn(event);
  };
  const add = (file: NamedText): void => {
    const [larger, added] = withProgram(program, file);
    program = larger;
    chosen.add(added);
  };
  const picked = (event: Event): Promise<void> =>
    dialog.attempt(async () => {
      const files = takePicked(event);
      for (const file of files) add([file.name, await textOf(file)]);
    });
  const copyName = mainFileOf(String(params.language)).replace('main', 'copy');
  const programs = (): TemplateResult =>
    html`${choices('Programs', programNames(program), chosen, dialog.update)}
      <label class="choices"><h3>Add files</h3><input type="file" multiple @change=${picked} /></label>
      <div><button type="button" @click=${() => dialog.attempt(async () => add([copyName, data]))}>
        Add a copy of ${mainNameOf(program)} to edit</button></div>`;
  const values = (): TemplateResult =>
    html`<textarea rows="4" aria-label="Values" spellcheck="false" autocapitalize="off" .value=${typed[name] ?? ''} @input=${edited}></textarea>`;
  dialog.show(
    () => html`<p>Shows several runs side by side, with a table of the totals.</p>
      <div>${menu('What differs', [...Object.keys(typed), PROGRAMS], name, choose)}</div>
      ${name === PROGRAMS ? programs() : values()}
      <p>${HINTS[name]}</p>
      <div class="choices">
        <button type="button" class="primary" @click=${() => dialog.attempt(start)}>Run side by side</button>
        ${compare ? html`<button type="button" @click=${() => apply(undefined)}>Stop comparing</button>` : nothing}
      </div>`,
  );
}
