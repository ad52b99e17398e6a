// Where a `focus`, a `note` or an `unfocus` goes among a run's ops, so that it holds at the step on
// screen. The rest of their text stays as it was written, with its comments.
import type { Session } from '../engine/session.ts';
import type { OpSpan } from '../engine/timeline.ts';

export interface Insertion {
  ops: string;
  /** The step that shows the present state in the new run, which has so many steps. */
  stepIn(steps: number): number;
}

/** An op, and where it lies in the text of them all. */
type Written = OpSpan & { from: number; to: number };

const BETWEEN_OPS = /(?:[\s;,]|#[^\n]*)*/y;
const OPENING = ['focus', 'note', 'mark'];

function writtenOps({ ops, timeline }: Session): Written[] {
  let to = 0;
  return timeline.ops
    .filter(({ number }) => number > 0)
    .map((op) => {
      BETWEEN_OPS.lastIndex = to;
      const from = to + (BETWEEN_OPS.exec(ops)?.[0].length ?? 0);
      to = from + op.text.length;
      return { ...op, from, to };
    });
}

function inserted(text: string, op: string, after: Written | undefined): string {
  const separator = text.includes('\n') ? '\n' : '; ';
  if (after) return text.slice(0, after.to) + separator + op + text.slice(after.to);
  return text.trim() === '' ? op : op + (text.includes('#') ? '\n' : separator) + text;
}

function removed(text: string, { from, to }: Written): string {
  const rest = text.slice(to).replace(/^[ \t,]*;?[ \t]*\r?\n?/, '');
  return rest === '' ? text.slice(0, from).replace(/[\s;]+$/, '') : text.slice(0, from) + rest;
}

/** Only the ops that open the run hold during its data, so those that `op` would end are removed. */
function duringData(session: Session, all: Written[], op: string): string {
  const end = all.findIndex(({ name }) => !OPENING.includes(name));
  const opening = all.slice(0, end < 0 ? all.length : end).filter(({ name }) => name !== 'mark');
  const [added] = session.engine.parseOps(op);
  const isEnded = ({ name, text }: Written): boolean =>
    added?.name === 'unfocus' ||
    (name === added?.name &&
      (name === 'focus' || session.engine.parseOps(text)[0]?.args[0] === added.args[0]));
  const text = added?.name === 'unfocus' ? session.ops : inserted(session.ops, op, opening.at(-1));
  return opening.filter(isEnded).reduceRight(removed, text);
}

export function insertionOf(session: Session, op: string): Insertion {
  const { timeline, step, steps, ops } = session;
  const all = writtenOps(session);
  const loaded = timeline.ops[0]?.number === 0 ? timeline.ops[0].end : 0;
  if (loaded > 1 && step <= loaded)
    return { ops: duringData(session, all, op), stepIn: () => step };
  const current = all.find(({ start, end }) => start < step && step < end);
  if (current?.name === 'tick') {
    const parts = [`tick ${step - current.start}`, op, `tick ${current.end - step}`].join('; ');
    return {
      ops: ops.slice(0, current.from) + parts + ops.slice(current.to),
      stepIn: () => step + 1,
    };
  }
  // It goes before any marks, so that a figure which starts at one has it.
  const before = all.findLast(({ name, end }) => name !== 'mark' && end <= step);
  return {
    ops: inserted(ops, op, before),
    stepIn: (more) => Math.max(step, loaded) + more - steps,
  };
}
