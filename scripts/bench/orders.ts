// Checking a topological order, for the rows that race Kahn's sort.
import { SetupError } from '../shell.ts';

/** `ends` holds each edge's source and then its target. */
export function checkOrder(
  whose: string,
  order: ArrayLike<number>,
  nodes: number,
  ends: ArrayLike<number>,
): void {
  const places = new Map(Array.from(order, (node, place) => [node, place]));
  const placeOf = (at: number): number => Number(places.get(Number(ends[at])));
  let valid = order.length === nodes && places.size === nodes;
  for (let at = 0; at < ends.length; at += 2) valid &&= placeOf(at) < placeOf(at + 1);
  if (!valid) throw new SetupError(`The order from ${whose} is not valid.`);
}
