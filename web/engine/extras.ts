// The parts of a figure that its `hide` can leave out.
import { unknownWord } from './errors.ts';

/** All but the last are the bits of Extra, in native/draw/canvas.hpp. */
export const EXTRAS = ['headings', 'legend', 'addresses', 'counts', 'ops', 'readout'] as const;
export type Extra = (typeof EXTRAS)[number];

export function parseHide(text: string): Extra[] {
  const words = text.toLowerCase().split(/[\s,]+/);
  const unknown = words.find((word) => word && !EXTRAS.some((extra) => extra === word));
  if (unknown) throw unknownWord('part to hide', unknown, EXTRAS);
  return EXTRAS.filter((extra) => words.includes(extra));
}
