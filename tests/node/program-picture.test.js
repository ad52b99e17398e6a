// The picture follows the shape of a program's data, shows its real values, and stays tidy.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Flag, Kind } from '../../web/engine/display-list.ts';
import { presetScenario } from '../../web/engine/scenario.ts';
import { sceneDescriptions } from '../../web/node/host.ts';
import { Role } from '../../web/render/theme.ts';
import { layoutProblems } from './layout-check.js';
import { open, seeded } from './support.js';

const data = readFileSync(new URL('fixtures/shapes.cpp', import.meta.url), 'utf8');
const WIDE = { width: 800, height: 410 };
const run = (args, params) => open({ scene: 'program', data, params: { args, ...params } });

function pictureOf(session, size = WIDE) {
  const { shapes } = session.variants[0].instance.draw('structure', size);
  // The frames are a column at the left.
  const exhibits = shapes.filter((shape) => shape.x > size.width * 0.3);
  const cells = exhibits.filter((shape) => shape.bytes > 0 && shape.text !== '');
  return {
    shapes,
    cells,
    words: exhibits.map((shape) => shape.text),
    rasters: shapes.filter((shape) => shape.kind === Kind.raster),
    cell: (text) => cells.find((shape) => shape.text === text) ?? assert.fail(`no cell ${text}`),
  };
}

/** Of "PROGRAM NAME[:RUN]", where the comment `@NAME` marks a line. */
async function pictureAt(place, params) {
  const [program, name, count = 1] = place.split(/[ :]/);
  const session = await run(program, params);
  const line = data.split('\n').findIndex((text) => text.endsWith(`// @${name}`)) + 1;
  await session.seek(name === 'end' ? name : `@${line}:${count}`);
  return { ...pictureOf(session), state: session.snapshot().state };
}

const leftToRight = (cells) => cells.toSorted((a, b) => a.x - b.x).map((cell) => cell.text);
const rowsOf = (cells) =>
  [...new Set(cells.map((cell) => cell.y))]
    .sort((a, b) => a - b)
    .map((y) => leftToRight(cells.filter((cell) => cell.y === y)));

function arrowLeads({ shapes }, from, to) {
  const isNear = (cell, x, y) =>
    Math.abs(x - cell.x - cell.w / 2) < cell.w * 1.5 && Math.abs(y - cell.y - cell.h / 2) < cell.h;
  return shapes.some(
    ({ flags, x, y, w, h }) => flags & Flag.arrow && isNear(from, x, y) && isNear(to, x + w, y + h),
  );
}

test('a list lies in the order of its links, with a new node apart until it is linked', async () => {
  const joining = await pictureAt('lists joining');
  assert.deepEqual(rowsOf(joining.cells), [['10', '20', '40', '50'], ['30']]);
  assert.ok(arrowLeads(joining, joining.cell('20'), joining.cell('40')));
  assert.ok(!arrowLeads(joining, joining.cell('40'), joining.cell('20')));
  assert.ok(joining.words.includes('fresh'));
  const inserted = await pictureAt('lists inserted');
  assert.deepEqual(rowsOf(inserted.cells), [['10', '20', '30', '40', '50']]);
});

test('nodes keep their places and their ids while a list is reversed', async () => {
  const places = ({ cells }) => cells.map(({ text, id, x }) => [text, id, x]).sort();
  const first = places(await pictureAt('lists turned:1'));
  for (const count of [2, 3, 4])
    assert.deepEqual(places(await pictureAt(`lists turned:${count}`)), first);
});

test('a node that nothing leads to is drawn as lost, and a freed one as freed', async () => {
  const picture = await pictureAt('lists lost');
  assert.ok(picture.words.some((text) => text.startsWith('1 lost, allocated at line')));
  assert.ok(picture.cell('40').flags & Flag.hatched);
  assert.ok(!(picture.cell('50').flags & Flag.hatched));
});

test('a search tree has its keys in order from left to right, and a row for each level', async () => {
  const keys = (await pictureAt('avl balanced')).cells.filter((cell) => cell.text >= 10);
  assert.deepEqual(leftToRight(keys).map(Number), [10, 20, 30, 40, 50, 60, 65, 70, 80, 90, 95]);
  assert.deepEqual(
    rowsOf(keys).map((row) => row.join(' ')),
    ['40', '20 70', '10 30 60 90', '50 65 80 95'],
  );
});

test('an array is whole, and just the cells that the line wrote are marked', async () => {
  const { cells, state } = await pictureAt('sorting swap:5');
  assert.deepEqual(leftToRight(cells).map(Number), state.stack[1].variables.numbers);
  const written = cells.filter((cell) => cell.stroke === Role.accent);
  assert.deepEqual(leftToRight(written), ['5', '37']);
});

test('a vector of vectors is a grid of its values', async () => {
  const { cells, state } = await pictureAt('table filled');
  const numbers = rowsOf(cells.filter((cell) => /^\d$/.test(cell.text)));
  assert.deepEqual(
    numbers.map((row) => row.map(Number)),
    state.stack[1].variables.dp,
  );
});

test('a hash table shows its buckets and nodes, or only its entries', async () => {
  const internals = await pictureAt('hashing found');
  assert.deepEqual(leftToRight(internals.cells), 'first 4 4 13 1 8 2 3 3'.split(' '));
  assert.ok(internals.words.includes('bucket 3'));
  const values = await pictureAt('hashing found', { show: 'values' });
  assert.deepEqual(rowsOf(values.cells), [
    ['4', '13', '8', '3'],
    ['4', '1', '2', '3'],
  ]);
  assert.ok(!values.words.some((text) => text.includes('bucket')));
});

test("a C hash table's chains hang from their buckets", async () => {
  const names = (await pictureAt('plain rows')).cells.filter((cell) => cell.text.startsWith('"'));
  assert.deepEqual(rowsOf(names), [['"kid"', '"fly"', '"ant"'], ['"gnu"', '"bee"'], ['"cat"']]);
});

test('what is large folds, and keeps the cell in use in view', async () => {
  for (const [name, value] of Object.entries({ big: '4242', far: '777777', deep: '98765' })) {
    const picture = await pictureAt(`huge ${name}`);
    assert.equal(picture.cell(value).stroke, Role.accent);
    assert.ok(picture.shapes.length < 1500);
  }
  const wide = await pictureAt('wide wide');
  assert.equal(wide.rasters.length, 1);
  assert.deepEqual([wide.cell('4322').stroke, wide.cell('4321').stroke], [Role.accent, Role.ink]);
});

test('boards lie side by side, and the flags that are set stand out', async () => {
  const { cells, cell } = await pictureAt('life board');
  assert.equal(cells.length, 2 * 144);
  assert.equal(cells.filter(({ fillAlpha }) => fillAlpha > 2 * cell('F').fillAlpha).length, 3);
});

test('all three matrices of a product are in view, and b shows its misses', async () => {
  const { presets } = sceneDescriptions().find(({ id }) => id === 'program');
  const preset = presets.find(({ id }) => id === 'matrix-multiply');
  const session = await open(presetScenario('program', preset));
  await session.seek(session.steps - 10);
  const missed = pictureOf(session).rasters.map(
    ({ raster }) => raster.texels.filter((role, at) => at % 2 === 0 && role === Role.bad).length,
  );
  assert.deepEqual(missed, [32, 256, 32]);
});

test('raw storage is shown as bytes, and a temporary by the reference to it', async () => {
  assert.deepEqual(leftToRight((await pictureAt('unnamed placed')).cells), ['"ab"', '0000c03f']);
  assert.deepEqual(rowsOf((await pictureAt('unnamed temporary')).cells).at(-1), ['17', '18', '19']);
});

test('a container that begins where its array does is opened like the others', async () => {
  const { cell } = await pictureAt('teams teams');
  assert.ok(cell('71').x < cell('72').x && cell('81').y > cell('[81]').y);
});

test('a fault is drawn at its block, with the lines that allocated and freed it', async () => {
  const overrun = await pictureAt('overrun end');
  assert.deepEqual(leftToRight(overrun.cells), ['2', '4', '6', '8', '10', '×']);
  const dangling = await pictureAt('dangling end');
  assert.equal(dangling.cell('2').stroke, Role.bad);
  const { line } = dangling.state.fault;
  assert.ok(dangling.words.includes(`allocated at line ${line - 2}, freed at line ${line - 1}`));
});

test("the memory pane turns to a fault, and to the program's data before the library's", async () => {
  const lines = ['#include <stdio.h>', '#include <stdlib.h>', 'int main(void) {'];
  lines.push('int* a = calloc(4, 4);', 'a[1] = 77, puts("set");', 'puts("next"), a[4] = 1;', '}');
  const session = await open({
    scene: 'program',
    data: lines.join('\n'),
    params: { language: 'c' },
  });
  const { instance } = session.variants[0];
  const start = Number(session.snapshot().state.blocks[0].address);
  for (const [at, offset] of Object.entries({ '@5': 4, end: 15 })) {
    await session.seek(at);
    assert.equal(Number(instance.moment().access.address), start + offset);
    const { shapes } = instance.draw('memory', { width: 600, height: 130 });
    assert.ok(
      shapes.some(({ text }) => text === '77'),
      at,
    );
  }
});

for (const [, program] of data.matchAll(/CHOOSE\((?!name)(\w+)\)/g)) {
  test(`${program} is tidy at any step and size`, async () => {
    const random = seeded(3);
    for (const show of program === 'huge' ? ['internals'] : ['internals', 'values']) {
      const session = await run(program, { show });
      const steps = Array.from({ length: 12 }, () => random(session.steps + 1));
      for (const step of steps.sort((a, b) => a - b)) {
        await session.seek(step);
        for (const [width, height] of [
          [330, 300],
          [560, 240],
          [1100, 600],
        ]) {
          const list = session.variants[0].instance.draw('structure', { width, height });
          assert.deepEqual(layoutProblems(list), [], `${show}, step ${step}, width ${width}`);
        }
      }
    }
  });
}
