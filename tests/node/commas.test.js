// What commas in an op's values mean, in every scene.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, open, scenesUnderTest, snapshotOf, stateOf } from './support.js';

test('every example means the same with commas between its values, or asks what is meant', async () => {
  let compared = 0;
  for (const scene of scenesUnderTest()) {
    const session = await open({ scene: scene.id });
    const tour = session.ops;
    for (const { example } of scene.ops) {
      const [name, ...values] = example.split(' ');
      if (values.length < 2 || /["=]/.test(example)) continue;
      await session.setOps(`${tour}\n${example}`);
      const { state } = session.snapshot();
      const refusal = await session.setOps(`${tour}\n${name} ${values}`).catch((error) => error);
      if (refusal) assert.match(refusal.message, /could be one number or several/, example);
      else assert.deepEqual(session.snapshot().state, state, example);
      if (!refusal) compared++;
    }
  }
  assert.ok(compared > 0);
});

test('quotes and brackets keep their commas', async () => {
  const { order } = await stateOf({ scene: 'colony', ops: 'insert 1,2,3 "4,5",Map<K,V> "1,000"' });
  assert.deepEqual(order, [1, 2, 3, '4,5', 'Map<K,V>', '1,000']);
});

test('a single name or text keeps its commas', async () => {
  assert.equal(
    (await stateOf({ scene: 'containers', ops: 'string a x,y' })).strings[0].text,
    'x,y',
  );
  assert.deepEqual((await stateOf({ scene: 'kahn', ops: 'edge a,b c; sort' })).order, ['a,b', 'c']);
  assert.equal((await snapshotOf({ scene: 'kahn', ops: 'say 1,000,a' })).caption, '1,000,a');
});

test('keys with commas, which version 1.0.0 took as words, still open', async () => {
  for (const [keys, order] of [
    ['100,200,300', [100, 200, 300]],
    ['7 1,000', [7, '1,000']],
    ['1,000,5', ['1,000,5']],
  ]) {
    assert.deepEqual((await stateOf({ scene: 'colony', ops: `insert ${keys}` })).order, order);
  }
});

test('where a number is due, a comma that could be part of it is refused', async () => {
  for (const [scene, ops, advice] of [
    ['colony', 'insert random 1,000', /"1,000" could be.*thousands without commas/],
    ['quadtree', 'insert -12,345', /"-12,345" could be/],
    ['quadtree', 'scatter 10,000', /thousands/],
    ['quadtree', 'insert 1,5 2,5', /"1,5" could be.*decimals with a point/],
    ['game-loop', 'frame 16,7', /decimals/],
  ]) {
    await assertRefused({ scene, ops }, advice);
  }
});
