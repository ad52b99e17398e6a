import type { Planner, Series, Workload } from '../plan.ts';

const LAYOUTS = ['oop', 'oop-pool', 'aos', 'aos-grouped', 'soa', 'aosoa'];
const COLUMNS = ['soa', 'aosoa'];
/** The smallest two fit a 32 KiB first-level cache in every layout. */
const SIZES = [128, 256, 1024, 4096, 16_384, 65_536, 262_144, 1_000_000];
const LARGEST_TRACED = 65_536;
/** As many ticks as the kernels run before they are timed. */
const SETTLING = 180;

function series(access: string, layout: string, simd: boolean): Series {
  // Only objects change their order in memory as they age.
  const settle = layout.startsWith('oop') ? `tick ${SETTLING}; ` : '';
  return {
    label: simd ? layout : `${layout}, no SIMD`,
    kernel: `${layout}${simd ? '' : '-scalar'}/${access}`,
    params: { layout, simd, access },
    ignores: COLUMNS.includes(layout) && access !== 'random' ? [] : ['simd'],
    simulate: (count) =>
      count > LARGEST_TRACED
        ? undefined
        : { params: { count }, ops: `${settle}trace; reset-counters; trace` },
  };
}

function workload(access: string, title: string, about: string): Workload {
  const scalar = access === 'random' ? [] : COLUMNS;
  return {
    title,
    about,
    sizes: SIZES,
    series: [
      ...LAYOUTS.map((layout) => series(access, layout, true)),
      ...scalar.map((layout) => series(access, layout, false)),
    ],
  };
}

const PASSES: [Workload, ...Workload[]] = [
  workload(
    'update',
    'The full update',
    'Runs a whole tick in steady churn: moves every particle, and replaces those that have faded.',
  ),
  workload(
    'positions',
    'Positions only',
    'Counts the particles inside the sky, which takes 8 of the 48 bytes of each.',
  ),
  workload(
    'random',
    'Whole particles at random',
    'Reads all twelve fields of particles picked at random. This is where soa loses.',
  ),
];

const THREADS: Workload = {
  title: 'The full update, on threads',
  about: 'Runs the soa tick in chunks on a pool of threads, which share the bandwidth of memory.',
  sizes: SIZES.filter((size) => size >= 1024),
  series: [
    { ...series('update', 'soa', true), label: '1 thread' },
    ...['2', '4'].map((kernel) => ({ label: `${kernel} threads`, kernel, loader: 'threads' })),
  ],
};

export default (() => ({
  entity: 'particle',
  sizeName: 'particles',
  ignores: ['count'],
  workloads: [...PASSES, THREADS],
})) satisfies Planner;
