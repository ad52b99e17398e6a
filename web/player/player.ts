// A session as a page shows it: one move at a time, with progress, errors, undo and the bytes that
// the reader points at. The lab and every figure have one each.
import { InputError, isAbort, messageOf } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import type { ByteRange, Moment, Watch } from '../engine/instance.ts';
import { positionOf } from '../engine/position.ts';
import { checkScenario } from '../engine/scenario.ts';
import { type OpenOptions, Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Position, Scenario, Snapshot } from '../engine/types.ts';
import type { Variant } from '../engine/variant.ts';
import { counted, type Notice, type Offer } from './notice.ts';
import { entryStep, joinOps, opsBefore, withMoreTicks } from './op-text.ts';
import { type Rerun, type RerunOptions, rerun } from './rerun.ts';
import { type Opener, type Range, Run, type Version } from './run.ts';
import { Versions } from './versions.ts';

/** `scenario` is a change that Back should undo; playing on is only a `step`. */
export type Change = 'scenario' | 'step' | 'pin' | 'hover' | 'status' | 'error';

export interface Pointed {
  variant: Variant;
  range: ByteRange;
}

export interface Opening extends Range {
  /** By default the scenario's own `at`, and else the end. */
  at?: Position | undefined;
  /** The reader asked for it, so Undo brings back the run that it replaces. */
  undoable?: boolean;
}

type Work = (run: Run, task: Task) => Promise<void>;

export function samePlace(one: Pointed | undefined, other: Pointed | undefined): boolean {
  const [a, b] = [one?.range, other?.range];
  return one?.variant === other?.variant && a?.address === b?.address && a?.size === b?.size;
}

const TRANSITION_MS = 320;

export class Player {
  readonly versions = new Versions();
  /** The current step of each variant. */
  moments: Moment[] = [];
  /** While this is set, the run stands nowhere in particular and cannot be drawn. */
  moving = false;
  progress: number | undefined;
  error: string | undefined;
  /** A way on from the error. */
  remedy: Offer | undefined;
  notice: Notice | undefined;
  /** How long the panes should take over the latest change. */
  transition = 0;
  /** How long the engine took over it. */
  workTime = 0;
  pin: Pointed | undefined;
  hover: Pointed | undefined;
  private run: Run | undefined;
  private readonly listeners = new Set<(change: Change) => void>();
  private queue: Promise<unknown> = Promise.resolve();
  private work = new AbortController();
  private latest: Work | undefined;
  private scrubbing = false;
  /** The step on screen, kept during a move for a program that may ask. It can be large. */
  private held: Snapshot | undefined;
  private watched = false;

  constructor(
    readonly host: Host,
    private readonly options: OpenOptions = {},
  ) {}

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

  get version(): Version | undefined {
    return this.run?.version;
  }

  /** The scenario without what playing on has added. */
  get authored(): Scenario | undefined {
    return this.run?.choice.scenario;
  }

  /** Whether the reader has changed the run since it was opened. */
  get changed(): boolean {
    return this.run?.choice !== this.versions.original?.choice;
  }

  /** The scenario with its position, as a link or a file stores it. */
  get scenario(): Scenario | undefined {
    const { session } = this;
    return session && { ...session.scenario, at: positionOf(session.timeline, session.step) };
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

  dismiss(): void {
    this.notice = undefined;
    this.notify('status');
  }

  point(kind: 'pin' | 'hover', pointed: Pointed | undefined): void {
    if (samePlace(this[kind], pointed)) return;
    this[kind] = pointed;
    this.notify(kind);
  }

  cancel(): void {
    this.work.abort();
  }

  /** Resolves once all that was asked for so far is done or has failed. */
  async rested(): Promise<void> {
    await this.queue;
  }

  snapshot(): Snapshot {
    if (!this.session) throw new Error(this.error ?? 'nothing is loaded yet; await `ready` first');
    this.watched = true;
    const snapshot = this.moving ? this.held : this.session.snapshot();
    if (snapshot) return snapshot;
    throw new Error('the run is on its way to another step; await that first');
  }

  load(input: unknown, { undoable = false, ...opening }: Opening = {}): Promise<void> {
    return this.replace(async (task) => {
      const scenario = checkScenario(input);
      const session = await this.open(scenario, task);
      const run = await Run.open(session, { ...opening, at: opening.at ?? scenario.at }, task);
      const replacesWork =
        undoable && this.authored?.ops !== this.versions.original?.choice.scenario.ops;
      this.versions.begin(run.version, undoable ? this.version : undefined);
      return {
        run,
        loss: replacesWork ? 'This replaced the ops that you had entered.' : undefined,
      };
    });
  }

  /** Runs again with these parts of the scenario replaced, and stays at the same place if it can. */
  change(parts: Partial<Scenario>, options: RerunOptions, undoable: boolean): Promise<void> {
    return this.replace(async (task) => {
      const before = this.loaded();
      const result = await rerun(this.open, before, parts, options, task);
      if (undoable || result.loss) this.versions.keep(before.version);
      return result;
    });
  }

  undo(): Promise<void> {
    return this.replace(async (task) => {
      const version = this.versions.previous;
      if (!version) return undefined;
      const run = await this.runOf(version, task);
      this.versions.stepBack();
      return { run };
    });
  }

  /** Goes back to the run as it was opened. What the reader had made of it stays under Undo. */
  reset(): Promise<void> {
    return this.replace(async (task) => {
      const { version, changed } = this;
      const { original } = this.versions;
      const playedOn = this.session?.steps !== version?.choice.steps;
      if (!version || !original || !(changed || playedOn)) return undefined;
      const run = await this.runOf(original, task);
      if (!changed) return { run };
      this.versions.keep(version);
      return { run, loss: 'Back to the original run, without your changes.' };
    });
  }

  /** Takes up where an earlier player left off. */
  resume(version: Version, versions: Versions): Promise<void> {
    return this.replace(async (task) => {
      const run = await this.runOf(version, task);
      this.versions.takeOver(versions);
      return { run };
    });
  }

  /** `where` is asked when its turn comes, so that quick key presses add up. */
  seek(
    where: Position | ((session: Session) => number | Promise<number>),
    transition = TRANSITION_MS,
  ): Promise<void> {
    return this.move('step', transition, async (run, task) => {
      const { session } = run;
      const step =
        typeof where === 'function' ? await where(session) : await session.resolve(where, task);
      await run.seek(step, task);
    });
  }

  /** For a dragged scrubber: a newer target replaces one that has not been reached. */
  scrub(step: number): void {
    if (this.scrubbing) this.cancel();
    this.coalesce('step', async (run, task) => {
      this.scrubbing = true;
      await run.seek(step, task).finally(() => {
        this.scrubbing = false;
      });
    });
  }

  /** Moves forwards; a simulation grows past its end. It never yields, so play can always be read. */
  advance(steps: number, transition = TRANSITION_MS): Promise<void> {
    const work: Work = async (run, task) => {
      const { session } = run;
      const beyond = session.step + steps - run.last;
      if (beyond > 0 && this.endless) await session.setOps(withMoreTicks(session, beyond), task);
      else await run.seek(session.step + steps, task);
    };
    return this.move('step', transition, work, false);
  }

  /**
   * For what a passing pointer does to a simulation. Like the ticks of play it only ever adds to the
   * end, and is nothing to undo. `ops` is asked when its turn comes, as it may look at the run.
   */
  playOn(ops: () => string): void {
    const work: Work = async ({ session }, task) => {
      const text = this.endless && session.step === session.steps ? ops() : '';
      if (text !== '') await session.setOps(joinOps(session.ops, text), task);
    };
    void this.move('step', 0, work, false);
  }

  /** For a program: runs ops after the current op, in place of what followed, and stands at their end. */
  runOps(ops: string): Promise<void> {
    return this.move('scenario', 0, async (run, task) => {
      await this.edit(run, joinOps(opsBefore(run.session), ops), 0, task);
    });
  }

  /** The same for a reader, who is told what they replaced, and stands at their first step. */
  enter(ops: string): Promise<void> {
    return this.move('scenario', TRANSITION_MS, async (run, task) => {
      const { session } = run;
      const start = entryStep(session);
      await this.edit(run, joinOps(opsBefore(session), ops), session.steps - start, task);
      await run.seek(start + 1, task);
    });
  }

  /** Adds ops at the end, and stays where it is. */
  append(ops: string): Promise<void> {
    return this.move('scenario', 0, async (run, task) => {
      const { step, ops: before } = run.session;
      await this.edit(run, joinOps(before, ops), 0, task);
      await run.seek(step, task);
    });
  }

  replaceOps(ops: string): Promise<void> {
    return this.move('scenario', 0, (run, task) => this.edit(run, ops, 0, task));
  }

  /**
   * For a drag or a slider: each call's ops replace those of the call before. `ops` is asked when
   * its turn comes, as it may look at the run.
   */
  editor(): (ops: () => string) => void {
    let kept: string | undefined;
    let made: string | undefined;
    return (ops) =>
      this.coalesce(kept === undefined ? 'scenario' : 'step', async (run, task) => {
        const { session } = run;
        const text = ops();
        if (text === '') return;
        const lost = session.steps - entryStep(session);
        const undoable = kept === undefined || lost > 0;
        // Ticks that were played since the last call stay.
        if (kept === undefined || session.ops !== made) kept = opsBefore(session);
        await this.edit(run, joinOps(kept, text), lost, task, undoable);
        made = session.ops;
      });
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

  private readonly open: Opener = (scenario, task) =>
    Session.open(this.host, scenario, { ...this.options, ...task });

  private loaded(): Run {
    if (!this.run) throw new InputError(this.error ?? 'nothing is loaded');
    return this.run;
  }

  private async runOf(version: Version, task: Task): Promise<Run> {
    const { run } = this;
    const { scenario, choice, step } = version;
    if (!run?.canBecome(version))
      return Run.resume(await this.open(scenario, task), choice, step, task);
    this.leave(true);
    // Once its ops are replaced the session cannot stay as it was, so the rest is not cancelled.
    await run.session.setOps(scenario.ops ?? '', task);
    return Run.resume(run.session, choice, step, { onProgress: task.onProgress });
  }

  /** `lost` counts the steps that followed, and that these ops replace. */
  private async edit(
    run: Run,
    ops: string,
    lost: number,
    task: Task,
    undoable = true,
  ): Promise<void> {
    const { version } = run;
    await run.edit(ops, task);
    if (!undoable) return;
    this.versions.keep(version);
    this.tell(
      lost > 0 ? `Your change replaced the ${counted(lost, 'step')} that came next.` : undefined,
    );
  }

  private tell(loss: string | undefined): void {
    const offer = { label: 'Undo', take: () => void this.undo() };
    this.notice = loss === undefined ? undefined : { text: loss, offer };
  }

  private coalesce(change: Change, work: Work): void {
    const waiting = this.latest !== undefined;
    this.latest = work;
    if (waiting) return;
    void this.move(change, 0, async (run, task) => {
      const latest = this.latest;
      this.latest = undefined;
      await latest?.(run, task);
    });
  }

  /** The present run stays until the new one stands. */
  private replace(work: (task: Task) => Promise<Rerun | undefined>): Promise<void> {
    return this.enqueue(async (task) => {
      const result = await work(task).catch((error: unknown) => this.comeBack(error, task));
      if (!result) return;
      if (result.run.session !== this.session) this.pin = this.hover = undefined;
      this.run = result.run;
      this.tell(result.loss);
      this.arrive('scenario', 0);
    });
  }

  private move(change: Change, transition: number, work: Work, mayYield = true): Promise<void> {
    return this.enqueue(async (task) => {
      const run = this.loaded();
      this.leave(mayYield && (this.watched || change === 'scenario'));
      const started = performance.now();
      await work(run, { ...task, unbroken: !mayYield }).catch((error: unknown) =>
        this.comeBack(error, task),
      );
      this.workTime = performance.now() - started;
      this.arrive(change, transition);
    });
  }

  private leave(withSnapshot: boolean): void {
    if (!this.moving) this.held = withSnapshot ? this.session?.snapshot() : undefined;
    this.moving = true;
  }

  /** After a failed move the run stands where it stood, unless the next move is already waiting. */
  private async comeBack(error: unknown, { onProgress }: Task): Promise<never> {
    if (this.moving && !(isAbort(error) && this.latest)) {
      await this.session?.seek(this.step, { onProgress });
      this.arrive('step', 0);
    }
    throw error;
  }

  private arrive(change: Change, transition: number): void {
    this.moments = this.session?.variants.map(({ instance }) => instance.moment()) ?? [];
    [this.moving, this.progress, this.transition] = [false, undefined, transition];
    if (change === 'scenario') this.error = this.remedy = undefined;
    this.notify(change);
  }

  /** A failure is shown whether or not the caller awaits it. */
  private enqueue(work: (task: Task) => Promise<void>): Promise<void> {
    const result = this.queue.then(async () => {
      this.work = new AbortController();
      const started = performance.now();
      const onProgress = (share: number): void => {
        if (performance.now() - started < 250) return;
        this.progress = share;
        this.notify('status');
      };
      try {
        await work({ signal: this.work.signal, onProgress });
      } catch (error) {
        this.progress = undefined;
        this.report(isAbort(error) ? undefined : error);
        throw error;
      }
    });
    this.queue = result.catch(() => {});
    return result;
  }
}
