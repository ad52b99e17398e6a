// The scene kahn: its results, its gestures and its pictures.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { readTable } from '../../web/engine/table.ts';
import { sceneDescriptions } from '../../web/node/host.ts';
import { assertRefused, needs, open, scenariosOf, seeded, snapshotOf, stateOf } from './support.js';

const sorted = (data, more = {}) => stateOf({ scene: 'kahn', data, ...more });
const words = (text) => text.split(' ');
const VIEW = { width: 830, height: 330 };
const drawn = (session, view) =>
  session.variants[0].instance.draw('structure', { ...VIEW, ...view });

test('the queue is first in, first out, with nodes and edges in input order', async () => {
  const state = await sorted('digraph { z -> y; z -> c; a -> c; a -> b; y -> end }');
  assert.deepEqual(state.order, words('z a y c b end'));
  assert.deepEqual(state.levels, [words('z a'), words('y c b'), ['end']]);
  assert.equal(state.cycle, null);
});

test('the order grows one node at a time', async () => {
  const scenario = { scene: 'kahn', ops: 'edge a b; edge a c; mark built; sort' };
  const { order, queue } = await stateOf(scenario, 'built:ready');
  assert.deepEqual([order, queue], [['a'], ['b']]);
});

test('nodes behind a cycle are told apart from those on one', async () => {
  const data = 'digraph { s -> a -> b -> a; b -> c -> d -> e -> d; e -> f }';
  for (const algorithm of ['kahn', 'dfs']) {
    const { order, cycle, cyclic, blocked } = await sorted(data, { params: { algorithm } });
    assert.deepEqual(order, algorithm === 'kahn' ? ['s'] : []);
    assert.deepEqual([cycle, cyclic, blocked], [words('a b'), words('a b d e'), words('c f')]);
  }
  const { caption } = await snapshotOf({ scene: 'kahn', data });
  assert.match(
    caption,
    /^a → b → a is a cycle.* 2 more nodes are on other.* 2 .* stuck behind a cycle/,
  );
});

test('a repeated edge is no cycle, and an edge to itself is one', async () => {
  assert.deepEqual((await sorted('digraph { a -> b; a -> b; lone }')).order, words('a lone b'));
  assert.deepEqual((await sorted('digraph { a -> a }')).cycle, ['a']);
});

test(
  'it finds a cycle exactly when tsort does, and all it says is true',
  needs('tsort'),
  async () => {
    const random = seeded(5);
    const verdicts = new Set();
    for (let round = 0; round < 24; round++) {
      // Some have more nodes than a search has units.
      const size = round % 8 === 0 ? 1300 : 160 + random(20);
      const edges = Array.from({ length: size * 2 }, () => {
        const from = random(size);
        return [from, random(size) < 2 ? Math.max(-1, from - 9) : from + 1 + random(4)].map(String);
      });
      const data = edges.map((edge) => edge.join(' ')).join('\n');
      const params = {
        algorithm: round % 3 ? 'kahn' : 'dfs',
        storage: round % 2 ? 'rows' : 'lists',
      };
      const { order, cycle, nodeCount, cyclic, blocked } = await sorted(data, { params });
      assert.equal(cycle !== null, spawnSync('tsort', { input: data }).status !== 0);
      verdicts.add(cycle !== null);
      const place = new Map(order.map((id, index) => [id, index]));
      for (const [from, to] of edges) assert.ok(!place.has(to) || place.get(from) < place.get(to));
      for (const [index, to] of (cycle ?? []).entries()) {
        assert.ok(edges.some((edge) => edge[0] === cycle.at(index - 1) && edge[1] === to));
      }
      if (cycle && params.algorithm === 'dfs') continue;
      assert.equal(new Set([...order, ...cyclic, ...blocked]).size, nodeCount);
      assert.equal(order.length + cyclic.length + blocked.length, nodeCount);
    }
    assert.equal(verdicts.size, 2);
  },
);

test('a change withdraws the order until the next sort', async () => {
  assert.deepEqual((await sorted('a b', { ops: 'edge b a' })).order, []);
  assert.deepEqual((await sorted('a b', { ops: 'edge b a; sort' })).cycle, words('a b'));
  assert.deepEqual((await sorted('a b', { ops: 'edge b a; cut a b; sort' })).order, words('b a'));
  assert.deepEqual((await sorted('a b', { params: { reverse: true } })).order, words('b a'));
  assert.deepEqual((await stateOf({ scene: 'kahn', ops: 'sort' })).order, []);
});

test('reach follows edges forwards, through cycles, and keeps the order', async () => {
  const state = await sorted('s a  a b  b a  b c  x c', { ops: 'reach a' });
  assert.deepEqual([state.reached, state.order], [words('a b c'), words('s x')]);
});

test('ops name a node by its id or by its label', async () => {
  const data = 'digraph { n0 [label=app]; n1 [label=cc]; n2 [label=cc]; n0 -> n1 }';
  assert.deepEqual((await sorted(data, { ops: 'reach app' })).reached, words('n0 n1'));
  await assertRefused({ scene: 'kahn', data, ops: 'reach cc' }, /several nodes have the label/);
  await assertRefused({ scene: 'kahn', data, ops: 'reach apq' }, /op 1.*Did you mean "app"/);
});

test('sizes beyond the limits are refused', async () => {
  await assertRefused({ scene: 'kahn', ops: 'generate 1e12 1' }, /100,?000/);
  await assertRefused({ scene: 'kahn', ops: 'node a; generate 100000 0' }, /100,000 nodes/);
  await assertRefused({ scene: 'kahn', data: '#cachewalk graph 1\nedge\t0\t1' }, /line 2/);
});

test("a resource's lifetime runs from its first use to its last", async () => {
  const { order, lifetimes } = await stateOf({ scene: 'kahn' });
  const named = lifetimes.map((each) => [each.resource, order[each.first], order[each.last]]);
  assert.deepEqual(named.slice(0, 3), [
    ['shadows', 'shadow map', 'lighting'],
    ['depth', 'depth prepass', 'velocity'],
    ['HDR', 'lighting', 'post'],
  ]);
});

test('compressed rows miss less than lists on the same steps', async () => {
  const scene = sceneDescriptions().find(({ id }) => id === 'kahn');
  const { variants } = await snapshotOf(new Map(scenariosOf(scene)).get('storage'));
  const [rows, lists] = variants;
  assert.deepEqual(rows.state, lists.state);
  assert.ok(rows.cache.levels[0].misses * 1.5 < lists.cache.levels[0].misses);
});

test('dragging adds an edge or a node, and clicking asks for reach', async () => {
  const session = await open({ scene: 'kahn', ops: 'node "a b" c' });
  const [first, second] = drawn(session).shapes.filter((shape) => shape.handle);
  const opsOf = (kind, over) => {
    const gesture = { kind, handle: first.handle, over, start: [0, 0], now: [90, 0] };
    return session.variants[0].instance.react(gesture, VIEW).ops;
  };
  assert.equal(opsOf('drop', second.handle), 'edge "a b" c; sort');
  assert.equal(opsOf('drop', 0), 'edge "a b" n2; sort');
  assert.equal(opsOf('click', first.handle), 'reach "a b"');
  assert.equal(opsOf('drag', second.handle), '');
  assert.ok(drawn(session).shapes.some((shape) => shape.op === 'node n2'));
});

test('a small graph is laid out in layers, which a stored scenario keeps', async () => {
  const session = await open({ scene: 'kahn', data: 'a b  b c  c d  a d  x d' });
  const stored = session.standalone();
  const rows = readTable(stored.layout);
  const lanes = rows.filter(([kind]) => kind === 'edge').map((row) => row.length - 3);
  assert.deepEqual(lanes, [2, 2]);
  const boxes = (each) =>
    drawn(each)
      .shapes.filter((shape) => shape.handle)
      .map(({ x, y }) => [x, y]);
  assert.deepEqual(boxes(await open(stored)), boxes(session));
  const [heading] = stored.layout.split('\n');
  // A stored layout is drawn as it stands: here, with each node a row under the one before.
  const staircase = [0, 1, 2, 3, 0].map((level, i) => `node\t${level}\t${50 + i * 100}\n`);
  const moved = await open({ ...stored, layout: `${heading}\n${staircase.join('')}` });
  const rowsOf = (each) => new Set(boxes(each).map(([, y]) => y)).size;
  assert.equal(rowsOf(moved), 5);
  assert.ok(rowsOf(session) < 5);
  assert.equal(boxes(await open({ ...stored, layout: `${heading}\nnode\t-4\tx\n` })).length, 5);
});

test('a large graph is an overview, whose names appear as it is zoomed', async () => {
  const session = await open({ scene: 'kahn', ops: 'generate 10000 50000; sort' });
  assert.equal(session.snapshot().state.order.length, 10_000);
  assert.equal(session.standalone().layout, undefined);
  const far = drawn(session);
  assert.equal(far.navigation, 'pan');
  assert.ok(far.shapes.length < 200);
  assert.equal(far.shapes.find((shape) => shape.population).population.count, 10_000);
  const near = drawn(session, { zoom: 16, panX: -4000, panY: -2000 });
  assert.ok(near.shapes.filter((shape) => shape.clip && /^n\d+$/.test(shape.text)).length > 20);
});

const accessesOf = async (ops) =>
  (await snapshotOf({ scene: 'kahn', ops })).cache.levels[0].accesses;
const repeated = (count, op) => Array.from({ length: count }, (_, i) => op(i)).join('\n');

test('cuts and small additions cost the same however large the graph is', async () => {
  const chain = repeated(3000, (i) => `edge a${i} a${i + 1}`);
  const cuts = repeated(3000, (i) => `cut a${i} a${i + 1}`);
  assert.equal(await accessesOf(`${chain}; reset-counters; ${cuts}`), 3000);
  assert.ok((await accessesOf(repeated(2000, () => 'generate 2 10'))) < 2 * 20_000);
});

test('edges keep their order through any mix of cuts, additions and sorts', async () => {
  const random = seeded(9);
  const [nodes, ops] = ['node 0 1 2 3 4 5 6', []];
  let edges = [];
  for (let round = 1; round <= 400; round++) {
    const from = random(6);
    const pair = `${from} ${from + 1 + random(6 - from)}`;
    const cutting = random(2) === 0;
    ops.push(`${cutting ? 'cut' : 'edge'} ${pair}`);
    edges = cutting ? edges.filter((edge) => edge !== pair) : [...edges, pair];
    if (round % 80 !== 0) continue;
    ops.push('sort');
    const direct = [nodes, ...edges.map((edge) => `edge ${edge}`), 'sort'];
    assert.deepEqual(
      await stateOf({ scene: 'kahn', ops: [nodes, ...ops] }),
      await stateOf({ scene: 'kahn', ops: direct }),
    );
  }
});

test('an edge that is cut is no longer drawn, and the rest lie where they did', async () => {
  const places = async (ops) => {
    const { shapes } = drawn(await open({ scene: 'kahn', ops }));
    return [...new Set(shapes.filter(({ bytes }) => bytes).map(({ address }) => address))];
  };
  const ops = 'edge a b; edge b c; edge c d';
  const [first, , third] = await places(ops);
  assert.deepEqual(await places(`${ops}; cut b c`), [first, third]);
});

test("every lifetime is drawn within a laptop's pane", async () => {
  const scene = sceneDescriptions().find(({ id }) => id === 'kahn');
  const session = await open(new Map(scenariosOf(scene)).get('lifetimes'));
  for (const height of [238, 180]) {
    const list = drawn(session, { width: 666, height });
    assert.equal(list.height, height);
    assert.equal(list.shapes.filter(({ tip, text }) => text && /: used by/.test(tip)).length, 8);
  }
});

test('names that begin and end alike are shortened to what tells them apart', async () => {
  const parts = words('audio physics render net script input');
  const name = (i) => `//third_party/company_project/module_${parts[i % 6]}:static_lib`;
  const ops = `${repeated(6, (i) => `edge ${name(i)} ${name(i + 1)}`)}; sort`;
  const session = await open({ scene: 'kahn', ops });
  const labels = drawn(session, { width: 666, height: 238 }).shapes.filter(({ clip }) => clip);
  for (const part of parts) {
    assert.ok(
      labels.some(({ text }) => text.includes(part)),
      part,
    );
  }
  assert.match(session.snapshot().caption, /6 nodes: …audio… → …physics… → .* → …input… → …audio…/);
});

test('a long cycle is counted and closed in the caption, and listed in full', async () => {
  const ops = `${repeated(60, (i) => `edge t${i} t${(i + 1) % 60}`)}; sort`;
  const session = await open({ scene: 'kahn', ops });
  assert.match(session.snapshot().caption, /60 nodes: t0 → t1 → .* more\) → t59 → t0\.$/);
  const listed = session.variants[0].instance.moment().listing.text.split(' →\n');
  assert.deepEqual(listed, [...session.snapshot().state.cycle, 't0']);
});

test('a node that is there already takes no step before a new one', async () => {
  const stepsOf = async (ops) => (await open({ scene: 'kahn', ops })).steps;
  assert.equal(await stepsOf('node a; node a b'), await stepsOf('node a; node b'));
});
