// A playhead whose run can be changed. Every change can be undone, and one that costs the reader
// something says so. The lab and every figure have one each.
import { areLong } from '../engine/errands.ts';
import { failedOp } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import { checkScenario } from '../engine/scenario.ts';
import { Incomplete } from '../engine/scene-module.ts';
import { type OpenOptions, Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Scenario } from '../engine/types.ts';
import { counted } from '../engine/wording.ts';
import type { Notice } from './notice.ts';
import { Playhead, TRANSITION_MS } from './playhead.ts';
import type { Rerun, RerunOptions } from './rerun.ts';
import { type Destination, type Opener, type Range, Run, type Version } from './run.ts';
import { Versions } from './versions.ts';

/** Why a scenario is opened: it is another one, or the present one with other text or settings. */
export type Occasion = 'opening' | 'edit' | 'rerun';

/** Sees each scenario on its way to a session, which `open` leaves at its last step. */
export type Escort = (
  scenario: Scenario,
  occasion: Occasion,
  open: () => Promise<Session>,
) => Promise<Session>;

export interface Opening extends Range {
  /** By default the scenario's own `at`, and else the end. */
  at?: Destination | undefined;
  occasion?: Occasion;
  /** The reader asked for it, so Undo brings back the run that it replaces. */
  undoable?: boolean;
}

/** For the player of a figure or a lesson, which is a guest on its page. */
export const AS_GUEST: OpenOptions = { keyframeBudget: 48 * 2 ** 20, early: true, frugal: true };

export class Player extends Playhead {
  readonly versions = new Versions();
  notice: Notice | undefined;
  escort: Escort = (_scenario, _occasion, open) => open();

  constructor(
    host: Host,
    private readonly options: OpenOptions = {},
  ) {
    super(host);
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

  /** The script for changing a setting comes after the first picture too. */
  override completed(): Promise<void> {
    import('./rerun.ts').catch(() => {});
    return super.completed();
  }

  dismiss(): void {
    this.notice = undefined;
    this.notify('status');
  }

  load(input: unknown, { undoable = false, occasion, ...opening }: Opening = {}): Promise<void> {
    return this.replace(async (task) => {
      const scenario = checkScenario(input);
      const open = async (early: boolean): Promise<Run> => {
        const session = await this.opener(occasion, early)(scenario, task);
        const run = await Run.open(session, { ...opening, at: opening.at ?? scenario.at }, task);
        // What this needs has to be there, since a program may ask for it at any time.
        if (session.isPartial) session.snapshot();
        if (session.isHuge) for (const { instance } of session.variants) await instance.rehearse();
        return run;
      };
      // Long data is read in a worker, which a second attempt would start again.
      const isEarly = this.options.early && !areLong({ text: scenario.data ?? '', files: {} });
      const run = await open(isEarly ?? false).catch((error: unknown) =>
        error instanceof Incomplete ? open(false) : Promise.reject(error),
      );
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
      const { rerun } = await import('./rerun.ts');
      const before = this.loaded();
      const result = await rerun(this.opener('rerun'), before, parts, options, task);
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
      return { run, loss: 'Back to the original run.' };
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

  /** For a program: runs ops after the current op, in place of what followed, and stands at their end. */
  runOps(ops: string): Promise<void> {
    return this.move(
      'scenario',
      0,
      async (run, task) => {
        const { session } = run;
        await this.edit(run, session.withOps(ops, session.opsSoFar()), 0, task);
      },
      { ofProgram: true },
    );
  }

  /** The same for a reader, who is told what they replaced, and stands at their first step. */
  enter(ops: string): Promise<void> {
    return this.move('scenario', TRANSITION_MS, async (run, task) => {
      const { session } = run;
      const start = session.timeline.entryStep(session.step);
      const all = session.withOps(ops, session.opsSoFar());
      await this.edit(run, all, session.steps - start, task);
      await run.seek(start + 1, task);
    });
  }

  /** Adds ops at the end, and stays where it is. */
  append(ops: string): Promise<void> {
    return this.move('scenario', 0, async (run, task) => {
      const { step } = run.session;
      await this.edit(run, run.session.withOps(ops), 0, task);
      await run.seek(step, task);
    });
  }

  /**
   * Adds an op that points, so that it holds at the present step, and keeps all later ops. In the
   * middle of an op it has to go before that op, where its target may have no name yet: `otherwise`
   * is the same op by address.
   */
  insertPointing(op: string, otherwise?: string): Promise<void> {
    return this.move('scenario', TRANSITION_MS, async (run, task) => {
      const { insertionOf } = await import('./insertion.ts');
      const insert = async (text: string): Promise<void> => {
        const { ops, stepIn } = insertionOf(run.session, text);
        await this.edit(run, ops, 0, task);
        await run.seek(stepIn(run.session.steps), task);
      };
      await insert(op).catch((error: unknown) => {
        if (otherwise === undefined || failedOp(error) === undefined) throw error;
        return insert(otherwise);
      });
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
    const series = Symbol();
    return (ops) =>
      void this.move(
        kept === undefined ? 'scenario' : 'step',
        0,
        async (run, task) => {
          const { session } = run;
          const text = ops();
          if (text === '') return;
          const lost = session.steps - session.timeline.entryStep(session.step);
          const undoable = kept === undefined || lost > 0;
          // Ticks that were played since the last call stay.
          if (kept === undefined || session.ops !== made) kept = session.opsSoFar();
          await this.edit(run, session.withOps(text, kept), lost, task, undoable);
          made = session.ops;
        },
        { series },
      );
  }

  private opener(occasion: Occasion = 'opening', early = false): Opener {
    return (scenario, task) =>
      this.escort(scenario, occasion, () =>
        Session.open(this.host, scenario, { ...this.options, ...task, early }),
      );
  }

  private async runOf(version: Version, task: Task): Promise<Run> {
    const { run } = this;
    const { scenario, choice, step } = version;
    if (!run?.canBecome(version))
      return Run.resume(await this.opener()(scenario, task), choice, step, task);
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
    this.tell(lost > 0 ? `This replaced ${counted(lost, 'later step')}.` : undefined);
  }

  private tell(loss: string | undefined): void {
    const offer = { label: 'Undo', take: () => void this.undo() };
    this.notice = loss === undefined ? undefined : { text: loss, offer };
  }

  private replace(work: (task: Task) => Promise<Rerun | undefined>): Promise<void> {
    return this.replaceRun(async (task) => {
      const result = await work(task);
      if (result) this.tell(result.loss);
      return result?.run;
    });
  }
}
