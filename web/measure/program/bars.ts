// A program's rows as two charts of bars: measured times beside simulated misses.
import { html, nothing, svg, type TemplateResult } from 'lit/html.js';
import { counted } from '../../engine/wording.ts';
import { rounded } from '../results.ts';
import { type Row, timeOf } from './rows.ts';

interface Bar {
  value?: number;
  spread?: [number, number];
  text: string;
  detail?: string;
}

function timeBar(row: Row): Bar {
  const { timing } = row;
  const time = timeOf(row);
  if (!timing || 'stopped' in timing) return { text: timing ? 'not timed' : '…' };
  if (!time) return { text: `under ${rounded(timing.shortest)} ms` };
  const { median, least, most, samples } = time;
  const detail = `${rounded(least)} to ${rounded(most)} in ${samples} runs`;
  return { value: median, spread: [least, most], text: `${rounded(median)} ms`, detail };
}

function missBar({ simulated }: Row): Bar {
  if (!simulated) return { text: '…' };
  const { misses, status } = simulated;
  const text = counted(misses, 'miss', 'misses');
  return { value: misses, text, ...(status === 'limit' && { detail: 'up to the limit' }) };
}

function chart(rows: Row[], barOf: (row: Row) => Bar, heading: [string, string, string]) {
  const bars = rows.map(barOf);
  const longest = Math.max(...bars.map(({ value = 0, spread }) => spread?.[1] ?? value)) || 1;
  const at = (value: number): string => `${(100 * value) / longest}%`;
  const whisker = ([least, most]: [number, number]) =>
    svg`<line class="whisker" x1=${at(least)} x2=${at(most)} y1="6" y2="6" />`;
  const item = ({ value = 0, spread, text, detail }: Bar, index: number) => html`<li>
    ${rows[index]?.label ? html`<span class="variant">${rows[index].label}</span>` : nothing}
    <span class="amount"><strong>${text}</strong> ${detail}</span>
    <svg class="series-${index}" width="100%" height="12" aria-hidden="true">
      <rect class="track" width="100%" height="12" rx="3" />
      <rect class="bar" width=${at(value)} height="12" rx="3" />
      ${spread ? whisker(spread) : nothing}
    </svg>
  </li>`;
  const [kind, source, unit] = heading;
  return html`<figure class=${kind.toLowerCase()}>
    <figcaption><strong>${kind}</strong> ${source}<span>${unit}</span></figcaption>
    <ul>${bars.map(item)}</ul>
  </figure>`;
}

export function charts(rows: Row[]): TemplateResult {
  const [cache, other] = new Set(rows.map((row) => row.cache.name));
  const withCache = other ? 'with each cache' : `with the cache ${cache}`;
  return html`<div class="bars">
    ${chart(rows, timeBar, ['Measured', 'on this machine', 'time for a whole run'])}
    ${chart(rows, missBar, ['Simulated', withCache, 'first-level misses of the same build'])}
  </div>`;
}
