// Addresses in a small cache that has been used for a while.
import { listed } from '../../engine/wording.ts';
import { type Dice, range } from './dice.ts';
import type { Draft } from './topic.ts';

const LINE = 16;
const SETS = 4;
const WAYS = 2;

export function cacheBeat(dice: Dice, index: number): Draft {
  const lines = range(16, SETS);
  const address = (line: number): string => `0x${(line * LINE + dice.below(LINE)).toString(16)}`;
  const earlier = dice.draw(lines, 9);
  const next = (): string => address(dice.draw(dice.below(3) > 0 ? earlier : lines, 1)[0] ?? 0);
  const asked = range(index % 3 === 2 ? 4 : 1).map(next);
  const named = listed(asked.map((each) => `\`${each}\``));
  const common = {
    before:
      `This cache has ${SETS} [[sets]] of ${WAYS} [[ways]], and lines of ${LINE} bytes. An address ` +
      'is a [[tag]], then 2 bits for the set, then 4 for the [[offset]]. A full set evicts the line ' +
      'with the greatest [[age]].',
    figure: {
      scene: 'trace',
      cache: `${SETS * WAYS * LINE},${WAYS},${LINE}`,
      setup: `read ${earlier.map(address).join(' ')}; reset-counters`,
      ops: asked.map((each, at) => `read ${each}; mark read${at}`).join('; '),
      panes: 'cache-table caption',
    },
  };
  const placed = 'It belongs in set {set}. {caption}';
  if (index % 3 === 0) {
    const question = {
      ask: `Which set does ${named} belong in?`,
      answer: 'set',
      choice: range(SETS).map(String),
    };
    const after = 'The 2 bits above the offset make {set}. {caption}';
    return { title: 'Which set?', ...common, question, after };
  }
  if (index % 3 === 1) {
    const choice = ['1 as A hit', '0 as A miss'];
    const question = { ask: `Will reading ${named} hit?`, answer: 'hits', choice };
    return { title: 'Hit or miss?', ...common, question, after: placed };
  }
  const question = {
    ask: `The processor reads ${named}, in that order. How many will miss?`,
    answer: 'misses',
    choice: range(5).map(String),
  };
  const after = asked.map((_, at) => `- Set {set at read${at}}. {caption at read${at}}`).join('\n');
  return { title: 'How many misses?', ...common, question, after };
}
