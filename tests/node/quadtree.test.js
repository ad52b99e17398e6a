// The quadtree scene against brute force, written here without the scene's own geometry.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Flag } from '../../web/engine/display-list.ts';
import { assertRefused, open, seeded, snapshotOf, stateOf } from './support.js';

const scene = 'quadtree';
const VIEW = { width: 830, height: 330 };

const corners = ([x, y, w, h]) => [
  [x, y],
  [x + w, y],
  [x + w, y + h],
  [x, y + h],
];

function triangleOf([x, y, heading, fov, far]) {
  const reach = far / Math.cos((fov * Math.PI) / 360);
  const corner = (side) => {
    const angle = ((heading + (side * fov) / 2) * Math.PI) / 180;
    return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
  };
  return [[x, y], corner(-1), corner(1)];
}

/** Clips the box to each side of the triangle in turn; they meet if anything is left. */
function meets(triangle, box) {
  let left = corners(box);
  for (const [index, [ax, ay]] of triangle.entries()) {
    const [bx, by] = triangle[(index + 1) % 3];
    const inside = ([x, y]) => (bx - ax) * (y - ay) - (by - ay) * (x - ax);
    left = left.flatMap((from, at, all) => {
      const to = all[(at + 1) % all.length];
      const [a, b] = [inside(from), inside(to)];
      const crossing = from.map((value, axis) => value + ((to[axis] - value) * a) / (a - b));
      return [...(a >= 0 ? [from] : []), ...(a * b < 0 ? [crossing] : [])];
    });
  }
  return left.length > 0;
}

/** Runs ops that are [text, expected result or undefined], and returns how many ids were found. */
async function check(params, ops) {
  const session = await open({ scene, params, ops: ops.map(([text]) => text).join('\n') });
  for (const [index, [text, expected]] of ops.entries()) {
    if (!expected) continue;
    await session.seek(session.timeline.ops[index].end);
    assert.deepEqual(
      session.snapshot().state.result,
      expected,
      `${text}, ${JSON.stringify(params)}`,
    );
  }
  return ops.flatMap(([, expected]) => expected ?? []).length;
}

function randomOps(random, axes) {
  // Eighths of the world, so that many items lie on dividing lines, on edges and on each other.
  const place = () => (random(40) ? random(17) * 6.25 : random(900) - 400);
  const along = (make) => Array.from({ length: axes }, make);
  const items = new Map();
  const where = (test) => [...items].filter(([, item]) => test(item)).map(([id]) => id);
  const ops = [];
  for (let id = 0; id < 150; id++) {
    const box = random(3) === 0;
    items.set(id, [...along(place), ...along(() => (box ? random(5) * 6.25 : 0))]);
    ops.push([
      `insert ${items
        .get(id)
        .slice(0, box ? 2 * axes : axes)
        .join(' ')}`,
    ]);
    if (random(3) === 0) {
      const victim = random(id + 2);
      items.delete(victim);
      ops.push([`remove ${victim}`]);
    }
    if (id % 6 !== 0) continue;
    const [one, other] = [along(place), along(place)];
    const inRange = (item) =>
      one.every(
        (end, axis) =>
          item[axis] <= Math.max(end, other[axis]) &&
          item[axis] + item[axes + axis] >= Math.min(end, other[axis]),
      );
    ops.push([`query ${[...one, ...other].join(' ')}`, where(inRange)]);
    if (axes === 3) continue;
    const camera = [
      random(100) + 0.13,
      random(100) + 0.29,
      random(720) - 360,
      5 + random(170),
      1 + random(90),
    ];
    ops.push([`cull ${camera.join(' ')}`, where((item) => meets(triangleOf(camera), item))]);
  }
  return ops;
}

test('queries and culling equal brute force, through inserts, removals and growth', async () => {
  for (let seed = 0; seed < 8; seed++) {
    const random = seeded(seed);
    const dimensions = seed < 6 ? 2 : 3;
    const storage = seed % 2 ? 'heap' : 'pool';
    const params = { dimensions, storage, capacity: 1 + random(5), maxDepth: 1 + random(9) };
    assert.ok((await check(params, randomOps(random, dimensions))) > 50);
  }
});

test("an octree's camera sees a pyramid", async () => {
  const inserts = ['50 50 90', '58 42 60', '62 50 60', '50 50 40', '50 50 101', '50 89 90'];
  const ops = inserts.map((place) => [`insert ${place}`]);
  ops.push(['cull 50 50 50 0 90 90 50', [0, 1, 5]], ['cull 50 50 50 0 -90 20 50', [3]]);
  await check({ dimensions: 3, capacity: 1 }, ops);
});

test('items on one spot stop at the depth limit, and are all found', async () => {
  const data = `x,y\n${'3,3\n'.repeat(7)}8,9\n`;
  const state = await stateOf({ scene, params: { maxDepth: 9 }, data, ops: 'query 3 3 3 3' });
  assert.deepEqual([state.depth, state.nodes, state.result], [9, 37, [0, 1, 2, 3, 4, 5, 6]]);
});

test("a box on the world's edge is found before and after splits", async () => {
  const ops = [['insert 0 100 25 0'], ['query 0 100 5 100', [0]]];
  for (const at of [1, 10, 20, 30, 99]) ops.push([`insert ${at} ${at} 1 1`], ops[1]);
  await check({ capacity: 2 }, ops);
});

test('boxes nearly as large as the world are stored and reported once each', async () => {
  const rows = Array.from({ length: 100 }, (_, id) => `${id},${id},700,500`);
  const state = await stateOf({
    scene,
    data: `x,y,w,h\n${rows.join('\n')}`,
    ops: 'query 0 0 800 600',
  });
  assert.deepEqual([state.nodes, state.result], [5, [...rows.keys()]]);
});

test('removing every item merges the tree back into one node', async () => {
  const session = await open({ scene, ops: 'scatter 300; mark full; remove random 301' });
  assert.deepEqual([session.snapshot().state.count, session.snapshot().state.nodes], [0, 1]);
  await session.seek('full');
  assert.ok(session.snapshot().state.nodes > 75);
});

test('the counts of a query are those of its steps', async () => {
  const session = await open({ scene, ops: 'scatter 150; mark built; cull 66 33 180 55 57' });
  const { state } = session.snapshot();
  const seen = {};
  for (let step = (await session.resolve('built')) + 1; step < session.steps; step++) {
    await session.seek(step);
    const { event } = session.snapshot();
    seen[event] = (seen[event] ?? 0) + 1;
  }
  assert.deepEqual(
    [state.rejected, state.accepted, state.opened, state.itemsTested, state.scanTests],
    [seen.reject, seen.accept, seen.open, seen['item-in'] + seen['item-out'], 150],
  );
});

test('the same walk misses less in a pool than on the heap', async () => {
  const ops = 'scatter 2000; flush; reset-counters; query random 50';
  const { variants } = await snapshotOf({ scene, ops, compare: 'storage=pool,heap' });
  const [pool, heap] = variants;
  assert.deepEqual(pool.state, heap.state);
  assert.ok(pool.cache.levels[0].misses < heap.cache.levels[0].misses);
});

test("a bulk build of the user's data equals brute force, and takes later changes", async () => {
  for (let seed = 0; seed < 6; seed++) {
    const random = seeded(seed);
    const along = (make) => Array.from({ length: 2 }, make);
    const boxAt = () => [
      ...along(() => random(17) * 6.25),
      ...along(() => (random(4) ? 0 : random(20))),
    ];
    const items = new Map(Array.from({ length: 200 }, (_, id) => [id, boxAt()]));
    const data = `x,y,w,h\n${[...items.values()].join('\n')}`;
    const ops = [];
    const expected = [];
    for (let id = 200; id < 240; id++) {
      const [x, y] = along(() => random(70));
      const inRange = ([, [left, low, w, h]]) =>
        left <= x + 35 && left + w >= x && low <= y + 35 && low + h >= y;
      expected.push([...items].filter(inRange).map(([each]) => each));
      const moved = random(id);
      items.delete(moved);
      items.set(id, boxAt());
      ops.push(`query ${x} ${y} ${x + 35} ${y + 35}; mark q${id}; remove ${moved}`);
      ops.push(`insert ${items.get(id).join(' ')}`);
    }
    const storage = seed % 2 ? 'heap' : 'pool';
    const params = { build: 'bulk', storage, capacity: 1 + random(6), maxDepth: 2 + random(9) };
    const session = await open({ scene, params, data, ops: ops.join('\n') });
    for (const [index, ids] of [...expected.entries()].reverse()) {
      await session.seek(`q${200 + index}`);
      assert.deepEqual(session.snapshot().state.result, ids, `seed ${seed}, query ${index}`);
    }
    assert.ok(expected.flat().length > 500);
  }
});

test('a bulk build gives the tree that inserts give, and the same query misses less', async () => {
  const ops = `scatter 2500; insert 150 150; remove random 900; scatter 1200; remove random 50
    flush; reset-counters; query random 50; query 20 20 70 70`;
  for (const params of [{}, { storage: 'heap' }, { dimensions: 3, shapes: 'mixed' }]) {
    const { variants } = await snapshotOf({ scene, params, ops, compare: 'build=inserts,bulk' });
    const [inserts, bulk] = variants;
    assert.deepEqual(bulk.state, inserts.state);
    assert.ok(bulk.cache.levels[0].misses < inserts.cache.levels[0].misses, JSON.stringify(params));
  }
});

test('each step of a bulk build shows every item once, going backwards too', async () => {
  const params = { build: 'bulk', shapes: 'mixed' };
  const ops = 'insert 5 5; insert 9 9; remove 0; mark before; scatter 60';
  const session = await open({ scene, params, ops });
  const events = new Set();
  const ids = Array.from({ length: 61 }, (_, index) => `remove ${index + 1}`).sort();
  for (let step = session.steps; step > (await session.resolve('before')); step--) {
    await session.seek(step);
    events.add(session.snapshot().event);
    // Without details, the space is drawn alone.
    const { shapes } = session.engine.draw('structure', { ...VIEW, withoutDetails: true });
    const shown = shapes.map(({ op }) => op).filter((op) => op?.startsWith('remove'));
    assert.deepEqual(shown.sort(), ids, `step ${step}`);
  }
  assert.deepEqual([...events].sort(), ['built', 'divide', 'gather', 'pack']);
});

test('items on one spot can be removed after a bulk build has moved them', async () => {
  const data = `x,y\n${'5,5\n'.repeat(400)}`;
  for (const storage of ['pool', 'heap']) {
    const ops = 'remove 399 300 200; scatter 1; remove 400 398 299 201; query 5 5 5 5';
    const { result } = await stateOf({ scene, params: { storage, build: 'bulk' }, data, ops });
    const gone = [399, 300, 200, 398, 299, 201];
    assert.deepEqual(
      result,
      [...Array(400).keys()].filter((id) => !gone.includes(id)),
    );
  }
});

const middleOf = ({ x, y, w, h }) => [x + w / 2, y + h / 2];

for (const dimensions of [2, 3]) {
  test(`in ${dimensions}D a handle goes where it is dragged, and a click adds an item there`, async () => {
    const view = { ...VIEW, panX: 14, panY: -9, zoom: 1.1 };
    const session = await open({ scene, params: { dimensions }, ops: '' });
    const { instance } = session.variants[0];
    const shapes = () => instance.draw('structure', view).shapes;
    const act = async (kind, handle, now) => {
      const { ops } = instance.react({ kind, handle, over: 0, start: now, now }, view);
      await session.setOps(`${session.ops}\n${ops}`);
    };
    const assertNear = (shape, [x, y]) =>
      assert.ok(Math.hypot(middleOf(shape)[0] - x, middleOf(shape)[1] - y) < 1.5, shape.tip);

    await act('click', shapes().find((shape) => shape.flags & Flag.picks).handle, [150, 170]);
    assertNear(
      shapes().find((shape) => shape.op === 'remove 0'),
      [150, 170],
    );
    for (const [button, tips] of [
      ['camera', ['move the camera', 'turn the camera']],
      ['range', ['move the range']],
    ]) {
      await session.setOps(
        `${session.ops}\n${shapes().find(({ text, op }) => op && text === button).op}`,
      );
      for (const tip of tips) {
        const handle = () => shapes().find((shape) => shape.tip.includes(tip));
        const [x, y] = middleOf(handle());
        await act('drag', handle().handle, [x + 12, y + 8]);
        assertNear(handle(), [x + 12, y + 8]);
      }
    }
  });
}

test('100,000 points are culled with few tests, and drawn with few shapes', async () => {
  const session = await open({ scene, ops: 'scatter 100000; cull 12 14 40 44 88' });
  const { state } = session.snapshot();
  assert.equal(state.count, 100_000);
  assert.ok(state.result.length > 10_000);
  assert.ok(state.rejected + state.accepted + state.opened + state.itemsTested < 10_000);
  assert.ok(session.variants[0].instance.draw('structure', VIEW).shapes.length < 4000);
});

test('a mistake in an op is named', async () => {
  await assertRefused({ scene, ops: 'insert 1 2 3' }, /insert X Y \[W H\].*dimensions=3/);
  await assertRefused({ scene, ops: 'insert 1 2 -3 4' }, /op 1.*-3/);
  await assertRefused({ scene, ops: 'insert 1e16 0' }, /1e16/);
  await assertRefused({ scene, ops: 'cull 0 0 0 180 10' }, /FOV/);
  await assertRefused({ scene, ops: 'insert random 1e12' }, /500,000/);
  const params = { build: 'bulk' };
  await assertRefused({ scene, params, ops: 'insert 1 1; scatter 500000' }, /500,000/);
});

test('removing items from one spot takes a bounded search each, and removes the right ones', async () => {
  const count = 6000;
  const data = `x,y\n${'5,5\n'.repeat(count)}`;
  for (const storage of ['pool', 'heap']) {
    const named = Array.from({ length: 1500 }, (_, i) => (i * 4) % count);
    const ops = `reset-counters; remove ${named.join(' ')}; insert 500 500; remove ${named.map((id) => id + 1).join(' ')}
      query 5 5 5 5; mark half; reset-counters; remove random 3001`;
    const session = await open({ scene: 'quadtree', params: { storage }, data, ops });
    const { state, cache } = session.snapshot();
    assert.deepEqual([state.count, state.nodes], [0, 1]);
    assert.ok(cache.levels[0].accesses < 200 * 3001, `${cache.levels[0].accesses}`);
    await session.seek('half');
    const kept = Array.from({ length: count }, (_, id) => id).filter((id) => id % 4 > 1);
    assert.deepEqual(session.snapshot().state.result, kept);
  }
});
