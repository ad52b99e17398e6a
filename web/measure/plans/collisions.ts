import type { Planner } from '../plan.ts';

const KINDS = [
  { kind: 'all-pairs', largest: 4096, largestTraced: 1024, ignores: ['cellSize', 'capacity'] },
  { kind: 'grid', largest: 65_536, largestTraced: 65_536, ignores: ['capacity'] },
  { kind: 'quadtree', largest: 65_536, largestTraced: 16_384, ignores: ['cellSize'] },
];

export default (() => ({
  entity: 'body',
  sizeName: 'bodies',
  ignores: ['count'],
  workloads: [
    {
      title: 'One tick',
      about:
        'Moves every body, finds all contacts and bounces. The crowd is as dense at every size.',
      sizes: [16, 64, 256, 1024, 4096, 16_384, 65_536],
      series: KINDS.map(({ kind, largest, largestTraced, ignores }) => ({
        label: kind,
        kernel: kind,
        params: { kind },
        ignores,
        largest,
        simulate: (count) =>
          count > largestTraced
            ? undefined
            : { params: { count }, ops: 'trace; reset-counters; trace' },
      })),
    },
  ],
})) satisfies Planner;
