// The order in which keys go through the shapes that stand for bytes: by address, a whole before
// its parts.

import type { ByteRange } from '../engine/boundary.ts';
import type { DisplayList } from '../engine/display-list.ts';

const order = (one: ByteRange, other: ByteRange): number =>
  Number(one.address - other.address) || other.size - one.size;

function rangesIn(list: DisplayList | undefined): ByteRange[] {
  const linked = list?.shapes.filter(({ bytes }) => bytes > 0) ?? [];
  return linked.map(({ address, bytes }) => ({ address, size: bytes })).sort(order);
}

/** The range after `from`, or before it, in the first list that has several. It wraps at the ends. */
export function rangeBeside(
  lists: (DisplayList | undefined)[],
  from: ByteRange | undefined,
  direction: number,
): ByteRange | undefined {
  const ranges = lists.map(rangesIn).find(({ length }) => length > 1) ?? [];
  if (direction < 0) ranges.reverse();
  return ranges.find((range) => !from || order(range, from) * direction > 0) ?? ranges[0];
}
