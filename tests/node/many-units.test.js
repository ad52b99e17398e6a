// The counts of a run with many units leave the engine in pieces, with rests between them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open } from './support.js';

const TICKS = 150_001;
const scenario = { scene: 'particles', params: { count: 1 }, ops: `tick ${TICKS}` };

test('a long series is copied whole, though the memory grows during the rests', async () => {
  const [{ instance }] = (await open(scenario)).variants;
  const copying = instance.series('unitEnds', { sliceMs: 0 });
  let copied = false;
  copying.then(() => {
    copied = true;
  });
  await Promise.resolve();
  assert.equal(copied, false, 'it never rested');
  instance.wasm.memory.grow(1);
  const ends = await copying;
  assert.equal(ends.length, TICKS);
  assert.ok(ends.every((end, unit) => end === unit + 1));
});

test('the misses under the scrubber are those of the cache, early and late', async () => {
  const session = await open({ ...scenario, ops: `${scenario.ops}; flush; trace; tick 1` });
  const [variant] = session.variants;
  for (const step of [1, TICKS, session.steps]) {
    await session.seek(step);
    assert.equal(variant.missesUpTo(step), session.snapshot().cache.levels[0].misses);
  }
  assert.ok(variant.missesUpTo(session.steps) > variant.missesUpTo(TICKS));
});
