// Geometry that the WebGL and the SVG renderer must agree on.
import { Align, Flag, Kind, type Shape } from '../engine/display-list.ts';

export type Point = [x: number, y: number];

export interface LinePath {
  points: Point[];
  head: [Point, Point, Point] | undefined;
}

/** A line as straight pieces, ending where its arrowhead begins. */
export function linePath(shape: Shape): LinePath {
  const { x, y, w, h, radius: bend } = shape;
  const length = Math.hypot(w, h) || 1;
  const pieces = bend === 0 ? 1 : 16;
  const at = (t: number): Point => {
    const bow = (4 * t * (1 - t) * bend) / length;
    return [x + w * t + h * bow, y + h * t - w * bow];
  };
  const arc = Math.hypot(length, 4 * bend);
  const size = shape.flags & Flag.arrow ? Math.min(4 + 2 * shape.strokeWidth, arc * 0.6) : 0;
  const end = 1 - size / arc;
  const points = Array.from({ length: pieces + 1 }, (_, index) => at((end * index) / pieces));
  if (size === 0) return { points, head: undefined };
  const [baseX, baseY] = at(end);
  const [acrossX, acrossY] = [(y + h - baseY) / 2, (baseX - x - w) / 2];
  const left: Point = [baseX + acrossX, baseY + acrossY];
  return { points, head: [[x + w, y + h], left, [baseX - acrossX, baseY - acrossY]] };
}

export function cornersOf(shape: Shape): Point[] {
  const corners = shape.corners ?? [];
  return Array.from({ length: corners.length / 2 }, (_, index) => [
    corners[index * 2] ?? 0,
    corners[index * 2 + 1] ?? 0,
  ]);
}

/** The engine has lowered a dimmed shape's other alphas. */
export function textAlpha({ flags, opacity }: Shape): number {
  return opacity * (flags & Flag.dimmed ? 0.35 : 1);
}

/** Where a shape's text stands: `y` is its baseline. */
export function textPlace(shape: Shape): { x: number; y: number; align: number } {
  const drop = shape.fontSize * 0.36;
  if (shape.kind === Kind.text) return { x: shape.x, y: shape.y + drop, align: shape.align };
  return { x: shape.x + shape.w / 2, y: shape.y + shape.h / 2 + drop, align: Align.centre };
}
