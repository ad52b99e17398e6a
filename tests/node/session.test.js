import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, snapshotOf } from './support.js';

test('running out of memory gives a message and keeps the run', async () => {
  const params = { buckets: 4_194_304, maxLoad: 0.05 };
  const session = await open({ scene: 'robin-hood', params, ops: 'insert 1 2' });
  await session.seek(1);
  const moment = () => ({ ...session.variants[0].instance.moment(), keyframeBytes: 0 });
  const before = moment();
  await assert.rejects(session.setOps('insert 1 2; insert random 1000000'), /more memory/);
  assert.deepEqual([moment(), session.scenario.ops], [before, 'insert 1 2']);
  await session.setOps('insert 1 2 3');
  assert.match(moment().caption, /3/);
});

test('a snapshot names a line of the source before any step has marked one', async () => {
  const { source } = await snapshotOf({ scene: 'robin-hood' }, 0);
  assert.deepEqual(source, { file: 'native/structures/hashing/robin_hood.hpp', line: 1 });
});
