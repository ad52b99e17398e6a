// The example programs are right, and teach what they say.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { presetOf } from '../../web/node/host.ts';
import { layoutProblems } from './layout-check.js';
import { needs, open, stateOf } from './support.js';
import { folder } from './work-folder.js';

const run = promisify(execFile);
const DRIVERS = 'tests/node/fixtures/gallery';

const SIDES = {
  'binary-search': ['SORTED', 'EYTZINGER', 'BTREE'],
  'swiss-table': ['SWISS'],
  'b-tree': ['BTREE'],
  'binary-heap': ['PLAIN'],
  'lru-cache': ['PLAIN'],
  'linked-list': ['PLAIN'],
  'matrix-multiply': ['IJK', 'IKJ', 'TILES'],
};

for (const [id, sides] of Object.entries(SIDES)) {
  test(`${id} agrees with its standard counterpart, on the host`, needs('c++'), async () => {
    for (const side of sides) {
      const program = join(folder, `${id}-${side}`);
      const flags = ['-std=c++20', '-w', '-fsanitize=address,undefined', '-Icontent/programs'];
      await run('c++', [...flags, `-D${side}`, `${DRIVERS}/${id}-driver.cpp`, '-o', program]);
      const env = { ASAN_OPTIONS: 'detect_leaks=0', UBSAN_OPTIONS: 'halt_on_error=1' };
      const { stdout } = await run(program, { env }).catch((error) => error);
      assert.match(stdout, /^\d{3,} checks held\n$/, side);
    }
  });
}

test('the Swiss table agrees too where it matches with SIMD', async () => {
  const read = (path) => readFileSync(path, 'utf8');
  // As a header, since a further source would be compiled a second time.
  const data = read(`${DRIVERS}/swiss-table-driver.cpp`).replace('table.cpp', 'table.hpp');
  const files = {
    'check.hpp': read(`${DRIVERS}/check.hpp`),
    'swiss-table.hpp': `#ifndef __wasm_simd128__\n#error no SIMD\n#endif\n${read('content/programs/swiss-table.cpp')}`,
  };
  assert.equal((await stateOf({ scene: 'program', data, files })).output, '6001 checks held\n');
});

async function sidesAt(id, args, at) {
  const session = await open({ ...(await presetOf('program', id)), params: { args } });
  await session.seek(at);
  return session.snapshot().variants;
}
const misses = (sides) => sides.map(({ cache }) => cache.levels[0].misses);

test('the sides of a comparison give one answer', async () => {
  const answers = [
    ['binary-search', { 0: '10', 61: '61', 62: '63', 500: '-1' }],
    ['swiss-table', { 28: 'yes', 29: 'no' }],
    ['b-tree', { 84: 'yes', 85: 'no' }],
  ];
  for (const [id, byKey] of answers) {
    for (const [key, answer] of Object.entries(byKey)) {
      for (const { state } of await sidesAt(id, key, 'end')) {
        assert.deepEqual([state.status, state.output], ['exited', `${answer}\n`], `${id} ${key}`);
      }
    }
  }
});

test('each order of the keys fetches the lines that its probes lie in', async () => {
  const keys = Array.from({ length: 1023 }, (_, i) => 10 + Math.floor((i * 7) / 5));
  const linesOf = (probes) => new Set(probes.map((index) => index >> 3)).size;
  for (const key of [10, 333, 777, 1400]) {
    const [sorted, levels] = [[], []];
    for (let low = 0, high = keys.length, k = 1; low < high; ) {
      const middle = (low + high) >> 1;
      sorted.push(middle);
      levels.push(k);
      k = 2 * k + (keys[middle] < key);
      [low, high] = keys[middle] < key ? [middle + 1, high] : [low, middle];
    }
    const [first, second] = await sidesAt('binary-search', `${key} 1023`, 'found');
    const ofKeys = ({ profile }) => profile.objects.find(({ name }) => name === 'keys').misses;
    assert.deepEqual([ofKeys(first), ofKeys(second)], [linesOf(sorted), linesOf(levels)]);
  }
});

test('the better side misses less, once the data outgrows the cache', async () => {
  const falls = (counts) => counts.every((count, at) => at === 0 || count < counts[at - 1]);
  const [sorted, levels, wide] = misses(await sidesAt('binary-search', '1 4000 200', 'end'));
  assert.ok(2 * wide < Math.min(sorted, levels));
  for (const id of ['swiss-table', 'b-tree']) {
    const counts = misses(await sidesAt(id, '1 1000 200', 'end'));
    assert.ok(falls(counts.toReversed()), `${id} ${counts}`);
  }
  const product = misses(await sidesAt('matrix-multiply', '', 'done'));
  assert.ok(falls(product), String(product));
});

test('a phone shows every key of the B-tree, and the lines that a search fetched', async () => {
  const shapesAt = async (id) => {
    const session = await open(await presetOf('program', id));
    await session.seek('found');
    const { shapes } = session.variants[0].instance.draw('structure', { width: 340, height: 280 });
    return { shapes, words: shapes.map(({ text }) => text) };
  };
  const { words } = await shapesAt('b-tree');
  for (let i = 1; i <= 20; i++) assert.ok(words.includes(String(10 + ((i * 37) % 90))), `key ${i}`);
  const { shapes } = await shapesAt('binary-search');
  assert.equal(shapes.filter(({ bytes }) => bytes === 64).length, 8);
});

test('a tree that does not fit shows the key that was just inserted', async () => {
  const { compare, ...scenario } = await presetOf('program', 'b-tree');
  const session = await open({ ...scenario, params: { defines: 'MAP' } });
  for (let insert = 1; insert <= 20; insert++) {
    await session.seek(`insert:${insert}`);
    const [key] = /\d+/.exec(session.snapshot().caption);
    const { shapes } = session.engine.draw('structure', { width: 340, height: 170 });
    // One is the variable, and the other the node.
    assert.equal(shapes.filter(({ text }) => text === key).length, 2, key);
  }
});

test('optimised, no caption has a hole, and the search still has its mark', async () => {
  const { compare, ...scenario } = await presetOf('program', 'b-tree');
  const session = await open({ ...scenario, params: { optimise: 2 } });
  for (let step = 0; step <= session.steps; step++) {
    await session.seek(step);
    assert.doesNotMatch(session.snapshot().caption, /\?|optimised out/);
  }
  await session.seek('lookup');
  assert.ok(session.snapshot().cache.levels[0].misses <= 3);
});

test('no text in the pictures is cut off or overlaps, wide or narrow', async () => {
  for (const id of Object.keys(SIDES)) {
    const session = await open(await presetOf('program', id));
    for (let step = 0; step <= session.steps; step += Math.ceil(session.steps / 25)) {
      await session.seek(step);
      for (const { instance } of session.variants) {
        for (const [width, height] of [
          [340, 240],
          [400, 420],
          [900, 480],
        ]) {
          const problems = layoutProblems(instance.draw('structure', { width, height }));
          assert.deepEqual(problems, [], `${id} at ${step}, ${width} wide`);
        }
      }
    }
  }
});
