// A program's misses, by line and by variable, against counts that are worked out by hand.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, snapshotOf } from './support.js';

const scene = 'program';
const lineOf = (source, mark) => source.split('\n').findIndex((line) => line.includes(mark)) + 1;
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);

function countsAt({ lines }, source, mark) {
  const { accesses = 0, misses = 0 } =
    lines.find(({ line }) => line === lineOf(source, mark)) ?? {};
  return [accesses, misses];
}

const WALKS = `#include <stdlib.h>
#include <string.h>
#define ALIGNED __attribute__((aligned(1024)))
struct Enemy { float x, y, z; int health; char name[48]; };
struct Node { int value; struct Node* next; };
static int A[32][32] ALIGNED, B[32][32] ALIGNED;
static struct Enemy enemies[100] ALIGNED;
static struct { float xs[512]; float ys[512]; } columns ALIGNED;
static void push(struct Node** list, int value) {
  struct Node* node = malloc(sizeof *node);
  node->value = value;
  node->next = *list;
  *list = node;
}
int main(int argc, char** argv) {
  int total = 0, which = atoi(argv[1]);
  if (which == 1) {
    for (int i = 0; i < 32; i++)
      for (int j = 0; j < 32; j++)
        total += A[i][j];  // by rows
    for (int j = 0; j < 32; j++)
      for (int i = 0; i < 32; i++)
        total += B[i][j];  // by columns
  } else if (which == 2) {
    for (int i = 0; i < 32; i++)
      for (int j = 0; j < 32; j++)
        B[j][i] = A[i][j];  // transposed
  } else if (which == 3) {
    for (int i = 0; i < 100; i++)
      total += enemies[i].health;  // one field
    for (int i = 0; i < 512; i++)
      total += columns.ys[i];
  } else if (which == 4) {
    int local[64] __attribute__((aligned(64)));
    for (int i = 0; i < 64; i++)
      local[i] = i;  // local array
    total += which;  // scalars
    memcpy(B, A, sizeof A);  // copy
  } else {
    struct Node *few = 0, *many = 0;
    for (int i = 0; i < 10; i++)
      push(&few, i);
    for (int i = 0; i < 90; i++)
      push(&many, i);
  }
  return total;
}
`;

const walk = (args, cache, at) =>
  snapshotOf({ scene, data: WALKS, params: { language: 'c', args }, cache }, at);
const objectOf = ({ objects }, name) => objects.find((each) => each.name === name);

test('a row walk misses once a line, and a column walk that outruns the cache every time', async () => {
  // A row is 2 lines of 64 bytes. A column's 32 lines share 4 of the 8 one-way sets.
  const { profile, cache } = await walk('1', '512,1,64');
  assert.deepEqual(countsAt(profile, WALKS, 'by rows'), [1024, 64]);
  assert.deepEqual(countsAt(profile, WALKS, 'by columns'), [1024, 1024]);
  const [first, second] = profile.objects;
  assert.deepEqual([first.name, first.type, second.name], ['B', 'int[32][32]', 'A']);
  assert.deepEqual([first.bytesUsed, first.bytesFetched], [4096, 65536]);
  assert.deepEqual([second.bytesUsed, second.bytesFetched], [4096, 4096]);
  for (const rows of [profile.lines, profile.objects]) {
    assert.equal(sum(rows, 'misses'), cache.levels[0].misses);
    assert.equal(sum(rows, 'accesses'), cache.levels[0].accesses);
  }
  assert.equal(sum(profile.objects, 'bytesUsed'), cache.bytesUsed);
});

test('the profile goes as far as the step', async () => {
  const { profile } = await walk('1', '512,1,64', `@${lineOf(WALKS, 'by rows')}:33`);
  assert.deepEqual(countsAt(profile, WALKS, 'by rows'), [33, 3]);
  assert.deepEqual(countsAt(profile, WALKS, 'by columns'), [0, 0]);
});

test('a transposition has the conflict misses of its diagonal', async () => {
  // Every store misses. Loads miss on each of A's 128 lines, and again after each of the 28
  // diagonal elements that do not end a line.
  const { profile } = await walk('2', '1K,1,32');
  assert.deepEqual(countsAt(profile, WALKS, 'transposed'), [2048, 1024 + 128 + 28]);
  assert.deepEqual([objectOf(profile, 'A').misses, objectOf(profile, 'B').misses], [156, 1024]);
});

test('misses are ranked by field, with the bytes that were used', async () => {
  const { profile } = await walk('3', 'l1');
  assert.deepEqual(objectOf(profile, 'enemies').fields, [
    { name: 'Enemy.health', accesses: 100, misses: 100, bytesFetched: 6400, bytesUsed: 400 },
  ]);
  const [column, ...others] = objectOf(profile, 'columns').fields;
  assert.match(column.name, /ys$/);
  assert.deepEqual([column.misses, column.bytesUsed, others], [32, 2048, []]);
});

test('local arrays and copies go through the cache, and other locals do not', async () => {
  const { profile } = await walk('4', 'l1');
  assert.deepEqual(countsAt(profile, WALKS, 'local array'), [64, 4]);
  assert.deepEqual(countsAt(profile, WALKS, 'scalars'), [0, 0]);
  assert.deepEqual(countsAt(profile, WALKS, '// copy'), [128, 128]);
});

test('blocks from one line belong to the variables that come to hold them', async () => {
  const { profile } = await walk('5', 'l1');
  const accesses = (name) => objectOf(profile, name)?.accesses;
  assert.deepEqual([accesses('few'), accesses('many'), accesses('node')], [20, 180, undefined]);
});

const THREE_CONTAINERS = `// Three containers, of which one causes most of the misses.
#include <cstdio>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>
struct Entity { float pos[3]; float vel[3]; char name[40]; int team; bool alive; double score; };
static uint32_t rnd() { static uint32_t s = 1; s ^= s << 13; s ^= s >> 17; s ^= s << 5; return s; }
int main() {
  const int N = 5000;
  std::vector<Entity> entities(N);
  std::unordered_map<uint32_t, int> byId;
  std::map<uint32_t, int> byTime;
  std::vector<uint32_t> ids;
  for (int i = 0; i < N; ++i) {
    uint32_t id = rnd();
    ids.push_back(id);
    byId[id] = i;
    byTime[id] = i;
  }
  long sum = 0;
  for (int frame = 0; frame < 4; ++frame) {
    for (auto& e : entities)
      sum += e.team;
    for (int i = 0; i < N; ++i)
      sum += byId.find(ids[rnd() % N])->second;
    for (int i = 0; i < N; ++i)
      sum += byTime.find(ids[rnd() % N])->second;
  }
  std::printf("%ld\\n", sum);
}
`;

test('of three containers, the tree misses most and then the hash table', async (t) => {
  const run = async (params) =>
    (await open({ scene, data: THREE_CONTAINERS, cache: 'l1', params })).snapshot();
  const firstTwo = (rows, key) => rows.slice(0, 2).map((row) => row[key]);
  const { profile } = await run({});
  assert.deepEqual(firstTwo(profile.lines, 'line'), [29, 27]);
  assert.deepEqual(firstTwo(profile.objects, 'name'), ['byTime', 'byId']);
  assert.deepEqual(firstTwo(profile.objects[1].parts, 'name'), ['nodes', 'buckets']);
  // An Entity is longer than a line, and the 360,000 bytes of them outrun the cache.
  assert.deepEqual(countsAt(profile, THREE_CONTAINERS, 'e.team'), [20_000, 20_000]);

  await t.test('and stepping into the library changes no count', async () => {
    assert.deepEqual((await run({ library: 'into' })).profile, profile);
  });
  await t.test('and so it is when optimised', async () => {
    const { lines, objects } = (await run({ optimise: 2 })).profile;
    assert.deepEqual(firstTwo(lines, 'line'), [29, 27]);
    assert.deepEqual(firstTwo(objects, 'name'), ['byTime', 'byId']);
  });
});
