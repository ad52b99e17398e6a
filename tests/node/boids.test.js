import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Flag } from '../../web/engine/display-list.ts';
import { WasmKernel } from '../../web/measure/kernel.ts';
import threads from '../../web/measure/loaders/threads.ts';
import { simulationOf } from '../../web/measure/plan.ts';
import planner from '../../web/measure/plans/boids.ts';
import { nodeHost } from '../../web/node/host.ts';
import { playNatively } from './native-twin.js';
import { assertRefused, open, plainSourceOf, snapshotOf, stateOf } from './support.js';

const VARIANTS = ['brute', 'grid', 'quadtree'].flatMap((search) =>
  ['aos', 'soa'].flatMap((layout) =>
    [0, 1, 2, 3].map((bits) => ({ search, layout, sorted: bits % 2 === 1, simd: bits >= 2 })),
  ),
);
const PANE = { width: 830, height: 330 };

const boids = (params, ops) => ({ scene: 'boids', params, ops });
const missesOf = async (params, ops) =>
  (await snapshotOf(boids(params, ops))).cache.levels[0].misses;

async function atEnd(scenario, options) {
  const session = await open(scenario, options);
  await session.seek('end');
  return session;
}

test('every search, layout, order and lane count has the same flock after 300 ticks', async () => {
  const ops = 'tick 100; predator 90 50; tick 50; set cohesion=2; predator off; tick 150; select 7';
  const outcomes = new Set();
  for (const variant of VARIANTS) {
    const session = await atEnd(boids({ count: 103, ...variant }, ops), { traced: false });
    const { checksum, neighbourPairs, selected } = session.snapshot().state;
    assert.ok(neighbourPairs > 100);
    outcomes.add(JSON.stringify({ checksum, neighbourPairs, ...selected, slot: 0 }));
  }
  assert.equal(outcomes.size, 1, [...outcomes].join('\n'));
});

test('the native build has the same flock after 300 ticks', async () => {
  for (const variant of [VARIANTS[0], VARIANTS[15], VARIANTS[22]]) {
    const session = await atEnd(boids({ count: 43, ...variant }, 'tick 300'));
    const native = playNatively('boids', session.variants[0], session.ops);
    assert.deepEqual(native, [session.snapshot().state]);
  }
});

test('tick, walk and trace are the same tick, above the traced count too', async () => {
  for (const count of [50, 10_001]) {
    const sums = new Set();
    for (const op of ['tick', 'walk', 'trace', 'look; tick']) {
      sums.add((await stateOf(boids({ count, sorted: true, simd: true }, op))).checksum);
    }
    assert.equal(sums.size, 1);
  }
  assert.equal(await missesOf({ count: 10_001, search: 'quadtree' }, 'tick'), 0);
});

test('a walk has a step for each boid, or for each group of four and the boids left over', async () => {
  assert.equal((await open(boids({ count: 42 }, 'walk'))).steps, 42 + 1);
  assert.equal((await open(boids({ count: 42, simd: true }, 'walk'))).steps, 10 + 2 + 1);
});

test('a tick, a walk and a look mark the three rules, in a file without lanes or threads', async () => {
  for (const [ops, at] of [
    ['tick', 'end'],
    ['walk', 1],
    ['look', 'end'],
    ['set simd=true; look', 'end'],
  ]) {
    const session = await open(boids({ count: 42 }, ops));
    await session.seek(at);
    const { name, text, marked } = await plainSourceOf(session);
    assert.equal(name, 'boids.hpp', ops);
    assert.match(marked, /\.separation =.*\.alignment =.*\.cohesion =/s, ops);
    assert.doesNotMatch(text, /Float4|Int4|lane|mask|thread|atomic/i);
  }
});

test('the seed, each weight and the predator change the flight', async () => {
  const changes = ['', 'set separation=2', 'set alignment=0', 'set cohesion=3', 'predator 9e5 0'];
  const scenarios = changes.map((change) => boids({ count: 100 }, `${change}; tick 5`));
  const sums = new Set();
  for (const scenario of [...scenarios, { ...scenarios[0], seed: 2 }]) {
    sums.add((await stateOf(scenario)).checksum);
  }
  assert.equal(sums.size, changes.length + 1);
});

test('boids keep away from the predator', async () => {
  const nearest = async (ops) => {
    const state = await stateOf(boids({ count: 300 }, `${ops}; tick 25; select at 140 70`));
    return Math.hypot(state.selected.position[0] - 140, state.selected.position[1] - 70);
  };
  assert.ok((await nearest('predator 140 70')) > 25);
  assert.ok((await nearest('')) < 25);
});

test("the selected boid's neighbours are those within 16 of it, and add up to the pairs", async () => {
  const count = 60;
  const selects = Array.from({ length: count }, (_, id) => `select ${id}; mark b${id}`);
  const params = { count, sorted: true, simd: true };
  const session = await atEnd(boids(params, `tick 9; ${selects.join(';')}; tick`));
  const { neighbourPairs } = session.snapshot().state;
  const all = [];
  for (let id = 0; id < count; id++) {
    await session.seek(`b${id}`);
    all.push(session.snapshot().state.selected);
  }
  for (const { id, position, neighbours } of all) {
    const apart = (other) => Math.hypot(...position.map((at, axis) => at - other.position[axis]));
    const near = all.filter((other) => other.id !== id && apart(other) < 16);
    assert.deepEqual(
      neighbours,
      near.map((other) => other.id),
    );
  }
  assert.equal(all.flatMap((boid) => boid.neighbours).length, 2 * neighbourPairs);
});

test('from a cold cache, a search misses once for each line that its caption counts', async () => {
  for (const variant of [VARIANTS[4], VARIANTS[8], VARIANTS[15], VARIANTS[16]]) {
    const scenario = boids(variant, 'select at 250 120; look');
    const { caption, cache } = await snapshotOf({ ...scenario, cache: '256K,8,64' });
    assert.match(caption, new RegExp(`from ${cache.levels[0].misses} cache lines`));
  }
});

test('sorting by cell saves most of the misses, its own included', async () => {
  const ops = 'tick; reset-counters; tick';
  assert.ok((await missesOf({ sorted: true }, ops)) * 3 < (await missesOf({}, ops)));
});

test('the pointer moves the predator, and a click selects a boid and finds its bytes', async () => {
  const session = await atEnd(
    boids({ count: 200, sorted: true }, 'tick 3; select 5; predator 1 1'),
  );
  const { instance } = session.variants[0];
  const { world, selected } = session.snapshot().state;
  const field = instance.draw('structure', PANE).shapes.find(({ flags }) => flags & Flag.follows);
  const react = (kind, [x, y]) => {
    const now = [field.x + (x / world[0]) * field.w, field.y + (y / world[1]) * field.h];
    return instance.react({ kind, handle: field.handle, over: 0, start: now, now }, PANE);
  };
  assert.equal(react('move', [100, 40]).ops, 'predator 100 40');
  assert.equal(react('leave', [0, 0]).ops, 'predator off');
  const { ops, pin } = react('click', selected.position);
  assert.equal(ops, 'select 5');
  const bytes = instance.bytes(pin).buffer;
  assert.deepEqual([...new Float32Array(bytes, 0, 2)], selected.position);
  assert.equal(new Uint32Array(bytes)[4], 5);

  await session.setOps('tick 3');
  await session.seek('end');
  const velocity = { address: pin.address + 8n, size: 4 };
  const { shapes } = instance.draw('structure', { ...PANE, pin: velocity });
  assert.ok(shapes.some(({ text }) => text === 'boid 5'));
});

test('one boid alone, and the extremes of every weight, stay inside the world', async () => {
  const crush = { count: 200, separation: 0, cohesion: 4, alignment: 4, density: 50 };
  for (const params of [{ count: 1 }, { ...crush, search: 'quadtree' }]) {
    const scenario = boids(params, 'predator 0 0; tick 60; select 0; look each; walk');
    const { world, selected } = (await atEnd(scenario, { traced: false })).snapshot().state;
    assert.ok(selected.position.every((at, axis) => at >= 0 && at <= world[axis]));
  }
});

test('what is out of range is refused with its cause', async () => {
  await assertRefused(boids({ count: 100_001 }, ''), /count/);
  await assertRefused(boids({ count: 10_001, search: 'brute' }, ''), /limited to 10,000/);
  await assertRefused(boids({ count: 10_001 }, 'set search=brute'), /op 1.*limited to 10,000/);
  await assertRefused(boids({ count: 10 }, 'tick; select 10'), /op 2.*0 to 9/);
  await assertRefused(boids({}, 'predator 5'), /predator X Y/);
  await assertRefused(boids({}, 'predator NaN 5'), /NaN/);
  await assertRefused(boids({}, 'look around'), /each/);
});

test("each of Measure's kernels, threaded or not, flies the flock of its simulation", async () => {
  const module = await WebAssembly.compile(await nodeHost.bytes('kernels/boids.wasm'));
  const all = planner({}).workloads.flatMap((workload) => workload.series);
  const size = 501;
  const { checksum } = await stateOf({ scene: 'boids', ...simulationOf(all[0], size) });
  for (const { kernel: name, loader } of all) {
    const choice = { name, size, seed: 1 };
    const kernel = await (loader
      ? threads.open(nodeHost, 'boids', choice)
      : WasmKernel.open(module, choice));
    kernel.run();
    kernel.run();
    const result = kernel.result();
    kernel.close?.();
    assert.equal(result, BigInt(checksum), name);
  }
});

test('in a page that is not cross-origin isolated, the threads say why they cannot run', async (t) => {
  assert.equal(threads.obstacle(), undefined);
  globalThis.crossOriginIsolated = false;
  t.after(() => delete globalThis.crossOriginIsolated);
  assert.match(threads.obstacle(), /cross-origin isolated/);
  await assert.rejects(
    threads.open(nodeHost, 'boids', { name: '2', size: 8, seed: 1 }),
    /isolated/,
  );
});

test("a boid's forces are drawn only once its search has run", async () => {
  const session = await open({ scene: 'boids', ops: 'tick 32; select 371; flush; look; tick 1' });
  const drawn = [];
  for (const op of session.timeline.ops.slice(1)) {
    await session.seek(op.end);
    const { shapes } = session.variants[0].instance.draw('structure', { width: 900, height: 420 });
    drawn.push(shapes.some(({ text }) => /^cohesion$|The search reads/.test(text)));
  }
  assert.deepEqual(drawn, [false, false, true, true]);
});
