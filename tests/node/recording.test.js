import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Flag } from '../../web/engine/display-list.ts';
import { assertRefused, needs, open, snapshotOf, stateOf } from './support.js';
import { folder } from './work-folder.js';

const scene = 'recording';
const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const FIXTURE = readFileSync(fromRoot('tests/fixtures/recording-1.cwr'), 'utf8');
const COMPILER = process.env.CXX ?? 'c++';

/** Builds a program, and returns a way to run it and read what it recorded. */
function build(source, ...flags) {
  const program = join(folder, source.replace(/\W/g, '-'));
  const strict = ['-Wall', '-Wextra', '-Wshadow', '-Wconversion', '-pedantic', '-Werror'];
  execFileSync(COMPILER, [...strict, ...flags, fromRoot(source), '-o', program]);
  return (...args) => {
    const { status, stderr } = spawnSync(program, [`${program}.cwr`, ...args], {
      encoding: 'utf8',
    });
    return { status, stderr, data: readFileSync(`${program}.cwr`, 'utf8') };
  };
}

async function everyStep(scenario, pick) {
  const session = await open({ scene, ...scenario });
  const seen = [];
  for (let step = 0; step <= session.steps; step++) {
    await session.seek(step);
    seen.push(pick(session.snapshot(), session.variants[0].instance));
  }
  return seen;
}

const sourceLine = ({ source }, instance) =>
  instance.sourceText(source.file).split('\n')[source.line - 1];

test(
  'the worked example opens with its fields, values, captions, source and cache',
  needs(COMPILER),
  async () => {
    const { status, data } = build('native/record/example.cpp', '-std=c++17')();
    assert.equal(status, 0);
    const session = await open({ scene, data, cache: 'l1' });
    assert.equal(session.snapshot().cache.levels[0].misses, 6 + 1);
    assert.deepEqual(session.snapshot().state.regions[1].elements, [34, 6, 19, 24, 2, 84, 29, 64]);
    await session.seek(2);
    const snapshot = session.snapshot();
    assert.match(snapshot.caption, /^The bat is poisoned, and has 9 health left\.$/);
    assert.match(sourceLine(snapshot, session.variants[0].instance), /step\("poison", enemy\.name/);
    const { address, elements } = snapshot.state.regions[0];
    assert.deepEqual(elements[1], {
      name: 'bat',
      x: 7,
      y: 2.5,
      target: address,
      health: 9,
      alive: 1,
    });
    assert.equal(elements[2].health, 25);

    // The tour is this very program's recording, but for where the loader put it.
    const story = (each, instance) => [
      each.caption,
      sourceLine(each, instance),
      JSON.stringify(each.state).replace(/0x\w{4,}/g, ''),
    ];
    assert.deepEqual(
      await everyStep({ cache: 'l1' }, story),
      await everyStep({ data, cache: 'l1' }, story),
    );
  },
);

test(
  "the header's probe runs one of our own structures, and survives a crash",
  needs(COMPILER),
  async () => {
    const flags = [
      '-std=c++20',
      '-pthread',
      '-fsanitize=address,undefined',
      `-I${fromRoot('native')}`,
    ];
    const run = build('tests/native/record/recorded_program.cpp', ...flags);
    const { status, stderr, data } = run();
    assert.equal(status, 0, stderr);
    const steps = await everyStep({ data }, (snapshot) => snapshot);
    const numbers = ({ state }) => state.regions.filter(({ name }) => name === 'numbers');
    assert.deepEqual(
      numbers(steps[4]).map(({ elements }) => elements),
      [[0, 10, 20, 30]],
    );
    assert.deepEqual(
      numbers(steps[5]).map(({ elements }) => elements),
      [[0, 10, 20, 30, 40, 0, 0, 0]],
    );
    assert.equal(BigInt(numbers(steps[5])[0].address) % 64n, 0n);
    assert.deepEqual(steps[6].state.values, [
      '-3',
      '0.5',
      '1',
      'a\tb\\n\n敵',
      '0x0',
      '18446744073709551615',
    ]);
    assert.equal(steps[6].state.accesses, steps[5].state.accesses + 2 + 3);
    assert.deepEqual(
      [steps[7].event, steps[7].state.regionCount, steps[7].state.counters[2]],
      ['end', 0, 5],
    );

    const crashed = await snapshotOf({ scene, data: run('crash').data });
    assert.deepEqual([crashed.steps, crashed.state.cutOff], [6, true]);
  },
);

test(
  'values are recorded and shown as they are, and null is no crash',
  needs(COMPILER),
  async () => {
    const flags = ['-std=c++17', '-fsanitize=address,undefined', `-I${fromRoot('native')}`];
    const { status, stderr, data } = build('tests/native/record/awkward_values.cpp', ...flags)();
    assert.equal(status, 0, stderr);
    const session = await open({ scene, data });
    await session.seek(2);
    assert.deepEqual(
      session.snapshot().state.values,
      '0.1 0.30000000000000004 0.33333334 \\x0a \\ abc 66'.split(' '),
    );
    await session.seek(1);
    assert.match(session.snapshot().caption, /^1234568\.75 and 1234568\.75, grade B, for null\./);
    const textsIn = (pane, width) =>
      session.variants[0].instance
        .draw(pane, { width, height: 400 })
        .shapes.map(({ text }) => text);
    for (const width of [330, 800]) {
      const texts = textsIn('structure', width);
      assert.equal(texts.filter((text) => text === '1234568.75').length, 2);
      assert.ok(texts.includes('0.33333334') && texts.includes('~0.333333'), texts.join(' '));
    }
    const inMemory = textsIn('memory', 1000);
    assert.ok(inMemory.includes('1234568.75') && inMemory.includes('1.23e6'), inMemory.join(' '));
  },
);

test('a version 1 recording gives the events and states that it always gave', async () => {
  const expected = JSON.parse(readFileSync(fromRoot('tests/fixtures/recording-1.json'), 'utf8'));
  assert.deepEqual(await everyStep({ data: FIXTURE }, ({ event }) => event), expected.events);
  assert.deepEqual(await stateOf({ scene, data: FIXTURE }), expected.state);
});

test('regions that point to others of their type are drawn as a list', async () => {
  const [{ instance }] = (await open({ scene, data: FIXTURE })).variants;
  const { shapes } = instance.draw('structure', { width: 800, height: 300 });
  const [first, second] = ['"敵"', '"root"'].map((name) =>
    shapes.find(({ text }) => text === name),
  );
  assert.ok(first.y === second.y && first.x < second.x);
  const isLink = ({ flags, x, w }) =>
    flags & Flag.arrow && x > first.x && w > 0 && x + w < second.x;
  assert.equal(shapes.filter(isLink).length, 1);
  assert.ok(shapes.some(({ text }) => text === '18446744073709551615'));
});

test('fields of different regions differ in colour while there are enough colours', async () => {
  const session = await open({ scene });
  await session.seek(session.steps);
  const { shapes } = session.variants[0].instance.draw('structure', { width: 900, height: 400 });
  const cells = shapes.filter(({ bytes, text }) => bytes > 0 && text !== '');
  // The six fields of an enemy, and the array of healths.
  assert.equal(new Set(cells.map(({ fill }) => fill)).size, 7);
});

test('a recording that is cut off opens up to the cut, and says so', async () => {
  const data = FIXTURE.slice(0, FIXTURE.indexOf('\tpush\t1') + 4);
  const { event, steps, caption, state } = await snapshotOf({ scene, data });
  assert.deepEqual([event, steps, state.cutOff], ['cut-off', 2, true]);
  assert.match(caption, /cut off here, after 1 step:/);
  assert.match((await snapshotOf({ scene, data }, 'start')).caption, /cut off/);
});

test('it reads alike however it was saved', async () => {
  const expected = await stateOf({ scene, data: FIXTURE });
  for (const data of [
    `\uFEFF${FIXTURE.replaceAll('\n', '\r\n')}`,
    FIXTURE.replaceAll('\n', '\r'),
    FIXTURE.replaceAll('\n', '  \n'),
    `\n${FIXTURE.replace(/\t+$/gm, '').replaceAll('\n', '\n\n').trim()}`,
  ]) {
    assert.deepEqual(await stateOf({ scene, data }), expected);
  }
});

test('a newer version, another kind of file and broken rows are refused with the cause', async () => {
  await assertRefused(
    { scene, data: 'cachewalk-recording 2\nnew\n' },
    /version 2.*newer Cachewalk/,
  );
  await assertRefused({ scene, data: ' L 10,1\n' }, /line 1: a recording begins with/);
  await assertRefused(
    { scene, data: `cachewalk-recording 1\nbroken${'\n'.repeat(10_000_000)}` },
    /limited to 10,000,000 lines/,
  );
  await assertRefused({ scene, params: { region: 'enemy' } }, /Choose from: enemies, healths/);
  for (const [rows, pattern] of [
    ['field\t2\t4\t1\tsigned\tx', /line 3: the field ends beyond/],
    ['region\t0x40\t1\t2\ta\t00', /line 3: the region has 8 bytes, but the row holds 1/],
    ['region\t0x40\t1\t1000000000\ta\t00', /line 3: regions are limited to 64 MiB/],
    ['read\t64\t00', /line 3: "64" is not an address/],
    ['read 0x40 00', /line 3: .*tabs/],
    ['step\t1\t1\tgo', /line 3: "1" is not a whole number from 0 to 0/],
    ['end\nread\t0x40\t00', /line 4: there is more after "end"/],
  ]) {
    await assertRefused(
      { scene, data: `cachewalk-recording 1\ntype\t1\t4\tT\n${rows}\nend\n` },
      pattern,
    );
  }
});

test('a long recording is sought exactly, across its keyframes', async () => {
  const hex = (value) => Buffer.from(Uint32Array.of(value).buffer).toString('hex');
  const rows = Array.from(
    { length: 20_000 },
    (_, i) => `write\t0x40\t${hex(i + 1)}\nstep\t0\t0\tadd\n`,
  );
  const head =
    'cachewalk-recording 1\ntype\t1\t4\t\nfield\t0\t4\t1\tunsigned\t\nregion\t0x40\t1\t1\tn\t00000000\n';
  const session = await open({ scene, data: `${head}${rows.join('')}end\n` });
  for (const step of [19_999, 0, 1025, 12_345, 1024, 20_000]) {
    await session.seek(step);
    assert.deepEqual(session.snapshot().state.regions[0].elements, [step]);
  }
});

test('a long recording is read with progress, can be cancelled, and its faults keep their line', async () => {
  const rows = 'read\t0x40\t00\n'.repeat(3_000_000);
  const data = `cachewalk-recording 1\n${rows}broken\nend\n`;
  const shares = [];
  const onProgress = (share) => shares.push(share);
  await assert.rejects(open({ scene, data }, { onProgress }), /line 3000002: "broken"/);
  // The first half of loading is the copy into the module, and the second is the reading.
  assert.ok(
    shares.some((share) => share > 0.55 && share < 1),
    `${shares}`,
  );
  const stop = new AbortController();
  const task = { signal: stop.signal, onProgress: (share) => share > 0.55 && stop.abort() };
  await assert.rejects(open({ scene, data }, task), { name: 'AbortError' });
});
