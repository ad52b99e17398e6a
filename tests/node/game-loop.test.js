// The scene game-loop: a fixed step's promise, the cap, and three ways to spend a tick.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sceneDescriptions } from '../../web/node/host.ts';
import { assertRefused, open, scenariosOf, seeded, snapshotOf, stateOf } from './support.js';

const scene = 'game-loop';
const after = (ops, params = {}) => stateOf({ scene, ops, params });
const presets = new Map(scenariosOf(sceneDescriptions().find(({ id }) => id === scene)));

async function metricsOf(scenario, at = 'end') {
  const session = await open(scenario);
  await session.seek(at);
  return session.variants.map(({ instance }) => instance.moment().metrics);
}

/** An op whose frames, of random lengths down to the microsecond, add up to `total` ms. */
function framesFilling(total, random) {
  const longest = 1000 * (2 + random(300));
  const lengths = [];
  for (let left = total * 1000; left > 0; left -= lengths.at(-1)) {
    lengths.push(Math.min(left, random(longest)));
  }
  return `frame ${lengths.map((length) => length / 1000).join(' ')}`;
}

test('a fixed step reaches the same state under any frame times', async () => {
  const random = seeded(1);
  for (const kind of ['fixed', 'polling', 'timers', 'distance']) {
    const params = { kind, step: 16.667, maxTicks: 0 };
    const outcome = ({ ticks, checksum, runner, drawn, accumulator }) => [
      ticks,
      checksum,
      runner,
      drawn,
      accumulator,
    ];
    const steady = await after('frames 300 10', params);
    assert.equal(steady.ticks, 179);
    for (let round = 0; round < 6; round++) {
      assert.deepEqual(outcome(await after(framesFilling(3000, random), params)), outcome(steady));
    }
  }
});

test('a variable step does not, unless its frames are as long as the fixed step', async () => {
  const random = seeded(2);
  const reached = new Set();
  for (let round = 0; round < 5; round++) {
    reached.add((await after(framesFilling(3000, random), { kind: 'variable' })).checksum);
  }
  assert.equal(reached.size, 5);
  const same = await after('frames 25 20', { kind: 'variable' });
  assert.deepEqual([same.runner, same.drift], [(await after('frames 25 20')).runner, 0]);
});

test("the runner's height is that of semi-implicit Euler's closed form", async () => {
  for (const [step, ticks] of [
    [20, 4],
    [10, 9],
    [40, 2],
  ]) {
    const [dt, t] = [step / 1000, (step * ticks) / 1000];
    const { runner } = await after(`frames ${ticks} ${step}`, { step });
    assert.ok(Math.abs(runner.y - (2000 * t - (20_000 * t * (t + dt)) / 2)) < 1e-3);
  }
  const [fast] = await metricsOf(presets.get('variable'), 'slow');
  assert.equal(fast['highest jump'], 90);
});

test('real time is always ticked, saved or dropped', async () => {
  const random = seeded(3);
  for (let round = 0; round < 8; round++) {
    const params = { maxTicks: 1 + random(4), tickCost: random(30), step: 5 + random(30) };
    const state = await after(framesFilling(2000, random), params);
    const accounted = state.ticks * params.step + state.accumulator + state.dropped;
    assert.ok(Math.abs(accounted - state.realTime) < 1e-6);
    assert.ok(state.accumulator < params.step && state.ticks <= state.frames * params.maxTicks);
  }
  const { ticks, dropped, accumulator } = await after('frame 174');
  assert.deepEqual([ticks, dropped, accumulator], [5, 60, 14]);
});

test('interpolation draws one tick behind real time, and so removes judder', async () => {
  const { drawn } = await after('frame 13 31 7 22');
  assert.ok(Math.abs(drawn.x - (73 - 20)) < 1e-3);
  const [stepped, blended] = await metricsOf(presets.get('interpolation'));
  assert.deepEqual([stepped['judder, ms'], blended['judder, ms']], [16, 0]);
});

test('ticks that cost more than they simulate hang the game, unless they are capped', async () => {
  const scenario = {
    scene,
    ops: 'frames 200 10',
    params: { tickCost: 26 },
    compare: 'maxTicks=0,2',
  };
  const [free, capped] = (await snapshotOf(scenario)).variants;
  assert.ok(free.state.hung && free.state.frames < 30);
  assert.match(free.caption, /hung/);
  assert.deepEqual([capped.state.hung, capped.state.frames], [false, 200]);
  assert.equal((await metricsOf(scenario))[1]['longest frame, ms'], 10 + 2 * 26);
});

test('timers and events do just what polling does, without a wasted visit', async () => {
  const random = seeded(4);
  for (const count of [1, 2, 7, 48, 300]) {
    const rounds = Array.from(
      { length: 30 },
      () => `hit ${random(count)} ${random(count)}; frames ${random(9)} uneven`,
    );
    const ops = `${rounds.join('; ')}; walk`;
    const { variants } = await snapshotOf({
      scene,
      ops,
      seed: count,
      params: { count },
      compare: 'kind=polling,timers',
    });
    const [polled, woken] = variants.map(({ state }) => state);
    assert.deepEqual({ ...polled, idleVisits: 0 }, woken);
    assert.ok(polled.looks > 0 && polled.alarms > 0 && polled.idleVisits > count * 100);
  }
});

test('far guards are visited less and act late, but lose nothing', async () => {
  const far = { kind: 'distance' };
  const { looks, ticksLate, idleVisits } = await after('frames 400 20', far);
  const polled = await after('frames 400 20', { kind: 'polling' });
  assert.ok(
    looks <= polled.looks && looks >= (await after('frames 393 20', { kind: 'polling' })).looks,
  );
  assert.ok(ticksLate > 0 && ticksLate <= looks * 7 && idleVisits * 2 < polled.idleVisits);
  assert.equal((await after('hit 23; walk', far)).alarms, 0);
  assert.equal((await after('hit 23; frames 8 20', far)).alarms, 1);
  assert.equal((await after('player 11 1; hit 23; walk', far)).alarms, 1);
});

test('dragging the player onto a guard puts it there', async () => {
  const session = await open({ scene, params: { kind: 'distance' } });
  const { instance } = session.variants[0];
  const view = { width: 830, height: 330 };
  const { shapes } = instance.draw('structure', view);
  const { x, y, w, h } = shapes.find((shape) => shape.op.startsWith('hit 31;'));
  const { handle } = shapes.find((shape) => shape.handle);
  const gesture = { kind: 'drag', handle, over: 0, start: [0, 0], now: [x + w / 2, y + h / 2] };
  assert.equal(instance.react(gesture, view).ops, 'player 7.0 2.0');
});

test('what is out of range is refused', async () => {
  await assertRefused({ scene, ops: 'frames 1e15' }, /op 1.*100,?000/);
  await assertRefused({ scene, ops: 'frames 3 unevn' }, /Did you mean "uneven"/);
  await assertRefused({ scene, ops: 'frame -1' }, /op 1/);
  await assertRefused({ scene, ops: 'hit 48', params: { kind: 'timers' } }, /47/);
  const params = { kind: 'polling', count: 10_000, step: 1, maxTicks: 0 };
  await assertRefused({ scene, ops: 'frame 1000', params }, /limited to 2,000,000/);
});
