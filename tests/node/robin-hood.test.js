import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, open, snapshotOf, stateOf } from './support.js';

const scene = 'robin-hood';
const keysOf = ({ slots }) => slots.map((slot) => slot?.key ?? null);
const after = (ops, params) => stateOf({ scene, ops, params });
const keysIn = async (data, params) =>
  keysOf(await stateOf({ scene, data, params }))
    .filter((key) => key !== null)
    .sort();

function lengthsOf({ slots }) {
  const lengths = slots.filter(Boolean).map(({ psl }) => psl);
  const meanOf = (of) => lengths.reduce((sum, length) => sum + of(length), 0) / lengths.length;
  const mean = meanOf((length) => length);
  return { mean, variance: meanOf((length) => (length - mean) ** 2) };
}

test('a key takes a slot only from one that is strictly nearer home', async () => {
  const state = await after('insert 1 9 0 8', { buckets: 8 });
  assert.deepEqual(keysOf(state), [0, 8, 9, 1, null, null, null, null]);
  assert.deepEqual([state.size, state.longestProbe], [4, 2]);
});

test('an erase shifts back across the wrap', async () => {
  const { slots } = await after('insert 31 63; erase 31', { buckets: 32 });
  assert.deepEqual([slots[31], slots[0]], [{ key: 63, psl: 0 }, null]);
});

test('erasing an absent key stops early, as a lookup does', async () => {
  const ops = 'insert 1 17 3 4 5 6; reset-counters';
  for (const verb of ['find', 'erase']) {
    const { event, state } = await snapshotOf({ scene, ops: `${ops}; ${verb} 33` });
    assert.deepEqual([event, state.probes, state.size], ['early-exit', 3, 6]);
  }
  assert.equal((await after(`${ops}; find 33`, { probing: 'linear' })).probes, 7);
});

test('the table doubles before a new key would pass maxLoad, and not for a repeat', async () => {
  const params = { buckets: 8, maxLoad: 0.5 };
  assert.equal((await after('insert 1 2 3 4 4', params)).slots.length, 8);
  assert.equal((await after('insert 1 2 3 4 5', params)).slots.length, 16);
});

test('linear probing leaves a tombstone, and chaining a list', async () => {
  const ops = 'insert 1 5 9; erase 5';
  const params = { buckets: 4, maxLoad: 1 };
  const { slots } = await after(ops, { ...params, probing: 'linear' });
  assert.deepEqual(slots, [null, { key: 1, psl: 0 }, { tombstone: true }, { key: 9, psl: 2 }]);
  const { chains } = await after(ops, { ...params, probing: 'chained' });
  assert.deepEqual(chains, [[], [9, 1], [], []]);
});

test("probe lengths have linear probing's mean, and a lower variance", async () => {
  // The variances are tsl::robin_map's at 2^20 buckets. A table an eighth as large strays more.
  const buckets = 2 ** 17;
  for (const [load, mean, variance, margin] of [
    [0.5, 0.5, 0.67, 0.05],
    [0.8, 2, 5.4, 0.12],
    [0.9, 4.5, 23.8, 0.25],
  ]) {
    const ops = `insert random ${Math.floor(load * buckets)}`;
    const under = async (probing) => {
      const params = { buckets, hash: 'mixed', grow: false, probing };
      return lengthsOf((await open({ scene, params, ops }, { traced: false })).snapshot().state);
    };
    const ours = await under('robin-hood');
    assert.ok(Math.abs(ours.mean / mean - 1) < margin / 2, `mean ${ours.mean}`);
    assert.ok(Math.abs(ours.variance / variance - 1) < margin, `variance ${ours.variance}`);
    if (load !== 0.8) continue;
    const linear = await under('linear');
    assert.equal(ours.mean, linear.mean);
    assert.ok(linear.variance > 2 * ours.variance);
  }
});

test('a word is hashed in a step of its own, and is equal only to itself', async () => {
  const { event } = await snapshotOf({ scene, ops: 'insert oak' }, 1);
  assert.equal(event, 'hash-word');
  assert.equal((await after('insert Ab BA Ab 007 7', { buckets: 1 })).size, 4);
});

test('the tour evicts lines from the default cache', async () => {
  assert.ok((await snapshotOf({ scene })).cache.levels[0].evictions > 0);
});

test('keys come one a line or from a column, however the file was saved', async () => {
  for (const data of [
    '3\n1\n2\n',
    '\uFEFFkey\r\n3\r\n\r\n1\r\n2',
    'Exported keys\n\nname;ID\noak;3\nelm;1\nash;2\n',
    'Details,,Values\nid,name,hp\n3,oak,1\n1,elm,1\n2,ash,1\nSumme,,3\n',
    '```csv\nid,name\n3,oak\n1,elm\n2,ash\n```\n',
    'name\tkey\noak\t3.0\nelm\t+1\nash\t2\n',
  ]) {
    assert.deepEqual(await keysIn(data), [1, 2, 3], data);
  }
  assert.deepEqual(await keysIn('id,Name\n1,дуб\n2,"a, b"\n', { column: 'name' }), ['a, b', 'дуб']);
});

test('a row that is left out is named in a note', async () => {
  const { notes } = await open({ scene, data: 'id,hp\n1,5\n,6\n2,7\nTotal,18\n' });
  assert.match(notes.join('\n'), /no key: line 3.*\n.*summary: line 5, "Total 18"/);
});

test('bad input is refused with its cause', async () => {
  const full = { buckets: 2, grow: false };
  await assertRefused({ scene, params: full, ops: 'insert 1 2 3' }, /no room for 3/);
  await assertRefused({ scene, data: 'id,name,hp\n' }, /no keys/);
  await assertRefused({ scene, ops: 'insert random 1e12' }, /1,000,000/);
  await assertRefused({ scene, data: `a\n${'b'.repeat(201)}\n` }, /line 2/);
  await assertRefused({ scene, data: 'id,name\n1,a\n', params: { column: 'nam' } }, /"name"/);
});

test('keys that cluster are stopped early, and the message names the cure', async () => {
  const multiples = (count) => Array.from({ length: count }, (_, i) => i * 4096).join('\n');
  const data = `#cachewalk keys 1\n${multiples(200_000)}`;
  for (const probing of ['robin-hood', 'chained']) {
    const error = await open({ scene, data, params: { probing } }).catch((refusal) => refusal);
    assert.match(error.message, /the keys cluster.*hash=mixed/);
  }
  assert.equal((await stateOf({ scene, data, params: { hash: 'mixed' } })).size, 200_000);
  assert.equal((await stateOf({ scene, data: multiples(3000) })).size, 3000);
});
