import type { Planner, Series, Workload } from '../plan.ts';

// Below this, starting the threads together would take as long as their work.
const SIZES = [16_384, 65_536, 262_144, 1_048_576];
const TRACED_ADDS = 1024;
const ARRAYS = ['interleaved', 'chunks'];

/** As native/bench/false_sharing_threads.cpp sets them up. */
function series(label: string, kind: string, cores: number, alignment = 64): Series {
  return {
    label,
    kernel: `${kind}${alignment === 64 ? '' : `-${alignment}`}/${cores}`,
    loader: 'threads',
    params: { kind, cores, alignment, chunk: 32 },
    ignores: [
      ...(kind === 'padded' ? [] : ['alignment']),
      ...(ARRAYS.includes(kind) ? [] : ['chunk']),
    ],
    simulate: () => ({
      ops: `run 32; reset-counters; run ${TRACED_ADDS}`,
      entities: TRACED_ADDS,
    }),
  };
}

function workload(title: string, work: string, cores: number, all: Series[]): Workload {
  return {
    title,
    about:
      `${cores} real threads ${work}; times are for one add on every thread. The simulated ` +
      'cores take strict turns, the worst case. Threads contend only if each has a core.',
    sizes: SIZES,
    series: all,
  };
}

export default ((params) => {
  const cores = Number(params.cores);
  const counters = workload('Counters', 'add to atomic counters', cores, [
    series('adjacent', 'adjacent', cores),
    series('alignas(64)', 'padded', cores),
    series('alignas(128)', 'padded', cores, 128),
    series('one shared counter', 'shared', cores),
  ]);
  const array = workload('An array', 'go round and round their 32 values of one array', cores, [
    series('interleaved', 'interleaved', cores),
    series('chunks', 'chunks', cores),
  ]);
  return {
    entity: 'add',
    sizeName: 'adds on each thread',
    ignores: [],
    workloads: [counters, array],
  };
}) satisfies Planner;
