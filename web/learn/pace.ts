// How a stretch of a lesson plays: its first steps slowly enough to read, and the repetition that
// follows as one animation.
import type { Session } from '../engine/session.ts';
import { type Pace, paceAt } from '../player/pace.ts';

const OPENING_MS = 450;
const SLOW_MS = 1600;
const SLOW_STEPS = 3;
/** For all the steps after the slow ones together. */
const REST_MS = 6000;
const LONGEST_TRANSITION_MS = 1000;
const HOUSEKEEPING = ['flush', 'reset-counters', 'set'];

export function lessonPaceAt(session: Session, step: number, first: number, last: number): Pace {
  const usual = paceAt(session, step);
  const shown = session.timeline.opAt(step)?.name ?? '';
  if (usual.ticking || (['say', 'note'].includes(shown) && step > first)) return usual;
  const quickest = Math.min(SLOW_MS, REST_MS / Math.max(1, last - first - SLOW_STEPS));
  const stay = (done: number): number =>
    Math.max(quickest, SLOW_MS * 0.6 ** Math.max(0, done - SLOW_STEPS));
  const ms =
    step === first || HOUSEKEEPING.includes(shown)
      ? Math.min(OPENING_MS, stay(step - first))
      : stay(step - first);
  const transition = Math.min(LONGEST_TRANSITION_MS, 0.7 * stay(step - first + 1));
  return { ms, steps: Math.max(1, last - step), ticking: false, transition };
}
