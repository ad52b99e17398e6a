// Runs at the largest sizes that the docs state, by ops and from files.
import type { Scenario } from '../../web/engine/types.ts';
import * as file from './largest-files.ts';
import { lines } from './largest-files.ts';

export interface LargeRun {
  scenario: Scenario;
  /** By name. They are dropped on the scenario. */
  files?: Record<string, () => string | Promise<Buffer>>;
  /** They follow the files. */
  ops?: string;
  /** It is opened in a figure, and not in the lab. */
  inFigure?: boolean;
}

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

const DEEP_CALLS = `int depth(int left) { return left == 0 ? 0 : 1 + depth(left - 1); }
int main() { return depth(140'000) == 0; }`;

const ECHO = `#include <cstdio>
int main() {
  for (int letter; (letter = std::getchar()) != EOF;) std::putchar(letter);
}`;

const byOps = (scene: string, ops: string, params: Scenario['params'] = {}): LargeRun => ({
  scenario: { scene, ops, params },
});

const fromFile = (scene: string, name: string, text: () => string, ops = ''): LargeRun => ({
  scenario: { scene, ops: '' },
  files: { [name]: text },
  ops,
});

/** For a scenario that is too long to be handed to the page as an argument. */
const saved = (scenario: () => Scenario): LargeRun =>
  fromFile('colony', 'run.json', () => JSON.stringify(scenario()));

const compared = ({ scenario }: LargeRun, compare: string): LargeRun => ({
  scenario: { ...scenario, compare },
});

const MOST_KEYS = byOps('robin-hood', 'insert random 1000000; find random 9');
const MOST_BOIDS = byOps('boids', 'walk; tick 1', { count: 1e5, search: 'grid' });
const MOST_POINTS = byOps('quadtree', 'scatter 500000; query 0 0 100 100');
const MOST_EDGES = byOps('kahn', 'generate 100000 500000; sort');
const mostParticles = (layout: string): LargeRun =>
  byOps('particles', 'walk; tick 2', { count: 2e6, layout });

/** By the scene or the limit, and then by what is large. */
export const LARGEST_RUNS: Record<string, Record<string, LargeRun>> = {
  particles: { oop: mostParticles('oop'), soa: mostParticles('soa') },
  boids: {
    grid: MOST_BOIDS,
    quadtree: byOps('boids', 'walk; tick 1', { count: 1e5, search: 'quadtree' }),
    brute: byOps('boids', 'walk; tick 1', { count: 1e4, search: 'brute' }),
  },
  'robin-hood': {
    random: MOST_KEYS,
    buckets: byOps('robin-hood', 'insert random 1000000', { buckets: 2 ** 22, probing: 'chained' }),
    words: fromFile('robin-hood', 'words.txt', file.words, 'find word'),
    table: fromFile('robin-hood', 'wide.csv', file.wideTable),
  },
  colony: {
    random: byOps('colony', 'insert random 1000000; erase random 300000; iterate'),
    keys: fromFile('colony', 'keys.txt', file.numbers, 'iterate'),
  },
  quadtree: {
    random: MOST_POINTS,
    bulk: byOps('quadtree', 'scatter 500000; query 0 0 100 100', { build: 'bulk' }),
    csv: fromFile('quadtree', 'points.csv', file.pointTable, 'query random 9'),
    json: fromFile('quadtree', 'points.json', file.pointObjects, 'query random 9'),
    mesh: fromFile('quadtree', 'mesh.obj', file.mesh, 'query random 9'),
  },
  kahn: {
    random: MOST_EDGES,
    csv: fromFile('kahn', 'edges.csv', file.edgeTable, 'sort'),
    dot: fromFile('kahn', 'graph.dot', file.dot, 'sort'),
    mermaid: fromFile('kahn', 'graph.mmd', file.mermaid, 'sort'),
    dagre: byOps('kahn', 'generate 150 200; sort'),
  },
  program: {
    loop: { scenario: { scene: 'program', data: LONG_LOOP, params: { optimise: 2 } } },
    blocks: { scenario: { scene: 'program', data: MANY_BLOCKS } },
    calls: { scenario: { scene: 'program', data: DEEP_CALLS } },
    source: fromFile('colony', 'long.cpp', file.source),
    stdin: saved(() => ({
      scene: 'program',
      data: ECHO,
      params: { stdin: 'an echo\n'.repeat(125_000) },
    })),
  },
  struct: {
    loop: byOps('struct', 'loop health', { count: 1e6 }),
    header: fromFile('struct', 'types.h', file.header),
    binary: { scenario: { scene: 'struct' }, files: { 'types.o': file.binary } },
    includes: { scenario: { scene: 'struct' }, files: file.HEADERS },
  },
  trace: {
    matrix: byOps('trace', 'sum; transpose', { size: 256 }),
    file: fromFile('trace', 'accesses.txt', file.trace),
    binary: { scenario: { scene: 'trace' }, files: file.TRACED },
    saved: saved(() => ({ scene: 'trace', data: file.trace().slice(0, 13 * 2.8e7) })),
  },
  recording: { file: fromFile('recording', 'run.cwr', file.recording) },
  containers: {
    vector: byOps('containers', 'insert random 100000; sort; iterate', { element: 'movable' }),
    list: byOps('containers', 'insert random 100000; sort; iterate', { kind: 'list' }),
    tree: byOps('containers', 'insert random 100000; iterate', { kind: 'tree' }),
  },
  allocators: { heap: byOps('allocators', 'alloc random 1000; free random 500', { size: 65_536 }) },
  'slot-map': { names: byOps('slot-map', 'insert random 10000; get random 10000') },
  collisions: {
    grid: byOps('collisions', 'walk; tick 1', { count: 1e5 }),
    quadtree: byOps('collisions', 'walk; tick 1', { count: 1e5, kind: 'quadtree' }),
    pairs: byOps('collisions', 'walk; tick 1', { count: 5000, kind: 'all-pairs' }),
  },
  ecs: {
    archetypes: byOps('ecs', 'run move; toggle random 100000 burning', { entities: 1e5 }),
    sparse: byOps('ecs', 'run move', { entities: 1e5, kind: 'sparse' }),
  },
  'false-sharing': { adds: byOps('false-sharing', 'run 1000000', { cores: 4 }) },
  casts: { classes: fromFile('casts', 'classes.txt', file.classTree, 'cast random 100000') },
  'game-loop': {
    frames: byOps('game-loop', 'frames 100000 uneven'),
    guards: byOps('game-loop', 'frame 1000; walk', {
      kind: 'polling',
      count: 1e4,
      step: 5,
      maxTicks: 0,
    }),
  },
  ops: {
    many: saved(() => ({ scene: 'colony', ops: 'insert 1; erase 1;'.repeat(1e5) })),
    long: saved(() => ({
      scene: 'robin-hood',
      ops: `insert ${lines(1e6, (index) => `${1e6 + index}`).replaceAll('\n', ' ')}`.slice(0, 8e6),
    })),
    ticks: saved(() => ({
      scene: 'particles',
      params: { count: 1 },
      ops: 'tick 1000000;'.repeat(10),
    })),
    played: saved(() => ({ scene: 'boids', params: { count: 2 }, ops: 'tick 1;'.repeat(199_000) })),
  },
  link: { unpacked: fromFile('colony', 'link.txt', file.link) },
  cache: { lines: { scenario: { ...MOST_KEYS.scenario, cache: '256M,16,64' } } },
  compare: {
    particles: compared(mostParticles('soa'), 'layout=oop,soa'),
    keys: compared(MOST_KEYS, 'probing=robin-hood,linear,quadratic,double,chained'),
    edges: compared(MOST_EDGES, 'algorithm=kahn,dfs'),
    units: compared(byOps('particles', 'tick 1000000;'.repeat(10), { count: 1 }), 'layout=oop,soa'),
  },
  figure: {
    particles: { ...mostParticles('oop'), inFigure: true },
    boids: { ...MOST_BOIDS, inFigure: true },
    keys: { ...MOST_KEYS, inFigure: true },
    points: { ...MOST_POINTS, inFigure: true },
    edges: { ...MOST_EDGES, inFigure: true },
  },
};
