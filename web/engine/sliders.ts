// The attribute `sliders`: the params that a reader may change.
import { InputError, quoted, unknownWord } from './errors.ts';
import type { SceneDescription } from './types.ts';

export interface Slider {
  name: string;
  /** What the author calls it. */
  label?: string;
  /** Of a program's `args`, the one word that this changes, counted as in `argv`. */
  argument?: number;
  min?: number;
  max?: number;
  /** One unit in the last place that either end was written with. */
  step?: number;
}

const MOST_ARGUMENTS = 20;

/** `count`, `count=100..5000`, `key:args=1..99` or `"table size":argv[2]=8..64`. */
export function parseSlider(text: string): Slider {
  const form = /^(?:(?:"([^"]+)"|'([^']+)'|([^:="']+)):)?([^:="']+)(?:=(.*?)\.\.(.*))?$/;
  const [, double, single, bare, target = '', low, high = ''] = form.exec(text) ?? [];
  if (!target || (low !== undefined && !(Number(low) < Number(high)))) {
    throw new InputError(
      `sliders: write ${quoted(text)} as NAME or NAME=LOW..HIGH, with LABEL: before it if you like`,
    );
  }
  const [label, index] = [double ?? single ?? bare, /^argv\[(\d+)\]$/.exec(target)?.[1]];
  const slider: Slider = { name: target, ...(label && { label }) };
  if (index !== undefined) {
    if (Number(index) < 1 || Number(index) > MOST_ARGUMENTS)
      throw new InputError(`sliders: the arguments are argv[1] to argv[${MOST_ARGUMENTS}]`);
    Object.assign(slider, { name: 'args', label: label ?? target, argument: Number(index) });
  }
  if (low === undefined) return slider;
  const places = Math.max(...[low, high].map((end) => /\.(\d+)$/.exec(end)?.[1]?.length ?? 0));
  if (target === 'args') slider.argument = 1;
  return { ...slider, min: Number(low), max: Number(high), step: Number(`1e-${places}`) };
}

export function parseSliders(text: string): Slider[] {
  return (text.match(/(?:"[^"]*"|'[^']*'|[^\s,])+/g) ?? []).map(parseSlider);
}

export function checkSliders(sliders: Slider[], { params }: SceneDescription): void {
  const names = params.map(({ name }) => name);
  const unknown = sliders.find(({ name }) => !names.includes(name));
  if (unknown) throw unknownWord('slider', unknown.name, names);
}

/** A program's standard input, as a field of several lines. */
export const isLongField = ({ name, min }: Slider): boolean =>
  name === 'stdin' && min === undefined;

/** How many rows they take. A long field goes under the others, and has two rows to itself. */
export function sliderRows(sliders: Slider[], columns: number): number {
  const long = sliders.filter(isLongField).length;
  return Math.ceil((sliders.length - long) / columns) + 2 * long;
}
