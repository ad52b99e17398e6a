// The timeline: a block for each op, or for each call that a program's main makes, and a mark under
// each miss, beneath an ordinary range input.

import { live } from 'lit/directives/live.js';
import { html, type TemplateResult } from 'lit/html.js';
import type { Chapter } from '../engine/boundary.ts';
import type { Session } from '../engine/session.ts';
import { colourOf, Role } from '../render/theme.ts';
import type { Surroundings } from './surroundings.ts';

const BLOCK = 28;
const MARK = 7;

/** From a step to its place across the timeline. */
type Scale = (step: number) => number;

export class Scrubber {
  private readonly canvas = document.createElement('canvas');
  private readonly resizes = new ResizeObserver(([entry]) => {
    this.width = entry?.contentRect.width ?? 0;
    this.paint();
  });
  private width = 0;
  private letter = 0;

  constructor(private readonly around: Surroundings) {
    this.canvas.ariaHidden = 'true';
    this.resizes.observe(this.canvas);
  }

  close(): void {
    this.resizes.disconnect();
  }

  template(): TemplateResult {
    const { player, playback, hasCalls } = this.around.controls;
    const op = hasCalls ? undefined : player.session?.timeline.opAt(player.step);
    const moved = (event: Event): void => {
      const step = (event.target as HTMLInputElement).valueAsNumber;
      player.scrub(step);
      playback.pause();
    };
    const text = `step ${player.step} of ${player.last}${op ? `, ${op.text.slice(0, 40)}` : ''}`;
    this.paint();
    return html`<div class="timeline">
      ${this.canvas}
      <input class="scrubber" type="range" aria-label="Timeline" aria-valuetext=${text}
        min=${player.first} max=${player.last} .value=${live(String(player.step))} @input=${moved} />
    </div>`;
  }

  private paint(): void {
    // The observer has not reported yet when a figure is painted off screen.
    this.width ||= this.canvas.offsetWidth;
    const { canvas, width } = this;
    const { controls, theme, visible, manner } = this.around;
    const { session, first, last, step } = controls.player;
    const context = canvas.getContext('2d');
    if (!context || !session || width === 0 || !visible) return;
    const ratio = Math.max(2, devicePixelRatio);
    canvas.width = Math.round(width * ratio);
    canvas.height = Math.round((BLOCK + MARK + 4) * ratio);
    context.scale(ratio, ratio);
    const xOf = (at: number): number =>
      1 + ((at - first) / Math.max(1, last - first)) * (width - 2);
    context.font = `12px ${theme.monoFont}`;
    this.letter = context.measureText('0').width;
    if (manner.bare) this.block(context, { name: '', start: first, end: last }, xOf);
    else if (controls.hasCalls) this.calls(context, session, xOf);
    else this.ops(context, session, xOf);
    if (!controls.player.moving && !manner.bare) this.misses(context, session);
    context.fillStyle = colourOf(theme, Role.accent);
    context.fillRect(xOf(step) - 1, 0, 2, BLOCK + 4);
  }

  private ops(context: CanvasRenderingContext2D, session: Session, xOf: Scale): void {
    const { first, last } = this.around.controls.player;
    const perPixel = (last - first) / this.width;
    // Ops too short to see are drawn together, so the cost follows the width and not the run.
    for (let start = first; start < last; ) {
      const op = session.timeline.opAt(start + 1);
      const reach = session.timeline.opAt(Math.min(last, Math.ceil(start + 3 * perPixel)));
      const long = reach && reach !== op && reach.end - reach.start >= 3 * perPixel;
      const end = Math.min(last, (long ? reach.start : reach?.end) ?? last);
      const name = op?.name === 'say' ? '“ ”' : (op?.text.slice(0, 200) ?? '');
      this.block(context, { name, start, end }, xOf);
      start = end;
    }
  }

  /** Main's own lines are the thin track between the calls. */
  private calls(context: CanvasRenderingContext2D, session: Session, xOf: Scale): void {
    const { controls, theme } = this.around;
    const { first, last } = controls.player;
    const variant = session.variants[controls.followed] ?? session.variants[0];
    const shared = (own: number): number =>
      Math.min(last, Math.max(first, session.timeline.stepFor(variant, own)));
    if (variant.chapters.length === 0) {
      this.block(context, { name: 'main', start: first, end: last }, xOf);
      return;
    }
    let done = first;
    const track = (to: number): void => {
      context.fillStyle = colourOf(theme, Role.line);
      context.fillRect(xOf(done), 1 + BLOCK / 2, xOf(to) - xOf(done), 2);
    };
    for (const call of variant.chapters) {
      const [start, end] = [shared(call.start), shared(call.end)];
      if (start === end) continue;
      track(start);
      this.block(context, { name: call.name, start, end }, xOf);
      done = end;
    }
    track(last);
  }

  private block(
    context: CanvasRenderingContext2D,
    { name, start, end }: Chapter,
    xOf: Scale,
  ): void {
    const { theme, controls } = this.around;
    const { step } = controls.player;
    const [x, w] = [xOf(start) + 1, xOf(end) - xOf(start) - 2];
    const active = step > start && step <= end;
    context.fillStyle = colourOf(theme, active ? Role.accent : Role.line);
    context.globalAlpha = active ? 0.24 : 0.45;
    context.beginPath();
    context.roundRect(x, 2, Math.max(w, 1), BLOCK, Math.min(5, Math.max(w, 0) / 2));
    context.fill();
    context.globalAlpha = 1;
    const fits = name.length * this.letter <= w - 4;
    const room = Math.floor((w - 10) / this.letter);
    if (!fits && room < 3) return;
    const text = fits ? name : `${name.slice(0, room - 1)}…`;
    const margin = Math.min(6, (w - text.length * this.letter) / 2);
    context.fillStyle = colourOf(theme, active ? Role.ink : Role.muted);
    context.fillText(text, x + margin, 20.5, w - 2 * margin);
  }

  private misses(context: CanvasRenderingContext2D, session: Session): void {
    const { first, last } = this.around.controls.player;
    const [variant] = session.variants;
    const bins = Math.min(last - first, Math.floor(this.width / (MARK + 1)));
    const edge = (bin: number): number => Math.round(first + ((last - first) * bin) / bins);
    const upTo = Array.from({ length: bins + 1 }, (_, bin) =>
      variant.missesUpTo(session.timeline.stepOf(variant, edge(bin))),
    );
    const counts = upTo.slice(1).map((total, bin) => total - (upTo[bin] ?? 0));
    const most = Math.max(...counts);
    context.fillStyle = colourOf(this.around.theme, Role.bad);
    for (const [bin, count] of counts.entries()) {
      if (!(count > 0)) continue;
      const x = 1 + ((bin + 0.5) / bins) * (this.width - 2);
      const half = (MARK / 2) * (0.55 + 0.45 * Math.sqrt(count / most));
      context.beginPath();
      context.moveTo(x, BLOCK + 4);
      context.lineTo(x + half, BLOCK + 4 + 1.8 * half);
      context.lineTo(x - half, BLOCK + 4 + 1.8 * half);
      context.fill();
    }
  }
}
