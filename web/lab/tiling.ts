// Two ways to put panes together, with dividers between them. In a split they share a fixed room,
// so one grows as its neighbour shrinks. In a stack each has a height of its own, and the stack
// scrolls. panes.css turns the variables that are set here into sizes.

import { repeat } from 'lit/directives/repeat.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { divider } from './divider.ts';
import type { PaneSizes } from './pane-sizes.ts';

/** A card, or a split within a split. */
export interface Tile {
  /** Its size is remembered under this name, and its dividers are labelled with it. */
  name: string;
  classes: string;
  content: unknown;
  /** In a stack, it is as high as its content and has no divider. */
  fitsContent?: boolean;
}

/** A tile, if it is shown; its usual share of a split; and its least size in pixels. */
export type Part = [tile: Tile | undefined, share: number, least: number];

/** How many pixels a tile in a stack may differ from its usual height. */
const EXTRA_HEIGHT = { min: -100, max: 600 };

const clamp = (value: number, min: number, max: number): number =>
  Math.max(min, Math.min(max, value));
const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

function placed({ classes, content }: Tile, style: string): TemplateResult {
  // A strict content security policy refuses the style attribute, but not the property.
  return html`<div class="tile ${classes}" .style=${style}>${content}</div>`;
}

/** The sizes of a split's tiles along it, and how much more that is than the split can show. */
function measure(split: HTMLElement, across: boolean): { pixels: number[]; overflow: number } {
  const side = across ? 'width' : 'height';
  const tiles = [...split.querySelectorAll(':scope > .tile')];
  return {
    pixels: tiles.map((tile) => tile.getBoundingClientRect()[side]),
    overflow: across ? 0 : split.scrollHeight - split.clientHeight,
  };
}

export function split(
  sizes: PaneSizes,
  name: string,
  direction: 'row' | 'column',
  parts: Part[],
): Tile | undefined {
  const shown = parts.flatMap(([tile, usual, least]) => {
    if (!tile) return [];
    const key = `${name}/${tile.name}`;
    return { tile, key, least, share: Math.max(1, sizes.get(key) ?? usual) };
  });
  if (shown.length === 0) return undefined;

  const dividerAfter = (index: number): unknown => {
    const [before, after] = [shown[index], shown[index + 1]];
    if (!before || !after) return nothing;
    const grab = (element: HTMLElement) => {
      const { pixels, overflow } = measure(element.parentElement ?? element, direction === 'row');
      const [start = 0, next = 0] = pixels.slice(index);
      const room = Math.max(start + next - overflow, before.least + after.least);
      // The shares keep their sum, so a hidden pane gets a fair one when it comes back.
      const total = sum(shown.map(({ share }) => share));
      return (moved: number): void => {
        const size = clamp(start + moved, before.least, room - after.least);
        pixels.splice(index, 2, size, room - size);
        sizes.set(shown.map(({ key }, at) => [key, (total * (pixels[at] ?? 0)) / sum(pixels)]));
      };
    };
    const percent = Math.round((100 * before.share) / (before.share + after.share));
    return divider({
      label: `Resize ${before.tile.name} and ${after.tile.name}`,
      orientation: direction === 'row' ? 'vertical' : 'horizontal',
      value: { now: percent, min: 0, max: 100, text: `${percent}% for ${before.tile.name}` },
      grab,
      reset: () => sizes.set(shown.map(({ key }) => [key])),
    });
  };

  const resized = shown.some(({ key }) => sizes.get(key) !== undefined);
  const content = repeat(
    shown,
    ({ key }) => key,
    ({ tile, share, least }, index) =>
      html`${placed(tile, `--share: ${share}; --least: ${least}px`)}${dividerAfter(index)}`,
  );
  return { name, classes: `${direction} ${resized ? 'resized' : ''}`, content };
}

export function stack(sizes: PaneSizes, name: string, tiles: (Tile | undefined)[]): Tile {
  const withDivider = (tile: Tile): TemplateResult => {
    const key = `${name}/${tile.name}`;
    const { min, max } = EXTRA_HEIGHT;
    const extra = clamp(sizes.get(key) ?? 0, min, max);
    const text = `${Math.abs(extra)} pixels ${extra < 0 ? 'lower' : 'higher'} than usual`;
    const handle = divider({
      label: `Resize ${tile.name}`,
      orientation: 'horizontal',
      value: { now: extra, min, max, text: extra === 0 ? 'the usual height' : text },
      grab: () => (moved) => sizes.set([[key, Math.round(clamp(extra + moved, min, max))]]),
      reset: () => sizes.set([[key]]),
    });
    const gap = html`<div class="gap"></div>`;
    return html`${placed(tile, `--extra: ${extra}px`)}${tile.fitsContent ? gap : handle}`;
  };
  const shown = tiles.filter((tile) => tile !== undefined);
  return { name, classes: 'stack', content: repeat(shown, (tile) => tile.name, withDivider) };
}
