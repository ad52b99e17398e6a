// Practice: the answers come from the run, and are held here against the rules as a student has them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkBeat } from '../../web/lesson/check.ts';
import { parseLesson } from '../../web/lesson/parse.ts';
import { practiceText, TOPICS } from '../../web/lesson/practice.ts';
import { plainText } from '../../web/lesson/prose.ts';
import { nodeHost } from '../../web/node/host.ts';
import { open } from './support.js';

const argumentsOf = (ops, name) =>
  [...ops.matchAll(new RegExp(`${name} ([^;\\n]*)`, 'g'))].flatMap(([, words]) =>
    words.split(' ').map(Number),
  );

const BY_HAND = {
  cache({ figure: { scenario }, title }) {
    const sets = [[], [], [], []];
    const outcomes = argumentsOf(scenario.ops, 'read').map((address) => {
      const [line, set] = [address >> 4, (address >> 4) % 4];
      const hit = sets[set].includes(line);
      sets[set] = [...sets[set].filter((each) => each !== line), line].slice(-2);
      return { hit, set };
    });
    const asked = outcomes.slice(9);
    if (title === 'Which set?') return asked[0].set;
    return asked.filter(({ hit }) => hit === (title === 'Hit or miss?')).length;
  },
  hashing({ figure: { scenario } }) {
    const slots = Array(8).fill();
    const away = (key, slot) => (slot - (key % 8) + 8) % 8;
    const keys = argumentsOf(scenario.ops, 'insert');
    for (let key of keys) {
      for (let slot = key % 8; key !== undefined; slot = (slot + 1) % 8) {
        if (slots[slot] === undefined || away(slots[slot], slot) < away(key, slot))
          [slots[slot], key] = [key, slots[slot]];
      }
    }
    const [sought] = argumentsOf(scenario.ops, 'find');
    if (sought === undefined) return slots.indexOf(keys.at(-1));
    const stops = (slot) =>
      slots[slot] === sought ||
      slots[slot] === undefined ||
      away(slots[slot], slot) < away(sought, slot);
    return 1 + [0, 1, 2, 3, 4, 5, 6].findIndex((step) => stops((sought + step) % 8));
  },
  async colony({ figure: { scenario }, title }) {
    if (title === 'Which slot?')
      return /begins at slot (\d+), so 99/.exec((await open(scenario)).snapshot().caption)[1];
    const holes = argumentsOf(scenario.ops, 'erase');
    const reach = (from, by) => (holes.includes(from + by) ? 1 + reach(from + by, by) : 0);
    return 1 + reach(holes.at(-1), 1) + reach(holes.at(-1), -1);
  },
  async kahn({ figure: { scenario, from }, title }) {
    const session = await open(scenario);
    await session.seek(from);
    const { order } = session.snapshot().state;
    const edges = [...scenario.ops.matchAll(/edge (\w) (\w)/g)].map((match) => match.slice(1));
    const isFree = (node) =>
      edges.every(([source, target]) => target !== node || order.includes(source));
    const freed = edges.filter(([source, target]) => source === order.at(-1) && isFree(target));
    return title === 'How many are ready?'
      ? freed.length
      : freed.map(([, target]) => target).join();
  },
};

for (const topic of Object.keys(TOPICS)) {
  test(`${topic}: each answer is the one that the rules give, and has a reason`, async () => {
    const answers = new Set();
    for (let seed = 0; seed < 12; seed++) {
      for (const beat of parseLesson(await practiceText(nodeHost, topic, seed)).beats) {
        const { question, stale, after } = await checkBeat(nodeHost, beat);
        assert.deepEqual(stale, []);
        assert.equal(
          question.answer,
          String(await BY_HAND[topic](beat)),
          `seed ${seed}, ${beat.title}`,
        );
        assert.ok(plainText(after).length > 30);
        answers.add(`${beat.title} ${question.answer}`);
      }
    }
    assert.ok(answers.size >= 8, [...answers].join());
  });

  test(`${topic}: a seed gives the same questions again, and another gives others`, async () => {
    const [one, again, other] = await Promise.all(
      [3, 3, 4].map((seed) => practiceText(nodeHost, topic, seed)),
    );
    assert.equal(one, again);
    assert.notEqual(one.replace('Seed 3', 'Seed 4'), other);
  });
}
