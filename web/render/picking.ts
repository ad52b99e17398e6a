// From a point to the shapes and bytes under it, and from bytes back to the shapes that show them.

import type { ByteRange } from '../engine/boundary.ts';
import { type DisplayList, Flag, Kind, type Rect, type Shape } from '../engine/display-list.ts';
import { BLANK } from './blank.ts';
import { cornersOf, linePath, type Point } from './outline.ts';
import { Role } from './theme.ts';

const MOST_LIT = 300;
const REACH = 4;
const GESTURES = Flag.picks | Flag.grabs | Flag.follows;

function within({ x, y, w, h }: Rect, [px, py]: Point): boolean {
  return px >= x && px <= x + w && py >= y && py <= y + h;
}

function nearPiece([ax, ay]: Point, [bx, by]: Point, [px, py]: Point): boolean {
  const [dx, dy] = [bx - ax, by - ay];
  const along = Math.min(1, Math.max(0, ((px - ax) * dx + (py - ay) * dy) / (dx * dx + dy * dy)));
  return Math.hypot(ax + dx * along - px, ay + dy * along - py) <= REACH;
}

function covers(shape: Shape, point: Point): boolean {
  if (shape.kind === Kind.text || (shape.clip && !within(shape.clip, point))) return false;
  if (shape.kind === Kind.line) {
    const { points } = linePath(shape);
    return points.slice(1).some((to, index) => nearPiece(points[index] ?? to, to, point));
  }
  if (shape.kind !== Kind.polygon) return within(shape, point);
  const corners = cornersOf(shape);
  const sides = corners.map(([ax, ay], index) => {
    const [bx, by] = corners[(index + 1) % corners.length] ?? [ax, ay];
    return (bx - ax) * (point[1] - ay) - (by - ay) * (point[0] - ax);
  });
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}

/** The shapes under a point that answer to the pointer in some way, topmost first. */
export function shapesAt(list: DisplayList, point: Point): Shape[] {
  const answers = (shape: Shape): boolean =>
    shape.bytes > 0 || shape.tip !== '' || shape.op !== '' || (shape.flags & GESTURES) !== 0;
  return list.shapes.filter((shape) => answers(shape) && covers(shape, point)).reverse();
}

export function bytesAt(shape: Shape, [x, y]: Point): ByteRange {
  if (!shape.raster) return { address: shape.address, size: shape.bytes };
  const { columns, rows } = shape.raster;
  const column = Math.min(columns - 1, Math.floor(((x - shape.x) / shape.w) * columns));
  const row = Math.min(rows - 1, Math.floor(((y - shape.y) / shape.h) * rows));
  return {
    address: shape.address + BigInt((row * columns + column) * shape.bytes),
    size: shape.bytes,
  };
}

function texelOf(shape: Shape, range: ByteRange): Rect[] {
  const { columns = 0, rows = 0 } = shape.raster ?? {};
  const index = Math.floor(Number(range.address - shape.address) / shape.bytes);
  if (index < 0 || index >= columns * rows) return [];
  const [w, h] = [shape.w / columns, shape.h / rows];
  const across = Math.min(Math.ceil(range.size / shape.bytes), columns - (index % columns));
  const [x, y] = [shape.x + (index % columns) * w, shape.y + Math.floor(index / columns) * h];
  return [{ x, y, w: w * across, h }];
}

/** The shapes that are these bytes; or else their parts; or else the smallest that holds them. */
function showing(shapes: Shape[], { address, size }: ByteRange): Shape[] {
  const end = address + BigInt(size);
  const touching = shapes.filter(
    (shape) => shape.address < end && address < shape.address + BigInt(shape.bytes),
  );
  const parts = touching.filter(
    (shape) => shape.address >= address && shape.address + BigInt(shape.bytes) <= end,
  );
  const exact = parts.filter((shape) => shape.bytes === size);
  if (parts.length > 0) return exact.length > 0 ? exact : parts;
  const least = touching.reduce((bytes, shape) => Math.min(bytes, shape.bytes), Infinity);
  return touching.filter((shape) => shape.bytes === least);
}

/** Rings around whatever stands for `range`. */
export function lightUp(list: DisplayList, range: ByteRange): Shape[] {
  const linked = list.shapes.filter((shape) => shape.bytes > 0);
  const boxes = linked.filter(({ kind }) => kind === Kind.box || kind === Kind.polygon);
  const ring = ({ x, y, w, h }: Rect, radius: number, clip: Rect | undefined): Shape => ({
    ...{ ...BLANK, x: x - 2, y: y - 2, w: w + 4, h: h + 4, radius: radius + 2, clip },
    ...{ stroke: Role.ink, strokeAlpha: 1, strokeWidth: 2, fill: Role.ink, fillAlpha: 0.08 },
  });
  const rasters = linked.filter((shape) => shape.raster);
  return [
    ...showing(boxes, range).map((shape) => ring(shape, shape.radius, shape.clip)),
    ...rasters.flatMap((shape) => texelOf(shape, range).map((rect) => ring(rect, 0, shape.clip))),
  ].slice(0, MOST_LIT);
}
