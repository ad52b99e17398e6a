// What users stored with the second release, in tests/fixtures/v2. Never write those files again: a
// later build has to open them as they are. Only what releases promise is asserted here.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { layouts } from '../../web/api/index.ts';
import { parseScenario } from '../../web/engine/scenario.ts';
import { Session } from '../../web/engine/session.ts';
import { LOOK_ATTRIBUTES } from '../../web/figure/attributes.ts';
import { nodeHost } from '../../web/node/host.ts';
import { readAddress, scenarioIn } from '../../web/player/read-address.ts';
import { assertRefused, open, stateOf, withoutCompiler } from './support.js';

const read = (name) => readFileSync(`tests/fixtures/v2/${name}`, 'utf8');
const LINKS = JSON.parse(read('links.json'));
const linked = async (name) =>
  scenarioIn(await readAddress(LINKS[name].split('#')[1], LOOK_ATTRIBUTES));

const openStock = () =>
  Session.open(withoutCompiler, {
    scene: 'program',
    data: read('stock.cwp'),
    params: { args: '10', stdin: 'oak 1 elm 2 oak 3' },
  });

async function at(session, position) {
  await session.seek(position);
  return session.snapshot();
}

const endOf = ({ state: { status, exit, output } }) => [status, exit, output];
const callsOf = ({ stack }) => stack.map((frame) => `${frame.function}:${frame.line}`);
const offsetsOf = ({ fields }) =>
  Object.fromEntries(fields.map((each) => [each.name, each.offset]));

test('a compiled program of three files gives its containers, its calls and its output', async () => {
  const session = await openStock();
  assert.deepEqual(endOf(await at(session, 'end')), ['exited', 2, 'größe 60\n']);
  const { state } = await at(session, 'stored:3');
  const deliveries = [
    { name: 'oak', count: 10, kind: 'single' },
    { name: 'elm', count: 20, kind: 'single' },
    { name: 'oak', count: 30, kind: 'bulk' },
  ];
  assert.deepEqual(callsOf(state), ['main:28', 'receive:8']);
  assert.deepEqual(state.stack[0].variables.deliveries, deliveries);
  assert.deepEqual(state.stack[1].variables, {
    stock: Object.entries({ elm: 20, oak: 40 }),
    delivery: deliveries[2],
    added: 30,
  });
  assert.deepEqual((await at(session, 'done')).state.globals.shelves, [54, 56, 0, 0]);
  assert.match(session.engine.sourceText('stock.h'), /using Stock = std::map/);
});

test('its directions still give their captions, also to code that is passed over', async () => {
  const session = await openStock();
  const captions = {
    '@28': 'oak takes the total from 0 to 10. It is one box.',
    '@28:2': 'elm takes the total from 10 to 30. It is two boxes.',
    '@28:3': 'oak takes the total from 30 to 60. That is {bulk}.',
    'stored:2': 'elm gains 20.',
    done: 'Oak: 40, 0x0000002f, 0000 0101.',
  };
  for (const [position, caption] of Object.entries(captions))
    assert.equal((await at(session, position)).caption, caption);
  assert.equal((await at(session, 'start:skip')).caption, 'There are 3 deliveries.');
});

test('its directions still draw, hide and point', async () => {
  const session = await openStock();
  await session.seek('@32:2');
  const { shapes } = session.engine.draw('structure', { width: 1400, height: 1400 });
  const words = shapes.map(({ text }) => text).join('\n');
  for (const shown of [/by price/, /the parent of 7/, /2f/]) assert.match(words, shown);
  assert.doesNotMatch(words, /spare|argv|bulk/);
});

for (const name of ['program at a line', 'shared program', 'packed program', 'compiled program']) {
  test(`the link of a ${name} has its files, defines, arguments and input`, async () => {
    const scenario = await linked(name);
    const session = await Session.open(
      /compiled/.test(name) ? withoutCompiler : nodeHost,
      scenario,
    );
    await session.seek(scenario.at);
    assert.deepEqual(endOf(await at(session, 'end')), ['exited', 103, 'größe']);
    const { state, caption } = await at(session, '@12:3');
    assert.deepEqual([callsOf(state), state.globals.sums], [['main:12'], [10, 30, 60, 0]]);
    assert.equal(caption, 'After 3 digits the sum is 60.');
  });
}

test('an embedded comparison has a build for each variant', async () => {
  const session = await Session.open(withoutCompiler, parseScenario(read('program.json')));
  assert.deepEqual((await at(session, 'end')).variants.map(endOf), [
    ['exited', 13, 'größe'],
    ['exited', 103, 'größe'],
  ]);
});

test('a trace has its symbols and its source, saved or embedded', async () => {
  for (const scenario of [parseScenario(read('trace.json')), await linked('trace')]) {
    const { accesses, loads, binary } = await stateOf(scenario);
    assert.deepEqual([accesses, loads, binary.name], [212, 138, 'walk']);
    // It is inlined, and 16 times loads its two arguments and a cell.
    assert.equal((await stateOf({ ...scenario, params: { only: 'cell' } })).accesses, 48);
    assert.match((await open(scenario)).engine.sourceText('walk.c'), /return grid\[row]\[column]/);
  }
});

test('symbols that an editor has saved in its own way are still found', async () => {
  const { files, ...scenario } = parseScenario(read('trace.json'));
  const saved = `\uFEFF${files['walk.symbols'].replaceAll('\n', '\r\n')}`;
  const { binary } = await stateOf({ ...scenario, files: { ...files, 'walk.symbols': saved } });
  assert.equal(binary?.name, 'walk');
});

test('a table of a newer version is refused wherever it is read', async () => {
  const newer = /version 2.*newer Cachewalk/;
  const data = readFileSync('tests/fixtures/types-1.txt', 'utf8').replace('types 1', 'types 2');
  await assert.rejects(layouts({ data }), newer);
  await assertRefused({ scene: 'struct', data }, newer);
  await assertRefused(parseScenario(read('trace.json').replace('symbols 1', 'symbols 2')), newer);
});

test('a shared type of a binary keeps its layout, and can be reordered', async () => {
  const scenario = await linked('type of a binary');
  const state = await stateOf(scenario);
  assert.deepEqual(offsetsOf(state), { asleep: 0, mass: 8, position: 16, flags: 28 });
  assert.deepEqual([state.size, (await stateOf({ ...scenario, ops: 'reorder' })).size], [32, 24]);
});

test('embedded C headers keep their includes, and their hot fields', async () => {
  const state = await stateOf(await linked('C headers'));
  assert.deepEqual([state.size, state.hot.fields], [24, ['asleep', 'class']]);
  assert.deepEqual(offsetsOf(state), { class: 0, asleep: 1, at: 4, mass: 16 });
});

test('an embedded hierarchy keeps its classes', async () => {
  const { classes } = await stateOf(await linked('hierarchy'));
  assert.deepEqual(
    classes.map(({ name, parent }) => `${name} : ${parent}`),
    ['Entity : null', 'Actor : Entity', 'Orc : Actor'],
  );
});
