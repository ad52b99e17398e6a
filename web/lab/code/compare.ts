// The dialog that sets up Compare: what differs between the runs, and its values.
import { html, nothing } from 'lit';
import { InputError } from '../../engine/errors.ts';
import { MOST_VARIANTS, parseCompare } from '../../engine/scenario.ts';
import { Dialog } from '../dialog.ts';
import { menu, typedIn } from '../fields.ts';
import type { Workbench } from './workbench.ts';

const HINTS: Record<string, string> = {
  defines: 'Each line is the macros of one run, such as N=100 or N=100,FAST.',
  args: 'Each line is the arguments of one run.',
  cache: 'Each line is a cache: a name such as tiny, small or l1, or SIZE,WAYS,LINE.',
  optimise: 'Each line is a level: 0 or 2.',
};

export function compareDialog(bench: Workbench): void {
  const { compare, params, data } = bench.program;
  const dialog = new Dialog('Compare');
  const [, macro, value] = /^\s*#\s*ifndef\s+(\w+)\s+#\s*define\s+\1[ \t]+(\S+)/m.exec(data) ?? [];
  const typed: Record<string, string> = {
    defines: String(params.defines ?? (macro ? `${macro}=${value}\n${macro}=` : '')),
    args: String(params.args ?? ''),
    cache: 'tiny\nl1',
    optimise: '0\n2',
  };
  let name = macro ? 'defines' : 'cache';
  try {
    const present = parseCompare(compare ?? '');
    [name, typed[present.name]] = [present.name, present.values.join('\n')];
  } catch {
    // Nothing is compared yet.
  }
  const apply = (spec: string | undefined): void => {
    dialog.close();
    bench.set({}, { compare: spec });
  };
  const start = async (): Promise<void> => {
    const values = (typed[name] ?? '').split('\n').filter((line) => line.trim() !== '');
    if (values.some((each) => /[|;]/.test(each)))
      throw new InputError('a value cannot hold | or ;');
    if (values.length < 2 || values.length > MOST_VARIANTS)
      throw new InputError(`give from 2 to ${MOST_VARIANTS} values, one on each line`);
    apply(`${name}=${values.join('|')}`);
  };
  const choose = (chosen: string): void => {
    name = chosen;
    dialog.update();
  };
  const edited = (event: Event): void => {
    typed[name] = typedIn(event);
  };
  dialog.show(
    () => html`<p>Runs the program several times, side by side, with a table of the totals.</p>
      <div>${menu('What differs', Object.keys(typed), name, choose)}</div>
      <textarea rows="4" aria-label="Values" spellcheck="false" autocapitalize="off" .value=${typed[name] ?? ''} @input=${edited}></textarea>
      <p>${HINTS[name]}</p>
      <div class="choices">
        <button type="button" class="primary" @click=${() => dialog.attempt(start)}>Run side by side</button>
        ${compare ? html`<button type="button" @click=${() => apply(undefined)}>Stop comparing</button>` : nothing}
      </div>`,
  );
}
