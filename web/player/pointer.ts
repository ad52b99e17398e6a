// What the pointer does in a pane: point, pin, click, drag, pan and zoom.

import type { Gesture, View } from '../engine/boundary.ts';
import { type DisplayList, Flag, type Rect, type Shape } from '../engine/display-list.ts';
import type { Variant } from '../engine/variant.ts';
import type { Point } from '../render/outline.ts';
import { bytesAt, shapesAt } from '../render/picking.ts';
import { type Pointed, samePlace } from './playhead.ts';
import type { Surroundings } from './surroundings.ts';

const DRAG_PIXELS = 4;
/** Each move that a scene follows becomes an op, so they are kept few. */
const FOLLOW_MS = 120;
/** A finger that rests on a shape this long drags it whichever way it then goes. */
const HOLD_MS = 300;
const DOUBLE_CLICK = { ms: 450, pixels: 12 };

/** What the pointer needs of a pane. */
export interface Surface {
  readonly canvas: HTMLCanvasElement;
  readonly variant: Variant;
  readonly around: Surroundings;
  readonly list: DisplayList | undefined;
  readonly view: View;
  readonly magnification: number;
  band: Rect | undefined;
  pan(dx: number, dy: number): void;
  zoom(factor: number, pointer?: Point): void;
  scroll(rows: number): void;
}

interface Press {
  start: Point;
  last: Point;
  time: number;
  grabbed: Shape | undefined;
  edit?: (ops: () => string) => void;
  dragged: boolean;
}

function distance(one: Point, other: Point): number {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

/** Whether a finger that has just set off means to scroll the page. */
function swipes({ start, time, grabbed }: Press, now: Point, event: PointerEvent): boolean {
  const held = grabbed !== undefined && event.timeStamp - time > HOLD_MS;
  const sideways = Math.abs(now[0] - start[0]) > 2 * Math.abs(now[1] - start[1]);
  return event.pointerType === 'touch' && !held && !sideways;
}

class Pointer {
  private press: Press | undefined;
  private following: { shape: Shape; time: number } | undefined;
  private clicked: Press | undefined;
  private wheeled = 0;

  constructor(private readonly pane: Surface) {}

  private get player() {
    return this.pane.around.controls.player;
  }

  private get edits(): boolean {
    const { editable, pointing } = this.pane.around;
    return editable && !pointing && !this.player.limited;
  }

  down(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    const start = this.pointOf(event);
    const grabbed = this.flagged(start, Flag.grabs);
    this.press = { start, last: start, time: event.timeStamp, grabbed, dragged: false };
    this.pane.canvas.setPointerCapture(event.pointerId);
  }

  move(event: PointerEvent): void {
    const { press, pane } = this;
    const now = this.pointOf(event);
    if (!press) {
      if (event.pointerType !== 'touch') this.hover(now);
      return;
    }
    if (!event.isPrimary || (!press.dragged && distance(now, press.start) < DRAG_PIXELS)) return;
    if (!press.dragged && swipes(press, now, event)) {
      this.press = undefined;
      return;
    }
    press.dragged = true;
    if (press.grabbed) this.drag('drag', press, press.grabbed, now);
    else if (pane.list?.navigation !== 'none')
      pane.pan(now[0] - press.last[0], now[1] - press.last[1]);
    else this.hover(now);
    press.last = now;
  }

  up(event: PointerEvent): void {
    const { press } = this;
    this.press = this.pane.band = undefined;
    if (!press || event.type === 'pointercancel') return;
    if (!press.dragged) this.click(press);
    else if (press.grabbed) this.drag('drop', press, press.grabbed, this.pointOf(event));
  }

  leave(event: PointerEvent): void {
    const { following } = this;
    this.following = undefined;
    this.player.point('hover', undefined);
    const now = this.pointOf(event);
    if (!following || !this.pane.around.controls.playback.playing) return;
    this.player.playOn(() => this.react('leave', following.shape, now, now));
  }

  /** Keeps the page still under a finger that drags a shape. */
  touch(event: TouchEvent): void {
    if (this.press?.grabbed && this.press.dragged && event.cancelable) event.preventDefault();
  }

  wheel(event: WheelEvent): void {
    const { list, around } = this.pane;
    const zooming = event.ctrlKey || event.metaKey;
    if (!list || (list.level < 0 && list.navigation === 'none')) return;
    if (!zooming && (around.guest || matchMedia('(max-width: 1099px)').matches)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30);
    if (list.level < 0) {
      this.pane.zoom(2 ** (-pixels / 400), this.pointOf(event));
      return;
    }
    this.wheeled += pixels;
    if (Math.abs(this.wheeled) < 50) return;
    if (zooming) this.pane.zoom(this.wheeled < 0 ? 2 : 0.5);
    else this.pane.scroll(Math.sign(this.wheeled));
    this.wheeled = 0;
  }

  private pointOf({ clientX, clientY }: MouseEvent): Point {
    const { canvas, magnification } = this.pane;
    const { left, top } = canvas.getBoundingClientRect();
    return [(clientX - left) / magnification, (clientY - top) / magnification];
  }

  private under(point: Point): Shape[] {
    return this.pane.list ? shapesAt(this.pane.list, point) : [];
  }

  private flagged(point: Point, flag: number): Shape | undefined {
    return this.edits ? this.under(point).find((shape) => shape.flags & flag) : undefined;
  }

  private bytes(shape: Shape | undefined, point: Point): Pointed | undefined {
    return shape && { variant: this.pane.variant, range: bytesAt(shape, point) };
  }

  private hover(point: Point): void {
    const { canvas, around } = this.pane;
    const shapes = this.under(point);
    const linked = shapes.find((shape) => shape.bytes > 0);
    const clickable = linked || shapes.some((shape) => shape.op || shape.flags & Flag.picks);
    canvas.style.cursor = this.flagged(point, Flag.grabs) ? 'grab' : clickable ? 'pointer' : '';
    canvas.title = shapes.find((shape) => shape.tip)?.tip ?? '';
    this.player.point('hover', this.bytes(linked, point));

    const shape = around.controls.playback.playing && this.flagged(point, Flag.follows);
    const time = performance.now();
    if (!shape || time - (this.following?.time ?? 0) < FOLLOW_MS) return;
    this.following = { shape, time };
    this.player.playOn(() => this.react('move', shape, point, point));
  }

  /** The first click has changed what lies under the second, which nobody aimed at. */
  private isSecondClick(press: Press): boolean {
    const before = this.clicked;
    this.clicked = press;
    if (!before || press.time - before.time > DOUBLE_CLICK.ms) return false;
    return distance(before.start, press.start) < DOUBLE_CLICK.pixels;
  }

  private click(press: Press): void {
    if (this.isSecondClick(press)) return;
    const { player, pane, edits } = this;
    const point = press.start;
    const shapes = this.under(point);
    const acting = shapes.find((shape) => (edits && shape.op) || shape.flags & Flag.picks);
    const linked = shapes.find((shape) => shape.bytes > 0);
    if (!acting || (pane.around.pointing && linked)) {
      const pointed = this.bytes(linked, point);
      player.point('pin', samePlace(pointed, player.pin) ? undefined : pointed);
      return;
    }
    const act = async (): Promise<void> => {
      const ops = acting.flags & Flag.picks ? this.react('click', acting, point, point) : acting.op;
      if (ops && edits) await pane.around.controls.enter(ops);
    };
    // The player shows what goes wrong.
    player
      .completed()
      .then(act)
      .catch(() => {});
  }

  private drag(kind: 'drag' | 'drop', press: Press, shape: Shape, now: Point): void {
    if (!this.player.endless) this.pane.around.controls.playback.pause();
    press.edit ??= this.player.editor();
    press.edit(() => {
      const ops = this.react(kind, shape, press.start, now);
      const [x, y] = press.start;
      const waits = ops === '' && press === this.press;
      this.pane.band = waits ? { x, y, w: now[0] - x, h: now[1] - y } : undefined;
      return ops;
    });
  }

  /** Asks the scene, pins what it names, and returns the ops that it wants. */
  private react(kind: Gesture['kind'], shape: Shape, start: Point, now: Point): string {
    const { variant, view } = this.pane;
    const over = this.under(now).find((each) => each.handle !== 0)?.handle ?? 0;
    const gesture = { kind, handle: shape.handle, over, start, now };
    const { ops, pin } = variant.instance.react(gesture, view);
    if (pin || (kind === 'click' && ops === ''))
      this.player.point('pin', pin && { variant, range: pin });
    // To name bytes is to look at them, which is not worth the rest of the run.
    return pin && this.player.step < this.player.last ? '' : ops;
  }
}

export function followPointer(pane: Surface): void {
  const pointer = new Pointer(pane);
  const { canvas } = pane;
  canvas.addEventListener('pointerdown', (event) => pointer.down(event));
  canvas.addEventListener('pointermove', (event) => pointer.move(event));
  canvas.addEventListener('pointerup', (event) => pointer.up(event));
  canvas.addEventListener('pointercancel', (event) => pointer.up(event));
  canvas.addEventListener('pointerleave', (event) => pointer.leave(event));
  canvas.addEventListener('touchmove', (event) => pointer.touch(event), { passive: false });
  canvas.addEventListener('wheel', (event) => pointer.wheel(event), { passive: false });
}
