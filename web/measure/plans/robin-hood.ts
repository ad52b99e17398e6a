import type { Planner, Simulation, Workload } from '../plan.ts';

const PROBINGS = ['robin-hood', 'linear', 'quadratic', 'double', 'chained'];
const LOAD = 0.875;
const SIZES = [8, 10, 12, 14, 16, 18, 20, 21].map((power) => LOAD * 2 ** power);
const LARGEST_TRACED = 2 ** 16;
const TRACED_LOOKUPS = 4000;

function simulation(size: number, present: boolean): Simulation {
  // "insert random" draws no negative keys.
  const absent = Array.from({ length: Math.min(size, TRACED_LOOKUPS) }, (_, index) => -1 - index);
  const find = present ? `find random ${absent.length}` : `find ${absent.join(' ')}`;
  return {
    params: { buckets: size / LOAD },
    ops: `insert random ${size}; ${find}; reset-counters; ${find}`,
    entities: absent.length,
  };
}

function lookups(title: string, present: boolean): Workload {
  return {
    title,
    about: `Looks up ${present ? 'every key of' : 'keys that are not in'} a table that is seven eighths full, in random order.`,
    sizes: SIZES,
    series: PROBINGS.map((probing) => ({
      label: probing,
      kernel: `${probing}/${present ? 'hit' : 'miss'}`,
      params: { probing, hash: 'mixed' },
      simulate: (size) => (size > LARGEST_TRACED ? undefined : simulation(size, present)),
    })),
  };
}

export default (() => ({
  entity: 'lookup',
  sizeName: 'keys',
  ignores: ['buckets', 'grow', 'column'],
  workloads: [lookups('Keys that are absent', false), lookups('Keys that are present', true)],
})) satisfies Planner;
