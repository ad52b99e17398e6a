// The row over the panes: examples, Compare, the cache and params, and the rest behind "More".

import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { comparisonOf } from '../engine/compared-data.ts';
import { beginningOf } from '../engine/long-text.ts';
import { formatParams, MOST_VARIANTS, presetScenario } from '../engine/scenario.ts';
import type { Session } from '../engine/session.ts';
import type { ParamDescription, Scenario, SceneDescription } from '../engine/types.ts';
import { paramControl } from '../player/params.ts';
import { shownFiles } from './compared-files.ts';
import { checkbox, menu, type Option, typedIn } from './fields.ts';
import { dialogButton } from './header.ts';
import type { Lab } from './lab.ts';
import { openDialog } from './open-dialog.ts';
import { LAB_PANES } from './pane-names.ts';

const FIRST_PARAMS = 3;
/** With a trace of the user's on screen, these matter more than those of the scene's own loops. */
const TRACE_PARAMS = ['only', 'list', 'counting', 'range', 'calls', 'base'];
/** A binary has settled these. */
const HEADER_PARAMS = ['target', 'language', 'sizes', 'defines', 'nested'];
const OWN = 'own run';
const OTHER_FILES = 'other files';

let dialogsOpened = 0;

function paramsOf({ description, data = '' }: Session): ParamDescription[] {
  const isBinary = /^#cachewalk (types|declarations 1\nmachine)/.test(beginningOf(data));
  return description.params.filter(({ name }) => !(isBinary && HEADER_PARAMS.includes(name)));
}

/** Data that was prepared for a figure holds one type. */
const hasTypes = ({ description }: Session, { data }: Scenario): boolean =>
  description.input === 'declarations' && data?.startsWith('#cachewalk declarations') === false;

function examples(lab: Lab, { description }: Session, authored: Scenario): TemplateResult {
  const { id, presets } = description;
  const content = ({ ops, data }: Scenario): boolean =>
    ops === authored.ops && data === authored.data;
  const setting = ({ params, compare }: Scenario): string => `${formatParams(params)}/${compare}`;
  const all = [{ id: '', title: 'The tour' }, ...presets];
  const alike = all.filter((each) => content(presetScenario(id, each)));
  const current =
    alike.find((each) => setting(presetScenario(id, each)) === setting(authored)) ?? alike[0];
  const options = all.map((each): Option => [each.id, each.title]);
  if (!current) options.push([OWN, 'Your own run']);
  const show = (chosen: string): void =>
    lab.show(
      id,
      presets.find((each) => each.id === chosen),
    );
  return menu('Example', options, current?.id ?? OWN, show);
}

function comparisons(lab: Lab, session: Session, authored: Scenario): TemplateResult {
  const { description } = session;
  const { compare = '' } = authored;
  const names = authored.files ? shownFiles(lab).map(([name]) => name) : [];
  const usable = names.filter((name) => !/[|;]/.test(name));
  const ofFiles = usable.length > 1 && usable.length <= MOST_VARIANTS ? comparisonOf(usable) : '';
  const offered = paramsOf(session).flatMap(({ name, kind, choices }) => {
    const values = kind === 'flag' ? ['false', 'true'] : (choices ?? []);
    return values.length > 1 ? `${name}=${values.slice(0, MOST_VARIANTS).join(',')}` : [];
  });
  const specs = new Set(
    [description.variants, compare, ofFiles, ...offered, 'cache=tiny,small,l1'].filter(Boolean),
  );
  const options = [...specs].map(
    (spec): Option => [
      spec,
      spec.replace('=', ': ').replaceAll(spec.startsWith('data=') ? /[,|]/g : ',', ', '),
    ],
  );
  if (description.input !== '') options.push([OTHER_FILES, 'Other files…']);
  return menu('Compare', [['', 'Off'], ...options], compare, (spec) => {
    if (spec !== OTHER_FILES) return lab.controls.change({ compare: spec });
    // The menu goes back to what is running, since the dialog may be closed unused.
    dialogsOpened++;
    lab.layOut();
    void openDialog(lab, 'compare-files');
  });
}

export function caches(
  { cachePresets }: SceneDescription,
  cache: string,
  usual: string,
  choose: (cache: string) => void,
): TemplateResult {
  const options = cachePresets.map(({ name, title }): Option => [name, title]);
  if (cache && !options.some(([name]) => name === cache)) options.push([cache, cache]);
  return menu('Cache', [['', usual], ...options], cache, choose);
}

function further(lab: Lab, { description }: Session, authored: Scenario): TemplateResult {
  const field = (
    label: string,
    key: 'cache' | 'compare' | 'seed',
    placeholder: string,
  ): TemplateResult => {
    const changed = (event: Event): void =>
      lab.controls.change({ [key]: typedIn(event) || undefined });
    return html`<label class="param ${key}-field"><span>${label}</span>
      <input type="text" placeholder=${placeholder}
        .value=${live(String(authored[key] ?? ''))} @change=${changed} /></label>`;
  };
  return html`
    ${field('any cache', 'cache', description.cache)}
    ${field('seed', 'seed', '1')} ${field('any comparison', 'compare', 'NAME=A,B')}
    ${LAB_PANES.map((pane) => checkbox(`${pane} pane`, lab.panes.has(pane), () => lab.togglePane(pane)))}`;
}

export function settings(lab: Lab, session: Session): TemplateResult {
  const { controls, player, ui } = lab;
  const authored = player.authored ?? session.scenario;
  const isTrace = session.description.id === 'trace' && authored.data !== undefined;
  const rank = ({ name }: ParamDescription): number =>
    isTrace ? [...TRACE_PARAMS, name].indexOf(name) : 0;
  const params = paramsOf(session)
    .toSorted((a, b) => rank(a) - rank(b))
    .map((param) => paramControl(controls, param, false));
  const button = isTrace
    ? dialogButton(lab, 'binary', 'Binary…', true)
    : hasTypes(session, authored) && dialogButton(lab, 'types', 'Types…', true);
  // It takes the room of one.
  const first = FIRST_PARAMS - (button ? 1 : 0);
  const unchanged = [authored, player.error, lab.panes, dialogsOpened];
  const cacheMenu = (): TemplateResult =>
    caches(session.description, authored.cache ?? '', 'Small, to watch', (cache) =>
      controls.change({ cache }),
    );
  return html`<div class="settings ${ui.settings ? 'open' : ''} ${button ? 'with-button' : ''}">
    ${guard(unchanged, () => examples(lab, session, authored))}
    ${button || nothing}
    <span class="first">
      ${guard(unchanged, () => comparisons(lab, session, authored))} ${guard(unchanged, cacheMenu)}
      ${params.slice(0, first)}
    </span>
    <button type="button" class="more" aria-expanded=${ui.settings} @click=${() => lab.set({ settings: !ui.settings, tools: false })}>
      ${ui.settings ? 'Fewer settings' : 'More settings'}
    </button>
    ${
      ui.settings
        ? html`<div class="further">
            ${params.slice(first)} ${guard(unchanged, () => further(lab, session, authored))}
          </div>`
        : nothing
    }
  </div>`;
}
