import type { Host } from '../../engine/host.ts';
import type { Dice } from './dice.ts';

type Keys = Record<string, string | number | string[]>;

/** A beat, with the keys of its two blocks. A list repeats its key. */
export interface Draft {
  title: string;
  before: string;
  figure: Keys;
  question: Keys;
  after: string;
}

export interface Topic {
  title: string;
  /** `index` counts the questions, so that their kinds can take turns. */
  make(dice: Dice, index: number, host: Host): Draft | Promise<Draft>;
}

export function beatText({ title, before, figure, question, after }: Draft): string {
  const block = (kind: string, keys: Keys): string => {
    const rows = Object.entries(keys).flatMap(([key, all]) =>
      [all].flat().map((value) => `${key}: ${value}`),
    );
    return [`~~~${kind}`, ...rows, '~~~'].join('\n');
  };
  return [
    `## ${title}`,
    before,
    block('figure', { hide: 'details', ...figure }),
    block('question', question),
    after,
  ].join('\n\n');
}
