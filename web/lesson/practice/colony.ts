// One block of a colony, with holes in it.
import { type Dice, range } from './dice.ts';
import type { Draft } from './topic.ts';

const SLOTS = 10;
const FIRST = 20;

export function colonyBeat(dice: Dice, index: number): Draft {
  const [target = 0, ...holes] = dice.draw(range(SLOTS), 5 + dice.below(2));
  const erased = holes.map((slot) => FIRST + slot).join(' ');
  const setup = `insert ${range(SLOTS, FIRST).join(' ')}; erase ${erased}`;
  const figure = { scene: 'colony', params: `minBlock=${SLOTS} maxBlock=${SLOTS}`, setup };
  if (index % 2 === 0) {
    // Which end of the new run to read. Its length is the colony's business.
    let start = target;
    while (holes.includes(start - 1)) start--;
    return {
      title: 'How long a run?',
      before: 'Holes that touch form a run. The skip field holds its length at both ends.',
      figure: { ...figure, ops: `erase ${FIRST + target}` },
      question: { ask: `${FIRST + target} is erased. What skip value will slot ${start} have then?`, answer: `state.blocks[0].skip[${start}]`, choice: range(7).map(String) },
      after: '{caption at ready:erase} {caption}',
    };
  }
  return {
    title: 'Which slot?',
    before:
      `Slots count from 0. Their elements were erased in the order ${holes.join(', ')}. A new run of ` +
      'holes goes to the front of the free list. A run that grows keeps its place, and when two join, the left one keeps its place.',
    figure: { ...figure, ops: 'insert 99' },
    question: { ask: 'An insert takes the first slot of the first run on the list. Which slot will 99 get?', answer: 'state.blocks[0].freeRuns[0] at from', choice: range(SLOTS).map(String) },
    after: '{caption}',
  };
}
