// Stepping through a program, and running a long one.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertRefused, open, seeded, stateOf } from './support.js';

const scene = 'program';
const inC = (data, params) => ({ scene, data, params: { language: 'c', ...params } });

const CALLS = `int cells[4];
int twice(int x) {
  int y = x * 2;
  return y;
}
int main(void) {
  int sum = 0;
  for (int i = 0; i < 2; ++i) {
    sum += twice(i + 1);
  }
  for (int i = 0; i < 3; ++i) cells[i] = sum;
  int late = twice(sum);
  return late;
}
`;

async function story(session) {
  const steps = [];
  for (let step = 1; step <= session.steps; step++) {
    await session.seek(step);
    const { event, source } = session.snapshot();
    steps.push(event === 'line' ? source.line : `${event} ${source.line}`);
  }
  return steps;
}

test("a step is a line, and the caller's line ends when the call has returned", async () => {
  const call = ['call 2', 3, 'return 4'];
  assert.deepEqual(await story(await open(inC(CALLS))), [
    ...['call 6', 7, 8, ...call, 9, 8, ...call, 9, 8],
    ...[11, 11, 11, 11, ...call, 12, 'return 13', 'exit 13'],
  ]);
});

test('a position names a run of a line, shown after it has run', async () => {
  const framesAt = async (at) =>
    (await stateOf(inC(CALLS), at)).stack.map((each) => [each.function, each.line, each.variables]);
  assert.deepEqual(await framesAt('@9'), [['main', 9, { sum: 2, i: 0 }]]);
  assert.deepEqual(await framesAt('@9:2'), [['main', 9, { sum: 6, i: 1 }]]);
  assert.deepEqual(await framesAt('@3:3'), [
    ['main', 12, { sum: 6 }],
    ['twice', 3, { x: 6, y: 12 }],
  ]);
  assert.deepEqual((await stateOf(inC(CALLS), '@11:2')).globals, { cells: [6, 6, 0, 0] });
  const { status, exit } = await stateOf(inC(CALLS));
  assert.deepEqual([status, exit], ['exited', 12]);

  const session = await open({ ...inC(CALLS), ops: 'mark @7' });
  assert.equal(await session.resolve('@7'), session.steps);
  await assert.rejects(session.resolve('@1'), /line 1 of main.c never runs/);
  await assert.rejects(session.resolve('@9:3'), /line 9 of main.c does not run 3 times/);
  await assertRefused(inC(CALLS, { args: '"open' }), /args: a quote is never closed/);
});

test('the timeline has a block for each call that main makes', async () => {
  const { chapters } = (await open(inC(CALLS))).variants[0];
  assert.deepEqual(
    chapters.map(({ name, start, end }) => `${name} ${start}-${end}`),
    ['twice 3-6', 'twice 8-11', 'twice 17-20'],
  );
});

const LONG = `#include <stdlib.h>
#include <string.h>
int big[1 << 16];
int rare;
int mix(int x) {
  return x * 31 + 7;
}
int main(int argc, char** argv) {
  int hash = 0, rounds = atoi(argv[1]);
  for (int i = 0; i != rounds; ++i) {
    hash = mix(hash) & 0xffff;
    big[hash] += 1;
    if (i % 10000 == 5000)
      rare = i;
  }
  return 0;
}
`;

test('in a long run, a seek from anywhere equals straight playback', async () => {
  const scenario = inC(LONG, { args: '40000' });
  const [session, straight] = [await open(scenario), await open(scenario, { keyframeBudget: 0 })];
  assert.equal(session.steps, 2 + 40_000 * 6 + 4 + 3);
  const random = seeded(3);
  for (let round = 0; round < 12; round++) {
    const step = random(session.steps);
    await Promise.all([session.seek(step), straight.seek(step)]);
    assert.deepEqual(session.snapshot(), straight.snapshot());
  }
});

test('a watch finds a line, a depth and the last write, in both directions', async () => {
  const session = await open(inC(LONG, { args: '40000' }));
  const [variant] = session.variants;
  const runs = [];
  for (let run = 1; run <= 4; run++) runs.push(await session.resolve(`@14:${run}`));
  assert.deepEqual(
    runs,
    [0, 1, 2, 3].map((run) => 2 + (run * 10_000 + 5001) * 6 + run + 1),
  );

  await session.seek(runs[0]);
  const shapes = variant.instance.draw('memory', { width: 900, height: 400 }).shapes;
  assert.ok(shapes.length > 0);
  const { address } = variant.instance.moment().access;
  const watches = [
    { kind: 'line', file: 'main.c', line: 14 },
    { kind: 'write', address: BigInt(address), size: 4 },
  ];
  for (const watch of watches) {
    const find = (from, forwards) => session.search(variant, watch, from, forwards);
    assert.equal(await find(session.steps, false), runs[3]);
    assert.equal(await find(runs[2], false), runs[2]);
    assert.equal(await find(runs[2] - 1, false), runs[1]);
    assert.equal(await find(runs[0] - 1, false), undefined);
    assert.equal(await find(runs[1] - 1, true), runs[1]);
    assert.equal(await find(runs[1], true), runs[2]);
    assert.equal(await find(runs[3], true), undefined);
  }

  const inside = await session.resolve('@5:20000');
  const outside = (forwards) =>
    session.search(variant, { kind: 'depth', depth: 1 }, inside, forwards);
  assert.deepEqual([await outside(false), await outside(true)], [inside - 1, inside + 2]);
});

test('an endless run is stopped where it is, and a fresh one ends there too', async () => {
  let stop;
  const onStoppable = (offered) => {
    stop = offered;
  };
  const scenario = { ...inC(LONG, { args: '-1' }), compare: 'cache=l1|512,2,64' };
  const session = await open(scenario, { onStoppable, onProgress: () => stop?.() });
  const snapshot = session.snapshot();
  assert.deepEqual(
    snapshot.variants.map(({ state }) => state.status),
    ['limit', 'limit'],
  );
  assert.ok(Number(session.scenario.params.limit) < 100 && session.steps > 1000);
  assert.deepEqual((await open(session.scenario)).snapshot(), snapshot);
});

test("a run's memory does not grow with its length", async () => {
  const bytesAfter = async (limit) =>
    (await open(inC(LONG, { args: '-1', limit }))).engine.memoryBytes;
  // Both are long enough for the keyframes to fill their budget.
  const [shorter, longer] = [await bytesAfter(160), await bytesAfter(640)];
  assert.ok(longer < shorter * 1.1, `${shorter} bytes became ${longer}`);
});

const TSL = '/usr/include/tsl';
const ROBIN_MAP = `#include <cstdio>
#include <tsl/robin_map.h>
struct Identity { size_t operator()(int key) const { return key; } };
int main() {
  tsl::robin_map<int, int, Identity> table(8);
  table.max_load_factor(0.75f);
  char verb[9];
  for (int key; scanf("%8s %d;", verb, &key) == 2;) {
    if (verb[0] == 'i') table.insert({key, key}); else table.erase(key);
  }
  return 0;
}
`;

test('tsl::robin_map, compiled here, holds the slots of the scene robin-hood', {
  skip: !existsSync(TSL) && !process.env.CI && 'tsl::robin_map is not installed',
}, async () => {
  const files = Object.fromEntries(
    readdirSync(TSL).map((name) => [`tsl/${name}`, readFileSync(`${TSL}/${name}`, 'utf8')]),
  );
  const random = seeded(5);
  for (const length of [4, 30, 120]) {
    const op = () => `${random(4) ? 'insert' : 'erase'} ${random(12) * 8 + random(3)};`;
    const ops = Array.from({ length }, op).join(' ');
    const { slots } = await stateOf({
      scene: 'robin-hood',
      ops,
      params: { buckets: 8, maxLoad: 0.75 },
    });
    const { stack } = await stateOf(
      { scene, data: ROBIN_MAP, files, params: { stdin: ops } },
      '@11',
    );
    const theirs = stack[0].variables.table.m_ht.m_buckets_data.map((bucket) => {
      const psl = bucket.m_dist_from_ideal_bucket;
      const key = Buffer.from(bucket.m_value.__data ?? bucket.m_value).readInt32LE();
      return psl < 0 ? null : { key, psl };
    });
    assert.ok(slots.some(Boolean));
    assert.deepEqual(theirs, slots);
  }
});
