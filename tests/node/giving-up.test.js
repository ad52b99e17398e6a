// Cancel in the middle of a unit. Node cannot pause a call, so a stand-in gives up without pausing.
import assert from 'node:assert/strict';
import { test } from 'node:test';

let breathsLeft = Number.POSITIVE_INFINITY;
Object.assign(WebAssembly, {
  Suspending: new Proxy(Object, { construct: () => () => +(--breathsLeft < 0) }),
  promising: (call) => call,
});
const { open, seeded } = await import('./support.js');

/** Every breath is overdue. */
const HURRIED = { sliceMs: Number.NEGATIVE_INFINITY };
const simulation = (scene, params) => ({ scene, params, ops: 'tick 1; walk; trace; tick 1' });
const RUNS = [
  simulation('particles', { count: 30_000, layout: 'oop' }),
  simulation('particles', { count: 60_000, layout: 'soa', simd: true }),
  simulation('boids', { count: 10_500, search: 'grid' }),
  simulation('boids', { count: 1500, search: 'quadtree' }),
  { scene: 'robin-hood', params: { probing: 'chained' }, ops: 'insert random 9000; find 1' },
  { scene: 'colony', ops: 'insert random 20000; erase random 5000; iterate' },
  { scene: 'quadtree', ops: 'scatter 9000; query 0 0 70 70; remove random 500' },
  { scene: 'kahn', ops: 'generate 5000 20000; sort' },
];

/** Returns whether it was given up. */
async function givenUpAfter(breaths, work) {
  breathsLeft = breaths;
  const error = await work().catch((error) => error);
  breathsLeft = Number.POSITIVE_INFINITY;
  assert.ok(error === undefined || error.name === 'AbortError', error);
  return error !== undefined;
}

for (const scenario of RUNS) {
  test(`giving up leaves no trace in ${scenario.scene} ${JSON.stringify(scenario.params ?? {})}`, async () => {
    const random = seeded(19);
    const [calm, hurried] = [await open(scenario), await open({ ...scenario, ops: '' })];
    const [variant] = hurried.variants;
    let count = 0;
    for (let round = 0; round < 4; round++)
      count += await givenUpAfter(random(3), () => variant.setOps(scenario.ops, HURRIED));
    await hurried.setOps(scenario.ops);
    assert.deepEqual(hurried.snapshot(), calm.snapshot());
    const never = { kind: 'event', event: 'never' };
    for (let round = 0; round < 4; round++) {
      count += await givenUpAfter(random(2), () => hurried.seek(random(calm.steps), HURRIED));
      count += await givenUpAfter(random(3), () => variant.search(never, 0, true, HURRIED));
      const step = random(calm.steps);
      await Promise.all([calm.seek(step), hurried.seek(step)]);
      assert.deepEqual(hurried.snapshot(), calm.snapshot());
    }
    assert.ok(count >= 4, `it was given up only ${count} times`);
  });
}
