// Adding to a run's ops while leaving the author's own text as it is.
import type { Session } from '../engine/session.ts';

const MOST_TICKS = 1_000_000;

export function joinOps(before: string, after: string): string {
  const kept = before.replace(/[\s;]+$/, '');
  if (kept === '' || after === '') return kept + after;
  return `${kept}${/[#\n]/.test(kept) ? '\n' : '; '}${after}`;
}

/** The ops up to the current step. */
export function opsBefore(session: Session): string {
  return session.step === session.steps ? session.ops : session.opsUpTo(session.step).join('; ');
}

/** The ops that end after `step`, with what is left of a tick in progress. By default, all ops. */
export function opsAfter({ timeline }: Session, step = -1): string[] {
  return timeline.ops
    .filter((op) => op.number > 0 && op.end > step)
    .map((op) => (op.name === 'tick' && op.start < step ? `tick ${op.end - step}` : op.text));
}

/** The step at which ops that are entered now would begin. */
export function entryStep({ timeline, step }: Session): number {
  const op = timeline.opAt(step);
  const loaded = timeline.ops[0]?.number === 0 ? timeline.ops[0].end : 0;
  return op?.name === 'tick' ? step : (op?.end ?? loaded);
}

export function withMoreTicks(session: Session, more: number): string {
  const last = session.timeline.ops.at(-1);
  const text = session.ops.replace(/[\s;]+$/, '');
  const total = (last?.units ?? 0) + more;
  const grows = last?.name === 'tick' && text.endsWith(last.text) && total <= MOST_TICKS;
  return grows ? `${text.slice(0, -last.text.length)}tick ${total}` : joinOps(text, `tick ${more}`);
}

/** A value as one word of an op. */
export function opWord(value: string): string {
  return /^[\w.+-]+$/.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
}
