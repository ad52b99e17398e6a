import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { wholeList } from '../../web/trace/list.ts';
import { assertRefused, needs, open, seeded, snapshotOf, stateOf } from './support.js';

const scene = 'trace';
const first = async (scenario) => (await snapshotOf({ scene, ...scenario })).cache.levels[0];

async function counts(scenario) {
  const { hits, misses, evictions } = await first(scenario);
  return [hits, misses, evictions];
}

/** An LRU cache as a list for each set, which also notes the lines that missed. */
function simulate(accesses, size, ways, line) {
  const sets = new Map();
  const missed = new Map();
  const total = [0, 0, 0];
  for (const [address, bytes] of accesses) {
    const last = (address + BigInt(bytes - 1)) / BigInt(line);
    for (let number = address / BigInt(line); number <= last; number++) {
      const index = number % BigInt(size / ways / line);
      const before = sets.get(index) ?? [];
      const hit = before.includes(number);
      total[hit ? 0 : 1]++;
      if (!hit && before.length === ways) total[2]++;
      if (!hit) missed.set(number * BigInt(line), (missed.get(number * BigInt(line)) ?? 0) + 1);
      sets.set(index, [number, ...before.filter((each) => each !== number)].slice(0, ways));
    }
  }
  return { total, missed };
}

// The worked example of the cache lab in Bryant and O'Hallaron's course, and its answer.
const LAB = ' L 10,1\n M 20,1\n L 22,1\n S 18,1\n L 110,1\n L 210,1\n M 12,1\n';

test('a modify is a load and then a store, as in the CS:APP cache lab', async () => {
  assert.deepEqual(await counts({ data: LAB, cache: '512,2,16' }), [4, 5, 2]);
  assert.deepEqual(await counts({ data: LAB, cache: '256,1,16' }), [4, 5, 3]);
  const { accesses, loads, stores } = await stateOf({ scene, data: LAB });
  assert.deepEqual([accesses, loads, stores], [9, 6, 3]);
});

test("the cache lab's rule ignores sizes, and its list tells each access", async () => {
  const params = { counting: 'cachelab', list: 'accesses' };
  const session = await open({ scene, data: LAB, cache: 's=4,E=1,b=4', params });
  const lines = [
    ...['L 10,1 miss', 'M 20,1 miss hit', 'L 22,1 hit', 'S 18,1 hit', 'L 110,1 miss eviction'],
    ...['L 210,1 miss eviction', 'M 12,1 miss eviction hit'],
  ];
  assert.deepEqual(session.snapshot().state.outcomes, lines);
  assert.match(session.snapshot().caption, /4 hits, 5 misses, 3 evictions/);
  await session.seek(2);
  assert.deepEqual(session.snapshot().state.outcomes, ['L 10,1 miss', 'M 20,1 miss']);
  assert.equal(session.engine.moment().listing.text, `${lines.join('\n')}\n`);
  const straddling = { data: ' L e,4\n L 10,1\n', cache: 's=4,E=1,b=4' };
  assert.deepEqual(await counts(straddling), [1, 2, 0]);
  assert.deepEqual(await counts({ ...straddling, params }), [0, 2, 0]);
});

test('a long list of accesses comes whole, and agrees with a plain simulation', async () => {
  const random = seeded(5);
  const made = Array.from({ length: 50_000 }, () => [
    'LSM'[random(3)],
    random(4096),
    1 + random(8),
  ]);
  const texts = made.map(([kind, at, size]) => `${kind} ${at.toString(16)},${size}`);
  const held = [];
  const touch = (at) => {
    const [set, line] = [(at >> 5) % 32, at >> 5];
    const before = held[set];
    held[set] = line;
    return before === line ? 'hit' : before === undefined ? 'miss' : 'miss eviction';
  };
  const expected = made.map(
    ([kind, at], i) => `${texts[i]} ${touch(at)}${kind === 'M' ? ` ${touch(at)}` : ''}\n`,
  );
  const params = { counting: 'cachelab', list: 'accesses' };
  const { engine } = await open({ scene, data: texts.join('\n'), cache: 's=5,E=1,b=5', params });
  assert.ok([...wholeList(engine)].join('') === expected.join(''));
});

test("blocks gain in the cache lab's cache only with 4-byte numbers", async () => {
  const misses = async (element, block) => {
    const params = { size: 32, element, block };
    return (await first({ ops: 'transpose', cache: 's=5,E=1,b=5', params })).misses;
  };
  assert.ok((await misses(8, 8)) > 0.9 * (await misses(8, 1)));
  for (const block of [1, 8]) {
    const accesses = [];
    for (let tile = 0; tile < (32 / block) ** 2; tile++) {
      for (let cell = 0; cell < block ** 2; cell++) {
        const row = Math.floor(tile / (32 / block)) * block + Math.floor(cell / block);
        const column = (tile % (32 / block)) * block + (cell % block);
        accesses.push(
          [BigInt(row * 128 + column * 4), 4],
          [BigInt(4096 + column * 128 + row * 4), 4],
        );
      }
    }
    assert.equal(await misses(4, block), simulate(accesses, 1024, 1, 32).total[1]);
  }
  assert.ok((await misses(4, 8)) < (await misses(4, 1)) / 3);
  assert.equal((await stateOf({ scene, ops: 'sum', params: { element: 4 } })).sum, (64 * 65) / 2);
});

test("reads Pin's traces and plain reads and writes, with sizes or without", async () => {
  for (const [data, format, expected] of [
    ['0x401136: W 0x103e\n0x40113a: R 0x1000\n0x40113a: R (nil)\n#eof\n', 'pin', [1, 2]],
    ['#\n# Pin\n0x401136: W 0x103e  8   0x5\n0x40113a: R 0x1040 16 0 0\n', 'pin', [1, 2]],
    ['W 0x103e\nr 0X1000\nR 0x1040', 'plain', [1, 2]],
    ['W 0x103e,10\nR 0x1047, 1\n', 'plain', [1, 2]],
  ]) {
    const { state, cache } = await snapshotOf({ scene, data, cache: 'l1' });
    assert.deepEqual([state.format, state.stores, state.skippedLines], [format, 1, 0], data);
    assert.deepEqual([cache.levels[0].hits, cache.levels[0].misses], expected, data);
  }
  assert.match((await snapshotOf({ scene, data: 'R 0x40\n' }, 1)).caption, /^Loads from 0x40/);
  await assertRefused({ scene, data: 'R 0x10\nR 16\nR 0x20\n' }, /line 2, "R 16": expected R or W/);
  await assertRefused({ scene, data: 'R 0x10\nR 0x10,4\n' }, /line 2.*on every line, or on none/);
  await assertRefused({ scene, data: '0x1: R 0x10\n0x1: X 0x10\n' }, /line 2.*an instruction/);
});

test('a range keeps its accesses from the start up to the end, with their lines', async () => {
  const params = { range: '0x12..0x110', list: 'accesses' };
  const session = await open({ scene, data: LAB, cache: 's=4,E=1,b=4', params });
  const { outcomes, leftOut } = session.snapshot().state;
  assert.deepEqual(outcomes, ['M 20,1 miss hit', 'L 22,1 hit', 'S 18,1 miss', 'M 12,1 hit hit']);
  assert.equal(leftOut, 3);
  await session.seek(5);
  assert.equal(session.snapshot().source.line, 7);
  const copied = {
    data: '0 9000\n1 1000\n4 1000\n0 9000\n1 1000\n',
    params: { range: '0..0x2000' },
  };
  assert.equal((await snapshotOf({ scene, ...copied }, 1)).cache.levels[0].writeBacks, 0);
  assert.equal((await snapshotOf({ scene, ...copied }, 2)).cache.levels[0].writeBacks, 1);
  for (const [given, pattern] of [
    [{ range: '0x20..0x10' }, /first address and the one after the last/],
    [{ range: 'ff..100' }, /range=0x/],
    [{ range: '0x900..0xa00' }, /none of its 9 accesses lies in 0x900..0xa00/],
    [{ only: 'main' }, /needs the binary/],
  ]) {
    await assertRefused({ scene, data: LAB, params: given }, pattern);
  }
});

test('a random 64-bit log gives the counts and the worst lines of a plain simulation', async () => {
  const random = seeded(3);
  const bases = [0x108000n, 0x1ffeffff00n, 0xffffffffff600000n];
  const accesses = Array.from({ length: 5000 }, () => [
    bases[random(3)] + BigInt(random(1 + random(900))),
    1 << random(6),
  ]);
  const data = accesses
    .map(([at, size]) => ` ${'LS'[size % 2]} ${at.toString(16)},${size}\n`)
    .join('');
  for (const spec of [
    [32, 1, 8],
    [128, 4, 8],
    [1024, 1, 32],
    [768, 3, 64],
  ]) {
    const { total, missed } = simulate(accesses, ...spec);
    const session = await open({ scene, data, cache: spec.join() });
    const { hits, misses, evictions } = session.snapshot().cache.levels[0];
    assert.deepEqual([hits, misses, evictions], total);
    // Going back and forth must not count a miss twice.
    await session.seek(7);
    await session.seek('end');
    const worst = [...missed].sort((a, b) => b[1] - a[1] || Number(a[0] - b[0])).slice(0, 20);
    assert.deepEqual(
      session.variants[0].instance.moment().listing.text.trim().split('\n').slice(1),
      worst.map(([line, count]) => `line,0x${line.toString(16)},${count}`),
    );
  }
});

test('memory at address 0 is drawn', async () => {
  const [{ instance }] = (await open({ scene, data: ' L 0,1\n' })).variants;
  const { shapes } = instance.draw('memory', { width: 800, height: 200 });
  assert.equal(shapes.filter((shape) => shape.text === '0x0').length, 1);
});

test('instruction fetches count only when asked, and name the code that misses', async () => {
  const data = 'I  00400500,4\n L 1000,8\nI  00400504,4\n L 1008,8\n S 2000,8\n S 3000,8\n';
  const session = await open({ scene, data, cache: 'l1' });
  assert.equal(session.snapshot().state.accesses, 4);
  const { text } = session.variants[0].instance.moment().listing;
  assert.match(text, /instruction,0x400504,2\ninstruction,0x400500,1\n$/);
  const state = await stateOf({ scene, data, params: { instructions: true } });
  assert.deepEqual([state.accesses, state.instructions], [6, 2]);
});

test('the same log reads alike however it was saved', async () => {
  const expected = await counts({ data: LAB, cache: '512,2,16' });
  for (const data of [
    `\uFEFF${LAB.replaceAll('\n', '\r\n')}`,
    LAB.replaceAll('\n', '\r'),
    LAB.replaceAll(' ', '\t').replaceAll(',', ', ').trim(),
    LAB.replace(/^ (.) /gm, '\n$1 0x').replaceAll(',1', ',1  '),
    `==9== Lackey, an example Valgrind tool\n--9-- warning\nSB 0401ab70\n${LAB}==9== Exit code: 0\n`,
  ]) {
    assert.deepEqual(await counts({ data, cache: '512,2,16' }), expected, data);
    assert.equal((await stateOf({ scene, data })).skippedLines, 0);
  }
});

test("the program's own output and a last line that is cut off are left out, and reported", async () => {
  const { state, caption } = await snapshotOf({ scene, data: `${LAB}I am done\n1 2\n L 1ffe` });
  assert.deepEqual([state.accesses, state.skippedLines, state.cutOff], [9, 2, true]);
  assert.match(caption, /2 lines without an access, starting at line 8.*cut off/);
});

test('reads both forms of din, with word accesses', async () => {
  const data = '2 400\n0 103e first\n1 0x1000\n3 1000\nr 103e 4\nw 2000 80\n';
  const { state, cache } = await snapshotOf({ scene, data, cache: 'l1' });
  assert.deepEqual([state.format, state.loads, state.stores], ['din', 3, 2]);
  assert.deepEqual([cache.levels[0].hits, cache.levels[0].misses], [3, 4]);
});

test('a copy-back writes its changed line once, at every level, and keeps it', async () => {
  for (const data of [
    '1 1000\n1 2000\n4 1008\n4 1008\n4 3000\n0 1000\n',
    'w 1000 4\nw 2000 4\nr 1000 4\nc 1008 4\n',
  ]) {
    const { levels } = (await snapshotOf({ scene, data, cache: 'skylake' })).cache;
    assert.deepEqual([levels[0].hits, levels[0].misses], [1, 2]);
    assert.deepEqual(
      levels.map((level) => level.writeBacks),
      [1, 1, 1],
    );
  }
  await assertRefused({ scene, data: 'r 10 4\nc 0 0\n' }, /line 2.*one line at a time/);
});

test('extended din takes upper-case letters, also those that Lackey has', async () => {
  for (const data of ['i 400 4\nw 10 4\nc 10 4\nr 10 4\nm 80 8\n', 'm 80 8\nr 10 4\n']) {
    const expected = await snapshotOf({ scene, data });
    assert.deepEqual(await snapshotOf({ scene, data: data.toUpperCase() }), expected);
  }
});

test('a first use after a flush is not called the first of all', async () => {
  const run = { scene, ops: 'read 0x40; flush; read 0x40' };
  assert.match((await snapshotOf(run, 1)).caption, /Nothing has used its line yet/);
  assert.match((await snapshotOf(run)).caption, /used its line since the cache was emptied/);
});

test('the params show the order and the block of the walk in progress', async () => {
  const session = await open({ scene, ops: 'sum across; transpose 4; sum' });
  const shown = [];
  for (const op of session.timeline.ops) {
    await session.seek(op.start + 1);
    const { order, block } = session.variants[0].instance.moment().params;
    shown.push(`${order} ${block}`);
  }
  assert.deepEqual(shown, ['columns 1', 'rows 4', 'rows 1']);
});

test('the params on show are those that the walk uses, also when one is compared', async () => {
  const ops = 'sum; sum rows; sum columns; sum across; set order=columns block=2; sum across';
  for (const compare of [undefined, 'order=rows,columns', 'block=1,4']) {
    const session = await open({ scene, ops: `${ops}; transpose; transpose 4`, compare });
    for (const op of session.timeline.ops.filter(({ text }) => !text.startsWith('set'))) {
      // The fifth cell of a walk tells its order, and which block it has.
      await session.seek(op.start + 5);
      for (const { instance, label } of session.variants) {
        const { params, caption } = instance.moment();
        const byBlock = { 1: '[0][4]', 2: '[0][2]', 4: '[1][0]' }[params.block];
        const byOrder = params.order === 'rows' ? '[0][4]' : '[4][0]';
        const cell = op.text.startsWith('sum') ? byOrder : byBlock;
        assert.ok(caption.includes(`matrix${cell}`), `${label} ${op.text}: ${caption}`);
      }
    }
  }
});

test('the cache pane lists the set of the access that it explains, and a pinned one', async () => {
  // The first line misses in set 63, and the second, which is touched last, hits in set 0.
  const session = await open({ scene, data: ' L 1000,4\n L ffe,4\n', cache: 'l1' });
  await session.seek(2);
  const setsOf = (pin) =>
    session.variants[0].instance
      .draw('cache', { width: 330, height: 300, pin })
      .shapes.flatMap(({ text }) => /^set (\d+)$/.exec(text)?.[1] ?? []);
  const [accessed, ...listed] = setsOf();
  assert.equal(accessed, '63');
  assert.ok(listed.length < 64 && listed.includes('63'), `${listed}`);
  const withPin = setsOf({ address: 10n * 64n, size: 1 }).slice(1);
  assert.ok(withPin.includes('63') && withPin.includes('10'), `${withPin}`);
});

test('a short log is its own source', async () => {
  const session = await open({ scene, data: `# a comment\n${LAB}` });
  await session.seek(4);
  const { file, line } = session.snapshot().source;
  assert.equal(session.variants[0].instance.sourceText(file).split('\n')[line - 1], ' L 22,1');
});

test('bad input is refused with its cause and place', async () => {
  for (const [data, pattern] of [
    [`${LAB} L 7ff0zz,8\n`, /line 8, "L 7ff0zz,8": expected/],
    [' L 10000000000000000,8\n', /line 1.*expected/],
    [' L 10,0\n', /line 1.*from 1 to 4,096/],
    [' L ffffffffffffffff,8\n', /last 64 KiB/],
    ['0 100\nzero 200\n0 300\n', /line 2, "zero 200"/],
    ['0 100\nv 0 0\n', /line 2.*invalidate/],
    ['==1== Lackey, an example Valgrind tool\n', /--trace-mem=yes/],
    ['I  400,4\n', /instructions=true/],
    ['x,y\n1,2\n', /no accesses/],
  ]) {
    await assertRefused({ scene, data }, pattern);
  }
  await assertRefused({ scene, ops: 'stride 12 4' }, /multiple of 8/);
  await assertRefused({ scene, ops: 'read 0xzz' }, /not an address/);
});

test('rows miss once a line and columns every time, for the same sum', async () => {
  for (const [order, misses] of [
    ['rows', 8],
    ['columns', 64],
  ]) {
    const { state, cache } = await snapshotOf({ scene, ops: `sum ${order}` });
    assert.deepEqual([state.sum, cache.levels[0].misses], [(64 * 65) / 2, misses]);
  }
});

test('a power-of-two stride causes conflict misses that one line of padding removes', async () => {
  const run = { ops: 'stride 256 4', cache: '512,2,64' };
  const { compulsory, capacity, conflict } = await first(run);
  assert.deepEqual([compulsory, capacity, conflict], [4, 0, 8]);
  assert.equal((await first({ ...run, params: { padding: 8 } })).misses, 4);
});

test('blocks transpose any size of matrix, and leave only compulsory misses', async () => {
  assert.equal((await first({ ops: 'transpose 1', cache: '256,8,32' })).misses, 16 + 64);
  assert.equal((await first({ ops: 'transpose 4', cache: '256,8,32' })).misses, 16 + 16);
  const session = await open({ scene, params: { size: 5 }, ops: 'transpose 3' });
  const { instance } = session.variants[0];
  const last = BigInt(instance.moment().access.address);
  const cells = new Float64Array(instance.bytes({ address: last - 24n * 8n, size: 200 }).buffer);
  assert.deepEqual(
    [...cells],
    Array.from({ length: 25 }, (_, i) => (i % 5) * 5 + Math.floor(i / 5) + 1),
  );
});

test('the race fits as many hits as the latencies allow into one trip to RAM', async () => {
  for (const [cache, hits] of [
    ['skylake', 61],
    ['m1', 103],
    ['512,2,64,5+memory=100', 20],
  ]) {
    const { levels } = (await snapshotOf({ scene, ops: 'race', cache })).cache;
    assert.deepEqual([levels[0].hits, levels.at(-1).misses], [hits, 2]);
  }
});

test(
  "comes within 3 % of Cachegrind's D1 misses on a real program",
  needs('valgrind'),
  async (t) => {
    const folder = mkdtempSync(join(tmpdir(), 'cachewalk-'));
    t.after(() => rmSync(folder, { recursive: true }));
    const random = seeded(1);
    const input = Array.from({ length: 200 }, () => `${random(1e6)}\n`).join('');
    const valgrind = (log, ...options) => {
      const env = { PATH: process.env.PATH, LC_ALL: 'C' };
      execFileSync('valgrind', [`--log-file=${log}`, ...options, 'sort'], {
        cwd: folder,
        input,
        env,
      });
      return readFileSync(join(folder, log), 'utf8');
    };
    const data = valgrind('lackey', '--tool=lackey', '--trace-mem=yes');
    for (const cache of ['32768,8,64', '4096,2,64']) {
      const report = valgrind('report', '--tool=cachegrind', '--cache-sim=yes', `--D1=${cache}`);
      const theirs = Number(/D1 {2}misses: +([\d,]+)/.exec(report)[1].replaceAll(',', ''));
      const { misses } = await first({ data, cache });
      t.diagnostic(`${cache}: ${misses} against ${theirs}`);
      assert.ok(
        theirs > 1000 && Math.abs(misses / theirs - 1) < 0.03,
        `${misses} against ${theirs}`,
      );
    }
  },
);

test('ten million accesses load with progress, and can be sought and drawn', async () => {
  // Each sweep reads 1,250 lines, eight times each, which is more than the cache holds.
  const sweep = Array.from(
    { length: 10_000 },
    (_, i) => ` L ${(0x4a00000 + i * 8).toString(16)},8\n`,
  );
  const shares = [];
  const session = await open(
    { scene, data: sweep.join('').repeat(1000), cache: 'l1' },
    { onProgress: (share) => shares.push(share) },
  );
  assert.equal(session.snapshot().state.accesses, 10_000_000);
  assert.equal(session.snapshot().cache.levels[0].misses, 1_250_000);
  assert.ok(shares.some((share) => share > 0.1 && share < 0.9));
  await session.seek(5_000_001);
  assert.equal(session.snapshot().cache.levels[0].misses, 625_001);
  const { shapes } = session.variants[0].instance.draw('structure', { width: 830, height: 330 });
  assert.ok(shapes.length < 500 && shapes.some((shape) => shape.text === '0x4a00000'));
});

test('a long trace can be cancelled before it is read, and its faults keep their line', async () => {
  const data = `${' L 4a00000,8\r\n'.repeat(4_000_000)} L 4a0000g,8\n`;
  await assertRefused({ scene, data }, /line 4000001, "L 4a0000g,8"/);
  const stop = new AbortController();
  const task = { signal: stop.signal, onProgress: () => stop.abort() };
  await assert.rejects(open({ scene, data }, task), { name: 'AbortError' });
});

test('text of any script reaches the engine whole, wherever it is cut into pieces', async () => {
  for (const lead of ['#', '# ']) {
    const data = `${lead}${'😀'.repeat(50_000)}\n L 10,4\n`;
    const session = await open({ scene, data });
    assert.ok(session.variants[0].instance.sourceText('trace') === data, `after "${lead}"`);
  }
});
