import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, open, seeded, snapshotOf, stateOf } from './support.js';

const scene = 'collisions';
const compare = 'kind=all-pairs,grid,quadtree';
const outcome = ({ contacts, checksum, exactTests }) => ({ contacts, checksum, exactTests });

test('every broad phase finds the same contacts, and all pairs are n(n - 1)/2 tests', async () => {
  for (const seed of [1, 2, 3]) {
    const params = { count: 100 * seed, giants: seed - 1, cellSize: 12 * seed, capacity: seed };
    const session = await open({ scene, seed, params, compare, ops: 'tick 1; walk; tick 12' });
    for (const { end } of session.timeline.ops) {
      await session.seek(end);
      const [all, ...others] = session.snapshot().variants.map(({ state }) => state);
      assert.ok(all.contacts.length > 0);
      assert.equal(all.boundsTests, (params.count * (params.count - 1)) / 2);
      for (const other of others) {
        assert.deepEqual(outcome(other), outcome(all));
        assert.ok(other.boundsTests < all.boundsTests);
      }
    }
  }
});

test('a walk is the same tick, and a large crowd is traced only when asked', async () => {
  assert.deepEqual(await stateOf({ scene, ops: 'walk' }), await stateOf({ scene, ops: 'tick 1' }));
  const params = { count: 10_001 };
  const plain = await snapshotOf({ scene, params, ops: 'tick 1' });
  const traced = await snapshotOf({ scene, params, ops: 'trace' });
  assert.deepEqual(plain.state, traced.state);
  assert.equal(plain.cache.levels[0].accesses, 0);
  assert.ok(traced.cache.levels[0].accesses > 10_001);
});

test('each pair of forms takes its own steps, and shapes that just meet touch', async () => {
  for (const [shapes, events, touching] of [
    ['circle a 0 0 2; circle b 3 4 3', 'offset distance reach', true],
    ['point a 3 4.1; circle b 0 0 5', 'offset distance reach', false],
    ['box a 4 4 9 9; circle b 0 0 5', 'nearest offset distance reach', false],
    ['box a 0 0 4 4; box b 5 0 4 4', 'span-x', false],
    ['box a 0 0 4 4; point b 4 4', 'span-x span-y', true],
  ]) {
    const session = await open({ scene, ops: `${shapes}; test` });
    assert.equal(session.snapshot().state.touching, touching, shapes);
    const seen = [];
    for (let step = 3; step < session.steps; step++) {
      await session.seek(step);
      seen.push(session.snapshot().event);
    }
    assert.equal(seen.join(' '), events);
  }
});

test('dragging one shape on to the other makes them touch', async () => {
  const view = { width: 830, height: 330 };
  const session = await open({ scene, ops: 'circle a 20 20 5; box b 60 30 20 10; test' });
  assert.equal(session.snapshot().state.touching, false);
  const { instance } = session.variants[0];
  const { shapes } = instance.draw('structure', view);
  const [a, b] = ['circle a', 'box b'].map((name) =>
    shapes.find(({ tip }) => tip.startsWith(name)),
  );
  const now = [a.x + a.w / 2, a.y + a.h / 2];
  const { ops } = instance.react(
    { kind: 'drag', handle: b.handle, over: 0, start: [b.x, b.y], now },
    view,
  );
  assert.equal(ops, 'box b 10 15 20 10; test');
  await session.setOps(`${session.ops}; ${ops}`);
  assert.equal(session.snapshot().state.touching, true);
});

test('decimal shapes that just meet touch, and a small gap is still a gap', async () => {
  const session = await open({ scene, ops: '' });
  const touching = async (ops) => {
    await session.setOps(`${ops}; test`);
    return session.snapshot().state.touching;
  };
  assert.equal(await touching('box a 35.1 10 10.2 10; box b 45.3 10 10 10'), true);
  const random = seeded(4);
  for (let round = 0; round < 150; round++) {
    // In hundredths, so that the sums here are exact.
    const [x, y, size, other] = [
      random(9000) - 4500,
      random(9000),
      1 + random(900),
      1 + random(900),
    ];
    for (const gap of [0, 1]) {
      const [left, top, edge] = [x / 100, y / 100, (x + size + gap) / 100];
      for (const ops of [
        `box a ${left} 0 ${size / 100} 1; box b ${edge} 0 ${other / 100} 1`,
        `box a ${left} ${top} ${size / 100} 1; point b ${edge} ${top}`,
        `circle a ${left} ${top} ${size / 100}; box b ${edge} ${top} 1 1`,
        `circle a ${left} ${top} ${size / 20}; point b ${(x + 3 * size + gap) / 100} ${(y + 4 * size) / 100}`,
      ]) {
        assert.equal(await touching(ops), gap === 0, ops);
      }
    }
  }
  assert.equal(await touching('box a 35.1 10 10.2 10; box b 45.30004 10 10 10'), false);
  await session.seek(session.steps - 1);
  assert.match(
    session.snapshot().caption,
    /ends at 45\.3 and the other begins only at 45\.30004\./,
  );
});

test('shapes of any size fill the picture, which keeps still under a drag', async () => {
  const view = { width: 666, height: 238 };
  for (const [size, at] of [
    [1, 0],
    [0.01, 0],
    [1, 500],
    [900, 0],
  ]) {
    const ops = `circle a ${at} 0 ${size}; box b ${at + size} 0 ${size} ${size}; test`;
    const session = await open({ scene, ops });
    const { instance } = session.variants[0];
    const shown = (name) =>
      instance.draw('structure', view).shapes.find(({ tip }) => tip.startsWith(name));
    const [a, b] = [shown('circle a'), shown('box b')];
    assert.ok(b.w > 20 && a.x >= a.clip.x && b.x + b.w <= b.clip.x + b.clip.w, ops);
    const now = [b.clip.x + 20, b.clip.y + 20];
    const gesture = { kind: 'drag', handle: b.handle, over: 0, start: [b.x, b.y], now };
    await session.setOps(`${ops}; ${instance.react(gesture, view).ops}`);
    assert.deepEqual([shown('circle a').x, shown('circle a').w], [a.x, a.w], ops);
    assert.ok(Math.abs(shown('box b').x + b.w / 2 - now[0]) < 3, ops);
  }
});

test('a mistake is named', async () => {
  await assertRefused({ scene, ops: 'circle c 1 2 3' }, /"c"/);
  await assertRefused({ scene, ops: 'circle a 1 2 -3' }, /-3/);
  await assertRefused({ scene, params: { kind: 'all-pairs', count: 5001 } }, /5,000 bodies/);
});
