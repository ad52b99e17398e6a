// The element's attributes, and the room that they ask for. That follows from them alone, so a
// figure has its final size before anything is loaded.
import { unknownWord } from '../engine/errors.ts';
import { type Extra, parseHide } from '../engine/extras.ts';
import { numberWithin, parseCompare } from '../engine/scenario.ts';
import { parseSliders, type Slider, sliderRows } from '../engine/sliders.ts';
import { type Pane, parsePanes, USUAL_PANES } from '../render/arrangement.ts';

export const SCENARIO_PARTS = [
  'params',
  'ops',
  'data',
  'files',
  'seed',
  'cache',
  'compare',
  'layout',
];
export const SCENARIO_ATTRIBUTES = ['scene', ...SCENARIO_PARTS, 'src', 'input', 'from', 'to'];
export const LOOK_ATTRIBUTES =
  'at panes hide view controls sliders autoplay loop speed height theme'.split(' ');

export interface Look {
  panes: Pane[];
  hidden: Extra[];
  controls: 'full' | 'minimal' | 'none';
  sliders: Slider[];
  autoplay: boolean;
  loop: boolean;
  speed: number;
  height: number | undefined;
  theme: 'auto' | 'light' | 'dark';
  variants: number;
}

type Read = (name: string) => string | null | undefined;

function choice<T extends string>(name: string, read: Read, choices: [T, ...T[]]): T {
  const word = read(name)?.trim().toLowerCase() || choices[0];
  const found = choices.find((each) => each === word);
  if (!found) throw unknownWord(`value of ${name}`, word, choices);
  return found;
}

function number(name: string, read: Read, low: number, high: number): number | undefined {
  const text = read(name)?.trim();
  return text ? numberWithin(name, text, low, high) : undefined;
}

export function readLook(read: Read): Look {
  const flag = (name: string): boolean => !['false', '0'].includes(read(name) ?? 'false');
  const [panes, compare] = [read('panes')?.trim(), read('compare')];
  return {
    panes: panes ? parsePanes(panes) : USUAL_PANES,
    hidden: parseHide(read('hide') ?? ''),
    controls: choice('controls', read, ['full', 'minimal', 'none']),
    sliders: parseSliders(read('sliders') ?? ''),
    autoplay: flag('autoplay'),
    loop: flag('loop'),
    speed: number('speed', read, 0.01, 1000) ?? 1,
    height: number('height', read, 60, 10_000),
    theme: choice('theme', read, ['auto', 'light', 'dark']),
    variants: compare ? parseCompare(compare).values.length : 1,
  };
}

/** The styles change from one to the next at 540 and 810 px. */
export const WIDTHS = ['narrow', 'middle', 'wide'] as const;
export type Width = (typeof WIDTHS)[number];

function captionHeight({ variants }: Look, width: Width): number {
  const lines = { narrow: 4, middle: 2, wide: 2 }[width];
  return (
    14 +
    21 *
      Math.max(
        lines,
        Math.min(8, Math.floor(variants * { narrow: 3, middle: 2, wide: 1.5 }[width])),
      )
  );
}

export function hasReadout({ controls, panes, hidden }: Look): boolean {
  return controls === 'full' && panes.includes('memory') && !hidden.includes('readout');
}

/** In pixels. `picture` is the panes over the caption, and `dock` the sliders and the transport. */
export interface Heights {
  whole: number;
  picture: number;
  caption: number;
  dock: number;
}

export function naturalHeights(look: Look, width: Width): Heights {
  const { panes, variants, controls, sliders } = look;
  const across = { narrow: 1, middle: 2, wide: variants === 4 ? 2 : 3 }[width];
  const rows = Math.ceil(variants / across);
  const beside = width === 'wide' && variants === 1 && panes.includes('memory');
  const heights: Record<Pane, number> = {
    structure: rows > 1 ? 250 * rows : 350,
    memory: rows > 1 ? 200 * rows : 260,
    cache: beside ? 20 : 280 * rows,
    source: 220,
    caption: captionHeight(look, width),
    table: variants > 1 ? 40 + (38 + 24 * variants) * (width === 'narrow' ? 2 : 1) : 0,
  };
  const sliderHeight = 32 * sliderRows(sliders, { narrow: 1, middle: 2, wide: 3 }[width]);
  const readout = hasReadout(look) ? 32 : 0;
  const transport = controls === 'none' ? 0 : 54;
  const lower = panes.reduce(
    (sum, pane) => sum + (['memory', 'cache'].includes(pane) ? heights[pane] : 0),
    0,
  );
  const dock = sliderHeight + transport;
  return {
    whole: panes.reduce((sum, pane) => sum + heights[pane], 2) + readout + dock,
    picture: panes.includes('structure') ? heights.structure : lower + readout,
    caption: panes.includes('caption') ? heights.caption : 0,
    dock,
  };
}
