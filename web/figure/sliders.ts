// The attribute `sliders`: the params that a reader may change.
import { InputError, quoted } from '../engine/errors.ts';

export interface Slider {
  name: string;
  min?: number;
  max?: number;
}

/** `count` or `count=100..5000`. */
export function parseSlider(text: string): Slider {
  const [, name = '', low, high] = /^([^=]*)(?:=(.*?)\.\.(.*))?$/.exec(text) ?? [];
  if (name && low === undefined) return { name };
  if (name && Number(low) < Number(high)) return { name, min: Number(low), max: Number(high) };
  throw new InputError(`sliders: write ${quoted(text)} as NAME or NAME=LOW..HIGH`);
}

export function parseSliders(text: string): Slider[] {
  return text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(parseSlider);
}
