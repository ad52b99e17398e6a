import { SetupError } from '../../shell.ts';
import { script, wasmKernel } from '../contenders.ts';
import { checkOrder } from '../orders.ts';
import { rowSort } from '../peers/row-sort.ts';
import { race } from '../race.ts';
import type { Row } from '../row.ts';

const NODES = 100_000;

export default {
  about:
    'typed-array JavaScript over compressed rows / ours, from a list of edges; ' +
    '100,000 nodes, 500,000 edges',
  target: { atLeast: 1.2 },
  builds: ['kahn-kernels'],
  async run() {
    const ours = await wasmKernel('kahn', 'kahn/rows/rebuild', NODES);
    const ends = new Int32Array(ours.kernel.bytes(0));
    const sort = rowSort(NODES, ends);
    let order: Int32Array = new Int32Array();
    const run = (): void => {
      order = sort();
    };
    // Both keep the edges' order within a row, so they find the very same order.
    const check = (): void => {
      checkOrder('JavaScript', order, NODES, ends);
      const own = new Int32Array(ours.kernel.bytes(1));
      if (own.join() !== order.join()) throw new SetupError('The two orders differ.');
    };
    const js = script({ run, result: () => order });
    const times = await race({ ours, js }, { runs: 3, samples: 25, check });
    return { ratio: times.js / times.ours, details: times };
  },
} satisfies Row;
