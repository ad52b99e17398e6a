// A population's entities one by one, for those who draw without the shaders.
import { CHANNELS, channelReader, type Population, type Shape } from '../engine/display-list.ts';
import type { Point } from './outline.ts';
import { strideIn } from './thinning.ts';

export interface Entity {
  x: number;
  y: number;
  radius: number;
  alpha: number;
  role: number;
  heading: number;
}

/** Without those that are too faint to see. */
export function* entitiesOf(
  shape: Shape,
  population: Population,
  thinning: number,
): Generator<Entity> {
  const { count, scale, origin, channels, sizeScale, opacityScale } = population;
  const readers = new Map(
    CHANNELS.map((name) => [name, channelReader(population, channels[name])]),
  );
  const every = strideIn(population, thinning);
  for (let index = 0; index < count; index += every) {
    const read = (name: keyof typeof channels): number => readers.get(name)?.(index) ?? 0;
    const alpha = Math.min(1, read('opacity') * opacityScale * every) * shape.fillAlpha;
    if (!(alpha > 0.005)) continue;
    yield {
      x: origin[0] + read('x') * scale[0],
      y: origin[1] + read('y') * scale[1],
      radius: Math.max(0.5, (read('size') * sizeScale) / 2),
      alpha,
      role: shape.fill + Math.round(read('tint')),
      heading: Math.atan2(read('dy') * scale[1], read('dx') * scale[0]),
    };
  }
}

export function dartCorners({ x, y, radius, heading }: Entity): Point[] {
  return [0, 2.6, -2.6].map((angle) => [
    x + radius * Math.cos(heading + angle),
    y + radius * Math.sin(heading + angle),
  ]);
}
