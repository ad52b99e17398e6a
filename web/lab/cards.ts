// The lab's panes, each on a card that can be enlarged, and how the cards are arranged.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { Session } from '../engine/session.ts';
import { captions, readout } from '../player/captions.ts';
import { copyButton } from './fields.ts';
import { type Lab, narrowWindow } from './lab.ts';
import type { LabPane } from './pane-names.ts';
import { split, stack, type Tile } from './tiling.ts';

const ARROWS_OUT = 'M9.5 3H13v3.5M13 3 9.5 6.5M6.5 13H3V9.5M3 13l3.5-3.5';
const ARROWS_IN = 'M12.5 6.5h-3v-3M9.5 6.5l4-4M3.5 9.5h3v3M6.5 9.5l-4 4';

/** The least sizes, in pixels, at which the panes can still be read. */
export const LEAST = {
  pictureWidth: 320,
  codeWidth: 300,
  width: 240,
  upperHeight: 230,
  lowerHeight: 160,
  codeHeight: 100,
};

export function card(lab: Lab, name: string, content: unknown): Tile {
  const enlarged = lab.enlarged === name;
  const label = `${enlarged ? 'Restore' : 'Enlarge'} ${name}`;
  const points = name === (lab.panes.has('structure') ? 'structure' : 'memory');
  return {
    name,
    classes: `card ${name}-card ${enlarged ? 'enlarged' : ''}`,
    content: html`<button type="button" class="square enlarge" aria-label=${label}
        title=${enlarged ? `${label} (Escape)` : label}
        @click=${() => lab.enlarge(enlarged ? undefined : name)}>
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
          <path d=${enlarged ? ARROWS_IN : ARROWS_OUT} />
        </svg>
      </button>${points ? lab.pointing.toggle() : nothing}${content}${points ? lab.pointing.template() : nothing}`,
  };
}

function listingPane({ title, text }: { title: string; text: string }): TemplateResult {
  return html`<div class="pane generated">
    <div class="heading">
      <span class="title">${title}</span><span class="note"></span>${copyButton(text, title)}
    </div>
    <pre tabindex="0">${text}</pre>
  </div>`;
}

/** In a window 1,440 px wide, the usual shares give the source the room for 80 columns. */
function arranged(lab: Lab, variants: number): Tile | undefined {
  const { stage, controls, player, sizes } = lab;
  const chosen = (pane: LabPane, content: () => unknown): Tile | undefined =>
    lab.panes.has(pane) ? card(lab, pane, content()) : undefined;
  const caption = captions(controls);
  const structure = chosen('structure', () => [
    stage.switcher(),
    stage.group('structure'),
    caption,
  ]) ?? {
    name: 'caption',
    classes: 'card structure-card',
    content: caption,
    fitsContent: true,
  };
  const source = chosen('source', () => stage.source.element);
  const memory = chosen('memory', () => [stage.group('memory'), readout(controls)]);
  const cache = chosen('cache', () => stage.group('cache'));
  const inspector = chosen('inspector', () => lab.inspector.element);
  const generated = player.moments[0]?.listing;
  const listing = generated && card(lab, 'listing', listingPane(generated));

  if (variants > 1) {
    const table = { ...card(lab, 'table', stage.comparison.template()), fitsContent: true };
    const details = split(sizes, 'the last row', 'row', [
      [source, 170, LEAST.codeWidth],
      [listing, 100, LEAST.width],
      [inspector, 100, LEAST.width],
    ]);
    const rest = narrowWindow.matches ? [source, listing, inspector] : [details];
    return stack(sizes, 'compared', [structure, table, memory, cache, ...rest]);
  }
  if (narrowWindow.matches)
    return stack(sizes, 'narrow', [structure, memory, source, listing, cache, inspector]);
  const code = split(sizes, 'code', 'column', [
    [source, 100, LEAST.codeHeight],
    [listing, 100, LEAST.codeHeight],
  ]);
  const upper = split(sizes, 'the upper row', 'row', [
    [structure, 120, LEAST.pictureWidth],
    [code, 100, LEAST.codeWidth],
  ]);
  const lower = split(sizes, 'the lower row', 'row', [
    [memory, 190, LEAST.pictureWidth],
    [cache, 100, LEAST.width],
    [inspector, 100, LEAST.width],
  ]);
  return split(sizes, 'rows', 'column', [
    [upper, 136, LEAST.upperHeight],
    [lower, 100, LEAST.lowerHeight],
  ]);
}

export function cards(lab: Lab, { variants: { length } }: Session): unknown {
  const all = arranged(lab, length);
  const kind = length > 1 ? `compared by-${length}` : 'single';
  return all ? html`<div class="panes ${kind} ${all.classes}">${all.content}</div>` : nothing;
}
