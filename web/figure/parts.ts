// A figure's layout: the panes, sliders and controls that its attributes ask for.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { captions, readout } from '../player/captions.ts';
import type { Controls } from '../player/controls.ts';
import { icon, iconButton } from '../player/icons.ts';
import type { Stage } from '../player/stage.ts';
import { speedMenu, stepCount, transportButtons } from '../player/transport.ts';
import type { Pane } from '../render/arrangement.ts';
import { hasReadout, type Look } from './attributes.ts';
import { sliderControls } from './slider-controls.ts';

function resetButton(controls: Controls): TemplateResult | typeof nothing {
  if (!controls.player.changed) return nothing;
  return html`<button type="button" class="restore" title="Go back to the figure as its author made it"
    @click=${() => void controls.reset()}>Reset</button>`;
}

function sliders({ controls }: Stage, look: Look): TemplateResult {
  const all = sliderControls(controls, look.sliders);
  if (look.controls !== 'none') return html`<div class="sliders">${all}</div>`;
  return html`<div class="sliders alone">${all}${resetButton(controls)}</div>`;
}

function transport(
  { controls, scrubber }: Stage,
  full: boolean,
  link: string | undefined,
): TemplateResult {
  const { player } = controls;
  const lab = 'Open this in the lab';
  return html`<div class="transport">
    ${transportButtons(controls, full)} ${scrubber.template()}
    ${full ? html`<span class="wide-only">${stepCount(player)} ${speedMenu(controls)}</span>` : nothing}
    ${player.versions.previous ? iconButton('undo', 'Undo', () => controls.undo()) : nothing}
    ${resetButton(controls)}
    ${
      full && link
        ? html`<a class="square" href=${link} target="_blank" aria-label=${lab} title=${lab}>${icon('away')}</a>`
        : nothing
    }
  </div>`;
}

export function figureParts(stage: Stage, look: Look, link: string | undefined): TemplateResult {
  const { controls } = stage;
  const has = (pane: Pane): boolean => look.panes.includes(pane);
  const lower = (['memory', 'cache'] as const).filter(has).map((kind) => stage.group(kind));
  const words = has('caption')
    ? captions(controls)
    : html`<div class="unseen">${captions(controls, false)}</div>`;
  const below = [
    lower.length > 0
      ? html`<div class="lower ${lower.length > 1 ? 'both' : ''}">${lower}</div>`
      : nothing,
    hasReadout(look) ? readout(controls) : nothing,
  ];
  const isDrawn = has('structure') || lower.length > 0;
  return html`
    <div class="lead ${isDrawn ? '' : 'wordy'}">
      ${isDrawn ? stage.switcher() : nothing} ${has('structure') ? stage.group('structure') : below} ${words}
    </div>
    ${has('structure') ? below : nothing}
    ${has('table') && controls.player.moments.length > 1 ? stage.comparison.template() : nothing}
    ${has('source') ? stage.source.element : nothing}
    <div class="dock">
      ${look.sliders.length > 0 ? sliders(stage, look) : nothing}
      ${look.controls === 'none' ? nothing : transport(stage, look.controls === 'full', link)}
    </div>`;
}
