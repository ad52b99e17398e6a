// A core scene's module comes in two parts, and a figure shows its first picture from the first.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CORE_SCENES } from '../../scripts/building/first-pictures.ts';
import { Incomplete, restOf } from '../../web/engine/scene-module.ts';
import { Session } from '../../web/engine/session.ts';
import { nodeHost } from '../../web/node/host.ts';
import { AS_GUEST, Player } from '../../web/player/player.ts';
import { open } from './support.js';

const SIZE = { width: 686, height: 300 };
const textsOf = ({ engine }, pane) => engine.draw(pane, SIZE).shapes.map(({ text }) => text);

/** A host of its own, so that nothing has been fetched yet. */
function watched(change = (path) => path) {
  const asked = [];
  const bytes = async (path) => {
    asked.push(path);
    return nodeHost.bytes(change(path));
  };
  return { asked, host: { ...nodeHost, bytes } };
}

for (const scene of CORE_SCENES) {
  test(`the first part of ${scene} shows its tour as the whole module does`, async () => {
    const { asked, host } = watched();
    const [early, whole] = [await Session.open(host, { scene }, AS_GUEST), await open({ scene })];
    for (const at of ['end', 'start']) {
      await Promise.all([early.seek(at), whole.seek(at)]);
      assert.deepEqual(early.snapshot(), whole.snapshot());
      for (const pane of ['structure', 'memory'])
        assert.deepEqual(textsOf(early, pane), textsOf(whole, pane));
    }
    assert.ok(early.isPartial);
    assert.ok(!asked.includes(restOf(scene)));
  });

  test(`${scene} is sound again after a call that needed the rest`, async () => {
    const early = await Session.open(watched().host, { scene }, AS_GUEST);
    const whole = await open({ scene });
    await early.seek('start');
    assert.throws(() => early.engine.draw('cache', SIZE), Incomplete);
    await early.complete();
    assert.deepEqual([early.step, early.isPartial], [0, false]);
    await Promise.all([early.seek(7), whole.seek(7)]);
    assert.deepEqual(early.snapshot(), whole.snapshot());
    assert.deepEqual(textsOf(early, 'cache'), textsOf(whole, 'cache'));
  });
}

test('a run that the first part cannot open waits for the rest', async () => {
  const scenario = { scene: 'quadtree', params: { dimensions: 3, storage: 'heap' } };
  const { asked, host } = watched();
  const player = new Player(host, AS_GUEST);
  await player.load(scenario);
  assert.ok(asked.includes(restOf('quadtree')));
  assert.deepEqual(player.snapshot(), (await open(scenario)).snapshot());
});

test('a rest that fails to come is asked for again, and the run stays', async () => {
  let isOffline = true;
  const { host } = watched((path) => (isOffline && path === restOf('colony') ? 'lost' : path));
  const player = new Player(host, AS_GUEST);
  await player.load({ scene: 'colony' });
  const before = player.snapshot();
  await assert.rejects(player.seek(3));
  assert.deepEqual(player.snapshot(), before);
  isOffline = false;
  await player.seek(3);
  assert.equal(player.snapshot().step, 3);
});

test('a rest from another build is refused by name', async () => {
  const { host } = watched((path) => (path === restOf('colony') ? restOf('kahn') : path));
  await assert.rejects(Session.open(host, { scene: 'colony' }), /rest\/colony.* another version/);
});
