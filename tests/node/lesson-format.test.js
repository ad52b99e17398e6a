// Someone's own lesson: its form, its mistakes, and the commands that check and print it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkBeat, checkLesson } from '../../web/lesson/check.ts';
import { Mistake } from '../../web/lesson/mistake.ts';
import { parseLesson } from '../../web/lesson/parse.ts';
import { plainText, valuesIn } from '../../web/lesson/prose.ts';
import { stillsOf } from '../../web/lesson/still.ts';
import { isRight, openFigure, scenarioOf } from '../../web/lesson/working.ts';
import { worksheetOf } from '../../web/lesson/worksheet.ts';
import { nodeHost } from '../../web/node/host.ts';
import { LIGHT } from '../../web/render/theme.ts';
import { fuzz, mangled } from './damage.js';
import { cachewalk, folder } from './work-folder.js';

const RELEASED = readFileSync('tests/fixtures/lesson-1.md', 'utf8');
const ON_PROGRAMS = readFileSync('tests/fixtures/v2/lesson.md', 'utf8');

async function mistakesIn(text) {
  try {
    return await checkLesson(nodeHost, parseLesson(text));
  } catch (error) {
    assert.ok(error instanceof Mistake, error.stack);
    return [error];
  }
}

const lineOf = (part) => RELEASED.split(part)[0].split('\n').length;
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

test('so does one with beats on programs, and every kind of answer', async () => {
  const beats = await worked(ON_PROGRAMS);
  const [program, two, tie, example, counts, names] = beats;
  assert.deepEqual([beats.length, beats.flatMap(({ stale }) => stale)], [7, []]);
  assert.deepEqual(
    program.before.map(({ tag }) => tag),
    ['p', 'ul', 'ol', 'pre'],
  );
  assert.match(plainText(program.before), /^It runs with 3, from 4 up to 14: .*{not a formula}$/);
  assert.deepEqual(
    [program, two, tie, names].map(({ question }) => question.answer),
    ['10', '4', 'same', '8'],
  );
  assert.deepEqual(
    [program, two, example, counts].map(({ after }) => plainText(after)),
    [
      'The second caption was: 2 squared is 4. {plain}',
      'They are five and 20, or 4 times as much.',
      'The last step is an exit, and the program has exited.',
      'There were four accesses.',
    ],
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
  ['choice: robin-hood as', 'choice: linear as', /choice is given twice/],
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

test('text that is nested without end is named with its line', async () => {
  const stars = '*'.repeat(50_000);
  const [{ line, problem }] = await mistakesIn(RELEASED.replace('It holds', `${stars}a${stars}`));
  assert.deepEqual([line, problem], [lineOf('It holds'), 'this text is nested too deeply']);
});

// Work that grew with the square of their length would not end.
test('a lesson of nearly the largest size is read, whatever fills it', () => {
  const filled = (part, filling) => parseLesson(RELEASED.replace(part, filling + part)).beats;
  const spaces = ' '.repeat(1_900_000);
  assert.equal(filled(' Hood', spaces)[1].figure.names.length, 2);
  assert.equal(filled('hood as', `${spaces}x`)[1].question.choices.length, 2);
  assert.equal(valuesIn(filled('\n\n## Ask', '{'.repeat(1_900_000))[0].after).length, 1);
  const values = valuesIn(filled('It holds', '{1}\n'.repeat(200_000))[0].after);
  assert.equal(values.at(-1).formula.line, lineOf('It holds') + 200_000);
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

const PIECES = [
  ...'{}[]():|#-.*"\\\n\0',
  '[[',
  ']]',
  '```',
  '\n  ',
  '[-9]',
  '.length',
  '.find(1)',
].concat([' | ', ' of ', ' at ', ' as ', ' = ', ' / ', ' < ', '__proto__', 'constructor']);

for (const [name, whole] of Object.entries({
  'lesson-1.md': RELEASED,
  'v2/lesson.md': ON_PROGRAMS,
})) {
  test(`a damaged beat of ${name} plays and prints, or names a line`, (context) => {
    // Compiling takes too long for each round.
    const [head, ...beats] = whole.split(/^(?=## )/m).filter((part) => !part.includes('main('));
    return fuzz(context, 50, async (random) => {
      const lines = (head + beats[random(beats.length)]).split(/(?<=\n)/);
      const keyed = [...lines.keys()].filter((at) => /[:{]/.test(lines[at]));
      const at = random(3) === 0 ? random(lines.length) : keyed[random(keyed.length)];
      const [, key, value] = /^((?:\w+:)?)(.+)$/s.exec(lines[at]);
      lines[at] = random(8) === 0 ? '' : key + mangled(value, PIECES, random);
      const text = lines.join('');
      const mistakes = await mistakesIn(text);
      for (const { line } of mistakes)
        assert.ok(line >= 1 && line <= text.split('\n').length, text);
      const fatal = mistakes.find(({ isStale }) => !isStale);
      if (fatal) throw fatal;
      const lesson = parseLesson(text);
      for (const { figure } of lesson.beats)
        stillsOf(figure, await openFigure(nodeHost, figure), { width: 600, height: 240 }, LIGHT);
      if (lesson.beats.some(({ question }) => question)) await worksheetOf(nodeHost, lesson);
    });
  });
}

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
