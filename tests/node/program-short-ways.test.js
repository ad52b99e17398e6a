// A run that nobody watches takes short ways: quiet steps, and accesses in series. A search
// watches every step and access, and so takes the plain way through the same run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, stateOf } from './support.js';

const scene = 'program';

// Its argument is the seed that decides what it does.
const MIXTURE = String.raw`#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct Node { struct Node* next; int key; char name[10]; double weight; };
struct __attribute__((packed)) Odd { char tag; long long value; };
static struct Odd odds[300];
static short small[3];
static int table[2000];
static unsigned state = 1;
static inline unsigned below(unsigned limit) {
  state = state * 1664525 + 1013904223;
  return (state >> 8) % limit;
}
__attribute__((noinline)) static int descend(int depth) {
  int local[20];
  for (int i = 0; i < 20; i++) local[i] = table[below(2000)];
  if (depth > 0) local[below(20)] += descend(depth - 1);
  return local[below(20)] & 255;
}
__attribute__((noinline)) static int varying(int count) {
  int values[count];
  for (int i = 0; i < count; i++)
    values[i] = below(9);
  return values[below(count)];
}
int main(int argc, char** argv) {
  state = argc > 1 ? atoi(argv[1]) : 1;
  struct Node* lists[16] = {0};
  int* numbers = (int*)calloc(3000, sizeof(int));
  long total = 0;
  for (int round = 0; round < 6000; round++) {
    struct Node** list = &lists[below(16)];
    unsigned choice = below(10);
    if (choice < 2) {
      struct Node* node = (struct Node*)malloc(sizeof *node);
      memset(node, round, sizeof *node);
      node->next = *list;
      *list = node;
    } else if (choice == 2 && *list) {
      struct Node* next = (*list)->next;
      free(*list);
      *list = next;
    } else if (choice == 3) {
      for (struct Node* node = *list; node; node = node->next) {
        node->key += 1;
        total += node->name[below(10)];
      }
    } else if (choice == 4) {
      memmove(numbers + below(2000), table + below(1000), below(400));
    } else if (choice == 5) {
      for (int i = below(2900), end = i + 70; i < end; i++) numbers[i] += round;
    } else if (choice == 6) {
      total += descend(below(4)) + varying(1 + below(9));
    } else if (choice == 7) {
      odds[below(300)].value += small[below(3)]++;
    } else if (round % 50 == 0) {
      printf("%ld\n", total);
    }
    table[below(2000)] ^= round;
  }
  return numbers[below(3000)] & 1;
}
`;

function resultsOf(instance) {
  const { step, cache } = instance.moment();
  return {
    step,
    cache,
    ...instance.state(),
    profile: instance.profile(),
    chapters: instance.chapters(),
  };
}

for (const optimise of ['0', '2']) {
  test(`the short ways count what the plain way does, at -O${optimise}`, async () => {
    const caches = ['l1', '1K,2,64', '512,4,8/4K,4,32', '2K,4,128', '1K,4,32+prefetch'];
    for (const [seed, cache] of caches.entries()) {
      const params = { optimise, language: 'c', args: `${seed}` };
      const [variant] = (await open({ scene, data: MIXTURE, params, cache })).variants;
      // The first steps are never quiet, since the plot of misses has each of them.
      assert.ok(variant.steps > 100_000, `${variant.steps} steps`);
      const quick = resultsOf(variant.instance);
      assert.equal(quick.state.status, 'exited');
      assert.ok(quick.profile.objects.length > 4);
      assert.equal(
        await variant.search({ kind: 'event', event: 'exit' }, 0, true, {}),
        variant.steps,
      );
      assert.deepEqual(resultsOf(variant.instance), quick, cache);
    }
  });

  test(`an instruction that has long used a block is still checked, at -O${optimise}`, async () => {
    const program = (mistake) => `#include <stdlib.h>
int main(void) {
  volatile int* volatile block = calloc(100, sizeof(int));
  volatile int at = 99;
  for (int i = 0; i < 50000; i++) {
    block[at] += i;
    if (i == 40000) ${mistake};
  }
}
`;
    for (const [mistake, kind] of [
      ['free((void*)block)', 'use-after-free'],
      ['at = 100', 'out-of-bounds'],
    ]) {
      const params = { optimise, language: 'c' };
      const { fault } = await stateOf({ scene, data: program(mistake), params });
      assert.equal(fault.kind, kind);
      assert.equal(fault.line, 6);
    }
  });
}
