// Damaged binaries and tables end in a table or in a refusal, and never in a trap or a hang.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { layouts } from '../../web/api/index.ts';
import { tableOf as readTable } from '../../web/binary/tables.ts';
import { InputError } from '../../web/engine/errors.ts';
import { writeTable } from '../../web/engine/table.ts';
import { surveyOf } from '../../web/layouts/survey.ts';
import { nodeHost } from '../../web/node/host.ts';
import { compiled, GAME, pathOf, tableOf, tool } from './binaries.js';
import { clang } from './clang-layouts.js';
import { damageRow, fuzz, lookThrough, rowsIn, tableFrom } from './damage.js';
import { playNatively } from './native-twin.js';
import { needs, open, seeded } from './support.js';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 120);
const SEED = Number(process.env.SEED ?? 1);
const module = await WebAssembly.compile(await nodeHost.bytes('binaries/debug-info.wasm'));

function mangled(whole, [from, to], random) {
  const bytes = Uint8Array.from(whole);
  for (let left = 1 + random(4); left > 0; left--) {
    const at = random(5) === 0 ? random(Math.min(256, bytes.length)) : from + random(to - from);
    const value = [0, 0xff, 0x80, 1, random(256), bytes[at] + 1][random(6)];
    bytes.fill(value, at, at + [1, 1, 1, 4, 8][random(5)]);
  }
  return random(20) === 0 ? bytes.subarray(0, random(bytes.length)) : bytes;
}

function refusedCleanly(error, where) {
  assert.ok(
    error instanceof InputError && error.cause === undefined,
    `${where}: ${error.cause?.stack ?? error.stack}`,
  );
}

const byClang = (name, triple) =>
  compiled(clang, name, GAME, '--no-default-config', '-target', triple, '-g', '-c');
const SAMPLES = {
  executable: () => compiled('g++', 'linked.cpp', GAME, '-g', '-O1'),
  'object with type units': () =>
    compiled('g++', 'units.cpp', GAME, '-gdwarf-4', '-fdebug-types-section', '-c'),
  'compressed archive': () => {
    tool('ar', 'rcs', 'packed.a', compiled('g++', 'packed.cpp', GAME, '-g', '-gz', '-c'));
    return 'packed.a';
  },
  'Mach-O object': () => byClang('mac.cpp', 'arm64-apple-macos'),
  'wasm object': () => byClang('web.cpp', 'wasm32-unknown-emscripten'),
};

for (const [kind, make] of Object.entries(SAMPLES)) {
  test(`a damaged ${kind} is read or refused`, needs(clang), async () => {
    const name = make();
    const whole = readFileSync(pathOf(name));
    const isLinked = kind === 'executable';
    // Most of an executable is code and padding, which are not read.
    const start = isLinked
      ? /\.debug_aranges +\w+ +\w+ +(\w+)/.exec(tool('readelf', '-SW', name))[1]
      : '0';
    const random = seeded(SEED);
    const outcomes = { read: 0, refused: 0 };
    for (let round = 0; round < ROUNDS; round++) {
      const files = [
        { name, bytes: mangled(whole, [Number.parseInt(start, 16), whole.length], random) },
      ];
      try {
        if (isLinked)
          await readTable({ module, files, wanted: 'symbols' }, () => {}).catch((error) =>
            refusedCleanly(error, `round ${round}`),
          );
        const table = await readTable({ module, files, wanted: 'types' }, () => {});
        await surveyOf(nodeHost, table, { withFields: true }, {});
        outcomes.read++;
      } catch (error) {
        refusedCleanly(error, `round ${round}`);
        outcomes.refused++;
      }
    }
    assert.ok(outcomes.read > 0 && outcomes.refused > 0, JSON.stringify(outcomes));
  });
}

test('a table with wrong figures is laid out or refused, under the sanitizers', async () => {
  const table = await tableOf(compiled('g++', 'table.cpp', GAME, '-g'));
  const random = seeded(SEED);
  const FIGURES = ['0', '1', '3', '7', '64', '65', '4096', '-1', '', '99999999999', 'virtual'];
  const statuses = new Set();
  for (let round = 0; round < ROUNDS / 2; round++) {
    const type = ['Body', 'Diamond', 'Packed', 'World'][round % 4];
    const { data } = (await open({ scene: 'struct', data: table, params: { type } })).standalone();
    const count = data.match(/(?<=\t)\d+(?=\s)/g).length;
    const chosen = [random(count), random(count)];
    let index = 0;
    const wrong = data.replace(/(?<=\t)\d+(?=\s)/g, (figure) =>
      chosen.includes(index++) ? FIGURES[random(FIGURES.length)] : figure,
    );
    const field = { Body: 'flags', Diamond: 'big', Packed: 'b', World: 'cell.b' }[type];
    const ops = `reorder; reorder ${field}; loop ${field}; set layout=soa; loop ${field}`;
    const input = writeTable(
      Object.entries({ params: '', cache: '', data: wrong, seed: 1, compare: '', ops }),
    );
    const { status, stderr } = spawnSync('build/native/bin/play-struct', {
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    assert.ok(status === 0 || status === 2, `${wrong}\n${stderr}`);
    statuses.add(status);
  }
  assert.equal(statuses.size, 2);
});

function withRowsDamaged(table, random) {
  const rows = rowsIn(table);
  for (let left = 1 + random(3); left > 0; left--) damageRow(rows, random);
  return tableFrom(rows);
}

test('a table of types with damaged rows is listed, drawn and reordered, or refused', (context) => {
  const table = readFileSync('tests/fixtures/types-1.txt', 'utf8');
  return fuzz(context, 60, async (random) => {
    const data = withRowsDamaged(table, random);
    const types = await layouts({ data });
    const params = types.length > 0 ? { type: types[random(types.length)].name } : {};
    await lookThrough(await open({ scene: 'struct', data, params, ops: 'reorder' }), 2);
  });
});

test('a table of symbols with damaged rows is joined with its trace, or refused', (context) => {
  const whole = JSON.parse(readFileSync('tests/fixtures/v2/trace.json', 'utf8'));
  let ran = 0;
  return fuzz(context, 60, async (random) => {
    const symbols = withRowsDamaged(whole.files['walk.symbols'], random);
    const params = random(3) === 0 ? { only: 'cell' } : {};
    const session = await open({
      ...whole,
      params,
      files: { ...whole.files, 'walk.symbols': symbols },
    });
    await lookThrough(session, 2);
    if (++ran % 10 === 0) playNatively('trace', session.variants[0], session.ops);
  });
});
