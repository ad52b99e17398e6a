// Where populations are too large to draw whole, every nth entity is drawn, and the picture says so.
import type { DisplayList, Population } from '../engine/display-list.ts';
import { BLANK } from './blank.ts';
import { Role } from './theme.ts';

/** That are drawn one by one, in SVG or by the 2D canvas. */
export const MOST_SPRITES = 20_000;

function entitiesIn({ shapes }: DisplayList): number {
  return shapes.reduce((sum, { population }) => sum + (population?.count ?? 0), 0);
}

export function thinningOf(list: DisplayList, most: number): number {
  return Math.max(1, Math.ceil(entitiesIn(list) / most));
}

/** A small population beside a large one, such as the rockets, stays whole. */
export function strideIn({ count }: Population, thinning: number): number {
  return count > 1000 ? thinning : 1;
}

export function withThinningNote(list: DisplayList, thinning: number): DisplayList {
  const first = list.shapes.find(({ population }) => population);
  if (thinning === 1 || !first) return list;
  const { x, y } = first.clip ?? first;
  const plate = { x: x + 4, y: y + 4, w: 92, h: 18, radius: 4, fill: Role.paper, fillAlpha: 1 };
  const note = { ...BLANK, ...plate, text: `1 in ${thinning} drawn` };
  return { ...list, shapes: [...list.shapes, note] };
}

const ALWAYS_DRAWN = 101_000;
/** Of more than those, in the first frame, which may also have to compile the shaders. */
const DRAWN_AT_FIRST = 10_000;
const SLOW_MS = 90;

/** Learns how many entities this browser can draw at a time and still answer the controls. */
export class DrawingBudget {
  private most = ALWAYS_DRAWN;
  private hasDrawn = false;

  thinningFor(list: DisplayList): number {
    const isWary = !this.hasDrawn && entitiesIn(list) > this.most;
    return thinningOf(list, isWary ? DRAWN_AT_FIRST : this.most);
  }

  /** Returns whether there is time to draw more of this list. */
  record(list: DisplayList, thinning: number, ms: number): boolean {
    const drawn = entitiesIn(list) / thinning;
    if (ms > SLOW_MS) this.most = Math.max(ALWAYS_DRAWN, (drawn * SLOW_MS) / 2 / ms);
    else if (this.hasDrawn && thinning > 1 && ms < SLOW_MS / 3) this.most *= 2;
    this.hasDrawn = true;
    return this.thinningFor(list) < thinning;
  }
}
