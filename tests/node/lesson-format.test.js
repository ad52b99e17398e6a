// Someone's own lesson: its form, its mistakes, and the commands that check and print it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { nodeHost } from '../../web/engine/node-host.ts';
import { checkBeat, checkLesson } from '../../web/lesson/check.ts';
import { Mistake } from '../../web/lesson/mistake.ts';
import { parseLesson } from '../../web/lesson/parse.ts';
import { plainText } from '../../web/lesson/prose.ts';
import { isRight, scenarioOf } from '../../web/lesson/working.ts';
import { seeded } from './support.js';
import { cachewalk, folder } from './work-folder.js';

const RELEASED = readFileSync('tests/fixtures/lesson-1.md', 'utf8');

async function mistakesIn(text) {
  try {
    return await checkLesson(nodeHost, parseLesson(text));
  } catch (error) {
    assert.ok(error instanceof Mistake, error.stack);
    return [error];
  }
}

const worked = (text) =>
  Promise.all(parseLesson(text).beats.map((beat) => checkBeat(nodeHost, beat)));

test('a lesson of version 1 opens whole, with the run’s figures and answers', async () => {
  assert.deepEqual(await mistakesIn(RELEASED), []);
  const [watch, ask, type] = await worked(RELEASED);
  assert.equal(
    plainText(watch.before),
    "The table has eight slots, each some key's home. <b>This</b> stays {text}.",
  );
  assert.equal(plainText(watch.after), 'It holds 1, and misses are simulated.');
  assert.equal(ask.question.answer, 'robin-hood');
  assert.deepEqual(
    ask.question.choices.map(({ label }) => plainText(label)),
    ['Plain', 'The second'],
  );
  assert.equal(plainText(ask.question.choices[0].reason), '9 is 3 slots from home there.');
  assert.deepEqual(
    ['2', ' 2.0 ', '3', ''].map((given) => isRight(type.question, given)),
    [true, true, false, false],
  );
});

test('the lesson in the manual has no mistake', async () => {
  const [, text] = /^````md\n(.*?)^````/ms.exec(readFileSync('docs/lessons.md', 'utf8'));
  assert.deepEqual(await mistakesIn(text), []);
});

test('a lesson reads the same however it was saved', () => {
  const clean = parseLesson(RELEASED);
  for (const text of [
    `\uFEFF${RELEASED}`,
    RELEASED.replaceAll('\n', '\r\n'),
    RELEASED.replaceAll('\n', '\r'),
    RELEASED.replaceAll('\n', ' \n'),
    RELEASED.trimEnd(),
  ])
    assert.deepEqual(parseLesson(text), clean);
});

// The wrong text is on the line that has to be named, unless a fourth entry says which is.
for (const [right, wrong, message, elsewhere] of [
  ['#cachewalk lesson 1', '#cachewalk lesson 2', /version 2.*newer Cachewalk/],
  ['#cachewalk lesson 1', 'Dear diary', /not a lesson/],
  ['## Ask', '# Ask', /one "# Title"/],
  ['speed: 2', 'speeed: 2', /Did you mean "speed"/],
  ['speed: 2', 'speed 2', /KEY: VALUE/],
  ['speed: 2', 'speed: fast', /speed must be a number/],
  ['speed: 2', 'to: start', /given twice/],
  ['scale: lines', 'scale: tiny', /unknown scale/],
  ['panes: cache-table table', 'panes: cash', /unknown pane "cash"/],
  ['scene: kahn', 'scene: khan', /Did you mean "kahn"/],
  ['preset: policies', 'preset: police', /unknown preset/],
  ['params: hash=identity', 'params: hsah=identity', /hsah/],
  ['  find 17', '  fnid 17', /fnid/],
  ['from: ready', 'from: steady', /unknown position "steady"/],
  ['cache: 128,1,64', 'cache: 100,1,64', /multiple of ways/],
  ['names: Plain | Robin Hood', 'names: Plain', /1 name.* for 2 variants/],
  ['{state.slots[1].key}', '{state.slot[1].key}', /Did you mean "slots"/],
  ['{state.slots[1].key}', '{mises}', /Did you mean "misses"/],
  ['{state.slots[1].key}', '{misses at later}', /unknown position "later"/],
  ['{state.slots[1].key}', '{misses of soa}', /unknown variant "soa"/],
  ['{state.slots[1].key}', '{event + 1}', /needs numbers/],
  ['[[home]]', '[[house]]', /unknown term "house"/],
  ['answer: state.slots.find(9)', 'answer: state.slots.find(77)', /has no "77"/],
  ['answer: state.slots.find(9)', 'answer: least probes', /needs a figure that compares/],
  ['answer: state.slots.find(9)', 'answer: about probes', /two or more choices/],
  ['button: Insert 9 | insert 9', 'button: Insert 9 | insret 9', /insret/],
  ['button: Insert 9 | insert 9', 'button: Insert 9', /LABEL \| OPS/],
  ['field: Key | insert', 'field: Key | add', /unknown op "add"/],
  ['```question\nask: Which slot?', '```qestion\nask: Which slot?', /Did you mean "question"/],
  ['ops: insert 9\n```', 'ops: insert 9', /never closed/, '```figure\nsetup: insert 1 2'],
  ['ask: Which slot?\n', '', /needs "ask:"/, '```question\nanswer: state'],
]) {
  test(`${JSON.stringify(wrong || right)} is named with its line`, async () => {
    const text = RELEASED.replace(right, wrong);
    const line = text
      .slice(0, elsewhere ? text.indexOf(elsewhere) : RELEASED.indexOf(right))
      .split('\n').length;
    const [first] = await mistakesIn(text);
    assert.match(first.problem, message);
    assert.deepEqual([first.line, first.isStale], [line, false]);
  });
}

test('a claim that has gone stale is named, and the run’s own figure takes its place', async () => {
  const text = RELEASED.replace('= eight}', '= nine}')
    .replace('state.size > state', 'state.size < state')
    .replace('choice: robin-hood as', 'choice: double as')
    .replace('longest probe >= 1', 'longest probe >= 5');
  const mistakes = await mistakesIn(text);
  assert.deepEqual(
    mistakes.map(({ isStale }) => isStale),
    [true, true, true, true],
  );
  assert.match(mistakes[0].problem, /says nine for state.buckets, but the run gives 8/);
  const [watch, ask] = await worked(text);
  assert.match(plainText(watch.before), /has 8 slots/);
  assert.equal(ask.question.choices.at(-1).value, 'robin-hood');
});

test('an empty key clears that of a preset', async () => {
  const opened = async (keys) => {
    const figure = `scene: program\npreset: matrix-multiply\n${keys}`;
    const text = `#cachewalk lesson 1\n\n# A\n\nB.\n\n## C\n\n\`\`\`figure\n${figure}\n\`\`\`\n`;
    const { cache, compare } = await scenarioOf(nodeHost, parseLesson(text).beats[0].figure);
    return [cache, compare];
  };
  assert.deepEqual(await opened(''), ['1K,16,64', 'defines=IJK|IKJ|TILES']);
  assert.deepEqual(await opened('compare:'), ['1K,16,64', undefined]);
  assert.deepEqual(await opened('cache:'), [undefined, 'defines=IJK|IKJ|TILES']);
});

test('a damaged lesson either opens or names a line', async () => {
  const random = seeded(5);
  const bits = [
    '{',
    '}',
    '[[',
    ']]',
    '```',
    '\n',
    ':',
    ' | ',
    '#',
    ' of ',
    ' = ',
    '-',
    '\0',
    '__proto__',
  ];
  for (let round = 0; round < 120; round++) {
    const at = random(RELEASED.length);
    const text =
      RELEASED.slice(0, at) + bits[random(bits.length)] + RELEASED.slice(at + random(12));
    for (const { line } of await mistakesIn(text))
      assert.ok(line >= 1 && line <= text.split('\n').length, text);
  }
});

test('`lessons` lists the course, with each beat’s question', () => {
  const course = JSON.parse(cachewalk('lessons').stdout);
  const [{ id, scenes, beats }] = course;
  assert.deepEqual([id, scenes], ['cache', ['particles', 'trace', 'struct']]);
  assert.match(beats.find(({ question }) => question).question, /How many will miss/);
  assert.ok(!('question' in beats[0]));
});

test('`lessons FILE…` checks each file, and names every mistake as FILE:LINE', () => {
  writeFileSync(join(folder, 'good.md'), RELEASED);
  writeFileSync(
    join(folder, 'bad.md'),
    RELEASED.replace('= eight', '= 9').replace('scene: kahn', 'scene: x'),
  );
  assert.equal(JSON.parse(cachewalk('lessons', 'good.md').stdout)[0].beats.length, 6);
  const { status, stdout, stderr } = cachewalk('lessons', 'good.md', 'bad.md', 'none.md');
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(
    stderr,
    /bad\.md:23: the text says 9.*\nbad\.md:\d+: unknown scene "x".*\ncannot read none\.md/,
  );
  assert.match(cachewalk('run', 'good.md').stderr, /is a lesson/);
});

test('`worksheet` writes a sheet without the answers, and a key with them', () => {
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const count = (text, part) => text.split(part).length - 1;
  assert.equal(
    cachewalk('worksheet', 'hashing', '--seed', '7', '--count', '4', '-o', 'a.html').status,
    0,
  );
  cachewalk(
    'worksheet',
    'hashing',
    '--seed',
    '7',
    '--count',
    '4',
    '-o',
    'b.html',
    '--key',
    'k.html',
  );
  assert.deepEqual([read('b.html'), read('k.html')], [read('a.html'), read('a-key.html')]);
  assert.deepEqual(
    [count(read('a.html'), '<img'), count(read('a.html'), '☒'), count(read('k.html'), '☒')],
    [4, 0, 4],
  );
  // Without it, a font may set 0x2 as 0×2.
  assert.equal(count(read('a.html'), 'font-variant-ligatures%3Anone'), 4);
  writeFileSync(join(folder, 'own.md'), RELEASED.replace('Which slot?', 'Is <i>a</i> & b?'));
  cachewalk('worksheet', '--lesson', 'own.md', '-o', 'own.html');
  assert.match(read('own-key.html'), /Is &(lt|#60);i&(gt|#62);a.*Answer: <b class="right">2</);
  assert.match(cachewalk('worksheet', 'hash', '-o', 'x.html').stderr, /Did you mean "hashing"/);
  assert.match(
    cachewalk('worksheet', 'kahn', '-o', 'x.html', '--key', './x.html').stderr,
    /file of its own/,
  );
});
