// The results as a reader sees them: measured beside simulated, and the same again as a table.
import { html, type TemplateResult } from 'lit/html.js';
import { withCommas } from '../engine/wording.ts';
import { axisFor } from './axis.ts';
import { sizesOf } from './plan.ts';
import { type Dot, drawPlot, swatch } from './plot.ts';
import { type Figure, type Results, rounded } from './results.ts';

const NARROWEST_PAIR = 620;
const GAP = 24;

type Reading = (figure: Figure) => Omit<Dot, 'size'> | undefined;

function plotOf(results: Results, measured: boolean, width: number): TemplateResult {
  const { plan, workload, figures } = results;
  const unit = `${measured ? 'ns' : 'first-level misses'} per ${plan.entity}`;
  const read: Reading = ({ time, misses }) => {
    if (!measured) return misses === undefined ? undefined : { value: misses, tip: '' };
    if (!time) return undefined;
    const tip = ` (${rounded(time.least)} to ${rounded(time.most)})`;
    return { value: time.median, spread: [time.least, time.most], tip };
  };
  const lines = workload.series.map(({ label }, series) =>
    figures.flatMap((figure): Dot[] => {
      const dot = figure.series === series ? read(figure) : undefined;
      const where = `${label}, ${withCommas(figure.size)} ${plan.sizeName}`;
      if (!dot) return [];
      return [
        { ...dot, size: figure.size, tip: `${where}: ${rounded(dot.value)} ${unit}${dot.tip}` },
      ];
    }),
  );
  const values = lines.flat().map(({ value }) => value);
  const axis = axisFor(values, measured);
  const [kind, source] = measured
    ? ['Measured', 'on this machine']
    : ['Simulated', `with the cache ${results.setting.cache}`];
  const name = `${kind} ${unit}, by ${plan.sizeName}. The table below has the numbers.`;
  const plot = { name, sizes: sizesOf(workload), sizeName: plan.sizeName, axis, lines };
  return html`<figure class=${kind.toLowerCase()}>
    <figcaption>
      <strong>${kind}</strong> ${source}
      <span>${unit}${axis.logarithmic ? ', on a logarithmic scale' : ''}</span>
    </figcaption>
    ${drawPlot({ ...plot, dashed: !measured }, width)}
  </figure>`;
}

export function plots(results: Results, width: number): TemplateResult {
  const each = Math.floor(width >= NARROWEST_PAIR ? (width - GAP) / 2 : width);
  const { simulated } = results;
  const { series } = results.workload;
  return html`
    <ul class="legend">
      ${series.map(({ label }, index) => html`<li>${swatch(index)}${label}</li>`)}
    </ul>
    <div class="plots">
      ${plotOf(results, true, simulated ? each : width)}
      ${simulated ? plotOf(results, false, each) : ''}
    </div>`;
}

export function method({ tick, simulated }: Results): TemplateResult {
  const sentences = [
    'Lines join the medians after a warm-up, and bands span the fastest and the slowest sample.',
    tick !== undefined &&
      `This browser's timer moves in steps of ${rounded(tick)} ms, so a sample repeats the work until it spans many.`,
    simulated &&
      "The simulation stops where tracing would be slow, and knows nothing of branches or of this processor's prefetching.",
  ];
  return html`<p class="note">${sentences.filter(Boolean).join(' ')}</p>`;
}

export function table(results: Results): TemplateResult {
  const { entity, sizeName } = results.plan;
  const row = (figure: Figure): TemplateResult => {
    const { size, time, misses } = figure;
    return html`<tr>
      <th scope="row">${results.labelOf(figure)}</th>
      <td>${withCommas(size)}</td>
      <td>${time ? rounded(time.median) : 'not timed'}</td>
      <td>${time ? `${rounded(time.least)} to ${rounded(time.most)}` : 'not timed'}</td>
      <td>${misses === undefined ? 'not traced' : rounded(misses)}</td>
    </tr>`;
  };
  const columns = [
    ...['variant', sizeName, `measured ns per ${entity}`, 'fastest to slowest sample'],
    `simulated misses per ${entity}`,
  ];
  return html`<details>
    <summary>The numbers as a table</summary>
    <div class="scroller" tabindex="0" role="group" aria-label="Figures">
      <table>
        <thead><tr>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
        <tbody>${results.figures.map(row)}</tbody>
      </table>
    </div>
  </details>`;
}
