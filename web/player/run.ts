// A session with what a reader's run has besides: the range that is shown, and the place where the
// ops that someone chose end and those that playing on has added begin.
import { InputError } from '../engine/errors.ts';
import { locate, positionOf } from '../engine/position.ts';
import type { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Position, Scenario } from '../engine/types.ts';
import type { Bookmark } from './bookmark.ts';

export interface Range {
  from?: Position | undefined;
  to?: Position | undefined;
}

export type Place = Position | Bookmark;

/** What someone chose. Playing on and moving about leave it alone; any other change replaces it. */
export interface Choice {
  readonly scenario: Scenario;
  readonly steps: number;
  readonly range: Range;
  /** Where the run was asked to stand, and the step that it found for that. */
  readonly anchor?: { place: Place; step: number };
}

/** All that it takes to come back to a run. It holds no instance. */
export interface Version {
  readonly choice: Choice;
  readonly scenario: Scenario;
  readonly step: number;
}

/** A position, or a way to find a step in a session. */
export type Destination = Position | ((session: Session, task: Task) => number | Promise<number>);

export async function stepOf(session: Session, where: Destination, task: Task): Promise<number> {
  return typeof where === 'function' ? where(session, task) : session.resolve(where, task);
}

export type Opener = (scenario: Scenario, task: Task) => Promise<Session>;

/** The step of a position, or undefined if the run has nothing like that place. */
async function stepIfAny(
  session: Session,
  position: Position | undefined,
  task: Task,
): Promise<number | undefined> {
  if (position === undefined) return undefined;
  return session.resolve(position, task).catch(async (error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    return (await import('./bookmark.ts')).lastPassOf(session, position, task);
  });
}

/** Other settings give an op more steps or fewer, so a step's number is turned into its op. */
function lasting({ timeline }: Session, position: Position | undefined): Position | undefined {
  if (position === undefined || Number.isNaN(Number(position))) return position;
  return positionOf(timeline, locate(timeline, position).step);
}

export class Run {
  private constructor(
    readonly session: Session,
    public choice: Choice,
    public first: number,
    /** The last step shown, if the range ends before the run does. */
    public limit: number | undefined,
  ) {}

  /** Every position has to exist. Without `at` it stands at the end of the range. */
  static async open(
    session: Session,
    { from, to, at }: Range & { at?: Destination | undefined },
    task: Task,
  ): Promise<Run> {
    const first = await session.resolve(from ?? 0, task);
    const limit = to === undefined ? undefined : await session.resolve(to, task);
    if (first > (limit ?? session.steps)) throw new InputError('`from` comes after `to`');
    const range = { from: lasting(session, from), to: lasting(session, to) };
    const choice = { scenario: session.scenario, steps: session.steps, range };
    const run = new Run(session, choice, first, limit);
    await run.seek(await stepOf(session, at ?? run.last, task), task);
    // A step's number means nothing in another run, but a mark or a line does.
    if (typeof at === 'string' && !/^\s*\d/.test(at)) run.anchorAt(at);
    return run;
  }

  /** For a run that has changed under its positions: the range widens where one of them is gone. */
  static async resume(session: Session, choice: Choice, at: Place, task: Task): Promise<Run> {
    const { from, to } = choice.range;
    const limit =
      to === undefined ? undefined : ((await stepIfAny(session, to, task)) ?? session.steps);
    const first =
      (await stepIfAny(session, from, task)) ??
      (await stepIfAny(session, String(from ?? 0).split(':')[0], task)) ??
      0;
    const run = new Run(session, choice, Math.min(first, limit ?? first), limit);
    const step =
      typeof at === 'object'
        ? (await import('./bookmark.ts')).stepAt(session, at, task)
        : stepIfAny(session, at, task);
    await run.seek((await step) ?? run.last, task);
    return run;
  }

  get last(): number {
    return this.limit ?? this.session.steps;
  }

  get version(): Version {
    const { scenario, step } = this.session;
    return { choice: this.choice, scenario, step };
  }

  /** For as long as it stands at this step, the next run looks for that place. */
  anchorAt(place: Place): void {
    this.choice = { ...this.choice, anchor: { place, step: this.session.step } };
  }

  /** Keeps to the range. */
  seek(step: number, task: Task): Promise<void> {
    return this.session.seek(Math.min(Math.max(step, this.first), this.last), task);
  }

  /** Replaces the ops and stands at their end, to which the range then reaches. */
  async edit(ops: string, task: Task): Promise<void> {
    const { session } = this;
    await session.setOps(ops, task);
    const range = { from: this.choice.range.from };
    this.choice = { scenario: session.scenario, steps: session.steps, range };
    [this.first, this.limit] = [Math.min(this.first, session.steps), undefined];
  }

  /** Whether that version is this session with other ops, which is quicker than opening it. */
  canBecome({ scenario }: Version): boolean {
    const own = this.session.scenario;
    const settings = ['scene', 'seed', 'data', 'cache', 'compare'] as const;
    return (
      (scenario.ops ?? scenario.data) !== undefined &&
      settings.every((key) => scenario[key] === own[key]) &&
      JSON.stringify([scenario.params, scenario.files]) === JSON.stringify([own.params, own.files])
    );
  }
}
