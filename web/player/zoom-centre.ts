// The point of a pane that stays put while it zooms.
import { Kind, type Rect, type Shape } from '../engine/display-list.ts';
import type { Point } from '../render/outline.ts';

const middleOf = ({ x, y, w, h }: Rect): Point => [x + w / 2, y + h / 2];

function holds({ x, y, w, h }: Rect, [across, down]: Point): boolean {
  return across >= x && across <= x + w && down >= y && down <= y + h;
}

/**
 * The pointer, if it is over the part that zooms, which is the first clip. Otherwise the node or
 * item nearest that part's middle, as the middle itself may be empty.
 */
export function zoomCentre(shapes: Shape[], pointer?: Point): Point {
  const frame = shapes.find(({ clip }) => clip)?.clip;
  if (!frame) return pointer ?? [0, 0];
  if (pointer && holds(frame, pointer)) return pointer;
  const middle = middleOf(frame);
  let nearest = { place: middle, distance: Infinity };
  for (const shape of shapes) {
    const isItem = shape.kind === Kind.box && shape.tip !== '' && (shape.handle || shape.bytes);
    const place = middleOf(shape);
    if (shape.clip !== frame || !isItem || !holds(frame, place)) continue;
    const distance = Math.hypot(place[0] - middle[0], place[1] - middle[1]);
    if (distance < nearest.distance) nearest = { place, distance };
  }
  return nearest.place;
}
