// `reorder FIELD…`, and the table of a struct with very many fields.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { clang, clangLayouts, comparable } from './clang-layouts.js';
import { layoutProblems } from './layout-check.js';
import { assertRefused, needs, open, seeded, snapshotOf, stateOf } from './support.js';

const SIZES = { char: 1, short: 2, int: 4, double: 8 };

function* ordersOf(items) {
  if (items.length === 0) yield [];
  for (const [i, item] of items.entries()) {
    for (const rest of ordersOf(items.toSpliced(i, 1))) yield [item, ...rest];
  }
}

/** The least lines for the hot fields, and then the least size, of all orders that have them first. */
function bestOf(fields, start, line) {
  const roundUp = (value, step) => Math.ceil(value / step) * step;
  const end = (from, order) =>
    order.reduce((at, { align, size }) => roundUp(at, align) + size, from);
  const align = Math.max(...fields.map((field) => field.align));
  const costs = [...ordersOf(fields.filter(({ hot }) => hot))].flatMap((hot) =>
    [...ordersOf(fields.filter((field) => !field.hot))].map((cold) => [
      Math.ceil(end(start, hot) / line),
      roundUp(end(end(start, hot), cold), align),
    ]),
  );
  return costs.sort((a, b) => a[0] - b[0] || a[1] - b[1])[0];
}

test('hot fields come first on the fewest lines, in the smallest struct that allows it', async () => {
  const random = seeded(18);
  for (let round = 0; round < 60; round++) {
    const fields = Array.from({ length: 3 + random(5) }, (_, i) => {
      const [type, align] = Object.entries(SIZES)[random(4)];
      const count = 1 + random(3);
      return {
        name: `f${i}`,
        type,
        count,
        align,
        size: align * count,
        hot: i === 1 || random(3) === 0,
      };
    });
    const start = 1 + random(3);
    const members = fields.map(({ type, name, count }) => `${type} ${name}[${count}];`).join(' ');
    // A last array of one element would stay last.
    const data = `struct Base { char b[${start}]; }; struct S : Base { ${members.replace(/\[1\]/g, '')} };`;
    const hot = fields.filter((field) => field.hot).map(({ name }) => name);
    const state = await stateOf({
      scene: 'struct',
      data,
      cache: '256,2,16',
      ops: `reorder ${hot.join(' ')}`,
    });
    const first = state.fields.slice(1, 1 + hot.length);
    assert.deepEqual(first.map(({ name }) => name).sort(), hot, data);
    const lines = Math.ceil((first.at(-1).offset + first.at(-1).size) / 16);
    assert.deepEqual([lines, state.size], bestOf(fields, start, 16), `${data} ${hot}`);
  }
});

const ENEMY =
  'struct Vec { float x, y; };\nstruct Enemy {\n  bool alive;\n  char name[100];\n  Vec pos;\n  double score[12];\n  short ammo;\n};\n';
const enemy = (ops, more = {}) => ({
  scene: 'struct',
  data: ENEMY,
  params: { count: 32 },
  ops,
  ...more,
});

test('a loop over hot fields misses less once they are together, as the caption says', async () => {
  const misses = async (ops) => (await snapshotOf(enemy(ops))).cache.levels[0].misses;
  const [before, after] = [
    await misses('loop alive pos.x ammo'),
    await misses('reorder alive pos.x ammo; loop alive pos.x ammo'),
  ];
  assert.ok(after < before / 2 + 8, `${before}, ${after}`);
  const { state, caption } = await snapshotOf(enemy('reorder alive pos.x ammo'));
  assert.deepEqual(state.hot, { fields: ['alive', 'pos.x', 'ammo'], lines: 1 });
  assert.match(
    caption,
    /^The new order has alive, pos\.x and ammo on 1 cache line, where the old one had 3\./,
  );
  assert.equal((await stateOf(enemy('reorder alive; reorder'))).hot, undefined);
  await assertRefused(enemy('reorder amo'), /unknown field "amo"\. Did you mean "ammo"/);
});

test('the code for a hot order gives that layout on every target', needs(clang), async () => {
  const { code, targets } = await stateOf(enemy('reorder ammo pos; set target=wasm32'));
  for (const [target, layout] of Object.entries(targets)) {
    const truth = clangLayouts(target, `struct Vec { float x, y; };\n${code}`, ['Enemy']);
    assert.deepEqual(comparable(layout), truth.get('Enemy'));
    assert.deepEqual(
      layout.fields
        .slice(0, 2)
        .map(({ name }) => name)
        .sort(),
      ['ammo', 'pos'],
    );
  }
});

test('a hot field brings along the field that it has to follow', async () => {
  const data =
    'struct S { double cold; char text[3]; int other; char copy[sizeof(text)]; long last; };';
  const { fields } = await stateOf({ scene: 'struct', data, ops: 'reorder copy' });
  assert.deepEqual(
    fields.slice(0, 2).map(({ name }) => name),
    ['text', 'copy'],
  );
});

const drawn = (session, height = 400) =>
  session.variants[0].instance.draw('structure', { width: 900, height });
const textsOf = (list) => list.shapes.map(({ text }) => text);

test('the table names each cache line, and nested members where there is room or when asked', async () => {
  const session = await open(enemy(''));
  const roomy = textsOf(drawn(session));
  assert.deepEqual(
    roomy.filter((text) => /^(cache line \d|\.[xy])$/.test(text)),
    ['cache line 1', '.x', '.y', 'cache line 3'],
  );
  assert.ok(!textsOf(drawn(session, 190)).includes('.x'));
  await session.setOps('set nested=true');
  assert.ok(textsOf(drawn(session, 190)).includes('.x'));
});

test('every field of a very long struct is on one of the pages', async () => {
  const names = Array.from({ length: 500 }, (_, i) => `field${i}`);
  const data = `struct Long { ${names.map((name) => `double ${name};`).join('\n')} };`;
  const session = await open({ scene: 'struct', data });
  const seen = new Set();
  for (const next of [2, 3, 1]) {
    const list = drawn(session);
    assert.deepEqual(layoutProblems(list), []);
    for (const text of textsOf(list)) seen.add(text);
    const turn = list.shapes.find(({ text }) => text.startsWith('page '));
    assert.equal(turn.op, `set page=${next}`);
    await session.setOps(session.withOps(turn.op));
  }
  assert.deepEqual(
    names.filter((name) => !seen.has(name)),
    [],
  );
});
