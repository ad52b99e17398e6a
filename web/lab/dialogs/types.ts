// Every type of the binary, the headers or the program on screen. Each opens in the scene struct.

import { styleMap } from 'lit/directives/style-map.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { AllTypes, Refused, Scenario, TypeLayout } from '../../engine/types.ts';
import { counted, withCommas } from '../../engine/wording.ts';
import { allTypes } from '../../input/all-types.ts';
import { programTypes } from '../../layouts/program-types.ts';
import { savingOf } from '../../layouts/survey.ts';
import { Dialog } from '../dialog.ts';
import { checkbox, typedIn } from '../fields.ts';
import { type Lab, PROGRAM } from '../lab.ts';
import { adoptStyles } from '../style-sheets.ts';
import styles from './types.css?inline';

const ROWS_AT_A_TIME = 100;

const ORDERS = {
  type: (a: TypeLayout, b: TypeLayout): number => (a.name < b.name ? -1 : 1),
  size: (a: TypeLayout, b: TypeLayout): number => b.size - a.size,
  padding: (a: TypeLayout, b: TypeLayout): number => b.padding - a.padding,
  // As the list comes.
  saves: (): number => 0,
};

interface Finder {
  data: string | undefined;
  search: string;
  libraries: boolean;
  order: keyof typeof ORDERS;
  rows: number;
  scrolled: number;
}

/** It is kept from one type to the next. */
let kept: Finder | undefined;

adoptStyles(styles);

class TypesDialog {
  private readonly dialog = new Dialog('Types');
  private readonly finder: Finder;

  constructor(
    private readonly lab: Lab,
    private readonly scenario: Scenario,
    private readonly all: AllTypes,
  ) {
    const { data } = scenario;
    const libraries = all.layouts.every(({ library }) => library);
    if (!kept || kept.data !== data)
      kept = { data, search: '', libraries, order: 'saves', rows: ROWS_AT_A_TIME, scrolled: 0 };
    this.finder = kept;
    const { element } = this.dialog;
    element.classList.add('types');
    this.dialog.show(() => this.content());
    element.scrollTop = this.finder.scrolled;
    element.addEventListener('scroll', () => {
      this.finder.scrolled = element.scrollTop;
    });
  }

  private set(change: Partial<Finder>): void {
    Object.assign(this.finder, { rows: ROWS_AT_A_TIME }, change);
    this.dialog.update();
  }

  private open(type: string): void {
    const { lab, dialog } = this;
    const { ops: _ops, at: _at, compare, ...scenario } = this.scenario;
    const { page: _page, ...params } = scenario.params ?? {};
    const compared = compare && !compare.startsWith('type=') && { compare };
    void dialog.attempt(async () => {
      await lab
        .open({ ...scenario, ...compared, params: { ...params, type } })
        .finally(() => lab.player.report(undefined));
      dialog.close();
    });
  }

  private row(layout: TypeLayout, shown: unknown): TemplateResult {
    const { name, place, size, padding, smallest, fixed } = layout;
    const saving = savingOf(layout);
    const untold = 'The debug information does not tell what another order would give';
    return html`<tr aria-current=${name === shown ? 'true' : nothing}>
      <th scope="row"><button type="button" @click=${() => this.open(name)}>
        <code>${name}</code> ${place && !name.endsWith(']') ? html`<small>${place}</small>` : nothing}
      </button></th>
      <td>${withCommas(size)}</td>
      <td>${withCommas(padding)}</td>
      <td class="shape"><div class="bytes"><span style=${styleMap({ width: `${(100 * padding) / (size || 1)}%` })}></span></div></td>
      <td class="smallest">${fixed ? '?' : withCommas(smallest)}</td>
      <td class=${saving > 0 ? 'saves' : ''} title=${fixed ? untold : nothing}>${fixed ? '?' : withCommas(saving)}</td>
    </tr>`;
  }

  private heading(order: Finder['order']): TemplateResult {
    const direction = order === 'type' ? 'ascending' : 'descending';
    return html`<th scope="col" aria-sort=${order === this.finder.order ? direction : nothing}>
      <button type="button" @click=${() => this.set({ order })}>${order}</button></th>`;
  }

  private content(): TemplateResult {
    const { search, libraries, order, rows } = this.finder;
    const { layouts, refused, notes } = this.all;
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = ({ name, place = '' }: Pick<TypeLayout, 'name' | 'place'>): boolean =>
      words.every((word) => `${name} ${place}`.toLowerCase().includes(word));
    const found = layouts.filter(matches);
    const wanted = found.filter(({ library }) => libraries || !library).sort(ORDERS[order]);
    const exact = wanted.findIndex(
      ({ name }) => name.toLowerCase() === search.trim().toLowerCase(),
    );
    if (exact > 0) wanted.unshift(...wanted.splice(exact, 1));
    const listed: (TypeLayout | Refused)[] = [...wanted, ...refused.filter(matches)];
    const smaller = wanted.filter((each) => savingOf(each) > 0).length;
    const ofLibraries = found.filter(({ library }) => library).length;
    const shown = this.lab.player.session?.snapshot().state.type;
    const row = (each: TypeLayout | Refused): TemplateResult =>
      'error' in each
        ? html`<tr><th scope="row"><code>${each.name}</code><div class="why">It has no layout: ${each.error}</div></th></tr>`
        : this.row(each, shown);
    const first = (event: Event): void => {
      event.preventDefault();
      if (wanted[0]) this.open(wanted[0].name);
    };
    const rest = listed.length - rows;
    return html`<form class="choices finder" @submit=${first}>
        <input type="search" aria-label="Find a type" placeholder="Find a type or a file" spellcheck="false"
          autocapitalize="off" .value=${search} @input=${(event: Event) => this.set({ search: typedIn(event) })} />
        ${ofLibraries > 0 ? checkbox(`libraries’ types (${withCommas(ofLibraries)})`, libraries, () => this.set({ libraries: !libraries })) : nothing}
      </form>
      <p role="status">
        ${wanted.length === 0 ? 'No type matches.' : `Reordering makes ${withCommas(smaller)} of ${counted(wanted.length, 'type')} smaller. Sizes are in bytes.`}
      </p>
      ${notes.length > 0 ? html`<p class="notes" tabindex="0">${notes.join(' ')}</p>` : nothing}
      <table>
        <thead><tr>
          ${this.heading('type')}${this.heading('size')}${this.heading('padding')}<td class="shape"></td>
          <th scope="col" class="smallest">reordered</th>${this.heading('saves')}
        </tr></thead>
        <tbody>${listed.slice(0, rows).map(row)}</tbody>
      </table>
      ${
        rest > 0
          ? html`<div><button type="button" @click=${() => this.set({ rows: rows + ROWS_AT_A_TIME })}>
              Show more of the other ${withCommas(rest)}</button></div>`
          : nothing
      }`;
  }
}

export default async function typesDialog(lab: Lab): Promise<void> {
  const { player } = lab;
  const { session, authored } = player;
  if (!session || !authored) return;
  let scenario: Scenario = { ...authored, data: authored.data ?? '' };
  if (authored.scene === PROGRAM) {
    const { data, files = {} } = session.standalone();
    scenario = { scene: 'struct', data: programTypes(data ?? Object.values(files)[0] ?? '') };
  }
  new TypesDialog(
    lab,
    scenario,
    await player.wait((task) => allTypes(player.host, scenario, false, task)),
  );
}
