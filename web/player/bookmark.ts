// A step of a program as a run of a line, which another run of that program may have too.

import type { Moment, Watch } from '../engine/boundary.ts';
import { InputError } from '../engine/errors.ts';
import { locate } from '../engine/position.ts';
import type { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Position, SourcePlace } from '../engine/types.ts';

/** So many instructions can be run again a dozen times without a wait. */
const QUICK = 3_000_000;

/** A place that can be looked for in another run. */
export interface Bookmark extends SourcePlace {
  /** The index of the variant whose line and step these are. */
  variant: number;
  step: number;
  /** Which run of the line it is, from 1, where that was quick to count. */
  count: number | undefined;
}

export const isQuick = ({ metrics }: Moment): boolean => (metrics.instructions ?? 0) < QUICK;
export const watchFor = ({ file, line }: SourcePlace): Watch => ({ kind: 'line', file, line });

/** Of the step that the session stands at. Seek afterwards. */
export async function bookmarkIn(session: Session, task: Task, index = 0): Promise<Bookmark> {
  const variant = session.variants[index] ?? session.variants[0];
  const moment = variant.instance.moment();
  const { source, step } = moment;
  if (!isQuick(moment)) return { ...source, variant: index, step, count: undefined };
  let [low, high] = [1, step];
  // It doubles from below, since looking for a run that is far ahead costs the way there.
  while (low < high) {
    const count = Math.min(2 * low, Math.ceil((low + high) / 2));
    const found = await variant.search(watchFor(source), 0, true, task, count);
    if (found !== undefined && found <= step) low = count;
    else high = count - 1;
    if (found === step) break;
  }
  return { ...source, variant: index, step, count: low };
}

/** The same run of that line, or else the last before it. The session stands at its end. */
export async function stepAt(
  session: Session,
  bookmark: Bookmark,
  task: Task,
): Promise<number | undefined> {
  const variant = session.variants[bookmark.variant] ?? session.variants[0];
  const { count, step } = bookmark;
  const watch = watchFor(bookmark);
  const counted = count !== undefined && (count === 1 || isQuick(variant.instance.moment()));
  const from = counted ? variant.steps : Math.min(step, variant.steps);
  const same = counted ? await variant.search(watch, 0, true, task, count) : undefined;
  const own = same ?? (await variant.search(watch, from, false, task));
  return own === undefined || own === variant.steps
    ? undefined
    : session.timeline.stepFor(variant, own);
}

async function lastRunOfLine(
  session: Session,
  line: number,
  task: Task,
): Promise<number | undefined> {
  let last: number | undefined;
  for (const variant of session.variants) {
    const watch = watchFor({ file: variant.instance.mainFile(), line });
    const step = await session.search(variant, watch, session.steps, false, task);
    if (step !== undefined) last = Math.max(step, last ?? 0);
  }
  return last;
}

function lastPassOfMark({ timeline }: Session, mark: string, most: number): number | undefined {
  let [low, high] = [0, most];
  let last: number | undefined;
  while (low < high) {
    const count = Math.ceil((low + high) / 2);
    try {
      [last, low] = [locate(timeline, `${mark}:${count}`).step, count];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      high = count - 1;
    }
  }
  return last;
}

/** For `@12:3` or `probe:3` in a run that comes to that line or mark only twice. */
export async function lastPassOf(
  session: Session,
  position: Position,
  task: Task,
): Promise<number | undefined> {
  const [, line, mark, count] = /^(?:@(\d+)|(\D[^:]*)):(\d+)$/.exec(String(position).trim()) ?? [];
  if (line !== undefined) return lastRunOfLine(session, Number(line), task);
  return mark === undefined ? undefined : lastPassOfMark(session, mark, Number(count));
}
