// Play and pause. It asks for frames only while it plays and can be seen.
import { livePaceAt, TICK_MS } from './pace.ts';
import type { Player } from './player.ts';

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 64];
/** A frame's share for running the engine; a machine that needs more runs slower. */
const BUDGET_MS = 20;
const LOOP_PAUSE_MS = 1600;

export class Playback {
  playing = false;
  /** Whether what plays is a simulation's ticks. */
  ticking = false;
  /** Whether what plays is ops that the reader has just entered. */
  entered = false;
  speed = 1;
  loop = false;
  paceAt = livePaceAt;
  /** How far populations are drawn behind the latest tick. */
  lag = 0;
  /** Measured ticks a second, while that falls short of what was asked for. */
  slowRate: number | undefined;
  /** Called for a frame that lies between two ticks. */
  onFrame: (() => void) | undefined;
  private visible = true;
  private until: number | undefined;
  private request = 0;
  private working = false;
  private lastTime = 0;
  /** The share of the next step's wait that has passed. */
  private due = 0;
  private tickCost = 0;
  private meter = { since: 0, ticks: 0 };

  constructor(private readonly player: Player) {}

  /** With `until`, it stops at that step. */
  play(until?: number): void {
    const { player } = this;
    this.until = until;
    if (this.playing) return;
    this.playing = true;
    this.due = 0;
    if (player.session && player.step >= player.last && !player.endless) {
      void player.seek(player.first, 0);
    }
    this.resume();
    player.notify('status');
  }

  /** Plays, with the first step coming at once. */
  toggle(): void {
    if (this.playing) {
      this.pause();
      return;
    }
    const restarts = this.player.step >= this.player.last;
    this.play();
    if (!restarts) this.due = 0.9;
  }

  pause(): void {
    if (!this.playing) return;
    [this.playing, this.ticking, this.lag, this.slowRate] = [false, false, 0, undefined];
    this.entered = false;
    cancelAnimationFrame(this.request);
    this.onFrame?.();
    this.player.notify('status');
  }

  setVisible(visible: boolean): void {
    this.visible = visible;
    this.resume();
  }

  private resume(): void {
    this.lastTime = performance.now();
    this.meter = { since: this.lastTime, ticks: 0 };
    this.schedule();
  }

  private schedule(): void {
    cancelAnimationFrame(this.request);
    if (!this.playing || !this.visible || this.working) return;
    this.request = requestAnimationFrame(async () => {
      this.working = true;
      // The player has shown the error.
      await this.frame().catch(() => this.pause());
      this.working = false;
      this.schedule();
    });
  }

  private async frame(): Promise<void> {
    const { player } = this;
    await player.completed();
    const { session } = player;
    const now = performance.now();
    const elapsed = Math.min(now - this.lastTime, 250) * this.speed;
    this.lastTime = now;
    if (!session || !this.playing) return this.pause();
    const left = (this.until ?? Infinity) - player.step;
    if (left <= 0) return this.pause();
    if (player.step >= player.last && !player.endless) {
      if (!this.loop) return this.pause();
      this.due += elapsed / LOOP_PAUSE_MS;
      if (this.due < 1) return;
      this.due = 0;
      return player.seek(player.first, 0);
    }

    const pace = this.paceAt(session, player.step);
    this.due += elapsed / pace.ms;
    const affordable = pace.ticking ? Math.max(1, Math.floor(BUDGET_MS / this.tickCost)) : Infinity;
    const steps = Math.min(Math.floor(this.due), pace.steps, affordable, left);
    // Time that could not be used is dropped, or a slow machine would fall ever further behind.
    this.due = steps < Math.floor(this.due) ? +pace.ticking * 0.99 : this.due - steps;
    this.lag = pace.ticking ? 1 - this.due : 0;
    // The last tick of an op is drawn in full, as a pause may follow it.
    this.ticking = pace.ticking && steps < pace.steps;
    this.measure(now, pace.ticking ? steps : undefined);
    if (steps === 0) return pace.ticking ? this.onFrame?.() : undefined;
    const wait = pace.ms / this.speed;
    const transition = pace.transition ? pace.transition / this.speed : Math.min(420, wait * 0.7);
    await player.advance(steps, wait < 70 ? 0 : transition);
    if (pace.ticking) this.tickCost = player.workTime / steps;
    if (pace.steps === steps) this.due = 0;
  }

  private measure(now: number, ticks: number | undefined): void {
    const span = now - this.meter.since;
    this.meter.ticks += ticks ?? 0;
    if (ticks !== undefined && span < 1500) return;
    const rate = (this.meter.ticks * 1000) / span;
    const slow = ticks !== undefined && rate < (0.75 * this.speed * 1000) / TICK_MS;
    this.slowRate = slow ? rate : undefined;
    this.meter = { since: now, ticks: 0 };
  }
}
