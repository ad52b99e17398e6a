import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, open, snapshotOf, stateOf } from './support.js';

const scene = 'colony';
const count = (n, from = 0) => Array.from({ length: n }, (_, index) => from + index);
const fill = (n) => `insert ${count(n).join(' ')}`;
const after = (ops, params) => stateOf({ scene, ops, params });

test('the four erase cases and a reuse leave the skip field that plf::colony has', async () => {
  const session = await open({ scene, ops: `${fill(8)}; erase 2 3 1 5 4; insert 9` });
  const seen = [];
  for (let step = 10; step <= session.steps; step++) {
    await session.seek(step);
    const { event, state } = session.snapshot();
    if (event !== 'erase') seen.push([event, state.blocks[0].skip.join('')]);
  }
  assert.deepEqual(seen, [
    ['new-run', '00100000'],
    ['extend-left', '00220000'],
    ['extend-right', '03230000'],
    ['new-run', '03230100'],
    ['join', '05231500'],
    ['reuse', '00431400'],
  ]);
  assert.deepEqual(session.snapshot().state.order, [0, 9, 6, 7]);
});

test('blocks grow with the size, up to maxBlock', async () => {
  const { blocks } = await after('insert random 129', { minBlock: 8, maxBlock: 64 });
  assert.deepEqual(
    blocks.map(({ capacity }) => capacity),
    [8, 8, 16, 32, 64, 64],
  );
});

test('an empty block is reset if alone, reserved near the end, and otherwise freed', async () => {
  const params = { minBlock: 2, maxBlock: 2 };
  for (const [ops, event, reserved] of [
    [`${fill(2)}; erase 0 1`, 'reset-block', []],
    [`${fill(8)}; erase 0 1`, 'free-block', []],
    [`${fill(8)}; erase 2 3`, 'free-block', []],
    [`${fill(8)}; erase 4 5`, 'reserve-block', [2]],
    [`${fill(8)}; erase 6 7`, 'reserve-block', [2]],
    [`${fill(4)}; erase 0 1`, 'free-block', []],
  ]) {
    const snapshot = await snapshotOf({ scene, params, ops });
    assert.deepEqual([snapshot.event, snapshot.state.reserved], [event, reserved], ops);
  }
});

test('erase takes the first of equal values in iteration order, not the oldest', async () => {
  assert.deepEqual((await after('insert 1 2 7 3; erase 1; insert 7; erase 7')).order, [2, 7, 3]);
  assert.deepEqual((await after('insert 1 2; erase 5; erase-at 0 7; erase-at 9 0')).order, [1, 2]);
  assert.equal((await after('insert 1 2; erase random 9; iterate; iterate back')).size, 0);
});

test('iteration reads one skip value for each element, and a boolean field one for each slot', async () => {
  const ops = `${fill(8)}; erase 1 2 3 5 6`;
  const forwards = await after(`${ops}; iterate`);
  assert.deepEqual([forwards.visited, forwards.skipReads], [[0, 4, 7], 3 + 1]);
  const back = await after(`${ops}; iterate back`);
  assert.deepEqual([back.visited, back.skipReads], [[7, 4, 0], 3]);
  const flags = await after(`${ops}; iterate`, { skipField: 'boolean' });
  assert.deepEqual([flags.visited, flags.skipReads], [[0, 4, 7], 8]);
  assert.equal(flags.blocks[0].skip.join(''), '01110110');
});

test("the colony's pinned pointer holds while the vector's shifts, then dangles", async () => {
  const start = `${fill(7)}; pin 3`;
  const pinAfter = async (ops) => (await after(`${start}; ${ops}`)).pin;
  assert.deepEqual(await pinAfter('erase 5; insert 8 9'), { value: 3, vector: 'valid' });
  assert.deepEqual(await pinAfter('erase 1'), { value: 3, vector: 'shifted' });
  assert.deepEqual(await pinAfter('insert 8 9'), { value: 3, vector: 'dangling' });
  assert.equal(await pinAfter('erase 3'), null);
  assert.equal(await pinAfter('unpin'), null);
});

test('a click erases the very element that was clicked, also among equals', async () => {
  const ops = 'insert 5 "a b" 5 random';
  const session = await open({ scene, ops });
  const { shapes } = session.variants[0].instance.draw('structure', { width: 800, height: 320 });
  const clicks = shapes.filter((shape) => shape.op).map((shape) => shape.op);
  assert.equal(clicks.length, 4);
  for (const [slot, click] of clicks.entries()) {
    assert.equal((await after(`${ops}; ${click}`)).blocks[0].skip.indexOf(1), slot, click);
  }
});

test('values come from a file, as numbers or as words in any script', async () => {
  const data = '\uFEFFname;hp\r\nork;3\r\n日本;4\r\n12;5\r\n';
  assert.deepEqual((await stateOf({ scene, data, ops: 'erase ork' })).order, ['日本', 12]);
});

test('100,000 elements load, and half of them are erased by value', async () => {
  const odd = count(50_000).map((n) => 2 * n + 1);
  const state = await stateOf({
    scene,
    data: count(100_000).join('\n'),
    ops: `erase ${odd.toReversed().join(' ')}; iterate`,
  });
  assert.deepEqual(
    state.visited,
    odd.map((n) => n - 1),
  );
});

test('bad input is refused with its cause', async () => {
  await assertRefused({ scene, params: { minBlock: 16, maxBlock: 8 } }, /minBlock is 16/);
  await assertRefused({ scene, ops: 'insert random 1e12' }, /1,000,000/);
  await assertRefused({ scene, ops: 'iterate bak' }, /back/);
  await assertRefused({ scene, ops: 'insert 1; pin 2' }, /no "2" in the colony/);
});

test('erasing at random or by place finds the right block among thousands', async () => {
  const params = { minBlock: 2, maxBlock: 2 };
  const data = count(4000).join('\n');
  const { order } = await stateOf({
    scene,
    params,
    data,
    ops: 'erase-at 1999 1; erase random 2000',
  });
  assert.equal(order.length, 1999);
  assert.ok(!order.includes(3999));
  // Every quarter of the colony has lost about half.
  for (const quarter of count(4)) {
    const left = order.filter((value) => Math.floor(value / 1000) === quarter).length;
    assert.ok(Math.abs(left - 500) < 60, `${left}`);
  }
  const ops =
    'erase-at 7 0; erase-at 7 1; erase-at 7 0; erase random 3998; insert 5; erase random 1';
  assert.equal((await stateOf({ scene, params, data, ops })).size, 0);
});
