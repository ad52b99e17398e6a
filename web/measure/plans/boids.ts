import type { Planner, Series } from '../plan.ts';

const SIZES = [256, 1024, 4096, 16_384, 65_536, 262_144, 1_048_576];
const LARGEST_TRACED = { brute: 1024, other: 65_536 };

/** The flock of native/bench/flock_kernel.hpp, by the kernel's name. */
function series(label: string, kernel: string, largest?: number): Series {
  const [search = '', layout = '', ...flags] = kernel.split('/');
  const largestTraced = LARGEST_TRACED[search === 'brute' ? 'brute' : 'other'];
  return {
    ...{ label, kernel, largest },
    params: {
      ...{ search, layout, density: 20, cohesion: 0.5 },
      sorted: flags.includes('sorted'),
      simd: flags.includes('simd'),
      slices: flags.includes('sliced') ? 4 : 1,
    },
    simulate: (count) =>
      count > largestTraced
        ? undefined
        : { params: { count }, ops: 'trace; reset-counters; trace' },
  };
}

const FASTEST = series('soa, sorted, SIMD, 4 slices', 'grid/soa/sorted/simd/sliced');

/** More threads than cores would time the operating system. */
function threadCounts(): string[] {
  return (globalThis.navigator?.hardwareConcurrency ?? 4) >= 4 ? ['1', '2', '4'] : ['1', '2'];
}

const TICK = 'One tick of a flock in which each boid has about 20 neighbours';

export default (() => ({
  entity: 'boid',
  sizeName: 'boids',
  ignores: ['count'],
  workloads: [
    {
      title: 'Layout, sorting and SIMD',
      about: `${TICK}, found through the grid.`,
      sizes: SIZES,
      series: [
        series('aos', 'grid/aos', 262_144),
        series('soa', 'grid/soa', 262_144),
        series('aos, sorted', 'grid/aos/sorted', 262_144),
        series('soa, sorted', 'grid/soa/sorted', 262_144),
        series('aos, sorted, 4 slices', 'grid/aos/sorted/sliced', 262_144),
        series('aos, sorted, SIMD', 'grid/aos/sorted/simd'),
        series('soa, sorted, SIMD', 'grid/soa/sorted/simd'),
        FASTEST,
      ],
    },
    {
      title: 'Searches',
      about: `${TICK}, with the building of its grid or tree.`,
      sizes: SIZES.slice(0, -1),
      series: [
        series('brute force', 'brute/aos', 16_384),
        series('brute force, SIMD', 'brute/soa/simd', 16_384),
        series('quadtree', 'quadtree/aos', 65_536),
        series('quadtree, sorted', 'quadtree/aos/sorted', 65_536),
        series('grid', 'grid/aos'),
        series('grid, sorted', 'grid/aos/sorted'),
      ],
    },
    {
      title: 'Threads',
      about: `${TICK}, in chunks on a pool of threads. The counting sort stays on one.`,
      sizes: SIZES,
      series: threadCounts().map((kernel) => ({
        label: kernel === '1' ? '1 thread' : `${kernel} threads`,
        kernel,
        loader: 'threads',
        ...(kernel === '1' && { params: FASTEST.params }),
      })),
    },
  ],
})) satisfies Planner;
