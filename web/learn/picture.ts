// A beat's figure: its panes, its caption, its bars and the buttons that step through it.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { DRAWN_PANES } from '../engine/boundary.ts';
import { type BarValue, nounFor } from '../lesson/bars.ts';
import { inWords } from '../lesson/formula.ts';
import { captions } from '../player/captions.ts';
import type { Stage } from '../player/stage.ts';
import { transportButtons } from '../player/transport.ts';
import type { Showing } from './lesson-player.ts';
import type { Measured } from './measured.ts';

/** Until the beat has begun, the bars that it is about are question marks. */
function bars(values: BarValue[], scale: number, note: string, begun = true): TemplateResult {
  const rows = values.map((bar) => {
    const known = begun || !bar.grows;
    const width = `${(100 * bar.value) / (scale || 1)}%`;
    return html`<div class="bar-row" role="listitem">
      <span>${bar.label}</span>
      <span class="track">${known ? html`<span class="fill" .style=${`width: ${width}`}></span>` : nothing}</span>
      <span class="amount">${known ? html`<b>${inWords(bar.value)}</b> ${nounFor(bar)}` : '?'}</span>
    </div>`;
  });
  return html`<div class="bars">
    ${values.length > 0 ? html`<div class="bar-rows" role="list">${rows}</div>` : nothing}
    <p class="kind" role="status">${note}</p>
  </div>`;
}

function allBars(
  { bars: own, scale, phase, beat }: Showing,
  measured: Measured | undefined,
): unknown[] {
  const note = own.some(({ simulated }) => simulated) ? 'simulated' : 'from this run';
  const times = measured?.bars ?? [];
  return [
    own.length > 0
      ? bars(own, scale, note, phase !== 'waiting' || beat.exercise !== undefined)
      : nothing,
    measured ? bars(times, Math.max(...times.map(({ value }) => value)), measured.note) : nothing,
  ];
}

export function picture(
  stage: Stage,
  showing: Showing,
  locked: boolean,
  measured: Measured | undefined,
): TemplateResult {
  const { controls } = stage;
  const { player } = controls;
  const { figure, byOp, exercise } = showing.beat;
  const drawn = DRAWN_PANES.filter((pane) => figure.panes.includes(pane));
  const hasCaption = figure.panes.includes('caption');
  // The step before a beat's first belongs to its setup, and its caption is not the beat's.
  const isQuiet = !byOp && (locked || player.step === player.first);
  const steps = exercise
    ? player.last > player.first
    : showing.worked.last > showing.worked.first || player.endless;
  const variants = player.moments.length;
  const isCrowded = drawn.length + Number(figure.panes.includes('source')) > 1;
  return html`<div class="picture ${isCrowded ? 'crowded' : ''} ${variants > 1 ? 'compared' : ''}">
    ${stage.switcher(2)}
    <div class="drawn">
      ${drawn.map((pane) => stage.group(pane))}
      ${figure.panes.includes('source') ? stage.source.element : nothing}
    </div>
    ${figure.panes.includes('table') && variants > 1 && !locked ? stage.comparison.template() : nothing}
    ${allBars(showing, measured)}
    ${
      hasCaption || steps
        ? html`<div class="strip ${hasCaption ? 'captioned' : ''}">
            ${hasCaption ? (isQuiet ? html`<div class="caption"></div>` : captions(controls)) : nothing}
            <div class="transport">
              ${steps && !locked ? transportButtons(controls, false) : nothing}
              ${steps && !locked && (byOp || !hasCaption) && !(player.endless && !byOp) ? stage.scrubber.template() : nothing}
            </div>
          </div>`
        : nothing
    }
  </div>`;
}
