// A reader's run is never lost or rewritten in silence.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nodeHost } from '../../web/node/host.ts';
import { Controls } from '../../web/player/controls.ts';
import { Player } from '../../web/player/player.ts';
import { scenesUnderTest, seeded } from './support.js';

// Play is started and stopped here, but never gets a frame.
globalThis.requestAnimationFrame = () => 0;
globalThis.cancelAnimationFrame = () => {};

const FLOCK = { scene: 'boids', params: 'count=60', ops: 'tick 5; mark here; tick 5' };
const TABLE = { scene: 'robin-hood', ops: 'insert 1 17 33; mark ready; insert 2; erase 17' };

async function opened(scenario, opening) {
  const player = new Player(nodeHost);
  await player.load(scenario, opening);
  const controls = new Controls(player);
  const settled = async () => {
    for (let turn = 0; turn < 4; turn++) await player.rested();
  };
  const change = (parts) => {
    controls.change(parts);
    return settled();
  };
  const take = (offer) => {
    offer.take();
    return settled();
  };
  return { player, controls, settled, change, take };
}

const placeOf = ({ step, last }) => [step, last];

for (const { id, variants } of scenesUnderTest().filter(({ simulation }) => simulation)) {
  test(`${id}: another cache or a comparison keeps the ticks played on, and the place`, async () => {
    const { player, change } = await opened({ scene: id, params: 'count=40' });
    await player.advance(50);
    await player.seek(player.last - 30);
    const { state } = player.snapshot();
    const before = player.scenario;
    await change({ cache: 'l1' });
    assert.deepEqual(player.scenario, { ...before, cache: 'l1' });
    assert.deepEqual(player.snapshot().state, state);
    assert.equal(player.authored.ops, undefined, 'it still counts as the tour');

    await change({ compare: variants });
    assert.ok(player.session.variants.length > 1);
    assert.equal(player.last - player.step, 30);
    assert.equal(player.snapshot().state.tick, state.tick);
    await player.undo();
    await player.undo();
    assert.deepEqual(player.scenario, before);
  });
}

test('a playing simulation that would take long to repeat starts again, and says so', async () => {
  const { player, controls, change, take } = await opened({ scene: 'particles', ops: 'tick 1' });
  await player.replaceOps('');
  await player.advance(600);
  controls.playback.play();
  await change({ params: { count: 400_000 } });
  assert.deepEqual(placeOf(player), [0, 0]);
  assert.match(player.notice.text, /600 steps/);
  await take(player.notice.offer);
  assert.deepEqual(placeOf(player), [600, 600]);
});

test('ops that are entered while earlier ones play wait their turn', async () => {
  const { player, controls } = await opened({ scene: 'robin-hood', ops: '' });
  await controls.enter('insert 1 9 17; insert 2 10; erase 9');
  await controls.enter('insert 5');
  await assert.rejects(controls.enter('insret 6'));
  await controls.enter('insert 6');
  assert.equal(player.session.ops, 'insert 1 9 17; insert 2 10; erase 9; insert 5; insert 6');
  assert.deepEqual([player.step, controls.playback.playing, player.notice], [1, true, undefined]);
});

test('an op in the past says how much it replaced, and its Undo brings that back', async () => {
  const { player, controls, take } = await opened(TABLE, { at: 'ready' });
  const before = placeOf(player);
  await controls.enter('insert 5');
  assert.equal(player.session.ops, 'insert 1 17 33; mark ready; insert 5');
  assert.match(player.notice.text, new RegExp(`replaced ${before[1] - before[0]} later steps`));
  await take(player.notice.offer);
  assert.deepEqual([player.session.ops, placeOf(player)], [TABLE.ops, before]);
  assert.deepEqual([player.notice, player.changed], [undefined, false]);
});

test('a live param that is set in the past says so too', async () => {
  const { player, controls, settled } = await opened(FLOCK, { at: 7 });
  controls.setParam('cohesion', '2');
  await settled();
  assert.equal(player.session.ops, 'tick 5; mark here; tick 2; set cohesion=2');
  assert.match(player.notice.text, /replaced 3 later steps/);
});

test('a passing pointer adds only to the end, and leaves nothing to undo', async () => {
  const { player, change } = await opened(FLOCK, { at: 7 });
  const changes = new Set();
  player.subscribe((each) => changes.add(each));
  player.playOn(() => 'predator 5 5');
  await player.seek('end');
  assert.equal(player.session.ops, FLOCK.ops);
  player.playOn(() => 'predator 6 6');
  await player.advance(3);
  assert.deepEqual([[...changes], player.versions.previous], [['step'], undefined]);
  await change({ seed: 2 });
  assert.equal(player.session.ops, `${FLOCK.ops}; predator 6 6; tick 3`);
});

for (const [scenario, params, left] of [
  [
    { ...FLOCK, ops: 'tick 2; select 50; tick 2; select 3; select 40' },
    { count: 10 },
    'tick 2; tick 2; select 3',
  ],
  [
    { scene: 'quadtree', params: 'dimensions=3', ops: 'scatter 20; query 1 1 1 9 9 9; remove 3' },
    { dimensions: 2 },
    'scatter 20; remove 3',
  ],
]) {
  test(`${scenario.scene}: a setting that some ops refuse offers to drop just those`, async () => {
    const { player, change, take } = await opened(scenario);
    const before = player.scenario;
    await change({ params });
    assert.match(player.error, /^op 2, /);
    assert.deepEqual(player.scenario, before);
    await take(player.remedy);
    assert.deepEqual([player.session.ops, player.error], [left, undefined]);
    assert.deepEqual(player.scenario.params, params);
    assert.match(
      player.notice.text,
      /^Dropped \d ops?: "(select 50; select 40|query 1 1 1 9 9 9)"/,
    );
    await take(player.notice.offer);
    assert.deepEqual(player.scenario, before);
  });
}

test('a value that is wrong in itself offers nothing', async () => {
  const { player, change } = await opened(FLOCK);
  await change({ params: { count: 0 } });
  assert.deepEqual([/count must be/.test(player.error), player.remedy], [true, undefined]);
});

test('a range of step numbers or events follows its ops through a change', async () => {
  const whole = (await opened(TABLE)).player.last;
  const numbered = await opened(TABLE, { from: '2', to: `${whole}` });
  await numbered.change({ params: { buckets: 64 } });
  assert.equal(numbered.player.error, undefined);
  assert.ok(numbered.player.session.steps < whole);
  assert.deepEqual(
    [numbered.player.first, numbered.player.last],
    [2, numbered.player.session.steps],
  );
  await numbered.change({ params: { buckets: 16 } });
  assert.equal(numbered.player.last, whole);

  const crowded = { ...TABLE, ops: 'insert 1 2; mark ready; insert 17' };
  const { player, change } = await opened(crowded, { from: 'ready:swap', to: 'ready:swap' });
  await change({ params: { buckets: 64 } });
  assert.equal(player.error, undefined);
  assert.deepEqual(
    [player.first, player.last],
    [await player.session.resolve('ready'), player.session.steps],
  );
});

test('opening something else can be undone, if the reader asked for it', async () => {
  const { player, controls } = await opened(TABLE);
  await controls.enter('insert 5');
  const before = player.scenario;
  await player.load(FLOCK, { undoable: true });
  assert.match(player.notice.text, /ops that you had entered/);
  await player.undo();
  assert.deepEqual([player.scenario, player.changed], [before, true]);
  await player.load(FLOCK);
  assert.deepEqual([player.versions.previous, player.notice], [undefined, undefined]);
});

test('whatever a reader does, Undo retraces it and Reset leads to the original', async () => {
  const random = seeded(7);
  const { player, controls, change } = await opened(FLOCK, { from: 'here' });
  const seen = () => [player.snapshot().hash, player.first, ...placeOf(player)];
  const original = seen();
  const trail = [];
  for (let round = 0; round < 30; round++) {
    controls.playback.pause();
    await player.advance(random(4));
    await player.seek(random(player.last + 1));
    trail.push(seen());
    await [
      () => controls.enter(`select ${random(60)}; tick ${random(4)}`),
      () => change({ seed: round + 2 }),
      () => change({ cache: `${64 << random(4)},1,64` }),
      () => change({ compare: random(2) ? 'layout=aos,soa' : '' }),
    ][random(4)]();
  }
  trail.push(seen());
  await controls.reset();
  assert.deepEqual([seen(), player.changed], [original, false]);
  for (const expected of trail.reverse()) {
    await player.undo();
    assert.deepEqual(seen(), expected);
  }
  assert.equal(player.versions.previous, undefined);
});
