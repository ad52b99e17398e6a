// How much memory a figure reserves, and what happens where the device refuses it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nodeHost, sceneDescriptions } from '../../web/node/host.ts';
import { AS_GUEST, Player } from '../../web/player/player.ts';
import { open } from './support.js';

const MIB = 2 ** 20;
const FRUGAL = { ...AS_GUEST, early: false };
const MESSAGE = /needs more memory than there is/;

/** Replaces the limits of every new memory, for the length of this test. Returns those asked for. */
function limitMemory(context, change) {
  const { Memory } = WebAssembly;
  const asked = [];
  const construct = (_, [limits]) => {
    asked.push(limits);
    return new Memory(change(limits));
  };
  WebAssembly.Memory = new Proxy(Memory, { construct });
  context.after(() => Object.assign(WebAssembly, { Memory }));
  return asked;
}

test('every tour is the same in a figure’s memory as in the lab’s', async () => {
  for (const { id: scene } of sceneDescriptions()) {
    const [frugal, ample] = [await open({ scene }, FRUGAL), await open({ scene })];
    assert.deepEqual(frugal.snapshot(), ample.snapshot());
  }
});

test('a small figure has a few megabytes, and a maximum far below a gigabyte', async (context) => {
  const asked = limitMemory(context, (limits) => limits);
  for (const scene of ['robin-hood', 'colony', 'quadtree', 'kahn']) {
    const { engine } = await open({ scene }, FRUGAL);
    assert.ok(engine.memoryBytes < 5 * MIB, `${scene}: ${engine.memoryBytes}`);
  }
  assert.equal(asked.length, 4);
  assert.ok(asked.every(({ maximum }) => maximum * 2 ** 16 < 160 * MIB));
});

test('a figure grows to a large run', async () => {
  const scenario = { scene: 'robin-hood', ops: 'insert random 100000' };
  const session = await open({ ...scenario, ops: 'insert 1' }, FRUGAL);
  await session.setOps(scenario.ops);
  assert.equal(session.snapshot().hash, (await open(scenario)).snapshot().hash);
});

test('a figure whose history outgrows its maximum gets a higher one', async (context) => {
  const asked = limitMemory(context, (limits) => limits);
  const ops = 'insert 1; erase 1;'.repeat(100_000);
  const session = await open({ scene: 'colony', ops }, { frugal: true, keyframeBudget: 0 });
  assert.equal(session.timeline.ops.length, 200_000);
  assert.ok(asked.at(-1).maximum > asked[0].maximum);
});

for (const [what, ops] of [
  ['arena', 'insert random 300000'],
  ['heap', 'insert 1; erase 1;'.repeat(99_000)],
]) {
  test(`a refused ${what} gives a message, and the run stays`, async (context) => {
    limitMemory(context, (limits) => ({ ...limits, maximum: 256 }));
    const player = new Player(nodeHost, AS_GUEST);
    await player.load({ scene: 'robin-hood', ops: 'insert 5 6' });
    const before = player.snapshot();
    await assert.rejects(player.runOps(ops), MESSAGE);
    assert.match(player.error, MESSAGE);
    assert.deepEqual(player.snapshot(), before);
    await player.runOps('insert 7');
    assert.equal(player.snapshot().state.size, 3);
  });
}

test('a memory that cannot be had at all gives the message', async (context) => {
  limitMemory(context, () => {
    throw new RangeError('Out of memory');
  });
  await assert.rejects(open({ scene: 'kahn' }, FRUGAL), MESSAGE);
});
