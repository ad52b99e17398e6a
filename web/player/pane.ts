// One drawn pane of one variant: it asks the engine for a list that fits it, and paints that.
import { html, render, type TemplateResult } from 'lit/html.js';
import type { DrawnPane, View } from '../engine/boundary.ts';
import { type DisplayList, Flag, Kind, type Rect, type Shape } from '../engine/display-list.ts';
import type { Variant } from '../engine/variant.ts';
import { BLANK } from '../render/blank.ts';
import { leastThinning, paintCanvas } from '../render/canvas.ts';
import { drawFramed, type Framing, framingOf, type Pose, ZOOM } from '../render/framing.ts';
import type { Point } from '../render/outline.ts';
import { lightUp } from '../render/picking.ts';
import { Role } from '../render/theme.ts';
import { DrawingBudget, withThinningNote } from '../render/thinning.ts';
import { Tween } from '../render/tween.ts';
import { icon, iconButton } from './icons.ts';
import { motionIsReduced } from './page-theme.ts';
import { followPointer, type Surface } from './pointer.ts';
import type { Surroundings } from './surroundings.ts';
import { termsOver } from './terms.ts';
import { zoomCentre } from './zoom-centre.ts';

const WHOLE_MEMORY = 6;
const BAND = {
  ...BLANK,
  kind: Kind.line,
  flags: Flag.arrow | Flag.dashed,
  stroke: Role.accent,
  strokeAlpha: 1,
  strokeWidth: 2,
};

export class Pane implements Surface {
  readonly element = document.createElement('div');
  readonly canvas = document.createElement('canvas');
  list: DisplayList | undefined;
  /** A drag that has no effect until it ends is drawn as an arrow. */
  band: Rect | undefined;
  private readonly header = document.createElement('div');
  private readonly frame = document.createElement('div');
  private readonly terms = document.createElement('div');
  private readonly resizes = new ResizeObserver(() => this.resized());
  private pose: Pose = { zoom: 1, panX: 0, panY: 0, level: -1 };
  /** Whether the pose is the reader's own, or else follows the author's view. */
  private posed = false;
  private scrolled = 0;
  /** The reader's choice between the cache's picture and its table. */
  private tabular: boolean | undefined;
  private size = { width: 0, height: 0 };
  private shown: DisplayList | undefined;
  private request = 0;
  private refinement = 0;
  private lit = false;
  private readonly budget = new DrawingBudget();

  constructor(
    readonly kind: DrawnPane,
    readonly variant: Variant,
    readonly around: Surroundings,
  ) {
    this.element.className = `pane ${kind}`;
    this.element.dataset.pane = kind;
    this.header.className = 'heading';
    this.frame.className = 'frame';
    this.canvas.role = 'img';
    this.canvas.ariaLabel = `${kind} pane`;
    this.frame.append(this.canvas, this.terms);
    this.element.append(this.header, this.frame);
    render(this.heading(), this.header);
    this.resizes.observe(this.frame);
    followPointer(this);
  }

  get view(): View {
    const { controls, manner, framing, hidden } = this.around;
    const { pin } = controls.player;
    return {
      ...this.size,
      ...this.pose,
      scroll: this.scrolled,
      level: manner.level ?? this.pose.level,
      withoutDetails: manner.withoutDetails,
      tabular: this.tabular ?? framing.tabular ?? manner.tabular,
      hidden,
      withoutNotes: this.kind === 'cache' && this.around.has('memory'),
      pin: pin?.variant === this.variant ? pin.range : undefined,
    };
  }

  get isMoved(): boolean {
    return this.posed || this.tabular !== undefined;
  }

  get framing(): Framing {
    if (this.kind === 'cache') return { tabular: this.view.tabular ?? false };
    return this.list ? framingOf(this.list, this.pose) : {};
  }

  /** Back to the author's view. */
  resetView(): void {
    [this.posed, this.scrolled, this.tabular] = [false, 0, undefined];
    this.refresh();
  }

  close(): void {
    this.resizes.disconnect();
    this.list = this.shown = undefined;
    cancelAnimationFrame(this.refinement);
    cancelAnimationFrame(this.request);
    this.canvas.width = this.canvas.height = 0;
  }

  /** Draws the run's present step. */
  refresh(transition = 0): void {
    const { player } = this.around.controls;
    this.size = { width: this.frame.offsetWidth, height: this.frame.offsetHeight };
    const hidden = this.size.width < 40 || this.size.height < 20;
    if (hidden) this.shown = undefined;
    if (hidden || player.moving || !this.around.visible) return;
    const list = player.ifPossible(() => this.drawn());
    if (!list) return;
    const tween =
      transition > 0 && this.shown && !motionIsReduced() ? new Tween(this.shown, list) : undefined;
    this.list = list;
    render(this.heading(), this.header);
    const explains = this.kind === 'cache' && this.variant === player.session?.variants[0];
    if (explains) render(termsOver(list, this.around.theme), this.terms);
    const notes = list.shapes.flatMap(({ flags, tip }) =>
      flags & Flag.annotation && tip ? `note: ${tip}` : [],
    );
    this.canvas.ariaLabel = [`${this.kind} pane`, this.variant.label, list.note, ...notes]
      .filter(Boolean)
      .join(', ');
    cancelAnimationFrame(this.request);
    const start = performance.now();
    const frame = (): void => {
      const time = tween?.moves ? (performance.now() - start) / transition : 1;
      this.shown = tween?.at(time) ?? list;
      this.paint();
      if (time < 1) this.request = requestAnimationFrame(frame);
    };
    this.shown = list;
    player.chores.add(() => {
      if (list !== this.list) return;
      frame();
      this.keepActionInSight(list);
    });
  }

  /** Paints the same list again: between ticks, or with other bytes lit. */
  paint(onlyIfLit = false): void {
    const { shown, canvas } = this;
    const { controls, theme, visible } = this.around;
    if (!shown || controls.player.moving || !visible) return;
    const pointed = [controls.player.pin, controls.player.hover];
    const added = pointed.flatMap((each) =>
      each?.variant === this.variant ? lightUp(shown, each.range) : [],
    );
    if (onlyIfLit && !this.lit && added.length === 0) return;
    this.lit = added.length > 0;
    if (this.band) added.push({ ...BAND, ...this.band });
    const { lag } = controls.playback;
    const least = leastThinning(shown);
    const thinning = Math.max(this.budget.thinningFor(shown), least);
    const list = withThinningNote({ ...shown, shapes: shown.shapes.concat(added) }, thinning);
    const paint = { theme, ratio: devicePixelRatio * this.magnification, lag, thinning };
    const started = performance.now();
    canvas.style.width = `${list.width}px`;
    canvas.style.height = `${list.height}px`;
    paintCanvas(canvas, list, paint, controls.hasCalls);
    cancelAnimationFrame(this.refinement);
    // Only the renderer's times count.
    if (least === 1 && this.budget.record(list, thinning, performance.now() - started))
      this.refinement = requestAnimationFrame(() => this.paint());
  }

  /** Above 1 where the page scales the pane, as slides do. */
  get magnification(): number {
    const scale = this.frame.getBoundingClientRect().width / this.size.width;
    return Math.abs(scale - 1) < 0.02 || !(scale > 0) ? 1 : scale;
  }

  /** The memory pane goes back to following the action. */
  stepped(transition: number): void {
    if (this.kind === 'memory' && !this.around.controls.playback.playing) this.scrolled = 0;
    this.refresh(transition);
  }

  pan(dx: number, dy: number): void {
    this.repose({ panX: this.pose.panX + dx, panY: this.pose.panY + dy });
  }

  zoom(factor: number, pointer?: Point): void {
    const { list, pose } = this;
    if (list && list.level >= 0) {
      const level = Math.min(WHOLE_MEMORY, Math.max(0, list.level + (factor > 1 ? -1 : 1)));
      this.scrolled = 0;
      this.repose({ level });
      return;
    }
    const zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, pose.zoom * factor));
    const [x, y] = zoomCentre(list?.shapes ?? [], pointer);
    const grown = list?.navigation === 'pan' ? zoom / pose.zoom : 1;
    this.repose({ zoom, panX: x - (x - pose.panX) * grown, panY: y - (y - pose.panY) * grown });
  }

  scroll(rows: number): void {
    const before = this.list;
    const places = (list: DisplayList | undefined): string =>
      String(list?.shapes.map((shape) => shape.address));
    this.scrolled += rows;
    this.refresh();
    // At either end of memory, further scrolling must not pile up.
    if (places(before) === places(this.list)) this.scrolled -= rows;
  }

  private drawn(): DisplayList {
    const { manner, editable, hidden } = this.around;
    const list = this.posed ? this.variant.instance.draw(this.kind, this.view) : this.framed();
    const stays = ({ flags }: Shape): boolean =>
      !(flags & Flag.control) || (editable && (flags & Flag.grabs) !== 0);
    const bare = manner.bare || hidden.includes('ops');
    return bare ? { ...list, shapes: list.shapes.filter(stays) } : list;
  }

  private framed(): DisplayList {
    const { manner, framing: own } = this.around;
    const framing = { ...own, level: manner.level ?? own.level };
    const { list, pose } = drawFramed(
      this.variant.instance,
      this.kind,
      this.view,
      framing,
      this.list,
    );
    this.pose = pose;
    return list;
  }

  private tableSwitch(): TemplateResult {
    const tabular = this.view.tabular ?? false;
    const flip = (): void => {
      this.tabular = !tabular;
      this.refresh();
    };
    const name = 'Show the cache as a table';
    return html`<span class="tools"><button type="button" class="square" aria-label=${name} title=${name}
      aria-pressed=${tabular} @click=${flip}>${icon('rows')}</button></span>`;
  }

  private repose(change: Partial<Pose>): void {
    [this.pose, this.posed] = [{ ...this.pose, ...change }, true];
    this.refresh();
  }

  private resized(): void {
    const { offsetWidth, offsetHeight } = this.frame;
    if (offsetWidth !== this.size.width || offsetHeight !== this.size.height) this.refresh();
  }

  private keepActionInSight(list: DisplayList): void {
    const { frame, size } = this;
    const overflows = list.height > size.height + 1;
    frame.classList.toggle('scrolls', overflows);
    if (!overflows) {
      frame.removeAttribute('tabindex');
      return;
    }
    frame.tabIndex = 0;
    const action =
      list.shapes.find((shape) => shape.stroke === Role.accent && shape.strokeAlpha) ??
      list.shapes.findLast(({ flags, tip }) => flags & Flag.annotation && tip);
    if (
      !action ||
      (action.y >= frame.scrollTop && action.y + action.h <= frame.scrollTop + size.height)
    )
      return;
    frame.scrollTop = action.y + action.h / 2 - size.height / 2;
  }

  private heading(): TemplateResult {
    const { list, posed, kind, variant } = this;
    const { manner, controls, editable, hidden } = this.around;
    const memory = list !== undefined && list.level >= 0;
    const zooms = editable && (memory || (list?.navigation ?? 'none') !== 'none');
    // The structure's heading counts what it holds.
    const note = kind === 'structure' && hidden.includes('counts') ? '' : (list?.note ?? '');
    this.canvas.classList.toggle('pans', !this.around.guest && zooms && !memory);
    return html`
      <span class="title">${kind}</span>
      ${variant.label && html`<span class="variant">${manner.bare ? controls.nameOf(variant.label) : variant.label}</span>`}
      <span class="note" title=${note}>${note}</span>
      ${editable && list?.hasTable ? this.tableSwitch() : ''}
      ${
        zooms
          ? html`<span class="tools">
              ${posed ? iconButton('reset', `Reset the ${kind} view`, () => this.resetView()) : ''}
              ${memory && this.size.width > 420 ? iconButton('up', 'Lower addresses', () => this.scroll(-2)) : ''}
              ${memory && this.size.width > 420 ? iconButton('down', 'Higher addresses', () => this.scroll(2)) : ''}
              ${iconButton('minus', `Zoom the ${kind} out`, () => this.zoom(1 / 1.5))}
              ${iconButton('plus', `Zoom the ${kind} in`, () => this.zoom(1.5))}
            </span>`
          : ''
      }`;
  }
}
