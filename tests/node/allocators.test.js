// The allocators scene: lifetimes, each kind of fault, and random programs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { InputError } from '../../web/engine/errors.ts';
import { presetScenario } from '../../web/engine/scenario.ts';
import { assertRefused, open, seeded, snapshotOf, stateOf } from './support.js';

const scene = 'allocators';
const KINDS = ['heap', 'stack', 'arena', 'pool'];
const { presets } = (await open({ scene })).description;

async function statesOf(id) {
  const snapshot = await snapshotOf(
    presetScenario(
      scene,
      presets.find((each) => each.id === id),
    ),
  );
  return (snapshot.variants ?? [snapshot]).map(({ state }) => state);
}
const faultsOf = ({ leakedBytes, doubleFrees, badUses }) => [leakedBytes, doubleFrees, badUses];

test('objects and members are destroyed in the reverse order of their construction', async () => {
  const ops =
    'enter; local unique a; local player p; enter; local buffer b; leave; local vector v; leave';
  const state = await stateOf({ scene, ops });
  assert.deepEqual(state.built, ['a', 'p.mesh', 'p.sword', 'p', 'b', 'v']);
  assert.deepEqual(state.destroyed, ['b', 'v', 'p', 'p.sword', 'p.mesh', 'a']);
  assert.deepEqual(state.heap.free, [{ offset: 8, size: 248 }]);
});

test('each fault is found, and counted as what it is', async () => {
  const programs = {
    'enter; local raw p 24; leave': [24, 0, 0],
    'local raw p 24; local raw q 8; copy q p': [24, 0, 0],
    'alloc a 16; alloc a 8': [16, 0, 0],
    'local raw p; enter; local raw q 8; delete p; copy q p; leave; use p': [0, 0, 0],
    'enter; local buffer a; copy a b; leave': [0, 1, 0],
    'enter; local buffer a 8; local buffer b 16; copy a b; leave': [16, 1, 0],
    'local raw p; copy p q; delete p; use q; delete q': [0, 1, 1],
    'alloc a 8; free a; use a; free a': [0, 1, 1],
    'local unique a; move a b; use a': [0, 0, 1],
  };
  for (const [ops, faults] of Object.entries(programs)) {
    assert.deepEqual(faultsOf(await stateOf({ scene, ops })), faults, ops);
  }
});

test('a double free is stopped even when the block has a new owner', async () => {
  const state = await stateOf({ scene, ops: 'local raw p 16; delete p; alloc a 16; delete p' });
  assert.deepEqual([state.doubleFrees, state.heap.blocks.map(({ name }) => name)], [1, ['a']]);
});

test('a control block counts the owners, and goes with the last', async () => {
  const scenario = {
    scene,
    ops: 'enter; local shared a; enter; copy a b; copy b c; move c d; mark three; leave; mark one; leave',
  };
  const owners = async (at) =>
    (await stateOf(scenario, at)).heap.blocks.map((block) => block.owners);
  assert.deepEqual(await owners('three'), [undefined, 3]);
  assert.deepEqual(await owners('one'), [undefined, 1]);
  assert.deepEqual(await owners('end'), []);
});

test('the tours come out as they say', async () => {
  const column = async (id, key) => (await statesOf(id)).map((state) => state[key]);
  const [fragmented] = await statesOf('fragmentation');
  assert.deepEqual(
    [fragmented.failures, fragmented.heap.free.map(({ size }) => size)],
    [1, [24, 24, 24, 24]],
  );
  assert.deepEqual(await column('coalescing', 'failures'), [0, 1]);
  assert.deepEqual(await column('fit', 'failures'), [1, 0]);
  assert.deepEqual(await column('arena-leak', 'leakedBytes'), [48, 0]);
  assert.deepEqual(await column('arena', 'badUses'), [1]);
  assert.deepEqual(await column('four', 'failures'), [0, 0, 0, 0]);
  assert.deepEqual(await column('double-free', 'doubleFrees'), [1]);
  for (const id of ['scopes', 'members', 'move', 'unique', 'shared']) {
    const [state] = await statesOf(id);
    assert.deepEqual([...faultsOf(state), state.failures, state.heap.blocks], [0, 0, 0, 0, []], id);
  }
});

function assertSound({ blocks }, where) {
  let end = 0;
  for (const { offset, size, alignment } of blocks) {
    assert.ok(offset >= end && offset % alignment === 0, where);
    end = offset + size;
  }
}

test('under every kind, blocks are aligned and apart, and a reset frees all', async () => {
  const ops = 'alloc random 60; free random 30; alloc random 40; mark full; reset';
  for (const kind of KINDS) {
    const scenario = { scene, ops, seed: 3, params: { kind, size: 2048 } };
    const full = (await stateOf(scenario, 'full'))[kind];
    assert.ok(full.blocks.length > 30);
    assertSound(full, kind);
    const { blocks, free } = (await stateOf(scenario))[kind];
    assert.deepEqual([blocks.length, free.length], [0, kind === 'pool' ? 2048 / 32 : 1], kind);
  }
});

/** Adds random statements one by one, keeping those that are accepted. */
async function randomProgram(params, types, verbs, seed) {
  const random = seeded(seed);
  const pick = (list) => list[random(list.length)];
  const name = () => pick([...'abcdef']);
  const session = await open({ scene, params, ops: 'enter' });
  for (let round = 0; round < 120; round++) {
    const verb = pick(verbs);
    const sized = `${name()} ${1 + random(40)}`;
    const pair = `${name()} ${name()}`;
    const args = {
      local: `${pick(types)} ${sized}`,
      alloc: sized,
      place: sized,
      copy: pair,
      move: pair,
    };
    const op = `${verb} ${args[verb] ?? (/enter|leave|reset/.test(verb) ? '' : name())}`;
    if (verb === 'leave' && session.snapshot().state.scopes < 2) continue;
    const before = session.steps;
    await session
      .setOps(`${session.ops}\n${op}`)
      .catch((error) => assert.ok(error instanceof InputError, error.stack));
    for (let step = before + 1; step <= session.steps; step++) {
      await session.seek(step);
      const { state, caption } = session.snapshot();
      assert.ok(caption.length > 10);
      for (const memory of ['stack', 'heap', params.kind]) assertSound(state[memory], session.ops);
      for (const pane of ['structure', 'memory'])
        session.variants[0].instance.draw(pane, { width: 500, height: 260 });
    }
  }
  await session.setOps(`${session.ops}\n${'leave;'.repeat(session.snapshot().state.scopes)} reset`);
  await session.seek('end');
  return session.snapshot().state;
}

const SAFE = ['enter', 'leave', 'local', 'local', 'copy', 'move', 'move'];

test('random programs of safe owners never leak or free twice, even in a full heap', async () => {
  for (const seed of [1, 2]) {
    const state = await randomProgram(
      { kind: 'heap' },
      ['unique', 'shared', 'vector', 'player'],
      SAFE,
      seed,
    );
    assert.deepEqual(
      [...faultsOf(state), state.heap.free.length, state.heap.blocks],
      [0, 0, 0, 1, []],
    );
  }
});

test('after random careless programs, whatever is left on the heap is reported as leaked', async () => {
  const verbs = [...SAFE, 'alloc', 'place', 'free', 'free', 'use', 'delete', 'delete', 'reset'];
  for (const [seed, kind] of KINDS.entries()) {
    const state = await randomProgram({ kind }, ['raw', 'raw', 'buffer', 'shared'], verbs, seed);
    assert.ok(state.leakedBytes > 0);
    assert.deepEqual(
      state.heap.blocks.filter(({ status }) => status !== 'leaked'),
      [],
      kind,
    );
  }
});

test('bad ops are refused with their cause', async () => {
  const refusals = [
    ['leave', /op 1.*no scope is open/],
    ['free ghost', /nothing has the name "ghost"/],
    ['alloc a 0', /op 1/],
    ['alloc a 8 3', /unknown word "3"/],
    ['local int x; local int x', /op 2.*taken in this scope/],
    ['local unique u; delete u', /not a raw pointer/],
    ['enter;'.repeat(17), /op 17.*16 deep/],
  ];
  for (const [ops, pattern] of refusals) await assertRefused({ scene, ops }, pattern);
  await assertRefused({ scene, params: { size: 100 } }, /multiple of 8/);
  await assertRefused(
    { scene, params: { size: 65536, kind: 'arena' }, ops: 'alloc a 1;'.repeat(1001) },
    /1,000/,
  );
});

test('a copy is called deep only if it got a block', async () => {
  const captionOf = async (ops) =>
    (await snapshotOf({ scene: 'allocators', params: { size: 128 }, ops })).caption;
  assert.match(await captionOf('local vector a 8; copy a b'), /The copy is deep/);
  assert.match(await captionOf('local vector a 80; copy a b'), /The copy fails.*80 bytes/);
  assert.match(await captionOf('local vector a 8; move a b; copy a c'), /a is empty/);
});
