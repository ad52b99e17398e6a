// What the screen shows of a variant at one step. It is far lighter than a snapshot.
import type { Moment } from '../../engine/boundary.ts';
import type { Profile, SourcePlace } from '../../engine/types.ts';
import type { Variant } from '../../engine/variant.ts';

const LONGEST_SHOWN = 20_000;

/** The end of what a program has written. */
export interface Tail {
  text: string;
  /** How many characters came before it. */
  skipped: number;
}

export interface Reading {
  moment: Moment;
  profile: Profile;
  output: Tail;
  errors: Tail;
  /** The lines that wait for the present call to return. */
  callers: SourcePlace[];
}

function tailOf(text: string): Tail {
  const skipped = Math.max(0, text.length - LONGEST_SHOWN);
  return { text: text.slice(skipped), skipped };
}

export function readingOf({ instance }: Variant): Reading {
  const callers = [...instance.sourceText('#callers').matchAll(/^(.*)\t(\d+)$/gm)];
  return {
    moment: instance.moment(),
    profile: instance.profile() ?? { lines: [], objects: [] },
    output: tailOf(instance.sourceText('#output')),
    errors: tailOf(instance.sourceText('#errors')),
    callers: callers.map(([, file = '', line]) => ({ file, line: Number(line) })),
  };
}
