// A caption is true for the settings on screen, or it is not shown; and a compared param holds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { presetOf } from '../../web/node/host.ts';
import { saysOf, shownAt } from './sentences.js';
import { open, snapshotOf } from './support.js';

/** For each variant, whether the last `say` appears as written. */
async function shown(scenario) {
  const session = await open(scenario);
  return shownAt(session, saysOf(session).at(-1));
}

const withParams = (scenario, params) => ({
  ...scenario,
  params: { ...scenario.params, ...params },
});

test("a param that makes a sentence false brings the run's own figures instead", async () => {
  const pool = withParams(presetOf('allocators', 'fragmentation'), { kind: 'pool' });
  const { caption, event } = await snapshotOf(pool);
  assert.equal(event, 'say');
  assert.match(caption, /differs from the example\. Free bytes: 128; largest piece: 32; /);
  const hitch = presetOf('game-loop', 'hitch');
  assert.match((await snapshotOf(withParams(hitch, { maxTicks: 0 }))).caption, /dropped, ms: 0;/);
  assert.deepEqual(await shown(withParams(hitch, { interpolate: false })), [true]);
});

test('a cache or a seed silences only the sentences that rest on it', async () => {
  const padding = presetOf('false-sharing', 'padding');
  assert.deepEqual(await shown({ ...padding, cache: 'xenon' }), [false, false]);
  assert.deepEqual(await shown({ ...padding, cache: 'skylake' }), [true, true]);
  const hashing = presetOf('robin-hood', 'early-exit');
  assert.deepEqual(await shown({ ...hashing, cache: 'xenon', seed: 9 }), [true, true]);
  const thrash = presetOf('trace', 'thrash');
  assert.deepEqual(await shown({ ...thrash, cache: 'tiny' }), [true]);
  assert.deepEqual(await shown({ ...thrash, cache: 'tiny+fifo' }), [false]);
  assert.deepEqual(await shown({ ...presetOf('ecs', 'move'), seed: 2 }), [false]);
});

test('a range of values leaves a sentence true', async () => {
  const wrap = presetOf('robin-hood', 'wrap');
  assert.deepEqual(await shown(withParams(wrap, { maxLoad: 0.6 })), [true]);
  assert.deepEqual(await shown(withParams(wrap, { maxLoad: 0.3 })), [false]);
});

test('under Compare each variant is judged by itself', async () => {
  const compare = 'probing=robin-hood,linear,quadratic,double,chained';
  assert.deepEqual(await shown({ scene: 'robin-hood', compare }), [true, ...Array(4).fill(false)]);
  const { variants } = await snapshotOf({ scene: 'robin-hood', compare });
  assert.match(variants[1].caption, /^Probes: \d+; longest probe: \d+; .*simulated misses/);
});

test('a sentence about two variants needs those two', async () => {
  const { compare: _compare, ...alone } = presetOf('allocators', 'coalescing');
  assert.deepEqual(await shown(alone), [false]);
  assert.deepEqual(await shown({ ...alone, compare: 'coalesce=off,on' }), [true, true]);
  assert.deepEqual(await shown({ ...alone, compare: 'coalesce=on,on' }), [false, false]);
  assert.deepEqual(await shown({ ...alone, compare: 'cache=tiny,l1' }), [false, false]);
});

test('a tour that is stored as text is still known', async () => {
  const stored = (await open({ scene: 'robin-hood' })).standalone();
  assert.deepEqual(await shown(withParams(stored, { probing: 'chained' })), [false]);
  assert.deepEqual(await shown(withParams(stored, { maxLoad: 0.1 })), [false]);
  const reversed = { scene: 'kahn', params: { reverse: true } };
  const { ops, data } = (await open(reversed)).standalone();
  assert.deepEqual(await shown({ ...reversed, ops, data }), [true]);
  assert.deepEqual(await shown({ scene: 'kahn', ops, data }), [false]);
});

test('ops and sets before a sentence count; marks, says and later ops do not', async () => {
  const hitch = presetOf('game-loop', 'hitch');
  const edited = (from, to) => shown({ ...hitch, ops: hitch.ops.replace(from, to) });
  assert.deepEqual(await edited('170', '30'), [false]);
  assert.deepEqual(await edited('frame 170;', ''), [false]);
  assert.deepEqual(await edited('say', 'frame 500; say'), [false]);
  assert.deepEqual(await edited('frame 170', 'set maxTicks=0; frame 170; set maxTicks=5'), [false]);
  assert.deepEqual(await edited('frame 170', 'set interpolate=false\nframe   170'), [true]);
  assert.deepEqual(await edited('frame 170', 'mark mine; say "Watch."; frame 170'), [true]);
  assert.deepEqual(await edited(/$/, '; set maxTicks=0; frame 500'), [true]);
});

test('other data silences a sentence about the data, also once it is embedded', async () => {
  const other = { ...presetOf('kahn', 'levels'), data: 'a b\nb c\n' };
  assert.deepEqual(await shown(other), [false]);
  assert.deepEqual(await shown((await open(other)).standalone()), [false]);
});

test("an author's own say appears as written, whatever the settings", async () => {
  const example = withParams(presetOf('allocators', 'fragmentation'), { kind: 'pool' });
  const ops = example.ops.replace('96 bytes are', '128 bytes are');
  assert.deepEqual(await shown({ ...example, ops, compare: 'cache=tiny,xenon' }), [true, true]);
});

test('a compared param holds through the set of a tour, a preset or a reader', async () => {
  for (const scenario of [
    { scene: 'boids', compare: 'sorted=false,true' },
    { ...presetOf('boids', 'rules'), compare: 'alignment=0,3' },
    { ...presetOf('game-loop', 'spiral'), compare: 'tickCost=0,8' },
    { scene: 'casts', ops: 'set kind=exact; cast Hero Pawn', compare: 'kind=walk,chain' },
  ]) {
    const session = await open(scenario);
    const [name, values] = scenario.compare.split('=');
    const set = session.timeline.ops.find((op) => op.text.startsWith(`set ${name}=`));
    const { variants } = session.snapshot();
    await session.seek(set.end);
    for (const [index, value] of values.split(',').entries()) {
      const ops = session.ops.replace(set.text, 'mark unset');
      const { compare: _compare, ...alone } = withParams({ ...scenario, ops }, { [name]: value });
      assert.equal(variants[index].hash, (await snapshotOf(alone)).hash);
      const { caption } = session.snapshot().variants[index];
      assert.ok(caption.startsWith(`This side keeps ${name}=${value},`), caption);
    }
  }
});

test('a set changes its other params beside a compared one', async () => {
  const ops = 'set kind=exact dispatch=static';
  const { caption } = await snapshotOf({ scene: 'casts', ops, compare: 'kind=walk,chain' });
  assert.match(caption, /^From here on, dispatch=static\. This side keeps kind=walk,/);
});

test("boids' tour does not claim a gain from a sort that Compare held back", async () => {
  assert.deepEqual(await shown({ scene: 'boids', compare: 'sorted=false,true' }), [false, false]);
});

test('an argument does not stand in for a compared param', async () => {
  const missesOf = async (scenario) =>
    (await snapshotOf({ scene: 'trace', ...scenario })).variants.map(
      ({ cache }) => cache.levels[0].misses,
    );
  assert.deepEqual(await missesOf({ compare: 'order=rows,columns' }), [2 * 8, 2 * 64]);
  const blocks = { ops: 'transpose 2', compare: 'block=1,4', cache: '256,8,32' };
  assert.deepEqual(await missesOf(blocks), [80, 32]);
});
