// One block of a colony, with holes in it.
import { type Dice, range } from './dice.ts';
import type { Draft } from './topic.ts';

const SLOTS = 10;
const FIRST = 20;

export function colonyBeat(dice: Dice, index: number): Draft {
  const [target = 0, ...holes] = dice.draw(range(SLOTS), 5 + dice.below(2));
  const erased = holes.map((slot) => FIRST + slot);
  const filling = `insert ${range(SLOTS, FIRST).join(' ')}`;
  const setup = `${filling}; erase ${erased.join(' ')}`;
  const figure = { scene: 'colony', params: `minBlock=${SLOTS} maxBlock=${SLOTS}`, setup };
  if (index % 2 === 0) {
    // Which end of the new run to read. Its length is the colony's business.
    let start = target;
    while (holes.includes(start - 1)) start--;
    return {
      title: 'How long a run?',
      before: 'Holes that touch form a run. The skip field holds its length at both ends.',
      figure: { ...figure, ops: `erase ${FIRST + target}` },
      question: {
        ask: `${FIRST + target} is erased. What skip value will slot ${start} have then?`,
        answer: `state.blocks[0].skip[${start}]`,
        choice: range(7).map(String),
      },
      after: '{caption at ready:erase} {caption}',
    };
  }
  return {
    title: 'Which slot?',
    before:
      'A new run of holes goes to the front of the free list. A run that grows keeps its place, and ' +
      'when two join, the left one keeps its place. An insert takes the first slot of the first run.',
    figure: { ...figure, setup: filling, ops: `erase ${erased.join(' ')}; mark holes; insert 99` },
    question: {
      ask: `${erased.join(', ')} are erased, in that order. Which slot will 99 get then?`,
      answer: 'state.blocks[0].freeRuns[0] at holes',
      choice: range(SLOTS).map(String),
    },
    after: '{caption}',
  };
}
