import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import threads from '../../web/measure/loaders/threads.ts';
import { simulationOf } from '../../web/measure/plan.ts';
import planner from '../../web/measure/plans/false-sharing.ts';
import { nodeHost } from '../../web/node/host.ts';
import { assertRefused, open, snapshotOf, stateOf } from './support.js';

const KINDS = ['adjacent', 'padded', 'interleaved', 'chunks', 'shared'];
const sharing = (params, ops, cache) => ({ scene: 'false-sharing', params, ops, cache });

// Params, ops, then invalidations, of which false, and misses, all worked out by hand.
const STATED = [
  // Every add but the first takes the line from the core before.
  [{}, 'run 100', 199, 199, 200],
  [{ cores: 4 }, 'run 10', 39, 39, 40],
  [{ kind: 'shared' }, 'run 100', 199, 0, 200],
  [{ kind: 'padded', cores: 4 }, 'run 100', 0, 0, 4],
  // Turns of 4, 4, 4, 4, 2 and 2.
  [{ burst: 4 }, 'run 10', 5, 5, 6],
  [{ cores: 3 }, 'add 0 0 1 1 1 0 2 2', 3, 3, 4],
  // Two lines of sixteen writes each, of which the first takes nothing.
  [{ kind: 'interleaved' }, 'run 16', 30, 30, 32],
  [{ kind: 'chunks' }, 'run 64', 0, 0, 2],
  // Line 0 holds core 0's twelve values and core 1's first four, which they write in turns.
  [{ kind: 'chunks', chunk: 12 }, 'run 12', 8, 8, 10],
  [{ cores: 4 }, 'read 0 0; read 1 0; read 2 2; read 3 3; write 0 0', 3, 2, 4],
  [{}, 'read 0 0; write 0 0', 0, 0, 1],
  [{}, 'run 1; flush; reset-counters; add 0', 0, 0, 1],
];

test('stated interleavings have exactly these invalidations and misses', async () => {
  for (const [params, ops, ...expected] of STATED) {
    const { state, cache } = await snapshotOf(sharing(params, ops));
    const where = `${JSON.stringify(params)} ${ops}`;
    assert.deepEqual(
      [state.invalidations, state.falseInvalidations, state.misses],
      expected,
      where,
    );
    assert.deepEqual([cache.levels[0].hits, cache.levels[0].misses], [state.hits, state.misses]);
  }
});

test('alignas(64) does not part counters where lines are 128 bytes', async () => {
  const under = async (alignment) =>
    (await stateOf(sharing({ kind: 'padded', alignment }, 'run 5', '4K,4,128'))).invalidations;
  assert.deepEqual([await under(64), await under(128)], [9, 0]);
});

test('at no step is a line writable in one core and valid in another', async () => {
  for (const kind of KINDS) {
    const reads = 'read 0 0; read 1 0; read 3 0';
    const session = await open(
      sharing({ kind, cores: 4, chunk: 5 }, `${reads}; run random 20; ${reads}; run random 20`),
    );
    for (let step = 0; step <= session.steps; step++) {
      await session.seek(step);
      for (const line of session.snapshot().state.lines) assert.match(line, /^(I*[ME]I*|[SI]+)$/);
    }
  }
});

test('each core adds to its own values, whatever the turns', async () => {
  const values = async (params, ops) => (await stateOf(sharing(params, ops))).values;
  assert.deepEqual(await values({ cores: 3, burst: 4 }, 'run 7; add 2'), [7, 7, 8]);
  assert.deepEqual(await values({ kind: 'shared' }, 'run 7'), [14]);
  assert.deepEqual(await values({ kind: 'interleaved', chunk: 3 }, 'add 1 1'), [0, 1, 0, 1, 0, 0]);
  assert.deepEqual(await values({ kind: 'chunks', chunk: 2 }, 'add 1 1 1'), [0, 0, 2, 1]);
});

test("every step of a turn, the protocol's too, stands in that kind's loop", async () => {
  for (const kind of KINDS) {
    const session = await open(sharing({ kind }, 'run 1'));
    for (let step = 1; step <= session.steps; step++) {
      await session.seek(step);
      const { file, line } = session.snapshot().source;
      const lines = readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8').split('\n');
      const owner = lines.slice(0, line).findLast((text) => text.startsWith('void '));
      assert.ok(owner.startsWith(`void count_${kind}(`), `${kind}, step ${step}: ${owner}`);
    }
  }
});

test('the smallest and the largest lines can be drawn', async () => {
  for (const cache of ['64,1,4', '1K,2,256']) {
    for (const kind of ['padded', 'chunks']) {
      const params = { kind, cores: 4, chunk: 32, alignment: 128 };
      const session = await open(sharing(params, 'run 3', cache));
      await session.seek('end');
      for (const pane of ['structure', 'memory', 'cache']) {
        const list = session.variants[0].instance.draw(pane, { width: 400, height: 200 });
        assert.ok(list.shapes.length > 0);
      }
    }
  }
});

test('a core or a value that is not there is refused', async () => {
  await assertRefused(sharing({}, 'add 0 2'), /op 1.*0 to 1/);
  await assertRefused(sharing({ kind: 'shared' }, 'read 0 1'), /op 1.*0 to 0/);
  await assertRefused(sharing({ cores: 5 }, ''), /cores/);
  await assertRefused(sharing({}, 'run 1e15'), /1,000,000/);
});

test("Measure's real threads lose no add, and its simulations tell the kinds apart", async () => {
  const all = planner({ cores: '3', kind: 'adjacent' }).workloads.flatMap(({ series }) => series);
  for (const series of all) {
    const { label, kernel: name } = series;
    const kernel = await threads.open(nodeHost, 'false-sharing', { name, size: 20_000, seed: 1 });
    kernel.run();
    const adds = kernel.result();
    kernel.close();
    assert.equal(adds, 60_000n, name);
    const { params, ops, entities } = simulationOf(series, 20_000);
    const { misses } = await stateOf(sharing(params, ops));
    assert.equal(misses / entities > 2.5, !/alignas|chunks/.test(label), label);
  }
});
