// The ops focus, note and unfocus: what they name, how long they hold, and how they are drawn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Flag, Kind } from '../../web/engine/display-list.ts';
import { describeStep } from '../../web/export/alt-text.ts';
import { nodeHost } from '../../web/node/host.ts';
import { Player } from '../../web/player/player.ts';
import { Role } from '../../web/render/theme.ts';
import { assertRefused, open, scenesUnderTest, snapshotOf } from './support.js';

const TABLE = { scene: 'robin-hood', params: 'buckets=8 hash=identity' };
const FLOCK = { scene: 'boids', params: 'count=60' };
const PANES = ['structure', 'memory', 'cache'];
const WIDE = { width: 900, height: 320 };
const PHONE = { width: 344, height: 250 };

const table = (ops, more) => ({ ...TABLE, ops: `insert 1 9 17; ${ops}`, ...more });
const isLit = ({ flags }) => !(flags & (Flag.dimmed | Flag.annotation));
const labelsIn = ({ shapes }) => shapes.filter(({ flags, tip }) => flags & Flag.annotation && tip);
const linkedIn = ({ shapes }) => shapes.filter(({ bytes, kind }) => bytes > 0 && kind === Kind.box);
const isBackdrop = ({ fill, text, bytes, strokeAlpha }) =>
  fill === Role.surface && !text && !bytes && !strokeAlpha;
const touches = (shape, { address, size }) =>
  shape.address < address + BigInt(size) && address < shape.address + BigInt(shape.bytes);

/** The paths of the fields that stay lit in the memory pane. */
async function litBy(scenario, at = 'end') {
  const session = await open(scenario);
  await session.seek(at);
  const lit = linkedIn(session.engine.draw('memory', { width: 900, height: 900 })).filter(isLit);
  const paths = lit.map(({ address, bytes }) => session.engine.place({ address, size: bytes }));
  return [...new Set(paths.filter(({ isLine }) => !isLine).map(({ path }) => path))];
}

function boxOf(shape, engine) {
  if (shape.kind !== Kind.text) return shape;
  const w = Math.min(
    shape.w,
    engine.textWidth(shape.text, shape.fontSize, !!(shape.flags & Flag.mono)),
  );
  return {
    x: shape.x - (w * shape.align) / 2,
    y: shape.y - shape.fontSize / 2,
    w,
    h: shape.fontSize,
  };
}

function meet(...boxes) {
  const overlap = (start, size) =>
    Math.min(...boxes.map((box) => box[start] + box[size])) -
    Math.max(...boxes.map((box) => box[start]));
  return overlap('x', 'w') > 0 && overlap('y', 'h') > 0;
}

function assertCoversNothing(list, engine, where) {
  const labels = labelsIn(list);
  const solid = list.shapes.filter(
    (shape) =>
      shape.kind !== Kind.line &&
      !isBackdrop(shape) &&
      (!(shape.flags & Flag.annotation) || labels.includes(shape)) &&
      (shape.text || shape.raster || shape.fillAlpha > 0 || shape.strokeAlpha > 0),
  );
  for (const label of labels) {
    const { x, y, w, h } = label;
    assert.ok(x >= 0 && y >= 0 && x + w <= list.width && y + h <= list.height, `${where}: outside`);
    const covered = solid.find(
      (shape) => shape !== label && meet(label, boxOf(shape, engine), shape.clip ?? label),
    );
    assert.ok(!covered, `${where}: covers a shape of kind ${covered?.kind} "${covered?.text}"`);
  }
}

test('each op is one step, which changes neither the state nor the cache', async () => {
  const before = await snapshotOf(table(''));
  const scenario = table('focus buckets[1] buckets[2].key; note buckets[3] "<b>; 17</b>"; unfocus');
  for (const [index, [event, caption]] of [
    ['focus', 'Look at buckets[1] and buckets[2].key.'],
    ['note', '<b>; 17</b>'],
    ['unfocus', 'Back to the whole picture.'],
  ].entries()) {
    const now = await snapshotOf(scenario, before.steps + index + 1);
    assert.deepEqual([now.event, now.caption, now.steps], [event, caption, before.steps + 3]);
    assert.deepEqual([now.state, now.cache], [before.state, before.cache]);
    assert.deepEqual(Object.keys(now), Object.keys(before));
  }
});

test('a target is a path, a range of elements or an address', async () => {
  assert.deepEqual(await litBy(table('focus buckets[3].key')), ['buckets[3].key']);
  const keys = (...indices) => indices.map((index) => `buckets[${index}].key`);
  assert.deepEqual(await litBy(table('focus buckets[1..2].key')), keys(1, 2));
  assert.deepEqual(await litBy(table('focus buckets[..1].key, buckets[7..].key')), keys(0, 1, 7));
  const { engine } = await open(table('focus buckets[3].key'));
  const { address } = linkedIn(engine.draw('memory', WIDE)).findLast(
    (shape) => isLit(shape) && shape.bytes < 64,
  );
  const hex = (offset) => `0x${(address + BigInt(offset)).toString(16)}`;
  assert.deepEqual(await litBy(table(`focus ${hex(1)}`)), keys(3));
  assert.deepEqual(await litBy(table(`focus ${hex(0)}..${hex(1)}`)), keys(3));
});

test('a bad target or note is refused, with its op and its cause', async () => {
  for (const [ops, message] of [
    ['focus bukets', /^op 2, .*unknown target "bukets"\. Did you mean "buckets"/],
    ['focus buckets[3].kye', /Did you mean "buckets\[3\]\.key"/],
    ['note buckets[8] "x"', /unknown target "buckets\[8\]".*buckets\[0\.\.7\]/],
    ['focus buckets[3..1]', /unknown target/],
    ['focus 0x20..0x10', /unknown target/],
    ['note "" x', /unknown target ""/],
    ['focus', /too few values.*focus TARGET…/],
    ['note buckets', /too few values.*note TARGET "TEXT"/],
    ['note buckets " "', /a note needs some text/],
    [`note buckets ${'é'.repeat(301)}`, /limited to 300 characters/],
    [Array.from({ length: 13 }, (_, i) => `note 0x${i + 1} a`).join(';'), /at most 12 notes/],
    ['unfocus buckets', /too many values/],
  ])
    await assertRefused(table(ops), message);
});

test('a focus follows its path as the table grows, until another replaces it or unfocus', async () => {
  const scenario = table(
    'focus buckets[3].key; note buckets[1] old; insert 2 3 4 5 6 7 8; note buckets[1] new; ' +
      'mark grown; focus buckets[12].key; mark moved; unfocus',
  );
  const session = await open(scenario);
  assert.ok(session.engine.draw('memory', WIDE).shapes.every(isLit));
  await session.seek('grown');
  assert.deepEqual(session.engine.moment().notes, ['new']);
  const others = async (at) => (await litBy(scenario, at)).filter((path) => !path.includes('[1]'));
  assert.deepEqual(await others('grown'), ['buckets[3].key']);
  assert.deepEqual(await others('moved'), ['buckets[12].key']);
  await session.seek(1);
  assert.deepEqual(session.engine.moment().pointing, []);
});

test('under Compare a target has to exist in one variant', async () => {
  const compare = 'probing=robin-hood,chained';
  const { variants } = await open(table('note buckets[3].key "here"', { compare }));
  assert.deepEqual(
    variants.map(({ instance }) => instance.moment().notes),
    [['here'], []],
  );
  await assertRefused(table('focus nothing', { compare }), /^op 2, .*unknown target "nothing"/);
});

test('a window on a long array moves to the target', async () => {
  const { engine } = await open(table('note buckets[900] "far"', { params: 'buckets=1024' }));
  const shown = linkedIn(engine.draw('structure', PHONE)).filter(({ w }) => w > 20);
  const paths = shown.map(({ address, bytes }) => engine.target({ address, size: bytes }));
  assert.ok(paths.includes('buckets[900]'), String(paths));
});

test('the ops that open a trace hold throughout it, and later ones do not', async () => {
  const data = 'R 0x1000 4\nR 0x2000 4\nW 0x1000 4\n';
  const session = await open({
    scene: 'trace',
    data,
    ops: 'note 0x2000 first; flush; note 0x1000 late',
  });
  await session.seek(1);
  assert.deepEqual(session.engine.moment().notes, ['first']);
  assert.match(describeStep(session), / Note: first$/);
});

test('a tour keeps its own sentences when ops that point are put into it', async () => {
  const tour = await open({ scene: 'robin-hood' });
  const { caption } = await snapshotOf({ scene: 'robin-hood', ops: `focus buckets; ${tour.ops}` });
  assert.equal(caption, tour.snapshot().caption);
});

for (const { id } of scenesUnderTest()) {
  test(`${id}: a shape can be named, brought out in every pane and given notes that cover nothing`, async () => {
    const player = new Player(nodeHost);
    await player.load({ scene: id });
    const { engine } = player.session;
    let shapes = [];
    for (let part = 5; part < 10 && shapes.length < 2; part++) {
      await player.seek(Math.round((player.last * part) / 10));
      shapes = linkedIn(engine.draw('structure', WIDE));
    }
    if (shapes.length < 2) shapes = linkedIn(engine.draw('memory', { ...WIDE, level: 1 }));
    const [first, second] = [0.5, 0.2].map((share) => {
      const { address, bytes } = shapes[Math.floor(shapes.length * share)];
      return { address, size: bytes };
    });
    const { state } = player.snapshot();
    const point = (range, op) => {
      const ends = [range.address, range.address + BigInt(range.size - 1)];
      const bytes = ends.map((address) => `0x${address.toString(16)}`).join('..');
      return player.insertPointing(op(engine.opWord(engine.target(range))), op(bytes));
    };
    await point(first, (target) => `focus ${target}`);
    assert.deepEqual(player.snapshot().state, state);
    for (const pane of PANES) {
      const list = engine.draw(pane, WIDE);
      assert.ok(!list.shapes.every(isLit), `${pane} is not dimmed`);
      for (const shape of linkedIn(list).filter((each) => touches(each, first)))
        assert.ok(isLit(shape), `${pane} dims the target`);
    }
    await point(
      first,
      (target) => `note ${target} "This note is long enough to need two lines on a phone."`,
    );
    await point(second, (target) => `note ${target} "A second"`);
    for (const view of [WIDE, PHONE]) {
      const lists = PANES.map((pane) => engine.draw(pane, view));
      assert.ok(lists.flatMap(labelsIn).length > 0, `no label at ${view.width}`);
      for (const [index, list] of lists.entries())
        assertCoversNothing(list, engine, `${PANES[index]} at ${view.width}`);
    }
  });
}

async function inserted(scenario, at, ...ops) {
  const player = new Player(nodeHost);
  await player.load(scenario, { at });
  const { state, step } = player.snapshot();
  for (const op of ops) await player.insertPointing(op);
  assert.deepEqual(player.snapshot().state, state);
  return { player, step, ops: player.session.ops };
}

test('an op made by pointing holds at the step on screen, keeps later ops and can be undone', async () => {
  const scenario = { ...TABLE, ops: 'insert 1 # first\nmark m\ninsert 9 17\nerase 9' };
  const { player, step, ops } = await inserted(scenario, 5, 'focus buckets[1]');
  assert.equal(ops.replace(/focus buckets\[1\]\n/, ''), scenario.ops);
  assert.deepEqual(player.moments[0].pointing, ['focus buckets[1]']);
  assert.equal(player.snapshot().caption, (await snapshotOf(scenario, step)).caption);
  await player.undo();
  assert.deepEqual([player.session.ops, player.step], [scenario.ops, step]);
});

test('in a simulation it parts the ticks', async () => {
  const { ops } = await inserted({ ...FLOCK, ops: 'tick 10' }, 4, 'focus 0x100040');
  assert.equal(ops, 'tick 4; focus 0x100040; tick 6');
});

test('during a trace it joins the opening ops, and unfocus removes those', async () => {
  const trace = {
    scene: 'trace',
    data: 'R 0x10 4\nR 0x20 4\nR 0x30 4\n',
    ops: 'focus 0x10; flush',
  };
  assert.equal(
    (await inserted(trace, 2, 'note 0x20 a', 'focus 0x30')).ops,
    'note 0x20 a; focus 0x30; flush',
  );
  assert.equal((await inserted(trace, 2, 'note 0x20 a', 'unfocus')).ops, 'flush');
});
