import type { Planner, Series, Simulation } from '../plan.ts';

const STORAGES = ['pool', 'heap'];
const SIZES = [256, 1024, 4096, 16_384, 65_536, 262_144];
/** Queries in one run of a kernel. */
const QUERIES = 2000;
const TRACED_QUERIES = 500;
const LARGEST_TRACED = 65_536;

function series(work: string, simulate: (size: number) => Simulation): Series[] {
  return STORAGES.map((storage) => ({
    label: storage,
    kernel: `${storage}/${work}`,
    params: { storage, spread: 'even' },
    simulate: (size) => (size > LARGEST_TRACED ? undefined : simulate(size)),
  }));
}

const queries = `query random ${TRACED_QUERIES}`;

export default (() => ({
  entity: 'operation',
  sizeName: 'points',
  ignores: ['columns'],
  workloads: [
    {
      title: 'Range queries',
      about: 'Queries small squares at random places. Each holds about 16 points.',
      sizes: SIZES,
      entities: () => QUERIES,
      series: [
        ...series('query', (size) => ({
          ops: `scatter ${size}; ${queries}; reset-counters; ${queries}`,
          entities: TRACED_QUERIES,
        })),
        { label: 'linear scan', kernel: 'scan/query', largest: 4096 },
      ],
    },
    {
      title: 'Building the tree',
      about: 'Inserts evenly spread points into an empty tree, four to a leaf.',
      sizes: SIZES,
      series: series('build', (size) => ({ ops: `reset-counters; scatter ${size}` })),
    },
  ],
})) satisfies Planner;
