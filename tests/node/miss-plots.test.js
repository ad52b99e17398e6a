import assert from 'node:assert/strict';
import { test } from 'node:test';
import { missPlots } from '../../web/lab/miss-plots.ts';
import { open } from './support.js';

test('the plotted total is the count of misses at each step, across reset-counters', async () => {
  const ops = 'insert 1 17 33; reset-counters; flush; find 33; reset-counters; flush; find 1';
  const session = await open({ scene: 'robin-hood', ops, compare: 'probing=linear,chained' });
  assert.ok(session.steps <= 80, 'each step has a bin of its own');
  for (const variant of session.variants) {
    const [, [, , ...totals]] = missPlots(session, variant, 0, session.steps);
    const counts = [];
    for (let step = 0; step <= session.steps; step++) {
      await session.seek(step);
      counts.push(variant.instance.moment().cache.levels[0].misses);
    }
    assert.ok(counts.at(-1) > 0);
    assert.deepEqual(totals, counts);
  }
});
