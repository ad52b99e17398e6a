// The machine of the scene program, against V8.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, open, seeded, stateOf } from './support.js';
import {
  instructionModule,
  instructionsOfV8,
  tangledModule,
  trappingModules,
} from './wasm-cases.js';
import {
  Assembler,
  DATA,
  I32,
  i32,
  load,
  outputInV8,
  scenarioOf,
  simd,
  store,
  V128,
} from './wasm-module.js';

const instructions = instructionsOfV8();

function assertSameLines({ status, output }, expected) {
  const lines = new Set(output.split('\n'));
  const differing = expected.split('\n').filter((line) => !lines.has(line));
  assert.deepEqual(
    differing.map((line) => line.slice(17)),
    [],
  );
  assert.deepEqual([status, output], ['exited', expected]);
}

function moduleOf(...code) {
  const module = new Assembler();
  module.place(Array(64).fill(1));
  module.define([], null, [], code);
  return module.bytes();
}

test('every scalar and SIMD instruction gives what it gives in V8', async () => {
  const vectors = instructions.filter(({ opcode }) => opcode[0] === 0xfd);
  assert.deepEqual([instructions.length - vectors.length, vectors.length], [159, 236]);
  const bytes = instructionModule(instructions);
  const expected = outputInV8(bytes);
  assert.equal(expected.trimEnd().split('\n').length, instructions.length);
  assertSameLines(await stateOf(scenarioOf(bytes)), expected);
});

test('a division or a conversion that traps in V8 is a trap', async () => {
  const modules = trappingModules(instructions);
  assert.ok(modules.length > 40);
  for (const { label, bytes } of modules)
    assert.equal((await stateOf(scenarioOf(bytes))).fault?.kind, 'trap', label);
});

test('tangled locals, blocks, jumps and calls give what they give in V8', async () => {
  const bytes = tangledModule(1, 400);
  assertSameLines(await stateOf(scenarioOf(bytes)), outputInV8(bytes));
});

test('so they do with lines beginning anywhere, and after seeking back', async () => {
  const random = seeded(2);
  const bytes = tangledModule(2, 150);
  const rows = [['scope', 0, 'function', 'f', 1, 1, 0, '']];
  for (let address = 0; address < bytes.length; address += 1 + random(30))
    rows.push(['line', address, 1, 1 + random(4), 1]);
  const session = await open(scenarioOf(bytes, rows));
  assert.ok(session.steps > 10_000);
  await session.seek(session.steps >> 1);
  await session.seek('end');
  assertSameLines(session.snapshot().state, outputInV8(bytes));
});

test('every form of vector access is checked to its last byte', async () => {
  const zero = [simd(12), Array(16).fill(0)];
  const forms = [
    [16, load(V128), 0x1a],
    [16, zero, store(V128)],
    ...[1, 2, 3, 4, 5, 6, 93].map((number) => [8, simd(number), 0, 0, 0x1a]),
    [4, simd(92), 0, 0, 0x1a],
    ...[0, 1, 2, 3].flatMap((rank) => [
      [1 << rank, simd(7 + rank), 0, 0, 0x1a],
      [1 << rank, zero, simd(84 + rank), 0, 0, 1, 0x1a],
      [1 << rank, zero, simd(88 + rank), 0, 0, 1],
    ]),
  ];
  for (const [size, ...code] of forms) {
    // Only a misaligned access cannot be the C library's reading of a whole word.
    const at = (past) => stateOf(scenarioOf(moduleOf(i32(DATA + 64 - size + past), code)));
    assert.deepEqual([(await at(0)).status, (await at(1)).status], ['exited', 'fault'], `${code}`);
  }
});

test('a program reaches nothing but its own memory', async () => {
  const addresses = [0, 1024, DATA - 4, DATA + 64, 8 << 20, 0x7ff00000, -4];
  for (const address of addresses) {
    const copy = (to, from) => [i32(to), i32(from), i32(4), 0xfc, 10, 0, 0];
    const ways = [
      [i32(address), load(I32), 0x1a],
      [i32(address), i32(0), store(I32)],
      [i32(address), i32(0), i32(4), 0xfc, 11, 0],
      [copy(DATA, address), copy(address, DATA)],
      [i32(DATA), i32(address), store(I32), i32(DATA), i32(4), store(I32, 4)].concat([
        [i32(1), i32(DATA), i32(1), i32(DATA), 0x10, 0, 0x1a],
      ]),
    ];
    for (const code of ways) {
      const { status, output } = await stateOf(scenarioOf(moduleOf(code)));
      assert.deepEqual([status, output], ['fault', ''], `${address}: ${code}`);
    }
  }
});

test('relaxed SIMD, an unknown instruction and a lane beyond the last are refused', async () => {
  await assertRefused(scenarioOf(moduleOf(simd(0x105))), /relaxed SIMD/);
  await assertRefused(scenarioOf(moduleOf(simd(154))), /cannot run here: 0xfd9a/);
  await assertRefused(scenarioOf(moduleOf(simd(27), 4)), /a lane lies outside/);
});
