import type { Planner, Series, Workload } from '../plan.ts';

const LABELS = {
  vector: 'vector<T>',
  pointers: 'vector<T*>',
  list: 'list',
  deque: 'deque, blocks of 4',
  tree: 'red-black tree',
};
const LARGEST_TRACED = 2 ** 16;
/** Building a tree in random order misses on most of its levels. */
const LARGEST_TREE = 2 ** 18;

function series(
  kind: string,
  label: string,
  kernel: string,
  ops: (size: number) => string,
): Series {
  return {
    label,
    kernel,
    ...(kind === 'tree' && { largest: LARGEST_TREE }),
    params: { kind, element: 'plain', reserve: 0, growth: 2 },
    ignores: kind === 'vector' || kind === 'pointers' ? [] : ['reserve', 'growth'],
    simulate: (size) => (size > LARGEST_TRACED ? undefined : { ops: ops(size) }),
  };
}

const everyKind = (work: string, ops: (size: number) => string): Series[] =>
  Object.entries(LABELS).map(([kind, label]) => series(kind, label, `${kind}/${work}`, ops));

const LOOP = 'iterate; reset-counters; iterate';

const sorted: Workload = {
  title: 'Iterating, after a sort',
  about:
    'Adds up every value. The sort has left the nodes and the pointed-at elements in no relation to their addresses.',
  series: everyKind('sorted', (size) => `insert random ${size}; sort; ${LOOP}`),
};

const fresh: Workload = {
  title: 'Iterating, freshly built',
  about:
    'Adds up every value, in the order of allocation: the best case for a list and for pointers.',
  series: everyKind('fresh', (size) => `insert random ${size}; ${LOOP}`),
};

const build: Workload = {
  title: 'Building',
  about: 'Appends every element to an empty container, adds them up, and frees them.',
  series: [
    {
      label: 'vector<T>, reserved',
      kernel: 'reserved/build',
      simulate: (size) =>
        size > LARGEST_TRACED
          ? undefined
          : { ops: `reserve ${size}; insert random ${size}; iterate` },
    },
    ...everyKind('build', (size) => `insert random ${size}; iterate`),
  ],
};

export default (() => ({
  entity: 'element',
  sizeName: 'elements',
  ignores: ['loop', 'equality', 'opens'],
  workloads: [sorted, fresh, build],
})) satisfies Planner;
