// The containers scene: the standard's rules of invalidation, and what its tours claim.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { presetScenario } from '../../web/engine/scenario.ts';
import { assertRefused, open, snapshotOf, stateOf } from './support.js';

const scene = 'containers';
const { presets } = (await open({ scene })).description;

async function variantsOf(id) {
  const preset = presets.find((each) => each.id === id);
  return (await snapshotOf(presetScenario(scene, preset))).variants;
}
const column = async (id, key) => (await variantsOf(id)).map(({ state }) => state[key]);

test('what stays valid is what the standard promises', async () => {
  // The letters are those of pointer, iterator and indeX that still lead to 31.
  const rules = {
    'insert 9': { vector: 'x', list: 'pix', deque: 'px', pointers: 'px', tree: 'pi' },
    'reserve 4': { vector: 'pix', list: 'pix', deque: 'pix', pointers: 'pix', tree: 'pix' },
    'insert-front 9': { vector: '', list: 'pi', deque: 'p', pointers: 'p', tree: 'pi' },
    'erase 12': { vector: '', list: 'pi', deque: 'pi', pointers: 'p', 'swap-pop': 'pix' },
    'erase 50': { vector: 'pix', list: 'pix', deque: 'pix', pointers: 'pix', tree: 'pix' },
    'erase 31; insert 31': { vector: '', list: '', deque: '', pointers: '', tree: '' },
  };
  for (const [change, kinds] of Object.entries(rules)) {
    for (const [kind, expected] of Object.entries(kinds)) {
      const ops = `insert 12 7 31 50; hold 31; ${change}; use`;
      const { held, faults } = await stateOf({ scene, params: { kind }, ops });
      const valid =
        (held.pointer ? 'p' : '') + (held.iterator ? 'i' : '') + (held.index ? 'x' : '');
      assert.equal(valid, expected, `${kind}: ${change}`);
      assert.equal(faults, 3 - expected.length);
    }
  }
});

test('a change in the middle invalidates what the standard says, moved or not', async () => {
  // The element is held on the side that a deque does not shift.
  const rules = {
    'hold 8; insert-at 2 99': { deque: '', vector: '', list: 'pi', pointers: 'p' },
    'hold 8; erase 3': { deque: '', vector: '', list: 'pi', pointers: 'p', 'swap-pop': '' },
    'hold 1; insert-at 6 99': { deque: 'x', vector: 'pix', list: 'pix', pointers: 'pix' },
    'hold 1; erase 7': { deque: 'x', vector: 'pix', tree: 'pix', 'swap-pop': 'pix' },
    'hold 1; erase-if even': { deque: 'x', vector: 'pix', list: 'pix' },
    'hold 1; insert-at 8 99': { deque: 'px', vector: 'pix' },
    'hold 8; insert-at 0 99': { deque: 'p', vector: '' },
    'insert 0; hold 0; sort; insert -1 -2 -3 -4 -5 -6 -7 -8; sort': {
      vector: 'pix',
      deque: 'px',
      pointers: 'pix',
      list: 'pix',
    },
  };
  for (const [change, kinds] of Object.entries(rules)) {
    for (const [kind, expected] of Object.entries(kinds)) {
      const ops = `insert 1 2 3 4 5 6 7 8; ${change}; use`;
      const { held } = await stateOf({ scene, params: { kind, reserve: 20 }, ops });
      const valid =
        (held.pointer ? 'p' : '') + (held.iterator ? 'i' : '') + (held.index ? 'x' : '');
      assert.equal(valid, expected, `${kind}: ${change}`);
    }
  }
});

test('going on with an erased iterator is a fault, even where it happens to work', async () => {
  const params = { kind: 'deque', loop: 'buggy' };
  const { values, faults } = await stateOf({
    scene,
    params,
    ops: 'insert 1 2 3 5 7; erase-if even',
  });
  assert.deepEqual([values, faults], [[1, 3, 5, 7], 1]);
});

test('new text invalidates a view of that string, and of no other', async () => {
  const read = (ops) =>
    snapshotOf({ scene, ops: `string a "hello world"; view a 6 5; ${ops}; read-view` });
  for (const [ops, why] of [
    ['string a hi', /past the end of the 2 bytes/],
    ['string a "hello there"', /read the new text/],
  ]) {
    const { event, caption, state } = await read(ops);
    assert.deepEqual([event, state.viewValid, state.faults], ['stale-view', false, 1]);
    assert.match(caption, why);
  }
  assert.equal((await read('string b hi')).state.viewValid, true);
  assert.equal((await read('string a hi; view a 0 2')).state.viewValid, true);
});

test('the figures that the tours name are those of the run', async () => {
  assert.deepEqual(await column('reserve', 'allocations'), [5, 1]);
  assert.deepEqual(await column('reserve', 'moves'), [15, 0]);
  assert.deepEqual(await column('move-or-copy', 'copies'), [0, 4]);
  assert.deepEqual(await column('swap-and-pop', 'moves'), [6, 1]);
  assert.deepEqual(await column('front', 'moves'), [9, 0, 0]);
  assert.deepEqual(await column('erase-loop', 'values'), [
    [3, 6, 7, 9],
    [3, 7, 9],
  ]);
  assert.deepEqual(await column('erase-loop-list', 'faults'), [1, 0]);
  assert.deepEqual(await column('string-hashes', 'comparisons'), [12, 1]);
  assert.deepEqual(await column('collision', 'equal'), [true, false]);
});

test('a loop over values misses once a line, and one over pointers or nodes far more', async () => {
  const variants = await variantsOf('iterate');
  const [vector, pointers, list] = variants.map(({ cache }) => cache.levels[0].misses);
  assert.equal(vector, (20 * 16) / 64);
  assert.ok(pointers > 2 * vector && list > 2 * vector, `${pointers} and ${list}`);
  assert.equal(new Set(variants.map(({ state }) => state.result)).size, 1);
});

test('a string spills at its sixteenth byte, and a view of it dangles from then on', async () => {
  const ops = 'string s 0123456789abcd; view s 2 3; append s e; mark inside; append s f; read-view';
  const inside = await stateOf({ scene, ops }, 'inside');
  assert.deepEqual(
    [inside.strings[0].onHeap, inside.viewValid, inside.allocations],
    [false, true, 0],
  );
  const { event, state } = await snapshotOf({ scene, ops });
  assert.deepEqual([state.strings[0].onHeap, state.viewValid, event], [true, false, 'stale-view']);
});

test('bad ops and runaway work are refused with their cause', async () => {
  const refusals = [
    ['insert 1.5', /op 1.*whole/],
    ['insert random 100001', /100,?000/],
    ['insert 1; get 1', /op 2.*no index 1 among 1 element/],
    ['insert-front random 100000', /op 1.*5,000,000/],
    ['use', /nothing is held/],
    [`insert -1; insert random 99999; ${'hold -1;'.repeat(7000)}`, /5,000,000/],
    ['erase random 1', /none is left/],
    ['append s x', /no string "s"/],
    ['string s abc; view s 2 2', /only 3 bytes/],
    ['insert random 3001; erase-if odd', /3,000/],
  ];
  for (const [ops, pattern] of refusals) await assertRefused({ scene, ops }, pattern);
});
