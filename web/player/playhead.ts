// Where a run stands on a page: one move at a time, with progress, errors and the bytes that the
// reader points at.

import type { ByteRange, Moment, Watch } from '../engine/boundary.ts';
import { InputError, isAbort, messageOf } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import { positionOf } from '../engine/position.ts';
import { Incomplete } from '../engine/scene-module.ts';
import type { Session } from '../engine/session.ts';
import { restIfLong, SLICE_MS, type Task } from '../engine/task.ts';
import type { Scenario, Snapshot } from '../engine/types.ts';
import type { Variant } from '../engine/variant.ts';
import { Chores } from './chores.ts';
import type { Offer } from './notice.ts';
import { Queue } from './queue.ts';
import { type Destination, type Run, stepOf } from './run.ts';
import { Snapshots } from './snapshots.ts';

/** `scenario` is a change that Back should undo; playing on is only a `step`. */
export type Change = 'scenario' | 'step' | 'pin' | 'hover' | 'status' | 'error';

export interface Pointed {
  variant: Variant;
  range: ByteRange;
}

type Work = (run: Run, task: Task) => Promise<void>;

interface MoveOptions {
  /** Part of play. It gives the page a turn only if it has to, so that play can be read. */
  playing?: boolean;
  /** A program asked for it, and may well ask for a snapshot meanwhile. */
  ofProgram?: boolean;
  /** See `Queue.add`. */
  series?: unknown;
}

export function samePlace(one: Pointed | undefined, other: Pointed | undefined): boolean {
  const [a, b] = [one?.range, other?.range];
  return one?.variant === other?.variant && a?.address === b?.address && a?.size === b?.size;
}

const momentsOf = (session: Session | undefined): Moment[] =>
  session?.variants.map(({ instance }) => instance.moment()) ?? [];

export const TRANSITION_MS = 320;
const PLAY_SLICE_MS = 80;
const SCRUB = 'scrub';

export class Playhead {
  /** The current step of each variant. */
  moments: Moment[] = [];
  /** While this is set, the run stands nowhere in particular and cannot be drawn. */
  moving = false;
  progress: number | undefined;
  /** What that is the progress of. */
  doing = '';
  error: string | undefined;
  /** A way on from the error. */
  remedy: Offer | undefined;
  /** How long the panes should take over the latest change. */
  transition = 0;
  /** How long the engine took over it. */
  workTime = 0;
  pin: Pointed | undefined;
  hover: Pointed | undefined;
  readonly chores = new Chores();
  protected run: Run | undefined;
  private readonly listeners = new Set<(change: Change) => void>();
  private readonly queue = new Queue({
    progressed: (share, doing = 'Running…') => {
      [this.progress, this.doing] = [share, doing];
      this.notify('status');
    },
    failed: (error) => {
      this.progress = undefined;
      this.report(isAbort(error) ? undefined : error);
    },
  });
  private readonly snapshots = new Snapshots();
  /** The move's work has not begun, or is done and has not been shown yet. */
  private standing = false;

  constructor(readonly host: Host) {}

  get session(): Session | undefined {
    return this.run?.session;
  }

  get step(): number {
    return this.session?.step ?? 0;
  }

  get first(): number {
    return this.run?.first ?? 0;
  }

  get last(): number {
    return this.run?.last ?? 0;
  }

  /** Whether the range has an end of its own. */
  get limited(): boolean {
    return this.run?.limit !== undefined;
  }

  get endless(): boolean {
    return !this.limited && (this.session?.description.simulation ?? false);
  }

  /** The scenario with its position, as a link or a file stores it. */
  get scenario(): Scenario | undefined {
    const { session } = this;
    return session && { ...session.scenario, at: positionOf(session.timeline, session.step) };
  }

  /** Of the work in hand. It may still come to its end, since it stops only between slices. */
  get isCancelled(): boolean {
    return this.queue.isCancelled;
  }

  subscribe(listener: (change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  notify(change: Change): void {
    for (const listener of this.listeners) listener(change);
  }

  report(error: unknown): void {
    this.error = error === undefined ? undefined : messageOf(error);
    this.remedy = undefined;
    this.notify(error === undefined ? 'status' : 'error');
  }

  /** Adds a way on to the error that is shown. */
  offer(remedy: Offer): void {
    this.remedy = remedy;
    this.notify('status');
  }

  point(kind: 'pin' | 'hover', pointed: Pointed | undefined): void {
    if (samePlace(this[kind], pointed)) return;
    this[kind] = pointed;
    this.notify(kind);
  }

  cancel(): void {
    this.queue.cancel();
  }

  /** What the Cancel button does: a program's run ends here, and any other work is dropped. */
  stop(): void {
    this.queue.stop();
  }

  /** Resolves once all that was asked for so far is done or has failed. */
  async rested(): Promise<void> {
    await this.queue.rested();
  }

  /** The same, and the scene has come whole, so that the engine can be asked anything. */
  async completed(): Promise<void> {
    if (!this.session?.isPartial) return this.rested();
    // It is awaited outside the queue, so that whoever waits for the first picture need not wait.
    await this.session.variants[0].module.complete().catch((error: unknown) => {
      this.report(error);
      throw error;
    });
    await this.queue.add((task) => this.complete(task));
  }

  /**
   * For what draws the step. If that needs more of the scene than has come, it gives undefined, and
   * the listeners are told when to try again.
   */
  ifPossible<Result>(ask: () => Result): Result | undefined {
    try {
      return ask();
    } catch (error) {
      if (!(error instanceof Incomplete)) throw error;
      this.moving = true;
      // The player shows what goes wrong.
      this.completed().catch(() => {});
      return undefined;
    }
  }

  /** For work that leaves the run as it is, such as reading a file: it gets progress and Cancel. */
  async wait<Result>(work: (task: Task) => Promise<Result>): Promise<Result> {
    let result: Promise<Result> | undefined;
    await this.queue.add(async (task) => {
      result = work(task);
      await result;
      this.progress = undefined;
      this.notify('status');
    });
    return result as Promise<Result>;
  }

  snapshot(): Snapshot {
    if (!this.session) throw new Error(this.error ?? 'nothing is loaded yet; await `ready` first');
    return this.moving && !this.standing
      ? this.snapshots.during()
      : this.snapshots.take(this.session);
  }

  /** `where` is asked when its turn comes, so that quick key presses add up. */
  seek(where: Destination, transition = TRANSITION_MS): Promise<void> {
    return this.move('step', transition, async (run, task) =>
      run.seek(await stepOf(run.session, where, task), task),
    );
  }

  /** For a dragged scrubber: a newer target replaces one that has not been reached. */
  scrub(step: number): void {
    this.queue.cancel(SCRUB);
    void this.move('step', 0, (run, task) => run.seek(step, task), { series: SCRUB });
  }

  /** Moves forwards; a simulation grows past its end. */
  advance(steps: number, transition = TRANSITION_MS): Promise<void> {
    const work: Work = async (run, task) => {
      const { session } = run;
      const beyond = session.step + steps - run.last;
      if (beyond > 0 && this.endless) await session.setOps(session.withMoreTicks(beyond), task);
      else await run.seek(session.step + steps, task);
    };
    return this.move('step', transition, work, { playing: true });
  }

  /**
   * For what a passing pointer does to a simulation. Like the ticks of play it only ever adds to the
   * end, and is nothing to undo. `ops` is asked when its turn comes, as it may look at the run.
   */
  playOn(ops: () => string): void {
    const work: Work = async ({ session }, task) => {
      const text = this.endless && session.step === session.steps ? ops() : '';
      if (text !== '') await session.setOps(session.withOps(text), task);
    };
    void this.move('step', 0, work, { playing: true });
  }

  /** Goes to the nearest step, before or after this one, that meets the watch; says if none does. */
  jump(variant: Variant, watch: Watch, forwards: boolean, otherwise: string): Promise<void> {
    return this.move('step', TRANSITION_MS, async (run, task) => {
      const { session } = run;
      const { step } = session;
      let found = await session.search(variant, watch, step, forwards, task);
      // Asked again at the step that was found, it goes on to the one before.
      if (found === step)
        found = (await session.search(variant, watch, step - 1, false, task)) ?? step;
      if (found === undefined) throw new InputError(otherwise);
      await run.seek(found, task);
    });
  }

  protected loaded(): Run {
    if (!this.run) throw new InputError(this.error ?? 'nothing is loaded');
    return this.run;
  }

  /** The present run stays until the new one stands. */
  protected replaceRun(work: (task: Task) => Promise<Run | undefined>): Promise<void> {
    return this.queue.add(async (task) => {
      if (this.session?.isPartial) await this.complete(task);
      const started = performance.now();
      const run = await work({ ...task, turn: { at: started } }).catch((error: unknown) =>
        this.comeBack(error, task),
      );
      if (!run) return;
      const moments = await this.momentsAtLeisure(run.session, started);
      if (run.session !== this.session) this.pin = this.hover = undefined;
      this.run = run;
      if (run.session.isPartial) this.snapshots.held = run.session.snapshot();
      await this.arrive('scenario', 0, moments);
      if (this.moving) await this.complete(task);
    });
  }

  protected move(
    change: Change,
    transition: number,
    work: Work,
    { playing = false, ofProgram = false, series }: MoveOptions = {},
  ): Promise<void> {
    return this.queue.add(async (task) => {
      const run = this.loaded();
      if (run.session.isPartial) await this.complete(task);
      const { description } = run.session;
      const isSlow = description.simulation && this.workTime > SLICE_MS;
      const left = performance.now();
      const stood = !this.moving;
      const comeBack = (error: unknown): Promise<never> => this.comeBack(error, task);
      this.leave(playing ? isSlow : change === 'scenario');
      if (stood && !playing)
        await this.whileStanding(run.session, () =>
          this.snapshots.keep(run.session, ofProgram, task),
        ).catch(comeBack);
      const mayRest = !playing || this.snapshots.held !== undefined;
      if (mayRest) await restIfLong(left);
      const started = performance.now();
      const sliceMs = mayRest ? undefined : PLAY_SLICE_MS;
      await work(run, { ...task, sliceMs, turn: { at: started } }).catch(comeBack);
      this.workTime = performance.now() - started;
      await this.arrive(change, transition, await this.momentsAtLeisure(run.session, started));
    }, series);
  }

  protected leave(withSnapshot: boolean): void {
    if (!this.moving) this.snapshots.hold(this.session, withSnapshot);
    this.moving = true;
  }

  private async complete({ onProgress }: Task): Promise<void> {
    if (!this.session?.isPartial) return;
    await this.session.complete({ onProgress });
    if (this.moving) await this.arrive('pin', 0);
  }

  /** After a failed move the run stands where it stood, unless a scrub is about to move it. */
  private async comeBack(error: unknown, { onProgress }: Task): Promise<never> {
    if (this.moving && !(isAbort(error) && this.queue.isNext(SCRUB))) {
      await this.session?.seek(this.step, { onProgress });
      await this.arrive('step', 0);
    }
    throw error;
  }

  /** For a run that has worked since that time, and is about to be drawn. */
  private momentsAtLeisure(session: Session, since: number): Promise<Moment[]> {
    return this.whileStanding(session, async () => {
      await restIfLong(since);
      const asked = performance.now();
      const moments = momentsOf(session);
      await restIfLong(asked);
      return moments;
    });
  }

  private async whileStanding<Result>(
    session: Session,
    read: () => Promise<Result>,
  ): Promise<Result> {
    this.standing = session === this.session;
    try {
      return await read();
    } finally {
      this.standing = false;
    }
  }

  private async arrive(
    change: Change,
    transition: number,
    moments = momentsOf(this.session),
  ): Promise<void> {
    this.moments = moments;
    this.snapshots.moved();
    [this.moving, this.progress, this.transition] = [false, undefined, transition];
    if (change === 'scenario') this.error = this.remedy = undefined;
    if (this.session?.isLarge || this.session?.isLong)
      await this.chores.spread(() => this.notify(change));
    else this.notify(change);
  }
}
