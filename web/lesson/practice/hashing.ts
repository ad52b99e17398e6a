// A Robin Hood table with a crowded stretch.
import { type Dice, range } from './dice.ts';
import type { Draft } from './topic.ts';

const BUCKETS = 8;

export function hashingBeat(dice: Dice, index: number): Draft {
  const crowded = dice.below(BUCKETS);
  const near = range(90, 10).filter((key) => (key - crowded + BUCKETS) % BUCKETS < 3);
  const [key, ...others] = dice.draw(near, 6);
  const before =
    `A key's home is the key modulo ${BUCKETS}. The small number under a key is its distance from ` +
    'home. A key takes the slot of one that is strictly closer to home, and a search stops at such a key.';
  const figure = {
    scene: 'robin-hood',
    params: `buckets=${BUCKETS}`,
    setup: `insert ${others.join(' ')}; reset-counters`,
  };
  if (index % 2 === 0) {
    const answer = `state.slots.find(${key})`;
    return {
      ...{ title: 'Which slot?', before, figure: { ...figure, ops: `insert ${key}` } },
      question: {
        ask: `Which slot will ${key} end up in?`,
        answer,
        choice: range(BUCKETS).map(String),
      },
      after: `{caption at ready:home} It passes every key that is at least as far from home as it is, and stays in slot {${answer}}.`,
    };
  }
  const sought = dice.below(2) === 0 ? key : others[dice.below(others.length)];
  return {
    ...{ title: 'How many probes?', before, figure: { ...figure, ops: `find ${sought}` } },
    question: {
      ask: `How many slots will a search for ${sought} look at, counting the one where it stops?`,
      answer: 'probes',
      choice: range(6, 1).map(String),
    },
    after: '{caption at ready:home} {caption}',
  };
}
