// Compare's figures, a row for each variant. Columns that do not fit go on in a further table, since
// a number cut at the edge reads as another number.
import { html, render, type TemplateResult } from 'lit/html.js';
import { comparisonRows } from '../render/arrangement.ts';
import type { Player } from './player.ts';
import { withTerms } from './terms.ts';

function table([names = [], ...rows]: string[][]): TemplateResult {
  return html`<table>
    <tr>${names.map((name) => html`<th scope="col">${withTerms(name)}</th>`)}</tr>
    ${rows.map(
      ([label, ...cells]) =>
        html`<tr><th scope="row">${label}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`,
    )}
  </table>`;
}

export class ComparisonTable {
  private readonly element = document.createElement('div');
  private readonly resizes = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
  /** It only grows as the numbers do, so that the columns keep their places during play. */
  private tables = 1;
  private fitted = '';

  constructor(private readonly player: Player) {
    Object.assign(this.element, { className: 'table', tabIndex: 0, role: 'group' });
    this.element.ariaLabel = 'Figures for each variant';
    this.resizes.observe(this.element);
  }

  close(): void {
    this.resizes.disconnect();
  }

  template(): TemplateResult {
    this.fit();
    return html`<div class="pane comparison" data-pane="table">
      <div class="heading">
        <span class="title">compare</span><span class="note">up to this step; the cache is simulated</span>
      </div>
      ${this.element}
    </div>`;
  }

  private fit(): void {
    const { element } = this;
    const { session, moments } = this.player;
    const rows = comparisonRows(session?.variants.map(({ label }) => label) ?? [], moments);
    const columns = (rows[0]?.length ?? 1) - 1;
    const fitting = `${element.offsetWidth} ${rows[0]}`;
    if (fitting !== this.fitted) [this.fitted, this.tables] = [fitting, 1];
    for (; ; this.tables++) {
      const edge = (index: number): number => 1 + Math.ceil((columns * index) / this.tables);
      const part = (_: unknown, index: number): TemplateResult =>
        table(rows.map((row) => [row[0] ?? '', ...row.slice(edge(index), edge(index + 1))]));
      render(Array.from({ length: this.tables }, part), element);
      if (element.scrollWidth <= element.clientWidth || this.tables >= columns) return;
    }
  }
}
