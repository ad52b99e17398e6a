// Traces of real programs, with their binaries.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { after, describe, test } from 'node:test';
import { binaryFiles } from '../../web/api/index.ts';
import { wholeList } from '../../web/trace/list.ts';
import { matchSources } from '../../web/trace/symbols.ts';
import { assertRefused, needs, open, plainSourceOf, snapshotOf } from './support.js';
import { GRID, lineOf, workshop } from './traced-program.js';

const STRIDES = lineOf(GRID['src/grid.c'], 'strides');
const HOPS = lineOf(GRID['src/walks.h'], 'hops');
const CELLS = 96 * 96;
const LOOKUP = `#include <cstring>
#include <map>
namespace game {
char level[1 << 16];
template <class Map>
[[gnu::noinline]] long look(const Map& map) {
  long sum = 0;
  for (int i = 0; i < 1000; ++i) {
    sum += map.find(i * 7 % 1000)->second; // finds
  }
  return sum;
}
}
int main(int count, char**) {
  std::map<int, int> map;
  for (int i = 0; i < 1000; ++i) map[i] = i;
  std::memset(game::level, count, sizeof(game::level) / count); // clears
  return game::look(map) == 0;
}
`;

test('a source is known by the end of its path, unless that could mean two', () => {
  const paths = ['/p/a/util.h', '/p/b/util.h', '/p/main.c', '/p/list.c'];
  const given = ['util.h', 'copy/a/util.h', 'main.c', '/elsewhere/list.c'];
  assert.deepEqual(Object.fromEntries(matchSources(paths, given)), {
    '/p/a/util.h': 'copy/a/util.h',
    '/p/main.c': 'main.c',
  });
});

describe('with the binary', needs('valgrind'), () => {
  const shop = workshop(after, { ...GRID, 'lookup.cpp': LOOKUP });
  const made = new Map();
  async function traced(name, compile) {
    if (!made.has(name)) {
      const data = shop.trace(name, compile);
      made.set(name, { data, files: await binaryFiles(shop.path(name)) });
    }
    return { scene: 'trace', cache: '4096,2,64', ...made.get(name) };
  }
  const grid = () => traced('grid', 'cc -g -O1 -fno-inline -fPIE -pie src/grid.c');
  const fixed = () => traced('fixed', 'cc -g -O0 -no-pie src/grid.c');
  const at = ({ lines }, file, line) => lines.find((it) => it.file === file && it.line === line);
  const named = (list, name) => list.find((each) => each.name === name);
  const cachewalk = (...args) =>
    spawnSync(
      process.execPath,
      ['--import', import.meta.resolve('tsx'), resolve('web/cli/main.ts'), ...args],
      { cwd: shop.folder, encoding: 'utf8' },
    );

  /** D1 misses by "FILE:LINE". */
  function cachegrind(name, cache) {
    const tool = 'valgrind --tool=cachegrind --cache-sim=yes';
    shop.run(`${tool} --D1=${cache} --cachegrind-out-file=out ./${name}`);
    const misses = new Map();
    let [file, events] = ['', []];
    for (const row of shop.read('out').split('\n')) {
      if (row.startsWith('events:')) events = row.split(' ');
      if (/^f[lie]=/.test(row)) file = row.split('/src/')[1];
      if (!/^\d/.test(row) || !Object.hasOwn(GRID, `src/${file}`)) continue;
      const cells = row.split(' ').map(Number);
      const count = cells[events.indexOf('D1mr')] + cells[events.indexOf('D1mw')];
      misses.set(`${file}:${cells[0]}`, (misses.get(`${file}:${cells[0]}`) ?? 0) + count);
    }
    return misses;
  }

  for (const [name, compile, options] of [
    ['grid', 'cc -g -O1 -fno-inline -fPIE -pie src/grid.c', {}],
    ['fixed', 'cc -g -O0 -no-pie src/grid.c', {}],
    // Valgrind 3.19 cannot read clang's DWARF 5.
    ['clanged', 'clang -gdwarf-4 -O1 -fno-inline src/grid.c', needs('clang')],
  ]) {
    test(`misses by line are Cachegrind's: ${compile}`, options, async (t) => {
      for (const cache of ['4096,2,64', '32768,8,64']) {
        const { profile } = await snapshotOf({ ...(await traced(name, compile)), cache });
        const theirs = cachegrind(name, cache);
        const ours = new Map(profile.lines.map((it) => [`${it.file}:${it.line}`, it.misses]));
        assert.ok(Math.max(...theirs.values()) >= CELLS / 8);
        let widest = 0;
        for (const place of new Set([...theirs.keys(), ...ours.keys()])) {
          const gap = Math.abs((ours.get(place) ?? 0) - (theirs.get(place) ?? 0));
          // The two runs may have their stacks at different addresses.
          assert.ok(gap <= 2 + (theirs.get(place) ?? 0) / 100, `${place} is ${gap} misses off`);
          widest = Math.max(widest, gap);
        }
        t.diagnostic(`${cache}: no line differs by more than ${widest}`);
      }
    });
  }

  test('the rankings count up to the step, whose source is shown', async () => {
    const session = await open(await grid());
    const { profile, state, caption } = session.snapshot();
    assert.equal(state.binary.warning, null);
    assert.equal(at(profile, 'grid.c', STRIDES).accesses, CELLS);
    assert.equal(at(profile, 'walks.h', HOPS).accesses, 2 * CELLS);
    const cells = named(profile.objects, 'grid');
    assert.equal(cells.accesses, 2 * CELLS);
    // Filling uses every byte of a line, and a walk by columns one number of each.
    assert.deepEqual([cells.bytesFetched, cells.bytesUsed], [CELLS * (8 + 64), CELLS * (8 + 8)]);
    assert.match(caption, new RegExp(`${profile.lines[0].file}:${profile.lines[0].line} .*most`));
    assert.equal(
      [...wholeList(session.engine)].join('').match(/^line,/gm).length,
      profile.lines.length,
    );

    await session.seek(0);
    assert.deepEqual(session.snapshot().profile, { lines: [], functions: [], objects: [] });
    const begins = Number(
      /begins at step ([\d,]+)/.exec(session.snapshot().caption)[1].replace(',', ''),
    );
    await session.seek(begins - 1);
    assert.equal((await plainSourceOf(session)).marked, '');
    await session.seek(begins + CELLS + 100);
    assert.match((await plainSourceOf(session)).marked, /strides$/);
    assert.match(session.snapshot().caption, /^grid.c:\d+ in by_columns loads 8 bytes .* of grid/);
    assert.ok(at(session.snapshot().profile, 'grid.c', STRIDES).accesses <= 100);
    await session.seek('end');
    assert.deepEqual(session.snapshot().profile, profile);
  });

  test('only and range keep the rest from the cache', async () => {
    const scenario = await grid();
    const alone = await snapshotOf({ ...scenario, params: { only: 'by_columns' } });
    assert.ok(alone.state.accesses >= CELLS && alone.state.accesses < CELLS + 10);
    assert.deepEqual(
      alone.profile.functions.map(({ name }) => name),
      ['by_columns'],
    );
    const [, start, size] = /^global\t(\d+)\t(\d+)\tvisits\t/m.exec(scenario.files['grid.symbols']);
    const from = alone.state.binary.base + Number(start);
    const range = `${from}..${from + Number(size)}`;
    const { profile, state } = await snapshotOf({ ...scenario, params: { range } });
    assert.deepEqual(
      profile.objects.map((it) => [it.name, it.accesses]),
      [['visits', state.accesses]],
    );
    await assertRefused(
      { ...scenario, params: { only: 'by_colums' } },
      /Did you mean "by_columns"/,
    );
    await assertRefused({ ...scenario, params: { only: 'fill', range } }, /none of its .* by fill/);
  });

  test("inlined library code counts for the user's line, and called code if asked", async () => {
    const [finds, clears] = ['finds', 'clears'].map((mark) => lineOf(LOOKUP, mark));
    const inlined = await traced('inlined', 'c++ -g -O2 lookup.cpp');
    const { profile } = await snapshotOf({ ...inlined, params: { only: 'look' } });
    assert.deepEqual([profile.lines[0].file, profile.lines[0].line], ['lookup.cpp', finds]);
    assert.ok(
      profile.lines[0].accesses > 15_000 && profile.lines.every((it) => it.file === 'lookup.cpp'),
    );
    assert.match(profile.functions[0].name, /^game::look/);

    const called = await traced('called', 'c++ -g -O0 lookup.cpp');
    const apart = (await snapshotOf(called)).profile;
    const charged = (await snapshotOf({ ...called, params: { calls: true } })).profile;
    assert.ok(apart.functions.some(({ name, misses }) => /^std::/.test(name) && misses > 500));
    assert.ok(
      at(charged, 'lookup.cpp', finds).misses > at(apart, 'lookup.cpp', finds).misses + 1000,
    );
    assert.ok(at(apart, 'lookup.cpp', clears).misses < 10);
    assert.ok(at(charged, 'lookup.cpp', clears).misses >= 1024);
  });

  test('a log of another program or another build is refused', async () => {
    const [movable, other] = [await grid(), await fixed()];
    await assertRefused({ ...movable, files: other.files }, /shows no code of fixed/);
    await assertRefused({ ...other, files: movable.files }, /shows no code of grid.*base=/);
    shop.write('src/edited.c', GRID['src/grid.c'].replace('row ^ column', 'row * column + 3'));
    shop.run('cc -g -O1 -fno-inline -fPIE -pie src/edited.c -o edited');
    const files = await binaryFiles(shop.path('edited'));
    await assertRefused({ ...movable, files }, /another build/);
  });

  test('any load address is found, also in a pinatrace and in a part of a log', async () => {
    const scenario = await grid();
    const { profile, state } = await snapshotOf({ ...scenario, params: { counting: 'cachelab' } });
    const [base, libraries] = [0x55d0c3a17000, 0x7f3c00000000];
    const moved = (hex) => {
      const [address, offset] = [
        Number.parseInt(hex, 16),
        Number.parseInt(hex, 16) - state.binary.base,
      ];
      return (offset >= 0 && offset < 0x20000 ? base + offset : libraries + address).toString(16);
    };
    const lackey = scenario.data.replace(/(?<=^I {2}|^ [LSM] )\w+/gm, moved);
    let code;
    const pin = lackey.split('\n').flatMap((line) => {
      const [, kind, address] = /^ ?([ILSM]) +(\w+),/.exec(line) ?? [];
      if (kind === 'I') code = address;
      return [...({ L: 'R', S: 'W', M: 'RW' }[kind] ?? '')].map(
        (it) => `0x${code}: ${it} 0x${address}\n`,
      );
    });
    for (const data of [lackey, pin.join('')]) {
      const found = await snapshotOf({ ...scenario, data, params: { counting: 'cachelab' } });
      assert.equal(found.state.binary.base, base);
      assert.deepEqual(found.profile.lines, profile.lines);
      assert.equal(found.state.binary.warning === null, data === lackey);
    }
    const tail = lackey.slice(lackey.indexOf('\nI', lackey.length * 0.6));
    assert.equal((await snapshotOf({ ...scenario, data: tail })).state.binary.base, base);

    const plain = { ...scenario, data: pin.join('').replace(/^\w+: /gm, '') };
    await assertRefused(plain, /position-independent.*base=/);
    const told = await snapshotOf({ ...plain, params: { base: `0x${base.toString(16)}` } });
    assert.equal(named(told.profile.objects, 'grid').accesses, 2 * CELLS);
    assert.match(told.caption, /names no instructions/);
  });

  test('a shared library is found in the log of a program that uses it', async () => {
    shop.write('user.c', 'int walk(void); int main(void) { return walk(); }');
    shop.run('cc -g -O1 -fno-inline -shared -fPIC -Dmain=walk src/grid.c -o libgrid.so');
    const data = shop.trace('user', 'cc user.c ./libgrid.so');
    const files = await binaryFiles(shop.path('libgrid.so'));
    const { profile } = await snapshotOf({ scene: 'trace', data, files });
    assert.equal(at(profile, 'grid.c', STRIDES).accesses, CELLS);
  });

  test('the binary stays through Embed and Compare, where each log finds its own', async () => {
    const [one, other] = [await grid(), await fixed()];
    const profiles = async (scenario) =>
      (await snapshotOf(scenario)).variants.map(({ profile }) => profile);
    const each = [(await snapshotOf(one)).profile, (await snapshotOf(other)).profile];
    const caches = { ...one, compare: 'cache=l1|4096,2,64' };
    const files = { a: one.data, b: other.data, ...other.files, ...one.files };
    const logs = { scene: 'trace', cache: one.cache, files, compare: 'data=a|b' };
    assert.deepEqual((await profiles(caches))[1], each[0]);
    assert.deepEqual(await profiles(logs), each);
    for (const scenario of [caches, logs]) {
      const stored = JSON.parse(JSON.stringify((await open(scenario)).standalone()));
      assert.deepEqual(await profiles(stored), await profiles(scenario));
      assert.equal((await open(stored)).engine.sourceText('walks.h'), GRID['src/walks.h']);
    }
    const nameless = { ...files, b: other.data.replace(/Command: .*/, '') };
    await assertRefused({ ...logs, files: nameless }, /^b: which of fixed and grid made this log/);
  });

  test('cachewalk profile prints three rankings, with the source if it is there', async () => {
    await Promise.all([grid(), fixed()]);
    const { stdout, stderr } = cachewalk(
      'profile',
      'grid.log',
      '--binary',
      'grid',
      '--cache',
      'l1',
    );
    assert.equal(stderr, '');
    assert.match(stdout, new RegExp(`9,216  src/grid.c:${STRIDES} +sum \\+= grid`));
    assert.match(stdout, /Simulated.*\bfunction\n.*by_columns.*global\n.*grid +long/s);
    const both = [
      'trace',
      '--data',
      'grid.log',
      '--data',
      'fixed.log',
      '--compare',
      'data=grid.log|fixed.log',
    ];
    const paired = cachewalk('run', ...both, '--binary', 'grid', '--binary', 'fixed');
    assert.deepEqual(
      JSON.parse(paired.stdout).variants.map(({ state }) => state.binary.name),
      ['grid', 'fixed'],
    );
    for (const [args, pattern] of [
      [['profile', 'grid.log'], /Add --binary/],
      [['profile', 'grid.log', '--binary', 'grid.log'], /is not a binary/],
      [['profile', 'grid.log', '--binary', 'gone'], /cannot read gone/],
      [['run', 'trace', '--binary', 'grid'], /goes with a trace/],
    ]) {
      const refused = cachewalk(...args);
      assert.equal(refused.status, 2);
      assert.match(refused.stderr, pattern);
    }
    shop.write('lost/lost.c', GRID['src/grid.c']);
    shop.trace('orphan', 'cc -g -I src lost/lost.c');
    rmSync(shop.path('lost/lost.c'));
    const lost = cachewalk('profile', 'orphan.log', '--binary', 'orphan');
    assert.match(lost.stderr, /without the source of lost\/lost.c/);
    assert.match(lost.stdout, new RegExp(`lost.c:${STRIDES}\n`));
  });
});
