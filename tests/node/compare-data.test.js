// `compare: "data=a|b"`: two files side by side, in every scene that takes data.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Session } from '../../web/engine/session.ts';
import { fieldsOf, writeAddress } from '../../web/player/address.ts';
import { readAddress, scenarioIn } from '../../web/player/read-address.ts';
import { assertRefused, open, scenesUnderTest, snapshotOf, withoutCompiler } from './support.js';
import { cachewalk, write } from './work-folder.js';

const outcome = ({ state, cache, steps }) => ({ state, cache, steps });
const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
const trace = (count, stride) =>
  lines(count, (at) => ` L ${(0x400000 + at * stride).toString(16)},4`);
const RECORDING = readFileSync('tests/fixtures/recording-1.cwr', 'utf8');
const points = (count) => `x,y\n${lines(count, (at) => `${(at * 37) % 90},${(at * 53) % 70}`)}`;

/** By reader or scene: a short file and a longer one. */
const PAIRS = {
  keys: [lines(3, (at) => at * 8), lines(20, (at) => at * 3)],
  points: [points(5), points(30)],
  graph: ['digraph { a -> b }', 'digraph { a -> c; c -> d; a -> e; e -> d; d -> f }'],
  declarations: ['struct A { char c; double d; };', 'struct B { int i; char c; long l; char e; };'],
  hierarchy: ['struct A {}; struct B : A {};', 'struct A {}; struct B : A {}; struct C : B {};'],
  trace: [trace(8, 4), trace(50, 64)],
  recording: [`${RECORDING.slice(0, RECORDING.indexOf('region\t0x55d000000070'))}end\n`, RECORDING],
};

for (const { id, input } of scenesUnderTest()) {
  if (input === '' || input === 'program') continue;
  test(`${id}: each compared file ends as it does alone, also when it is stored`, async () => {
    const [short, long] = PAIRS[id] ?? PAIRS[input];
    const alone = [];
    for (const data of [short, long]) alone.push(await open({ scene: id, data }));
    const [one, two] = alone.map((each) => outcome(each.snapshot()));
    assert.notDeepEqual(one, two);
    const files = { short, long };
    for (const [compare, expected] of [
      ['data=short|long', [one, two]],
      ['data=long|short', [two, one]],
    ]) {
      const session = await open({ scene: id, files, compare });
      assert.deepEqual(session.snapshot().variants.map(outcome), expected);
      const stored = session.standalone();
      if (input !== 'text')
        for (const text of Object.values(stored.files)) assert.match(text, /^#cachewalk /);
      const again = await open(
        scenarioIn(await readAddress(await writeAddress(fieldsOf(stored)), [])),
      );
      assert.deepEqual(again.snapshot().variants.map(outcome), expected);
      const picture = ({ instance }) =>
        instance.draw('structure', { width: 600, height: 400 }).shapes;
      const own = compare.includes('=long') ? again.variants.toReversed() : again.variants;
      assert.deepEqual(
        own.map(picture),
        alone.map(({ variants }) => picture(variants[0])),
      );
    }
  });
}

test('the first name may stand for `data`, and the files stay when nothing is compared', async () => {
  const [short, long] = PAIRS.trace;
  const scenario = { scene: 'trace', data: short, files: { b: long }, compare: 'data=a|b' };
  const accesses = ({ cache }) => cache.levels[0].accesses;
  const { variants } = await snapshotOf(scenario);
  assert.deepEqual(
    variants.map((each) => [each.variant, accesses(each)]),
    [
      ['data=a', 8],
      ['data=b', 50],
    ],
  );
  const both = await open({ scene: 'trace', files: { a: short, b: long }, compare: 'data=b|a' });
  assert.equal(fieldsOf(both.scenario).data, undefined, 'a link holds each file once');
  const off = await open({ ...both.scenario, compare: '' });
  assert.equal(accesses(off.snapshot()), 50);
  assert.deepEqual(off.scenario.files, { a: short, b: long });
});

test('a mistake names the file', async () => {
  const files = { 'a.dot': 'digraph { a -> b }', 'b.dot': 'digraph { a -> c }' };
  const graphs = { scene: 'kahn', files, compare: 'data=a.dot|b.dot' };
  const unknown = /unknown file to compare "c\.dot".*Choose from: a\.dot, b\.dot\./;
  await assertRefused({ ...graphs, compare: 'data=a.dot|c.dot' }, unknown);
  await assertRefused({ ...graphs, compare: 'data=c.dot|b.dot' }, unknown);
  await assertRefused({ ...graphs, data: 'digraph { z }', compare: 'data=c.dot|b.dot' }, unknown);
  await assertRefused({ ...graphs, files: {} }, /"a\.dot".*No files were given/);
  await assertRefused({ ...graphs, compare: 'data=a.dot|a.dot' }, /"a\.dot" is named twice/);
  await assertRefused(
    { ...graphs, files: { ...files, 'b.dot': 'digraph { a -> }' } },
    /^b\.dot, line 1/,
  );
  const broken = { good: RECORDING, bad: RECORDING.replace('count\t0\t1', 'nonsense') };
  await assertRefused({ scene: 'recording', files: broken, compare: 'data=good|bad' }, /^bad[,:] /);
  await assertRefused({ ...graphs, scene: 'false-sharing' }, /takes no data/);
});

const PROGRAMS = {
  'size.h': '#define SIZE 4\nint twice(int n);\n',
  'twice.c': 'int twice(int n) { return 2 * n; }\n',
  'plain.c':
    '#include "size.h"\nint main(void) {\n  int class = twice(SIZE);\n  return class;\n}\n',
  'loop.cpp': `extern "C" {
#include "size.h"
}
int main() {
  auto sum = 0;
  for (int i = 0; i < SIZE; ++i)
    sum += twice(i);
  return sum;
}`,
};
const exits = (session) => session.snapshot().variants.map(({ state }) => state.exit);

test('C, C++ and a compiled program run side by side, sharing the other files', async () => {
  const third = { scene: 'program', data: 'int main() { return N; }' };
  const built = await open({ ...third, params: { defines: 'N=5', optimise: 2 } });
  const files = { ...PROGRAMS, 'five.cwp': built.standalone().data };
  const compare = 'data=plain.c|loop.cpp|five.cwp';
  const session = await open({ scene: 'program', files, compare, params: { defines: 'N=6' } });
  assert.deepEqual(exits(session), [8, 12, 5]);
  const mains = session.variants.map(({ instance }) => instance.sourceText(instance.mainFile()));
  assert.deepEqual(mains, [files['plain.c'], files['loop.cpp'], third.data]);
  await session.seek('@7:2');
  assert.equal(session.snapshot().variants[1].state.stack[0].variables.sum, 2);
  await assert.rejects(session.seek('@7:9'), /line 7 of each program does not run 9 times/);

  assert.deepEqual(exits(await Session.open(withoutCompiler, session.standalone())), [8, 12, 5]);
  const off = await open({ ...session.scenario, compare: '' });
  assert.equal(off.snapshot().state.exit, 8);
  assert.match(off.notes.join(), /loop\.cpp: it has a main of its own/);
});

test('an error in one program names that program', async () => {
  const compared = (text) => ({
    scene: 'program',
    files: { ...PROGRAMS, 'loop.cpp': '', 'b.cpp': text },
    compare: 'data=plain.c|b.cpp',
  });
  await assertRefused(compared('int main() {\n  return x;\n}'), /^b\.cpp:2:10: error: .*'x'/);
  await assertRefused(compared('int other() { return 1; }'), /^b\.cpp:1:1: .*no function main/);
});

test('a source whose main is behind #ifdef is still linked', async () => {
  const library = `${PROGRAMS['twice.c']}#ifdef TEST\nint main(void) { return 0; }\n#endif\n`;
  const files = { 'size.h': PROGRAMS['size.h'], 'twice.c': library };
  const scenario = { scene: 'program', data: PROGRAMS['plain.c'], params: { language: 'c' } };
  assert.equal((await snapshotOf({ ...scenario, files })).state.exit, 8);
});

function runWith(files, ...args) {
  write(files);
  return cachewalk(...args);
}

test('the command compares files by name or by path, and says what is missing', () => {
  const files = { 'old/t.log': PAIRS.trace[0], 'new/t.log': PAIRS.trace[1], 'u.log': trace(3, 4) };
  const run = (...args) => runWith(files, 'run', 'trace', '--data', 'old/t.log', ...args);
  const accesses = ({ stdout }) =>
    JSON.parse(stdout).variants.map(({ cache }) => cache.levels[0].accesses);
  assert.deepEqual(accesses(run('--data', 'u.log', '--compare', 'data=u.log|t.log')), [3, 8]);
  const byPath = run('--data', 'new/t.log', '--compare', 'data=old/t.log|new/t.log');
  assert.deepEqual(accesses(byPath), [8, 50]);
  for (const [args, message] of [
    [['--data', 'u.log'], /--compare "data=old\/t\.log\|u\.log"/],
    [['--data', 'u.log', '--compare', 'data=v.log|u.log'], /"v\.log".*old\/t\.log, u\.log/],
    [['--data', 'new/t.log', '--compare', 'data=t.log|u.log'], /both .* are called t\.log/],
  ]) {
    const { status, stderr } = run(...args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test('profile gives each compared program its own table, at its own paths', () => {
  const sum = (step) =>
    `#include "n.h"\nint a[N];\nint main(void) {\n  for (int i = 0; i < N; i += ${step})\n    a[i] = i;\n}\n`;
  const files = { 'src/n.h': '#define N 256\n', 'src/all.c': sum(1), 'src/some.c': sum(64) };
  const { stdout, stderr } = runWith(
    files,
    'profile',
    'src/all.c',
    'src/some.c',
    '--compare',
    'data=all.c|some.c',
  );
  const [, all, some] = stdout.split(/^== data=.* ==$/m);
  assert.match(all ?? stderr, /256 +src\/all\.c:5/);
  assert.match(some, / 4 +src\/some\.c:5/);
});
