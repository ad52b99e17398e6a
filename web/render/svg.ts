// A display list as SVG: for export. It needs no DOM.
import {
  type DisplayList,
  Flag,
  Kind,
  type Population,
  type Raster,
  type Rect,
  type Shape,
  Sprite,
} from '../engine/display-list.ts';
import { cornersOf, linePath, type Point, textAlpha, textPlace } from './outline.ts';
import { dartCorners, entitiesOf } from './population.ts';
import { colourOf, type Theme } from './theme.ts';
import { MOST_SPRITES, thinningOf, withThinningNote } from './thinning.ts';

const n = (value: number): number => Math.round(value * 100) / 100;
const pointList = (points: Point[]): string => points.map(([x, y]) => `${n(x)},${n(y)}`).join(' ');
const box = ({ x, y, w, h }: Rect): string =>
  `x="${n(x)}" y="${n(y)}" width="${n(Math.max(w, 0))}" height="${n(Math.max(h, 0))}"`;

/** For text and attributes, in XML and HTML. Characters that XML cannot hold become U+FFFD. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd');
}

class SvgWriter {
  readonly definitions = new Map<string, string>();

  constructor(
    private readonly theme: Theme,
    private readonly thinning: number,
  ) {}

  shape(shape: Shape): string {
    if (shape.raster) return this.raster(shape, shape.raster);
    if (shape.population) return this.population(shape, shape.population);
    if (shape.kind === Kind.line) {
      const { points, head } = linePath(shape);
      const tip =
        head &&
        `<polygon points="${pointList(head)}"${this.paint('fill', shape.stroke, shape.strokeAlpha)}/>`;
      return `<polyline points="${pointList(points)}" fill="none"${this.stroke(shape)}/>${tip ?? ''}`;
    }
    if (shape.kind === Kind.text || (!shape.fillAlpha && !shape.strokeAlpha)) return '';
    const style = this.fill(shape) + this.stroke(shape);
    if (shape.kind === Kind.polygon)
      return `<polygon points="${pointList(cornersOf(shape))}"${style}/>`;
    // A box's outline lies inside it.
    const half = shape.strokeAlpha ? shape.strokeWidth / 2 : 0;
    const inner = {
      x: shape.x + half,
      y: shape.y + half,
      w: shape.w - 2 * half,
      h: shape.h - 2 * half,
    };
    const radius = Math.max(0, Math.min(shape.radius, shape.w / 2, shape.h / 2) - half);
    return `<rect ${box(inner)} rx="${n(radius)}"${style}/>`;
  }

  text(shape: Shape): string {
    if (shape.text === '') return '';
    const { x, y, align } = textPlace(shape);
    const anchor = ['', ' text-anchor="middle"', ' text-anchor="end"'][align];
    const family =
      shape.flags & Flag.mono ? ` font-family="${escapeMarkup(this.theme.monoFont)}"` : '';
    const weight = shape.flags & Flag.strong ? ' font-weight="600"' : '';
    const style = `font-size="${n(shape.fontSize)}"${anchor}${family}${weight}${this.paint('fill', shape.ink, textAlpha(shape))}`;
    return `<text x="${n(x)}" y="${n(y)}" ${style}>${escapeMarkup(shape.text)}</text>`;
  }

  /** Wraps each run of shapes that share a clip in one group. */
  layer(shapes: Shape[], write: (shape: Shape) => string): string {
    let clip: Rect | undefined;
    let out = '';
    for (const shape of shapes) {
      const markup = write(shape);
      if (markup === '') continue;
      if (shape.clip !== clip) {
        if (clip) out += '</g>';
        clip = shape.clip;
        if (clip) out += `<g clip-path="${this.define('clipPath', '', `<rect ${box(clip)}/>`)}">`;
      }
      out += markup;
    }
    return clip ? `${out}</g>` : out;
  }

  /** Ids follow from content, so that several pictures can share a page. */
  private define(tag: string, attributes: string, content: string): string {
    const id =
      `${tag}-${[...content.matchAll(/"#?([^"]*)"/g)].map((match) => match[1]).join('-')}`.replace(
        /[^\w-]/g,
        '_',
      );
    this.definitions.set(id, `<${tag} id="${id}"${attributes}>${content}</${tag}>`);
    return `url(#${id})`;
  }

  private paint(what: 'fill' | 'stroke', role: number, alpha: number): string {
    const opacity = alpha < 1 ? ` ${what}-opacity="${n(alpha)}"` : '';
    return ` ${what}="${colourOf(this.theme, role)}"${opacity}`;
  }

  private fill(shape: Shape): string {
    if (!shape.fillAlpha) return ' fill="none"';
    if (!(shape.flags & Flag.hatched)) return this.paint('fill', shape.fill, shape.fillAlpha);
    const tile =
      ' width="4.24" height="4.24" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"';
    const stripe = `<rect width="1" height="5" fill="${colourOf(this.theme, shape.fill)}"/>`;
    return ` fill="${this.define('pattern', tile, stripe)}" fill-opacity="${n(shape.fillAlpha)}"`;
  }

  private stroke(shape: Shape): string {
    if (!shape.strokeAlpha) return '';
    const dashes = shape.flags & Flag.dashed ? ' stroke-dasharray="4 3"' : '';
    return `${this.paint('stroke', shape.stroke, shape.strokeAlpha)} stroke-width="${n(shape.strokeWidth)}"${dashes}`;
  }

  /** One path for each colour, with runs of like texels joined. */
  private raster(shape: Shape, { columns, rows, texels }: Raster): string {
    const paths = new Map<number, string>();
    const keyAt = (index: number): number =>
      (texels[index * 2] ?? 0) * 256 + (texels[index * 2 + 1] ?? 0);
    const [width, height] = [shape.w / columns, shape.h / rows];
    const [gapX, gapY] = [width >= 6 ? 1 / width : 0, height >= 6 ? 1 / height : 0];
    for (let index = 0; index < columns * rows; ) {
      const [start, key] = [index, keyAt(index)];
      do index++;
      while (gapX === 0 && index % columns !== 0 && keyAt(index) === key);
      const run = n(index - start - gapX);
      const piece = `M${start % columns} ${Math.floor(start / columns)}h${run}v${n(1 - gapY)}h-${run}z`;
      if (key % 256 > 0) paths.set(key, (paths.get(key) ?? '') + piece);
    }
    const body = [...paths].map(
      ([key, path]) => `<path d="${path}"${this.paint('fill', key >> 8, (key % 256) / 255)}/>`,
    );
    const place = `translate(${n(shape.x)} ${n(shape.y)}) scale(${width.toFixed(5)} ${height.toFixed(5)})`;
    return `<g transform="${place}" shape-rendering="crispEdges">${body.join('')}</g>`;
  }

  private population(shape: Shape, population: Population): string {
    const { sprite } = population;
    let out = '';
    for (const entity of entitiesOf(shape, population, this.thinning)) {
      const { x, y, radius, alpha, role } = entity;
      if (sprite === Sprite.dart) {
        out += `<polygon points="${pointList(dartCorners(entity))}"${this.paint('fill', role, alpha)}/>`;
      } else if (sprite === Sprite.square) {
        out += `<rect ${box({ x: x - radius, y: y - radius, w: 2 * radius, h: 2 * radius })}${this.paint('fill', role, alpha)}/>`;
      } else {
        const stop = (offset: number, opacity: number): string =>
          `<stop offset="${offset}" stop-color="${colourOf(this.theme, role)}" stop-opacity="${opacity}"/>`;
        const soft = (): string =>
          ` fill="${this.define('radialGradient', '', stop(0, 1) + stop(1, 0))}" opacity="${n(alpha)}"`;
        const paint = sprite === Sprite.dot ? this.paint('fill', role, alpha) : soft();
        out += `<circle cx="${n(x)}" cy="${n(y)}" r="${n(radius)}"${paint}/>`;
      }
    }
    return out;
  }
}

export function toSvg(list: DisplayList, theme: Theme, description: string): string {
  const thinning = thinningOf(list, MOST_SPRITES);
  const writer = new SvgWriter(theme, thinning);
  const all = withThinningNote(list, thinning).shapes;
  const shapes = writer.layer(all, (shape) => writer.shape(shape));
  const texts = writer.layer(all, (shape) => writer.text(shape));
  const [width, height] = [n(list.width), n(list.height)];
  const label = escapeMarkup(description);
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
    `viewBox="0 0 ${width} ${height}" role="img" aria-label="${label}" ` +
    // A file has no page's styles, without which a font may draw 0x69 as 0×69.
    `style="font-variant-ligatures:none" ` +
    `font-family="${escapeMarkup(theme.font)}"><title>${label}</title>` +
    `<defs>${[...writer.definitions.values()].join('')}</defs>${shapes}${texts}</svg>\n`
  );
}
