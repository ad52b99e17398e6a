// The .cwp file: what later builds must open, and what they must refuse.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync, inflateSync } from 'node:zlib';
import { Session } from '../../web/engine/session.ts';
import { decodeText } from '../../web/input/decode.ts';
import { nodeHost } from '../../web/node/host.ts';
import { sealed, unsealed } from '../../web/program/checksum.ts';
import { buildsIn, checkProgramFile, moduleOf, sourcesOf } from '../../web/program/compiled.ts';
import { packed, unpacked } from '../../web/program/packing.ts';
import { compileBuilds } from '../../web/program/publish.ts';
import { assertRefused, withoutCompiler } from './support.js';

// Written by `cachewalk compile --compare "defines=SCALE=1|SCALE=10"`. Never write it again.
const BYTES = readFileSync('tests/fixtures/program-1.cwp');
const FROZEN = BYTES.toString();
const open = (rest) => Session.open(withoutCompiler, { scene: 'program', data: FROZEN, ...rest });
const read = (bytes) => checkProgramFile(decodeText(bytes, 'list.cwp'), 'list.cwp');

test('a file of version 1 opens with no compiler, and gives what it always gave', async () => {
  const session = await open({ params: { args: '3' } });
  const { status, exit, output } = session.snapshot().state;
  assert.deepEqual({ status, exit, output }, { status: 'exited', exit: 6, output: 'größe\n' });
  await session.seek('@8:2');
  const { stack, globals, blocks } = session.snapshot().state;
  assert.deepEqual(
    stack.map((frame) => frame.function),
    ['main', 'push'],
  );
  assert.equal(stack[1].variables.value, 2);
  assert.deepEqual(stack[0].variables.tally, { mood: 'busy', counts: [1, 2] });
  assert.equal(globals.pushed, 1);
  assert.deepEqual(
    blocks.map(({ type, size }) => [type, size]),
    [
      ['Node', 8],
      ['Node', 8],
    ],
  );
  assert.match(session.engine.sourceText('node.h'), /struct Node/);
  const compared = await open({ params: { args: '3' }, compare: 'defines=SCALE=10|SCALE=1' });
  assert.deepEqual(
    compared.snapshot().variants.map(({ state }) => state.exit),
    [60, 6],
  );
});

test('the checksum is the CRC-32 of all that comes before the last row', () => {
  const end = BYTES.lastIndexOf('\nend\t') + 1;
  const crc = gzipSync(BYTES.subarray(0, end)).subarray(-8).readUInt32LE();
  assert.equal(BYTES.subarray(end).toString(), `end\t${crc.toString(16).padStart(8, '0')}\n`);
});

test('a module is deflated as zlib does it, and may also be left as it is', async () => {
  const [build] = buildsIn(FROZEN);
  const [, deflated] = /^module\t(.*)\tdeflate$/m.exec(build);
  const plain = await unpacked(build);
  assert.deepEqual(Buffer.from(moduleOf(plain)), inflateSync(Buffer.from(deflated, 'base64')));
  assert.equal((await open({ data: plain, params: { args: '3' } })).snapshot().state.exit, 6);
  assert.ok((await packed(plain)).length < plain.length / 2);
  const data = sealed(unsealed(build).replace(deflated, deflated.slice(0, 400)));
  await assertRefused({ scene: 'program', data }, /damaged: its module cannot be unpacked/);
});

test('the source is kept as it was written, with its comments', async () => {
  const data = '/* größe */\nint main(void) {\n\treturn 3; // a \\n, and a\ttab\n}\n';
  const scenario = { scene: 'program', data, params: { language: 'c' } };
  const { text } = await compileBuilds(nodeHost, scenario);
  assert.equal(sourcesOf(text).data, data);
  assert.equal((await open({ data: text })).engine.sourceText('main.c'), data);
});

test('it still opens when an editor has saved it in its own way', async () => {
  for (const data of [
    `\uFEFF${FROZEN.replaceAll('\n', '\r\n')}`,
    FROZEN.trimEnd(),
    `${FROZEN}\n\n`,
  ])
    assert.equal((await open({ data, params: { args: '2' } })).snapshot().state.exit, 3);
});

/** Every byte of the first and the last rows, every row's edges, and a sample of the rest. */
const places = [...BYTES.keys()].filter(
  (at) =>
    at < 120 || at > BYTES.length - 40 || at % 37 === 0 || BYTES[at] === 10 || BYTES[at - 1] === 10,
);

test('a file that is cut anywhere is refused by name', async () => {
  assert.throws(() => read(BYTES.subarray(0, 0)), /list\.cwp .*it is empty/);
  for (const length of places.filter((at) => at > 0 && at < BYTES.length - 1))
    assert.throws(() => read(BYTES.subarray(0, length)), /list\.cwp: .*cut short/, `at ${length}`);
  await assertRefused({ scene: 'program', data: FROZEN.slice(0, -30) }, /^data: .*cut short/);
});

test('a file with any byte changed is refused by name', async () => {
  for (const at of places) {
    const bytes = Buffer.from(BYTES);
    bytes[at] ^= at % 2 ? 1 : 0x40;
    assert.throws(
      () => read(bytes),
      /list\.cwp: .*damaged|list\.cwp is not a (text|compiled)/,
      `at ${at}`,
    );
  }
  const data = FROZEN.replace('pushed++', 'pushed--');
  await assertRefused({ scene: 'program', data }, /^data: .*does not match its checksum/);
  const files = { 'a.cwp': FROZEN, 'b.cwp': data };
  await assertRefused({ scene: 'program', files, compare: 'data=a.cwp|b.cwp' }, /^b\.cwp: this/);
  await assertRefused(
    { scene: 'program', data: FROZEN.replace('cachewalk', 'cachewelk') },
    /damaged/,
  );
});

test('a build that the file lacks is named, where there is no compiler', async () => {
  await assert.rejects(open({ params: { defines: 'SCALE=2' } }), /no build with defines=SCALE=2/);
});

test('only a comparison that reaches the compiler makes several builds', async () => {
  const builds = async (compare) =>
    buildsIn(
      (await compileBuilds(withoutCompiler, { scene: 'program', data: FROZEN, compare })).text,
    );
  assert.equal((await builds('args=1|2')).length, 1);
  const plain = (all) => Promise.all(all.map(unpacked));
  assert.deepEqual(
    await plain(await builds('defines=SCALE=10|SCALE=1')),
    await plain(buildsIn(FROZEN).toReversed()),
  );
  await assert.rejects(builds('data=a|b'), /holds one program/);
});

test('the command names a file that is newer, cut or damaged', () => {
  const folder = mkdtempSync(join(tmpdir(), 'cachewalk-'));
  after(() => rmSync(folder, { recursive: true }));
  for (const [text, message] of [
    [FROZEN.replace('program 1', 'program 2'), /list\.cwp: .*version 2.*newer Cachewalk/],
    [FROZEN.slice(0, 5000), /list\.cwp: .*cut short/],
    [FROZEN.replace('SCALE=10', 'SCALE=11'), /list\.cwp: .*does not match its checksum/],
    ['<!doctype html>', /list\.cwp is not a compiled program/],
  ]) {
    writeFileSync(join(folder, 'list.cwp'), text);
    const args = [resolve('dist/node/cli.js'), 'run', 'list.cwp'];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
