// Shapes drawn by the 2D canvas itself, as the shaders would draw them: a program's, any picture's
// until three.js has come, and all where WebGL is missing.
import {
  Flag,
  Kind,
  type Population,
  type Raster,
  type Rect,
  type Shape,
  Sprite,
} from '../engine/display-list.ts';
import { cornersOf, linePath, type Point } from './outline.ts';
import { dartCorners, entitiesOf } from './population.ts';
import { colourOf, type Theme } from './theme.ts';

const DASHES = [4, 3];
const HATCH_PITCH = 6;
/** Texels of at least this size get a gap of one pixel. */
const SPACED_TEXEL = 6;

const SOFT_DISCS = [0.8, 0.5];

const hatchings = new Map<string, CanvasPattern>();

function pathThrough(points: Point[]): Path2D {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  return path;
}

export class PlainShapes {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly theme: Theme,
    /** Device pixels to a pixel of the list. */
    private readonly ratio: number,
    private readonly thinning: number,
  ) {}

  drawAll(shapes: Shape[]): void {
    const { context } = this;
    let clip: Rect | undefined;
    context.save();
    for (const shape of shapes) {
      if (shape.clip !== clip) {
        clip = shape.clip;
        context.restore();
        context.save();
        context.beginPath();
        if (clip) context.rect(clip.x, clip.y, Math.max(clip.w, 0), Math.max(clip.h, 0));
        if (clip) context.clip();
      }
      this.draw(shape);
    }
    context.restore();
  }

  private draw(shape: Shape): void {
    if (shape.raster) this.raster(shape, shape.raster);
    else if (shape.population) this.population(shape, shape.population);
    else if (shape.kind === Kind.box) this.box(shape);
    else if (shape.kind === Kind.line) this.line(shape);
    else if (shape.kind === Kind.polygon) this.polygon(shape);
  }

  private snapped(value: number): number {
    return Math.round(value * this.ratio) / this.ratio;
  }

  /** Its tile has the device's pixels, so that the stripes are sharp. */
  private hatching(colour: string): CanvasPattern | string {
    const side = Math.max(2, Math.round(HATCH_PITCH * this.ratio));
    const key = `${colour} ${side}`;
    const known = hatchings.get(key);
    if (known) return known;
    const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
    const tile = canvas.getContext('2d');
    if (!tile) return colour;
    [tile.strokeStyle, tile.lineWidth] = [colour, side / HATCH_PITCH];
    for (const sum of [side / 2, (3 * side) / 2]) {
      tile.moveTo(sum + side, -side);
      tile.lineTo(-side, sum + side);
    }
    tile.stroke();
    const pattern = this.context.createPattern(canvas, 'repeat');
    pattern?.setTransform(new DOMMatrix().scale(HATCH_PITCH / side));
    if (pattern) hatchings.set(key, pattern);
    return pattern ?? colour;
  }

  private fill(path: Path2D, { fill, fillAlpha, opacity, flags }: Shape): void {
    if (!fillAlpha) return;
    const [{ context }, colour] = [this, colourOf(this.theme, fill)];
    context.fillStyle = flags & Flag.hatched ? this.hatching(colour) : colour;
    context.globalAlpha = fillAlpha * opacity;
    context.fill(path);
  }

  private stroke(path: Path2D, { stroke, strokeAlpha, strokeWidth, opacity, flags }: Shape): void {
    if (!strokeAlpha || !(strokeWidth > 0)) return;
    const { context } = this;
    context.strokeStyle = colourOf(this.theme, stroke);
    context.globalAlpha = strokeAlpha * opacity;
    context.lineWidth = strokeWidth;
    context.setLineDash(flags & Flag.dashed ? DASHES : []);
    context.stroke(path);
  }

  private box(shape: Shape): void {
    let { x, y, w, h } = shape;
    if (!(w > 0 && h > 0) || (!shape.fillAlpha && !shape.strokeAlpha)) return;
    // Straight edges land on the device's pixels. Circles and slivers keep their exact place.
    if (w >= 2 && h >= 2 && shape.radius * 2 < Math.max(w, h)) {
      [w, h] = [this.snapped(x + w) - this.snapped(x), this.snapped(y + h) - this.snapped(y)];
      [x, y] = [this.snapped(x), this.snapped(y)];
    }
    const inset = (by: number): Path2D => {
      const path = new Path2D();
      const radius = Math.max(0, Math.min(shape.radius, w / 2, h / 2) - by);
      path.roundRect(x + by, y + by, w - 2 * by, h - 2 * by, radius);
      return path;
    };
    this.fill(inset(0), shape);
    // A box's outline lies inside it.
    if (shape.strokeAlpha) this.stroke(inset(Math.min(shape.strokeWidth, w, h) / 2), shape);
  }

  private line(shape: Shape): void {
    const { points, head } = linePath(shape);
    const half = shape.strokeWidth / 2;
    const sharp = (value: number, isLevel: boolean): number =>
      isLevel && points.length === 2 ? this.snapped(value - half) + half : value;
    const placed = points.map(([x, y]): Point => [sharp(x, !shape.w), sharp(y, !shape.h)]);
    this.stroke(pathThrough(placed), shape);
    const tip = { ...shape, fill: shape.stroke, fillAlpha: shape.strokeAlpha, flags: 0 };
    if (head) this.fill(pathThrough(head), tip);
  }

  private polygon(shape: Shape): void {
    const path = pathThrough(cornersOf(shape));
    path.closePath();
    this.fill(path, shape);
    this.stroke(path, shape);
  }

  private population(shape: Shape, population: Population): void {
    const { context } = this;
    const { sprite } = population;
    const isSoft = sprite === Sprite.glow || sprite === Sprite.smoke;
    for (const entity of entitiesOf(shape, population, this.thinning)) {
      const { x, y, radius, role, alpha } = entity;
      context.fillStyle = colourOf(this.theme, role);
      // A soft sprite is two discs, which hold as much colour as its fading one.
      context.globalAlpha = alpha * shape.opacity * (isSoft ? 0.42 : 1);
      if (sprite === Sprite.dart) context.fill(pathThrough(dartCorners(entity)));
      else if (sprite === Sprite.square)
        context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else
        for (const share of isSoft ? SOFT_DISCS : [1]) {
          context.beginPath();
          context.arc(x, y, radius * share, 0, 2 * Math.PI);
          context.fill();
        }
    }
  }

  /** A run of like texels is one rectangle. */
  private raster({ x, y, w, h, opacity }: Shape, { columns, rows, texels }: Raster): void {
    const { context } = this;
    const [width, height] = [w / columns, h / rows];
    const [gapX, gapY] = [+(width >= SPACED_TEXEL), +(height >= SPACED_TEXEL)];
    for (let row = 0; row < rows; row++) {
      const top = this.snapped(y + row * height);
      const bottom = this.snapped(y + (row + 1) * height - gapY);
      const at = (column: number): number => 2 * (row * columns + column);
      for (let column = 0; column < columns && bottom > top; ) {
        const left = this.snapped(x + column * width);
        const [role = 0, alpha = 0] = [texels[at(column)], texels[at(column) + 1]];
        do column++;
        while (
          !gapX &&
          column < columns &&
          texels[at(column)] === role &&
          texels[at(column) + 1] === alpha
        );
        if (alpha === 0) continue;
        context.fillStyle = colourOf(this.theme, role);
        context.globalAlpha = (alpha / 255) * opacity;
        context.fillRect(left, top, this.snapped(x + column * width - gapX) - left, bottom - top);
      }
    }
  }
}
