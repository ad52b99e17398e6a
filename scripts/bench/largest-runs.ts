// Runs at the largest sizes that the scenes' pages state, by ops and from files.
import type { Scenario } from '../../web/engine/types.ts';

export interface LargeRun {
  scenario: Scenario;
  /** A file that is dropped on the scenario, and the ops that follow it. */
  file?: { name: string; text(): string; ops: string };
}

const scrambled = (index: number): number => Math.imul(index + 1, 0x9e3779b1) >>> 0;
const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const place = (index: number): [number, number] => [
  scrambled(index) / 4e6,
  scrambled(scrambled(index) >>> 7) / 4e6,
];

/** Every edge leads to a higher node. */
function edge(index: number): [string, string] {
  const from = index % 99_999;
  return [`n${from}`, `n${from + 1 + ((scrambled(index) >>> 8) % Math.min(2000, 99_999 - from))}`];
}

const keys = { name: 'keys.txt', text: () => lines(1e6, (index) => `${scrambled(index)}`) };
const words = { name: 'words.txt', text: () => lines(1e6, (index) => `w${scrambled(index)}`) };

const LONG_LOOP = `#include <vector>
int main() {
  std::vector<int> values(16 << 20, 1);
  long sum = 0;
  for (int pass = 0; pass < 3; ++pass)
    for (int& value : values) sum += value++;
  return sum == 0;
}`;

const MANY_BLOCKS = `struct Node {
  Node* next;
  int value;
};
int main() {
  Node* head = nullptr;
  for (int i = 0; i < 1'990'000; ++i) head = new Node{head, i};
  long sum = 0;
  for (Node* node = head; node; node = node->next) sum += node->value;
  return sum == 0;
}`;

const MOST_PARTICLES = { scene: 'particles', ops: 'walk; tick 2' };
const MOST_BOIDS = { scene: 'boids', ops: 'walk; tick 1' };

/** By the scene, and then by what is large. */
export const LARGEST_RUNS: Record<string, Record<string, LargeRun>> = {
  particles: {
    oop: { scenario: { ...MOST_PARTICLES, params: { count: 2e6, layout: 'oop' } } },
    soa: { scenario: { ...MOST_PARTICLES, params: { count: 2e6, layout: 'soa' } } },
  },
  boids: {
    grid: { scenario: { ...MOST_BOIDS, params: { count: 1e5, search: 'grid' } } },
    quadtree: { scenario: { ...MOST_BOIDS, params: { count: 1e5, search: 'quadtree' } } },
    brute: { scenario: { ...MOST_BOIDS, params: { count: 1e4, search: 'brute' } } },
  },
  'robin-hood': {
    random: { scenario: { scene: 'robin-hood', ops: 'insert random 1000000; find random 9' } },
    buckets: {
      scenario: {
        scene: 'robin-hood',
        params: { buckets: 2 ** 22, probing: 'chained' },
        ops: 'insert random 1000000',
      },
    },
    words: { scenario: { scene: 'robin-hood', ops: '' }, file: { ...words, ops: 'find word' } },
  },
  colony: {
    random: {
      scenario: { scene: 'colony', ops: 'insert random 1000000; erase random 300000; iterate' },
    },
    keys: { scenario: { scene: 'colony', ops: '' }, file: { ...keys, ops: 'iterate' } },
  },
  quadtree: {
    random: { scenario: { scene: 'quadtree', ops: 'scatter 500000; query 0 0 100 100' } },
    csv: {
      scenario: { scene: 'quadtree', ops: '' },
      file: {
        name: 'points.csv',
        text: () => `x,y\n${lines(5e5, (index) => place(index).join())}`,
        ops: 'query random 9',
      },
    },
    json: {
      scenario: { scene: 'quadtree', ops: '' },
      file: {
        name: 'points.json',
        text: () =>
          JSON.stringify(
            Array.from({ length: 5e5 }, (_, index) => {
              const [x, y] = place(index);
              return { x, y, remark: 'a hundred megabytes '.repeat(7) };
            }),
          ),
        ops: 'query random 9',
      },
    },
  },
  kahn: {
    random: { scenario: { scene: 'kahn', ops: 'generate 100000 500000; sort' } },
    csv: {
      scenario: { scene: 'kahn', ops: '' },
      file: {
        name: 'edges.csv',
        text: () => `from,to\n${lines(5e5, (index) => edge(index).join())}`,
        ops: 'sort',
      },
    },
    dot: {
      scenario: { scene: 'kahn', ops: '' },
      file: {
        name: 'graph.dot',
        text: () => `digraph {\n${lines(5e5, (index) => `${edge(index).join(' -> ')};`)}\n}`,
        ops: 'sort',
      },
    },
    dagre: { scenario: { scene: 'kahn', ops: 'generate 150 200; sort' } },
  },
  program: {
    loop: { scenario: { scene: 'program', data: LONG_LOOP, params: { optimise: 2 } } },
    blocks: { scenario: { scene: 'program', data: MANY_BLOCKS } },
  },
};
