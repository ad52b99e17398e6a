// Long texts between threads, and in their pieces.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { joined } from '../../web/engine/long-text.ts';
import { isScenario, sceneFor } from '../../web/input/recognise.ts';
import { writeAddress } from '../../web/player/address.ts';
import { readAddress } from '../../web/player/read-address.ts';
import { receiver, send } from '../../web/worker/pieces.ts';
import { snapshotOf } from './support.js';

async function carried(value) {
  const parcels = [];
  await send(value, (parcel) => parcels.push(structuredClone(parcel)));
  return { parcels, received: await new Promise((take) => parcels.forEach(receiver(take))) };
}

test('a long text travels in pieces that keep every character whole', async () => {
  const value = { text: `x${'🙂'.repeat(9e6)}`, notes: ['kept'] };
  const { parcels, received } = await carried(value);
  assert.equal(parcels.length, 4);
  for (const { piece = '' } of parcels) assert.ok(piece.isWellFormed());
  assert.ok(received.text === value.text);
  assert.deepEqual(received.notes, ['kept']);
});

test('anything else travels as it is', async () => {
  for (const value of ['a table', { text: 'short' }, { text: undefined, rest: 1 }])
    assert.deepEqual(await carried(value), { parcels: [{ whole: value }], received: value });
});

test('a text that is held in pieces is recognised and read like any other', async () => {
  const remarks = `# ${'x'.repeat(999_997)}\n`.repeat(33);
  const pieces = [`${'R 0x1000\n'.repeat(2000)}${remarks}W 0x20`, `40\n${remarks}R 0x2040\n`];
  const data = joined(pieces);
  assert.equal(sceneFor(data), 'trace');
  const { state, cache } = await snapshotOf({ scene: 'trace', data });
  assert.deepEqual([state.loads, state.stores, cache.levels[0].misses], [2001, 1, 2]);
  assert.ok(isScenario(joined([`{"data": "${remarks}`, `${remarks}", "scene": "trace"}`])));
});

test('a packed link follows each change, of a long field or a short one', async () => {
  const ops = "insert (1) 'a:b'; ".repeat(200);
  for (const fields of [
    { scene: 'colony', ops, at: '1' },
    { scene: 'colony', ops, at: '2' },
    { scene: 'colony', ops: ops.replace('1', '2'), at: '2' },
    { scene: 'colony', data: ops.replace('1', '2'), at: '2' },
    { scene: 'colony', data: ops.replace('1', '2'), ops: '', at: '2' },
  ]) {
    const link = await writeAddress(fields);
    assert.match(link, /&z=/);
    assert.deepEqual(await readAddress(link, []), { ...fields, version: '1' });
  }
});
