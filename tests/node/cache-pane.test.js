// The cache as a course teaches it: its levels, its table, its write policies, and the overview.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Flag, Kind } from '../../web/engine/display-list.ts';
import { Role } from '../../web/render/theme.ts';
import { layoutProblems } from './layout-check.js';
import { open, snapshotOf } from './support.js';

const LEVELS = '32,2,16/128,4,16/512,8,16';
const ROOMY = { width: 700, height: 420 };

async function drawn(scenario, pane, view = {}) {
  return (await open({ scene: 'trace', ...scenario })).engine.draw(pane, { ...ROOMY, ...view });
}

const textsOf = ({ shapes }) => shapes.map(({ text }) => text).filter(Boolean);
const arrowsOf = ({ shapes }) =>
  shapes.filter(({ kind, flags }) => kind === Kind.line && flags & Flag.arrow);

test('a line from memory passes up through every level, and one from L2 only into L1', async () => {
  const copiesOf = ({ shapes }) =>
    shapes
      .filter(({ address, bytes }) => address === 0x40n && bytes === 16)
      .sort((a, b) => a.y - b.y);
  const fromMemory = await drawn({ cache: LEVELS, ops: 'read 0x40' }, 'cache');
  assert.deepEqual(
    textsOf(fromMemory)
      .filter((text) => /^L\d$/.test(text))
      .sort(),
    ['L1', 'L2', 'L3'],
  );
  assert.deepEqual(
    copiesOf(fromMemory).map(({ entryY }) => entryY > 0),
    [true, true, true],
  );
  assert.deepEqual(
    arrowsOf(fromMemory).map(({ h }) => h < 0),
    [true, true, true],
  );

  const fromSecond = await drawn({ cache: LEVELS, ops: 'read 0x40 0x80 0xc0 0x40' }, 'cache');
  const [first, second, third] = copiesOf(fromSecond);
  assert.ok(Math.abs(first.y + first.h / 2 + first.entryY - (second.y + second.h / 2)) < 0.1);
  assert.deepEqual([second.entryY, third.entryY, arrowsOf(fromSecond).length], [0, 0, 1]);
});

test('the table has valid, dirty, tag and age for each way, under the address in binary', async () => {
  const scenario = { cache: '64,2,16', ops: 'write 0x40; read 0xa0 0x5b' };
  const list = await drawn(scenario, 'cache', { width: 330, tabular: true });
  const rows = new Map();
  for (const { kind, y, text } of list.shapes)
    if (kind === Kind.text) rows.set(y, `${rows.get(y) ?? ''} ${text}`.trim());
  assert.deepEqual([...rows.values()].slice(-5), [
    'set way valid dirty tag age',
    '0 0 1 1 0x2 1',
    '1 1 0 0x5 0',
    '1 0 1 0 0x2 0',
    '1 0 – – –',
  ]);
  assert.deepEqual(
    list.shapes.filter(({ kind, text }) => kind === Kind.box && text).map(({ text }) => text),
    ['0010', '1', '1011'],
  );
});

test('the picture, the table and the array are tidy with any cache, at any size', async () => {
  for (const cache of [
    'tiny',
    'skylake',
    'm1',
    LEVELS,
    '480,5,32',
    '64,32,2',
    '1K,4,256+write-through',
    '4K,1,8+fifo+no-write-allocate',
  ]) {
    for (const ops of [
      'transpose',
      'write 0x7ffffffff000 5',
      'array 64; get 63 0',
      'array 1; sweep 8',
    ]) {
      const session = await open({ scene: 'trace', cache, ops });
      for (const [width, height] of [
        [240, 130],
        [330, 300],
        [400, 170],
        [900, 500],
      ]) {
        for (const [pane, tabular] of [
          ['cache', false],
          ['cache', true],
          ...(/^array/.test(ops) && width > 240 ? [['structure']] : []),
        ]) {
          const list = session.engine.draw(pane, { width, height, tabular });
          assert.deepEqual(
            layoutProblems(list),
            [],
            `${cache}; ${ops}; ${pane} ${tabular} ${width} × ${height}`,
          );
        }
      }
    }
  }
});

test('a write that goes past the cache is said to, fetches nothing, and is no Fetch', async () => {
  const scenario = {
    scene: 'trace',
    cache: 'tiny+no-write-allocate',
    ops: 'write 0x40; mark written; read 0x40',
  };
  const { caption, cache } = await snapshotOf(scenario, 'written');
  assert.match(caption, /goes past it/);
  assert.deepEqual([cache.levels[0].misses, cache.bytesFetched, cache.memoryWrites], [1, 0, 1]);
  const session = await open(scenario);
  assert.equal(
    await session.search(session.variants[0], { kind: 'fetch', address: 0x40n, size: 1 }, 0, true),
    2,
  );
});

test('a program’s profile counts the stores that go past the cache as misses', async () => {
  const { cache, profile } = await snapshotOf({
    scene: 'program',
    cache: 'tiny+no-write-allocate',
  });
  const total = (all, key) => all.reduce((sum, each) => sum + each[key], 0);
  assert.ok(cache.levels[0].misses * cache.lineSize > cache.bytesFetched);
  assert.equal(total(profile.objects, 'misses'), cache.levels[0].misses);
  assert.equal(total(profile.objects, 'bytesFetched'), cache.bytesFetched);
});

test('the overview has one colour for used bytes and one for wasted, in the cache’s proportion', async () => {
  const params = { count: 400, layout: 'aos', access: 'positions' };
  const session = await open({
    scene: 'particles',
    params,
    ops: 'tick 1; flush; reset-counters; tick 1',
  });
  const roles = session.engine
    .draw('memory', { ...ROOMY, level: 6 })
    .shapes.flatMap(({ raster }) =>
      [...(raster?.texels ?? [])].filter((_, index) => index % 2 === 0),
    );
  const count = (role) => roles.filter((each) => each === role).length;
  assert.deepEqual([...new Set(roles.filter((role) => role >= Role.field0))], [Role.field0]);
  const { bytesUsed, bytesFetched } = session.snapshot().cache;
  assert.ok(
    Math.abs(
      count(Role.field0) / (count(Role.field0) + count(Role.bad)) - bytesUsed / bytesFetched,
    ) < 0.01,
  );
});

test('a number that misses is waited for, and its line travels from memory to the cache', async () => {
  const session = await open({ scene: 'trace', cache: '256,4,64', ops: 'array 40; get 10 11' });
  const events = [];
  for (let step = 1; step <= session.steps; step++) {
    await session.seek(step);
    events.push(session.snapshot().event);
  }
  assert.deepEqual(events, ['array', 'wait', 'get', 'get']);
  const numbers = session.engine.draw('structure', ROOMY).shapes.filter(({ op }) => op);
  const cached = numbers.filter(({ id }) => id);
  assert.deepEqual(cached.map(({ text }) => text).join(' '), '8 9 10 11 12 13 14 15');
  for (const { text, x, entryX } of cached)
    assert.ok(Math.abs(numbers.find((each) => each.text === text).x - x - entryX) < 0.1);
});
