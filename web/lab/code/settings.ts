// The menu of examples and drafts, and the settings behind their disclosure.

import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { presetScenario } from '../../engine/scenario.ts';
import type { Preset } from '../../engine/types.ts';
import { checkbox, menu, type Option, typedIn } from '../fields.ts';
import { dialogButton } from '../header.ts';
import { narrowWindow, PROGRAM } from '../lab.ts';
import { caches } from '../settings.ts';
import type { Disclosure } from './code-card.ts';
import { titleOf } from './drafts.ts';
import { programOf, sameRun } from './program.ts';
import type { Workbench } from './workbench.ts';

const NEW = '#new';
const EMPTY_PROGRAM = '#include <iostream>\n#include <vector>\n\nint main() {\n  \n}\n';

/** The example that is on screen, even under other settings, unless the reader has changed it. */
function exampleIn({ program, drafts }: Workbench, presets: Preset[]): Preset | undefined {
  const alike = presets.filter(({ data }) => data === program.data);
  const same = alike.find((each) => sameRun(programOf(presetScenario(PROGRAM, each)), program));
  return same ?? (drafts.current ? undefined : alike[0]);
}

export function examplesMenu(bench: Workbench, startWith: (text: string) => void): unknown {
  const { lab, drafts } = bench;
  const presets = bench.description?.presets ?? [];
  const current = exampleIn(bench, presets);
  const chosen = (event: Event): void => {
    const id = typedIn(event);
    const [preset, draft] = [
      presets.find((each) => each.id === id),
      drafts.all.find(({ key }) => key === id),
    ];
    (event.target as HTMLSelectElement).value = current?.id ?? '';
    if (preset) lab.show(PROGRAM, preset);
    else if (draft) bench.openDraft(draft);
    else if (id === NEW) startWith(EMPTY_PROGRAM);
  };
  const option = ([value, text]: Option): TemplateResult =>
    html`<option value=${value} .selected=${live(value === (current?.id ?? ''))}>${text}</option>`;
  const others = drafts.all.filter(({ key }) => key !== drafts.current?.key);
  return guard(
    [current, presets, others.map(({ key, time }) => key + time).join()],
    () => html`<select class="examples" aria-label="Example" @change=${chosen}>
      ${current ? nothing : option(['', 'Your program'])} ${option([NEW, 'New program'])}
      <optgroup label="Examples">${presets.map(({ id, title }) => option([id, title]))}</optgroup>
      ${
        others.length > 0
          ? html`<optgroup label="Your drafts">${others.map((draft) => option([draft.key, titleOf(draft)]))}</optgroup>`
          : nothing
      }
    </select>`,
  );
}

export function settingsRow(bench: Workbench, inspector: Disclosure): unknown {
  const { lab, description, program } = bench;
  const { params, cache = '', compare = '' } = program;
  if (!description) return nothing;
  const field = (label: string, value: string, hint: string, set: (value: string) => void) =>
    html`<label class="param"><span>${label}</span>
      <input type="text" spellcheck="false" autocapitalize="off" placeholder=${hint} .value=${live(value)}
        @change=${(event: Event) => set(typedIn(event).trim())} /></label>`;
  const control = (name: string): unknown => {
    const param = description.params.find((each) => each.name === name);
    if (!param) return nothing;
    const usual = String(param.default);
    const set = (value: string): void =>
      bench.set({ [name]: value === usual || value === '' ? undefined : value });
    const value = String(params[name] ?? (param.choices ? usual : ''));
    let shown: unknown = field(name, value, usual || 'none', set);
    if (param.choices) shown = menu(name, param.choices, value, set);
    if (compare.startsWith(`${name}=`))
      shown = html`<span class="param"><span>${name}</span>compared</span>`;
    return html`<span title=${param.help}>${shown}</span>`;
  };
  const setCache = (spec: string): void => bench.show({ cache: spec || undefined });
  const panes = (['memory', 'cache'] as const).map((pane) =>
    checkbox(`${pane} pane`, lab.panes.has(pane), () => lab.togglePane(pane)),
  );
  // Left alone from step to step, so that play does not overwrite what is being typed.
  return guard(
    [
      JSON.stringify(params),
      cache,
      compare,
      lab.player.error,
      [...lab.panes].join(),
      inspector.open,
      narrowWindow.matches,
      bench.session !== undefined,
    ],
    () => html`<div class="settings" role="group" aria-label="Settings">
      ${['language', 'optimise', 'defines', 'library', 'limit'].map(control)}
      ${caches(description, cache, `Usual (${description.cache})`, setCache)}
      ${field('any cache', cache, '32k,8,64', setCache)} ${panes}
      ${checkbox('inspector pane', inspector.open, inspector.toggle)}
      ${narrowWindow.matches ? dialogButton(lab, 'types', 'Types', bench.session !== undefined) : nothing}
    </div>`,
  );
}
