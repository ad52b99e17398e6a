import type { Planner, Series } from '../plan.ts';

const EDGES_PER_NODE = 5;
const LARGEST_TRACED = 2 ** 16;
const SIZES = [8, 10, 12, 14, 16, 18, 19].map((power) => 2 ** power);

function sorting(algorithm: string, storage: string): Series {
  return {
    label: `${algorithm}, ${storage}`,
    kernel: `${algorithm}/${storage}`,
    params: { algorithm, storage },
    simulate: (size) =>
      size > LARGEST_TRACED
        ? undefined
        : {
            ops: `generate ${size} ${size * EDGES_PER_NODE}; sort; reset-counters; sort`,
          },
  };
}

const STORAGES = ['rows', 'lists'];

export default (() => ({
  entity: 'node',
  sizeName: 'nodes',
  ignores: ['reverse', 'columns', 'undirected'],
  workloads: [
    {
      title: 'Sorting',
      about: 'Sorts a random graph with five edges for each node, already grouped by source.',
      sizes: SIZES,
      series: ['kahn', 'dfs'].flatMap((name) => STORAGES.map((storage) => sorting(name, storage))),
    },
    {
      title: 'Grouping and sorting',
      about: "Groups a list of edges by source, and then runs Kahn's sort.",
      sizes: SIZES,
      series: STORAGES.map((storage) => ({
        label: storage,
        kernel: `kahn/${storage}/whole`,
        params: { storage },
        simulate: (size) =>
          size > LARGEST_TRACED
            ? undefined
            : {
                ops: `generate ${size} ${size * EDGES_PER_NODE}; reset-counters; sort`,
              },
      })),
    },
  ],
})) satisfies Planner;
