// How long each step stays on screen at normal speed, in play and in films.
import { isProgram } from '../engine/preparation.ts';
import type { Session } from '../engine/session.ts';
import type { OpSpan } from '../engine/timeline.ts';

export const TICK_MS = 1000 / 60;
const STEP_MS = 850;
const LINE_MS = 600;
/** An op with more steps than this speeds up after its first few. */
const LONG_OP = 60;

export interface Pace {
  /** Until the next step. */
  ms: number;
  /** How many steps may be taken at this pace. */
  steps: number;
  ticking: boolean;
  /** How long shapes take to travel to the next step, if not the usual share of `ms`. */
  transition?: number;
}

/** Whether an op's step has an author's words to read. */
const speaks = (op: OpSpan | undefined): boolean => op?.name === 'say' || op?.name === 'note';

export function paceAt(session: Session, step: number): Pace {
  const { timeline, description } = session;
  const [shown, next] = [timeline.opAt(step), timeline.opAt(step + 1)];
  const ticking = description.simulation && (next === undefined || next.name === 'tick');
  if (shown && speaks(shown)) return { ms: 600 + 42 * shown.text.length, steps: 1, ticking: false };
  const steps = next ? next.end - step : Number.POSITIVE_INFINITY;
  if (ticking) return { ms: TICK_MS, steps, ticking };
  const length = next ? next.end - next.start : 0;
  if (!next || length <= LONG_OP) return { ms: STEP_MS, steps: 1, ticking };
  const hurried = STEP_MS * 0.85 ** Math.max(0, step - next.start - 6);
  return { ms: Math.max(hurried, Math.min(9000 / length, 150)), steps, ticking };
}

/** A program is one long op. Its reader has the speed menu, so its lines do not speed up. */
export function livePaceAt(session: Session, step: number): Pace {
  const pace = paceAt(session, step);
  const [shown, next] = [session.timeline.opAt(step), session.timeline.opAt(step + 1)];
  if (!isProgram(session.description) || !next || speaks(shown)) return pace;
  return { ms: LINE_MS, steps: next.end - step, ticking: false };
}
