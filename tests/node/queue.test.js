// The player's queue: the order of its commands, and how they are superseded, cancelled and fail.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { nodeHost } from '../../web/node/host.ts';
import { Player } from '../../web/player/player.ts';
import { Queue } from '../../web/player/queue.ts';

/** A queue that logs what happens. A `slow` command runs until `finish` or until it is cancelled. */
function logged() {
  const log = [];
  const queue = new Queue({
    progressed: (share) => log.push(share),
    failed: (error) => log.push(error.name),
  });
  let release;
  const quick = (name) => async () => void log.push(name);
  const slow = (name) => async (task) => {
    log.push(`${name} begins`);
    await new Promise((resolve, reject) => {
      release = resolve;
      task.signal.addEventListener('abort', () => reject(task.signal.reason));
    });
    log.push(`${name} ends`);
  };
  return { queue, log, quick, slow, finish: () => release() };
}

test('commands run one at a time, in the order given', async () => {
  const { queue, log, quick, slow, finish } = logged();
  for (const work of [slow('a'), quick('b'), quick('c')]) queue.add(work);
  await turn();
  assert.deepEqual(log, ['a begins']);
  finish();
  await queue.rested();
  assert.deepEqual(log, ['a begins', 'a ends', 'b', 'c']);
});

test('rested waits for earlier commands, and not for later ones', async () => {
  const { queue, log, quick, slow } = logged();
  queue.add(quick('a'));
  const rested = queue.rested();
  queue.add(slow('b'));
  await rested;
  assert.equal(log[0], 'a');
  assert.ok(!log.includes('b ends'));
});

test('a failure reaches the listener and the caller, and the next command runs', async () => {
  const { queue, log, quick } = logged();
  const fail = () => Promise.reject(new RangeError('too far'));
  const awaited = queue.add(fail);
  // Nobody awaits this one, and it must not become an unhandled rejection.
  queue.add(fail, 'drag');
  await queue.rested();
  await queue.add(quick('after'), 'drag');
  await assert.rejects(awaited, /too far/);
  assert.deepEqual(log, ['RangeError', 'RangeError', 'after']);
});

test('the newest of a series replaces the waiting one, but not the running one', async () => {
  const { queue, log, quick, slow, finish } = logged();
  queue.add(slow('first'), 'drag');
  await turn();
  const superseded = queue.add(quick('second'), 'drag');
  queue.add(quick('third'), 'drag');
  assert.ok(queue.isNext('drag') && !queue.isNext('slider'));
  finish();
  await superseded;
  assert.deepEqual(log, ['first begins', 'first ends', 'third']);
});

test('a series neither replaces nor overtakes other commands', async () => {
  const { queue, log, quick } = logged();
  queue.add(quick('drag 1'), 'drag');
  queue.add(quick('slider'), 'slider');
  queue.add(quick('key'));
  queue.add(quick('drag 2'), 'drag');
  await queue.rested();
  assert.deepEqual(log, ['drag 1', 'slider', 'key', 'drag 2']);
});

test('cancel stops the running command alone', async () => {
  const { queue, log, slow } = logged();
  queue.cancel();
  const cancelled = queue.add(slow('a'));
  const next = queue.add(async ({ signal }) => void log.push(signal.aborted));
  await turn();
  queue.cancel();
  await assert.rejects(cancelled, { name: 'AbortError' });
  await next;
  assert.deepEqual(log, ['a begins', 'AbortError', false]);
});

test('cancelling a series leaves a command of another running', async () => {
  const { queue, log, slow } = logged();
  queue.add(slow('a'), 'drag');
  await turn();
  queue.cancel('slider');
  await turn();
  assert.deepEqual(log, ['a begins']);
  queue.cancel('drag');
  await queue.rested();
  assert.deepEqual(log, ['a begins', 'AbortError']);
});

test('progress is passed on once a command has itself run for a quarter second', async (t) => {
  let now = 0;
  t.mock.method(performance, 'now', () => now);
  const { queue, log } = logged();
  const work = async ({ onProgress }) => {
    for (const share of [0.25, 0.5, 0.75]) {
      now += 100;
      onProgress(share);
    }
  };
  queue.add(work);
  await queue.add(work);
  assert.deepEqual(log, [0.75, 0.75]);
});

const TABLE = { scene: 'robin-hood', ops: 'insert 1 17 33; insert 2' };

test('a player ends at the last place asked for, by scrubber or by key', async () => {
  const player = new Player(nodeHost);
  await player.load(TABLE);
  const steps = [];
  player.subscribe(() => steps.push(player.step));
  for (const step of [1, 2]) player.scrub(step);
  player.seek(({ step }) => step + 3);
  player.scrub(4);
  await player.rested();
  assert.deepEqual(steps, [2, 5, 4]);
});

test('a scrub does not swallow a waiting edit, or stop working after a failure', async () => {
  const player = new Player(nodeHost);
  player.scrub(1);
  await player.rested();
  assert.match(player.error, /nothing is loaded/);
  await player.load(TABLE);
  player.editor()(() => 'erase 17');
  player.scrub(2);
  await player.rested();
  assert.deepEqual([player.scenario.ops, player.step], [`${TABLE.ops}; erase 17`, 2]);
});
