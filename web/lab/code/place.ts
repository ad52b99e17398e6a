// Finding steps by line: where a new run should open, and where a line runs next.

import type { Moment } from '../../engine/boundary.ts';
import { InputError } from '../../engine/errors.ts';
import type { Session } from '../../engine/session.ts';
import type { Task } from '../../engine/task.ts';
import type { SourcePlace } from '../../engine/types.ts';
import type { Variant } from '../../engine/variant.ts';
import { isQuick, watchFor } from '../../player/bookmark.ts';
import { resembles } from './program.ts';

const SAMPLES = 24;

/** Whether the run ended before the program did, which makes its last step the one to see. */
export const brokeOff = ({ event }: Moment): boolean => event === 'fault' || event === 'limit';

/** Where a line has gone in an edited text; undefined if nothing there stands for it. */
export function lineAfterEdit(before: string, after: string, line: number): number | undefined {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  if (!resembles(before, after)) return undefined;
  if (line <= head) return line;
  if (line > old.length - tail) return line + now.length - old.length;
  const [nearest] = now
    .flatMap((text, index) => (text.trim() === old[line - 1]?.trim() ? index + 1 : []))
    .sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  return nearest ?? Math.min(line, now.length - tail);
}

/**
 * When a program has ended there is nothing left to draw. This is a fault if there is one, and else
 * a late step at which the heap is at its fullest. The session stands at its end.
 */
export async function openingStep(session: Session, task: Task): Promise<number> {
  const [variant] = session.variants;
  const ending = variant.instance.moment();
  if (session.variants.some(({ instance }) => brokeOff(instance.moment()))) return session.steps;
  const momentAt = async (step: number): Promise<Moment> => {
    await variant.seek(step, task);
    return variant.instance.moment();
  };
  const blocks = ({ metrics }: Moment): number => metrics['heap blocks'] ?? 0;
  const inMainFrom = (step: number): Promise<number | undefined> =>
    variant.search({ kind: 'depth', depth: 1 }, step, false, task);
  let last = await inMainFrom(variant.steps - 1);
  // Before main's return, which destroys its variables, and not inside a destructor. Directions may
  // have passed over that step.
  if (last !== undefined && (await momentAt(last)).event === 'return')
    last = await inMainFrom(last - 1);
  let best = await momentAt(last ?? Math.min(1, variant.steps));
  const span = best.step;
  for (let sample = SAMPLES - 1; sample > 0 && isQuick(ending); sample--) {
    const moment = await momentAt(Math.ceil((span * sample) / SAMPLES));
    if (blocks(moment) > blocks(best) * 1.25) best = moment;
  }
  return session.timeline.stepFor(variant, best.step);
}

/** The line's next run, or the one before; past either end it goes round. */
export async function runOfLine(
  session: Session,
  variant: Variant,
  place: SourcePlace,
  forwards: boolean,
  task: Task,
): Promise<number> {
  const { step, steps } = session;
  for (const from of forwards ? [step, 0] : [Math.max(0, step - 1), steps]) {
    const found = await session.search(variant, watchFor(place), from, forwards, task);
    if (found !== undefined) return found;
  }
  throw new InputError(`line ${place.line} of ${place.file} never runs`);
}
