import type { Planner, Workload } from '../plan.ts';

const FIELDS = ['jump-counting', 'boolean'];
const LARGEST_TRACED = 2 ** 18;

function iteration(title: string, erasedPercent: number): Workload {
  const erased = (size: number): number => Math.floor((size * erasedPercent) / 100);
  const erasing = (size: number): string =>
    erasedPercent > 0 ? `erase random ${erased(size)};` : '';
  const holes =
    erasedPercent > 0 ? `after ${erasedPercent} % were erased at random` : 'that has no holes';
  return {
    title,
    about: `Sums the 8-byte elements of a colony ${holes}.`,
    entities: (size) => size - erased(size),
    series: FIELDS.map((skipField) => ({
      label: `${skipField} skip field`,
      kernel: `${skipField}/${erasedPercent}`,
      params: { skipField },
      simulate: (size) =>
        size > LARGEST_TRACED
          ? undefined
          : {
              ops: `insert random ${size}; ${erasing(size)} iterate; reset-counters; iterate`,
              entities: size - erased(size),
            },
    })),
  };
}

export default (() => ({
  entity: 'element',
  sizeName: 'elements inserted',
  ignores: ['column'],
  workloads: [
    iteration('Iterate, nine tenths erased', 90),
    iteration('Iterate, half erased', 50),
    iteration('Iterate, none erased', 0),
  ],
})) satisfies Planner;
