// What is wrong with a lesson, and where.
import { InputError } from '../engine/errors.ts';

export class Mistake extends InputError {
  constructor(
    readonly line: number,
    readonly problem: string,
    /** The lesson can be played in spite of it, and shows the run's own figures. */
    readonly isStale = false,
  ) {
    super(`line ${line}: ${problem}`);
  }
}

/** Bad input that has no line yet gets this one. */
export function placed(line: number, error: unknown): unknown {
  const unplaced = error instanceof InputError && error.constructor === InputError;
  return unplaced ? new Mistake(line, error.message) : error;
}

export function onLine<T>(line: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw placed(line, error);
  }
}
