// Faults, leaks and limits of the scene program. The programs are in fixtures/faults.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { plainCaption } from '../../web/engine/snapshot.ts';
import { open, snapshotOf } from './support.js';

function program(name, language) {
  const data = readFileSync(new URL(`fixtures/faults/${name}`, import.meta.url), 'utf8');
  const lines = data.split('\n');
  const lineOf = (mark) => lines.findIndex((line) => line.endsWith(`// ${mark}`)) + 1;
  const scenario = (args, params) => ({
    scene: 'program',
    data,
    params: { language, args, ...params },
  });
  return {
    name,
    lineOf,
    scenario,
    /** In the caption, the number of each marked line gives way to its mark: "Line <null>". */
    async run(args, params) {
      const snapshot = await snapshotOf(scenario(args, params));
      const marked = (_, word, number) => {
        const mark = /\/\/ ([\w-]+)$/.exec(lines[number - 1])?.[1];
        return mark ? `${word} <${mark}>` : `${word} N`;
      };
      const caption = plainCaption(snapshot.caption).replace(/(line) (\d+)/gi, marked);
      return { ...snapshot, caption };
    },
  };
}

const c = program('faults.c', 'c');
const cpp = program('faults.cpp', 'c++');

/** By case: the kind, and the caption or a pattern for it. */
const IN_C = {
  'use-after-free': [
    'use-after-free',
    'Line <use-after-free> reads the field value of a Node (8 bytes) after it was freed. ' +
      'Line <allocate> allocated it, and line <freed> freed it.',
  ],
  reused: ['use-after-free', /^Line <reused> writes the field value of a Node/],
  overrun: [
    'out-of-bounds',
    'Line <overrun> writes past the end of a, an array of 10 int (40 bytes): element 10. ' +
      'Line <allocate> allocated it.',
  ],
  underrun: [
    'out-of-bounds',
    'Line <underrun> reads before the start of a, an array of 10 int (40 bytes): element ' +
      '-1. Line <allocate> allocated it.',
  ],
  field: [
    'out-of-bounds',
    /past the end of enemies, an array of 4 Enemy .*: the field health of element 4\./,
  ],
  memcpy: ['out-of-bounds', /past the end of a, .*: 60 bytes from byte 0\./],
  strcpy: ['out-of-bounds', /^A library call on line <strcpy> writes past the end of .*6 bytes/],
  wild: ['out-of-bounds', /reads 4 bytes at 0x\w+, where there is no variable and no block/],
  'double-free': [
    'double-free',
    /frees a Node \(8 bytes\) a second time\. Line <allocate> allocated it, and/,
  ],
  'inner-free': ['abort', /frees an address 20 bytes into an array of 10 int/],
  null: ['null', 'Line <null> reads through a null pointer: node->next is NULL.'],
  'null-strlen': ['null', /^A library call on line <null-strlen> reads through a null pointer/],
  'null-call': [
    'null',
    'Line <null-call> calls a function through a null pointer: callback is NULL.',
  ],
  recursion: ['stack-overflow', /^The stack overflows in descend, 1\d\d,\d{3} calls deep\./],
  'huge-array': ['stack-overflow', /in large, whose variables need at least 16,000,0\d\d bytes/],
  assert: [
    'abort',
    'The assertion node->value < zero on line <assert> fails, with node->value = 7 and ' +
      'zero = 0, so the program aborts.',
  ],
  abort: ['abort', 'Line <abort> aborts the program.'],
  divide: ['trap', 'Line <divide> divides an integer by zero, with ten = 10 and zero = 0.'],
  trap: ['trap', /^Line <trap> reaches a trap\./],
  thread: ['abort', /^Line <thread> starts a thread, and threads cannot run here\./],
};

const IN_CPP = {
  index: [
    'out-of-bounds',
    'Line <index> reads past the end of v, an array of 4 int (16 bytes): element 4. Line ' +
      '<vector> allocated it.',
  ],
  reference: [
    'use-after-free',
    'Line <reference> reads element 0 of an array of 4 int (16 bytes) after it was freed.' +
      ' Line <vector> allocated it, and line <grown> freed it.',
  ],
  iterator: ['use-after-free', /reads the field value of a container's node .* after it was freed/],
  'freed-string': ['use-after-free', /^A library call on line <freed-string> reads a string/],
  empty: ['null', 'Line <empty> reads through a null pointer.'],
  at: [
    'exception',
    'Line <at> throws std::out_of_range ("vector"). Nothing can be caught here, so the ' +
      'program ends.',
  ],
  stoi: ['exception', /throws std::invalid_argument \("stoi: no conversion"\)/],
  optional: ['exception', /throws std::bad_optional_access/],
  throw: [
    'exception',
    'Line <throw> throws Full ("no room"). Nothing can be caught here, so the program ' + 'ends.',
  ],
  caught: [
    'exception',
    'Line <caught> throws int (7). Nothing can be caught here, so the program ends.',
  ],
  'delete-local': [
    'abort',
    'Line <delete-local> frees the address of local, which is on the stack. Only the ' +
      'address that new or malloc returned can be freed.',
  ],
  'delete-twice': ['double-free', /4 bytes\)? a second time/],
  virtual: ['null', 'Line <virtual> reads through a null pointer: shape is nullptr.'],
  moved: ['null', 'Line <moved> reads through a null pointer: owner is nullptr.'],
};

/** The optimiser folds the first's offset into the address, and removes the second's read. */
const LOST_WHEN_OPTIMISED = ['field', 'moved'];

for (const [{ name, lineOf, run }, cases] of [
  [c, IN_C],
  [cpp, IN_CPP],
]) {
  describe(name, () => {
    for (const [args, [kind, expected]] of Object.entries(cases)) {
      test(`${args} is found at its line, and explained`, async () => {
        const { state, event, source, caption } = await run(args);
        assert.deepEqual(state.fault, { kind, line: lineOf(args) });
        assert.deepEqual([state.status, state.exit, event], ['fault', null, 'fault']);
        assert.equal(source.line, lineOf(args));
        (expected instanceof RegExp ? assert.match : assert.equal)(caption, expected);
      });
    }

    test('optimised code has the same faults at the same lines', async () => {
      for (const [args, [kind]] of Object.entries(cases)) {
        if (LOST_WHEN_OPTIMISED.includes(args)) continue;
        const { state } = await run(args, { optimise: '2' });
        assert.deepEqual(state.fault, { kind, line: lineOf(args) }, args);
      }
    });
  });
}

test('the steps before a fault stay, with the block as it was', async () => {
  const session = await open(c.scenario('use-after-free'));
  await session.seek(`@${c.lineOf('freed')}`);
  assert.equal(session.snapshot().state.blocks.length, 1);
  await session.seek(session.snapshot().step - 1);
  const { status, fault, blocks } = session.snapshot().state;
  assert.deepEqual([status, fault], ['running', null]);
  assert.deepEqual(
    blocks.map(({ type, count }) => `${count} ${type}`),
    ['10 int', '1 Node'],
  );
});

test('leaks are listed by line, most bytes first, and the exit points to the first', async () => {
  const { state, source, caption } = await c.run('leak');
  assert.deepEqual(state.leaks, [
    { file: 'main.c', line: c.lineOf('larger'), blocks: 1, bytes: 100 },
    { file: 'main.c', line: c.lineOf('leak'), blocks: 3, bytes: 48 },
  ]);
  assert.deepEqual([state.status, state.exit, source.line], ['exited', 3, c.lineOf('larger')]);
  assert.match(caption, /^The program exits with code 3, after \d+ simulated misses in /);
  assert.match(
    caption,
    / leaks 4 blocks \(148 bytes\): 1 from line <larger> and 3 from line <leak>\.$/,
  );
});

test('a cycle of shared_ptrs leaks', async () => {
  const { caption } = await cpp.run('cycle');
  assert.match(
    caption,
    /leaks 1 block \(\d+ bytes\), which line <cycle> allocated and nothing freed/,
  );
});

for (const optimise of ['0', '2']) {
  test(`correct programs have no fault and no leak at -O${optimise}`, async () => {
    const lengths = Array.from({ length: 41 }, (_, length) => `${'x'.repeat(length)}\n`);
    for (const [{ run }, args, output] of [
      [c, 'strings', `${lengths.join('')}so far\n`],
      [c, 'reachable', 'so far\n'],
      [c, 'file', 'so far\n'],
      [cpp, 'correct', 'a line 42 1.5\n'],
    ]) {
      const { state, caption } = await run(args, { optimise, stdin: 'a line\n' });
      assert.deepEqual([state.status, state.fault, state.leaks], ['exited', null, []], args);
      assert.equal(state.output, output);
      assert.doesNotMatch(caption, /leak/);
    }
  });
}

describe('a limit ends the run, says its figure and keeps what ran', () => {
  for (const [args, expected, params] of [
    [
      'endless',
      /line <endless>, unfinished, at its limit of 2 million .* raise the param limit/,
      { limit: 2 },
    ],
    ['chatter', /line <chatter>: a program may print 1 MiB/],
    ['huge', /line <huge>, which asks for 1,073,741,824 bytes\. .* 256 MiB/],
    ['hoard', /line <hoard>, which asks for 16,777,216 bytes with 17 blocks in use\. .* 256 MiB/],
  ]) {
    test(args, async () => {
      const { state, event, caption } = await c.run(args, params);
      assert.deepEqual(
        [state.status, state.fault, state.exit, event],
        ['limit', null, null, 'limit'],
      );
      assert.match(caption, expected);
      assert.ok(state.output.startsWith('so far\n'));
      assert.equal(state.output.length, args === 'chatter' ? 2 ** 20 : 7);
      assert.deepEqual(
        state.stack.map((frame) => frame.line),
        [c.lineOf(args)],
      );
    });
  }

  test('a huge vector', async () => {
    const { state, caption } = await cpp.run('huge');
    assert.match(caption, /line <huge>, which asks for 800,000,000 bytes/);
    assert.deepEqual(state.stack[0].variables.v, [1, 1, 1, 1]);
  });
});
