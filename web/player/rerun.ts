// Running a reader's run again under other settings, with all of its ops and at the same place.
import { failedOp, isAbort, quoted } from '../engine/errors.ts';
import { positionOf } from '../engine/position.ts';
import { isProgram } from '../engine/preparation.ts';
import type { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Scenario } from '../engine/types.ts';
import { counted } from '../engine/wording.ts';
import { bookmarkIn } from './bookmark.ts';
import { type Opener, type Place, Run } from './run.ts';

export interface Rerun {
  run: Run;
  /** What it had to leave out, in a sentence. */
  loss?: string | undefined;
}

export interface RerunOptions {
  /** A simulation is playing, and the reader would rather see it start again than wait. */
  live?: boolean;
  /** Leaves out the ops that the new settings refuse. */
  dropping?: boolean;
}

const LIVE_WAIT_MS = 600;
/** Each refusal costs a pass over all ops. After this many, the rest go together. */
const MOST_REFUSALS = 100;

/** Adds what playing on had added to `before`. False if `patience` ran out first. */
async function playOn(
  session: Session,
  before: Run,
  patience: number,
  task: Task,
): Promise<boolean> {
  const { timeline } = before.session;
  const { steps } = before.choice;
  const [next = '', ...rest] = timeline.opsAfter(steps);
  const op = timeline.opAt(steps + 1);
  const ticksLeft = op?.name === 'tick' && op.units - (steps - op.start);
  const start = ticksLeft ? session.withMoreTicks(ticksLeft) : session.withOps(next);
  const deadline = performance.now() + patience;
  const stop = new AbortController();
  const onProgress = (share: number): void => {
    if (performance.now() > deadline || task.signal?.aborted) stop.abort();
    task.onProgress?.(share);
  };
  try {
    await session.setOps(session.withOps(rest.join('; '), start), {
      ...task,
      onProgress,
      signal: stop.signal,
    });
    return true;
  } catch (error) {
    if (isAbort(error) && !task.signal?.aborted) return false;
    throw error;
  }
}

/** Runs as many of `ops` as the session takes, and returns the others. */
async function runWhatFits(session: Session, ops: string[], task: Task): Promise<string[]> {
  const kept = [...ops];
  let dropped: string[] = [];
  for (;;) {
    try {
      await session.setOps(kept.join('; '), task);
      return dropped;
    } catch (error) {
      const number = failedOp(error);
      if (number === undefined) throw error;
      const count = dropped.length < MOST_REFUSALS ? 1 : kept.length;
      dropped = dropped.concat(kept.splice(number - 1, count));
    }
  }
}

/** Other input gives a program other steps, so its place is kept as a mark or a run of a line. */
async function placeInProgram({ session, choice, first, last }: Run): Promise<Place> {
  const { step, variants, timeline } = session;
  if (choice.anchor?.step === step) return choice.anchor.place;
  if (step === last || step === first) return step === last ? 'end' : 'start';
  const running = variants.findIndex((each) => timeline.stepOf(each, step) < each.steps);
  // This run is still on screen, so the page gets no turn until it is back at its step.
  const task = { sliceMs: Number.POSITIVE_INFINITY };
  const bookmark = await bookmarkIn(session, task, Math.max(0, running));
  await session.seek(step, task);
  return bookmark;
}

export async function rerun(
  open: Opener,
  before: Run,
  parts: Partial<Scenario>,
  { live = false, dropping = false }: RerunOptions,
  task: Task,
): Promise<Rerun> {
  const { choice, session: old } = before;
  const base = dropping ? { ...old.scenario, ops: '' } : choice.scenario;
  const params = { ...base.params, ...parts.params };
  const session = await open({ ...base, ...parts, params }, task);
  const dropped = dropping ? await runWhatFits(session, old.timeline.opsAfter(), task) : [];
  const chosen = { scenario: session.scenario, steps: session.steps, range: choice.range };

  const played = dropping ? 0 : old.steps - choice.steps;
  const kept = played > 0 && (await playOn(session, before, live ? LIVE_WAIT_MS : Infinity, task));
  let at: string | number = positionOf(old.timeline, old.step);
  // A tour's ops depend on its params, so a place after them is counted from the end.
  if (kept && old.step >= choice.steps) at = session.steps - (old.steps - old.step);
  if (live && !kept) at = 'start';
  const altersSteps = Object.keys(parts.params ?? {}).some((name) => name !== 'show');
  const place =
    isProgram(old.description) && altersSteps ? await placeInProgram(before) : undefined;
  const run = await Run.resume(session, chosen, place ?? at, task);
  if (place !== undefined) run.anchorAt(place);

  if (dropped.length > 0) {
    return {
      run,
      loss: `Dropped ${counted(dropped.length, 'op')}: ${quoted(dropped.join('; '))}.`,
    };
  }
  if (played === 0 || kept) return { run };
  const steps = counted(played, 'step');
  return { run, loss: `Started again: the ${steps} played would take long to repeat.` };
}
