// A display list in a 2D canvas: shapes from the shared renderer, text from the browser's engine.
import { type DisplayList, Flag, type Rect, type Shape } from '../engine/display-list.ts';
import type { Paint } from './gpu.ts';
import { loadedGpu } from './gpu-loader.ts';
import { textAlpha, textPlace } from './outline.ts';
import { PlainShapes } from './plain-shapes.ts';
import { colourOf, Role, type Theme } from './theme.ts';
import { MOST_SPRITES, thinningOf } from './thinning.ts';

const ALIGNMENTS = ['left', 'center', 'right'] as const;
/** Beyond this, some browsers give a blank canvas. */
const LONGEST_SIDE = 8192;

let ruler: CanvasRenderingContext2D | null | undefined;

function fontOf({ flags, fontSize }: Shape, theme: Theme): string {
  const family = flags & Flag.mono ? theme.monoFont : theme.font;
  return `${flags & Flag.strong ? 600 : 400} ${fontSize}px ${family}`;
}

/** Where the characters from `start` to `end` of a shape's text are drawn. */
export function placeOfWords(shape: Shape, start: number, end: number, theme: Theme): Rect {
  ruler ??= document.createElement('canvas').getContext('2d');
  if (ruler) ruler.font = fontOf(shape, theme);
  const upTo = (at: number): number => ruler?.measureText(shape.text.slice(0, at)).width ?? 0;
  const whole = upTo(shape.text.length);
  const squeeze = Math.min(1, shape.w / whole);
  const { x, y, align } = textPlace(shape);
  const left = x + (upTo(start) - (whole * align) / 2) * squeeze;
  return {
    x: left,
    y: y - shape.fontSize,
    w: (upTo(end) - upTo(start)) * squeeze,
    h: shape.fontSize + 3,
  };
}

function drawLabels(context: CanvasRenderingContext2D, list: DisplayList, theme: Theme): void {
  let clip: Rect | undefined;
  let font = '';
  context.direction = 'ltr';
  context.save();
  for (const shape of list.shapes) {
    if (shape.text === '') continue;
    if (shape.clip !== clip) {
      context.restore();
      context.save();
      [clip, font] = [shape.clip, ''];
      if (clip) {
        context.beginPath();
        context.rect(clip.x, clip.y, clip.w, clip.h);
        context.clip();
      }
    }
    const wanted = fontOf(shape, theme);
    if (wanted !== font) {
      context.font = wanted;
      // A canvas has no other way to turn off ligatures, which would set <= as one sign.
      context.textRendering = shape.flags & Flag.mono ? 'optimizeSpeed' : 'auto';
    }
    font = wanted;
    const { x, y, align } = textPlace(shape);
    context.textAlign = ALIGNMENTS[align] ?? 'left';
    context.fillStyle = colourOf(theme, shape.ink);
    context.globalAlpha = textAlpha(shape);
    context.fillText(shape.text, x, y, shape.w);
  }
  context.restore();
}

/** Without the shaders, only so many entities can be drawn. */
export function leastThinning(list: DisplayList): number {
  const thinning = thinningOf(list, MOST_SPRITES);
  return thinning > 1 && loadedGpu() ? 1 : thinning;
}

/** Sizes the canvas to the list and paints it. A `plain` list is drawn without WebGL in any case. */
export function paintCanvas(
  canvas: HTMLCanvasElement,
  list: DisplayList,
  paint: Paint,
  plain: boolean,
): void {
  const gpu = plain ? undefined : loadedGpu();
  const context = canvas.getContext('2d');
  if (!context) return;
  const ratio = Math.min(paint.ratio, LONGEST_SIDE / Math.max(list.width, list.height));
  const width = Math.max(1, Math.round(list.width * ratio));
  const height = Math.max(1, Math.round(list.height * ratio));
  gpu?.draw(list, { ...paint, ratio }, width, height);
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  context.resetTransform();
  if (gpu) context.drawImage(gpu.canvas, 0, 0, width, height, 0, 0, width, height);
  else {
    context.fillStyle = colourOf(paint.theme, Role.paper);
    context.fillRect(0, 0, width, height);
  }
  context.scale(ratio, ratio);
  if (!gpu) new PlainShapes(context, paint.theme, ratio, paint.thinning ?? 1).drawAll(list.shapes);
  drawLabels(context, list, paint.theme);
}
