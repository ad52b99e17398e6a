import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { needs, open, stateOf } from './support.js';
import { folder } from './work-folder.js';

const fixture = (name) => fileURLToPath(new URL(`fixtures/values/${name}`, import.meta.url));
const sourceOf = (name) => readFileSync(fixture(name), 'utf8');

/** What gdb sees after each line of values.cpp that ends in "// stop", each time that it runs. */
function stopsInGdb() {
  const program = join(folder, 'values');
  execFileSync('g++', ['-std=c++20', '-g', fixture('values.cpp'), '-o', program]);
  const output = execFileSync('gdb', ['-batch', '-nx', '-x', fixture('stops.py'), program], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return JSON.parse(output.match(/^STOPS (.*)/m)[1]);
}

const isObject = (value) => typeof value === 'object' && value !== null;
const byText = (a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);

/** Addresses and the order of hash tables differ, and gdb gives a float as a double. */
function assertAlike(ours, theirs, path) {
  if (!isObject(theirs)) return assert.equal(ours, theirs, `${path}: ${ours}, not ${theirs}`);
  if ('$pointer' in theirs) return assert.match(ours, /^0x[0-9a-f]+$/, path);
  if ('$float' in theirs) return assertAlike(Math.fround(ours), theirs.$float, path);
  assert.ok(isObject(ours), `${path} is ${ours}`);
  if ('$unordered' in theirs) {
    return assertAlike(ours.toSorted(byText), theirs.$unordered.toSorted(byText), path);
  }
  assert.equal(Array.isArray(ours), Array.isArray(theirs), path);
  assert.deepEqual(Object.keys(ours).sort(), Object.keys(theirs).sort(), path);
  for (const key of Object.keys(theirs)) assertAlike(ours[key], theirs[key], `${path}.${key}`);
}

/** A variable that has no value yet is null here, and is left out of what gdb says. */
const setAmong = (ours, theirs) =>
  Object.fromEntries(
    Object.entries(ours).filter(([name, value]) => value !== null || name in theirs),
  );

test("variables equal gdb's, in every frame", needs('gdb'), async () => {
  const source = sourceOf('values.cpp');
  const stops = stopsInGdb();
  assert.equal(new Set(stops.map(({ line }) => line)).size, source.match(/\/\/ stop$/gm).length);

  const session = await open({ scene: 'program', data: source });
  const visits = new Map();
  for (const { line, stack, globals } of stops) {
    visits.set(line, (visits.get(line) ?? 0) + 1);
    const at = `@${line}:${visits.get(line)}`;
    await session.seek(at);
    const { state } = session.snapshot();
    const frames = state.stack.map((frame, depth) => ({
      function: frame.function,
      line: frame.line,
      variables: setAmong(frame.variables, stack[depth]?.variables ?? {}),
    }));
    assertAlike(frames, stack, `${at} stack`);
    assertAlike(state.globals, globals, `${at} globals`);
  }
});

let ownersState;
/** The state near the end of owners.cpp, and the number of the line that holds some code. */
async function owners() {
  const source = sourceOf('owners.cpp');
  const lineOf = (code) => source.split('\n').findIndex((line) => line.includes(code)) + 1;
  ownersState ??= stateOf({ scene: 'program', data: source }, `@${lineOf('// stop')}`);
  return { state: await ownersState, lineOf };
}

test('long values are cut, cycles end in an address, and unset variables are null', async () => {
  const { variables } = (await owners()).state.stack[0];
  assert.deepEqual(variables.many, Array(1000).fill('m'));
  assert.equal(variables.letters, 'l'.repeat(1000));
  assert.match(variables.ring.next, /^0x/);
  assert.match(variables.circle, /^0x/);
  const { unset, copy, infinite, three, words, stack, count, idle, samples } = variables;
  assert.deepEqual(
    { unset, copy, infinite, three, words, stack, count, idle, samples },
    {
      unset: null,
      copy: 'a\ufffd\x01z',
      infinite: '-Infinity',
      three: [9, 9, 9],
      words: ['', 'last'],
      stack: [6],
      count: 'function',
      idle: null,
      samples: { length: 3, samples: [0, 0, 0] },
    },
  );
});

test('blocks have readable types, and none where nothing tells', async () => {
  const { state, lineOf } = await owners();
  const typesAt = (code) =>
    state.blocks
      .filter(({ line }) => line === lineOf(code))
      .map(({ type }) => type)
      .sort();
  assert.deepEqual(typesAt(' names{'), ['char', 'map node<int, string>']);
  assert.deepEqual(typesAt(' places{'), [
    'bucket',
    'unordered_map node<int, list<pair<int, char>>::iterator>',
  ]);
  assert.deepEqual(typesAt(' queue{'), ['double', 'double*']);
  assert.deepEqual(typesAt('new Circle'), ['Circle']);
  assert.deepEqual(typesAt('new std::list'), ['list<int>[1]', 'list<int>[5]']);
  assert.deepEqual(typesAt('* packet ='), ['Packet']);
  assert.deepEqual(typesAt('* unknown ='), [null]);
  assert.deepEqual(typesAt(' ring ='), ['control block with Link']);
  assert.deepEqual(typesAt(' adopted('), ['control block', 'short']);
});
