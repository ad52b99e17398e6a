export interface Place {
  /** Absent for a text that has no name. */
  file?: string | undefined;
  line: number;
  column: number;
}

/** Why something has no layout. It stops only the types that depend on it. */
export class Refusal extends Error {
  constructor(
    message: string,
    public place?: Place,
    /** The types that would have to be known. */
    readonly unknown: readonly string[] = [],
  ) {
    super(message);
  }
}

/** It ends the reading for all targets, since each would take as long to reach the limit. */
export class OverLimit extends Refusal {}

export const placeText = (place: Place | undefined): string =>
  place && place.line > 0
    ? `${place.file ? `${place.file}, ` : ''}line ${place.line}, column ${place.column}`
    : '';

/** Runs `work`, and gives `place` to a refusal that has none in the user's text yet. */
export function at<T>(place: Place, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal && !error.place?.line) error.place = place;
    throw error;
  }
}

export function attempt<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export function undefinedMacro(name: string, place?: Place): Refusal {
  return new Refusal(
    `${name} looks like a macro that is not defined here, and it could change the layout. ` +
      `Paste its #define, or if it makes no difference, set defines=${name}=`,
    place,
  );
}
