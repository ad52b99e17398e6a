// Positions: the ways of naming a step.

import type { Watch } from './boundary.ts';
import { InputError, quoted, unknownWord } from './errors.ts';
import type { Timeline } from './timeline.ts';
import type { Position } from './types.ts';

/** A step; or, with `sought`, the step after which to look for it. */
export interface Located {
  step: number;
  sought?: { watch: Watch; count: number; otherwise: string };
}

function eventAfter(step: number, event: string): Located {
  const otherwise = `no ${quoted(event)} event comes after that place`;
  return { step, sought: { watch: { kind: 'event', event }, count: 1, otherwise } };
}

function runOfLine(file: string, line: number, count: number): Located {
  const otherwise = `line ${line} of ${file} ${count === 1 ? 'never runs' : `does not run ${count} times`}`;
  return { step: 0, sought: { watch: { kind: 'line', file, line }, count, otherwise } };
}

function namedStep(timeline: Timeline, name: string): number {
  if (name === 'start') return 0;
  if (name === 'end') return timeline.steps;
  const marked = timeline.markedStep(name);
  if (marked !== undefined) return marked;
  throw unknownWord('position', name, ['start', 'end', ...timeline.markNames]);
}

function passOfMark(timeline: Timeline, name: string, time: number): Located {
  namedStep(timeline, name);
  const step = timeline.markedStep(name, time);
  if (step !== undefined) return { step };
  throw new InputError(
    `position ${quoted(`${name}:${time}`)}: ${name} is not passed ${time} times`,
  );
}

/** `mainFile` is the file whose lines are positions, if the scene has one. */
export function locate(timeline: Timeline, position: Position, mainFile = ''): Located {
  const text = String(position).trim();
  if (typeof position === 'number' || /^[-+]?[\d.]+(e[-+]?\d+)?$/.test(text)) {
    const step = Number(text);
    if (Number.isInteger(step) && step >= 0 && step <= timeline.steps) return { step };
    throw new InputError(`position ${quoted(text)}: the steps run from 0 to ${timeline.steps}`);
  }
  const [, head = '', tail] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  const isLine = mainFile !== '' && /^@\d{1,9}(:[1-9]\d{0,8})?$/.test(text);
  if (isLine && !timeline.ops.some((op) => op.mark === head)) {
    return runOfLine(mainFile, Number(head.slice(1)), Number(tail ?? 1));
  }
  if (tail === undefined) return { step: namedStep(timeline, head) };
  if (!/^\d+$/.test(head)) {
    if (/^\d+$/.test(tail)) return passOfMark(timeline, head, Number(tail));
    return eventAfter(namedStep(timeline, head), tail);
  }

  const op = timeline.ops.find(({ number }) => number === Number(head));
  if (!op) {
    const last = timeline.ops.at(-1)?.number ?? 0;
    throw new InputError(`position ${quoted(text)}: there is no op ${head}; the last is ${last}`);
  }
  if (!/^\d+$/.test(tail)) return eventAfter(op.start, tail);
  // A link may come from a release in which this op took more steps.
  return { step: Math.min(op.start + Number(tail), op.end) };
}

/** The form that links store. An op's end is named by the op after it, which no release can move. */
export function positionOf(timeline: Timeline, step: number): string {
  if (step === 0) return 'start';
  const op = timeline.opAt(step + 1);
  return op ? `${op.number}:${step - op.start}` : 'end';
}
