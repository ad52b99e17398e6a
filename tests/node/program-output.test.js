// Ordinary programs do in the scene what they do on the host, and the rest fail plainly.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { plainCaption } from '../../web/engine/snapshot.ts';
import { nodeHost } from '../../web/node/host.ts';
import { Compiler } from '../../web/program/compiler.ts';
import { orderFor } from '../../web/program/order.ts';
import { needs, open } from './support.js';
import { folder } from './work-folder.js';

const pathOf = (file) => fileURLToPath(new URL(`fixtures/ordinary/${file}`, import.meta.url));
// Optimising this much of the library can pass the usual limit on a busy machine.
const compiler = new Compiler(nodeHost, 600);

async function run(file, params, rest) {
  const order = orderFor({ data: readFileSync(pathOf(file), 'utf8'), files: {} }, params);
  return open({ scene: 'program', data: (await compiler.compile(order)).text, params, ...rest });
}

const ORDINARY = [
  {
    file: 'library.cpp',
    language: 'c++',
    host: ['g++', '-std=c++20'],
    runs: [
      ...['algorithms', 'containers', 'objects', 'arithmetic', 'lifetimes'].map((name) => [[name]]),
      [['streams'], `3 1.5 -2e2\n0.125\nsome  "words" é\n\n${'long '.repeat(500)}\nno end`],
    ],
  },
  {
    file: 'plain.c',
    language: 'c',
    host: ['gcc', '-std=gnu99', '-fno-builtin'],
    runs: [
      ...['recursion', 'language', 'memory'].map((name) => [[name]]),
      [['formats'], '42 3.14159 6.02e23 mole\n-7 .5\n1e-300 a\nthe rest\n'],
      [['none', 'two words', '', 'é']],
    ],
  },
];

for (const { file, language, host, runs } of ORDINARY) {
  const [command, ...flags] = host;
  test(`${file} prints and returns what it does with ${command}`, needs(command), async () => {
    const binary = join(folder, language);
    execFileSync(command, [...flags, '-w', pathOf(file), '-o', binary, '-lm']);
    for (const [words, stdin = ''] of runs) {
      const native = spawnSync(binary, words, { input: stdin, encoding: 'utf8' });
      assert.ok(native.stdout.length > 5 && native.status > 0, `${words} on the host`);
      for (const optimise of ['0', '2']) {
        const args = words.map((word) => `"${word}"`).join(' ');
        const { state } = (await run(file, { language, optimise, args, stdin })).snapshot();
        assert.deepEqual(
          { args, optimise, fault: state.fault, exit: state.exit, output: state.output },
          { args, optimise, fault: null, exit: native.status, output: native.stdout },
        );
      }
    }
  });
}

const SURROUNDINGS = readFileSync(pathOf('surroundings.cpp'), 'utf8').split('\n');
const lineWith = (text) => SURROUNDINGS.findIndex((line) => line.includes(text)) + 1;
const ask = (args, rest) => run('surroundings.cpp', { args }, rest);
const stateAfter = async (args, rest) => (await ask(args, rest)).snapshot().state;

test('the date and the random source are the same in every run, and follow the seed', async () => {
  const draws = async (seed) => (await stateAfter('chance', { seed })).output.split(' ');
  const [first, again, other] = [await draws(1), await draws(1), await draws(2)];
  assert.deepEqual(first, again);
  assert.deepEqual([first[0] === other[0], first[1] === other[1]], [false, false]);
});

test('a sleep moves every clock on, and work takes time', async () => {
  const { output } = await stateAfter('clocks');
  assert.equal(output, '3602430 3602 1 0 1 Wed Jan  1 00:00:00 2025\n');
});

test('a program has an empty environment, a terminal and its own standard error', async () => {
  const { output, errors, exit } = await stateAfter('process');
  assert.deepEqual([output, errors, exit], ['1 here 1 0 1', 'aside', 0]);
});

test('no file opens, and the caption says so', async () => {
  const session = await ask('files');
  const { output, errors, exit, leaks } = session.snapshot().state;
  assert.deepEqual([output, exit, leaks], ['0 0 0 -1', 0, []]);
  assert.equal(errors, 'in.txt: No such file or directory\n');
  for (const call of ['ifstream(', 'ofstream(', 'fopen(']) {
    await session.seek(`@${lineWith(call)}`);
    assert.match(session.snapshot().caption, /no files/, call);
  }
});

test('output shows at the step that printed it, and outlasts a fault', async () => {
  const session = await ask('prompt');
  const { output, fault } = session.snapshot().state;
  assert.deepEqual([output, fault.kind], ['7 x1.5', 'abort']);
  for (const [mark, soFar] of Object.entries({ first: '7 ', second: '7 x', third: '7 x1.5' })) {
    await session.seek(`@${lineWith(`// ${mark}`)}`);
    assert.equal(session.snapshot().state.output, soFar);
  }
});

const ENDINGS = {
  thread: ['abort', 'thread'],
  rethrow: ['abort'],
  terminate: ['abort'],
  runtime_error: ['exception', 'std::runtime_error', 'it broke'],
  derived: ['exception', 'Late', 'by an hour'],
  'own-what': ['exception', 'game::Lost', 'no lives left'],
  plain: ['exception', 'Plain'],
  int: ['exception', 'int', '-42'],
  double: ['exception', 'double'],
  literal: ['exception', 'const char*', 'words'],
  'short-string': ['exception', 'std::string', 'brief'],
  'long-string': ['exception', 'std::string', 'too long for the small buffer'],
  'vector-at': ['exception', 'std::out_of_range', 'vector'],
  'map-at': ['exception', 'std::out_of_range', 'key not found'],
  'string-at': ['exception', 'std::out_of_range', 'basic_string'],
  substr: ['exception', 'std::out_of_range', 'basic_string'],
  stoi: ['exception', 'std::invalid_argument', 'stoi: no conversion'],
  'stoi-range': ['exception', 'std::out_of_range', 'stoi: out of range'],
  reserve: ['exception', 'std::length_error', 'vector'],
  bitset: ['exception', 'std::out_of_range', 'bitset set argument out of range'],
  bad_alloc: ['exception', 'std::bad_alloc'],
  allocator: ['exception', 'std::bad_array_new_length'],
  optional: ['exception', 'std::bad_optional_access'],
  variant: ['exception', 'std::bad_variant_access'],
  any: ['exception', 'std::bad_any_cast'],
  function: ['exception', 'std::bad_function_call'],
  cast: ['exception', 'std::bad_cast'],
  failbit: ['exception', 'std::ios_base::failure', 'ios_base::clear'],
};

test('a throw or a thread ends the run at its line, with its type and message', async () => {
  for (const [name, [kind, ...words]] of Object.entries(ENDINGS)) {
    const { state, caption } = (await ask(name)).snapshot();
    const said = plainCaption(caption);
    assert.deepEqual(
      [name, state.fault, state.output],
      [name, { kind, line: lineWith(`{"${name}",`) }, ''],
    );
    for (const word of words) assert.ok(said.includes(word), `${name}: ${said}`);
  }
});
