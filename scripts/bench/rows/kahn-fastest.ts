import { SetupError } from '../../shell.ts';
import { wasmKernel } from '../contenders.ts';
import { isolatedScript } from '../isolated.ts';
import { checkOrder } from '../orders.ts';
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
    const js = await isolatedScript('row-sort', { nodes: NODES, ends });
    // Both keep the edges' order within a row, so they find the very same order.
    const check = (results: Record<'ours' | 'js', unknown>): void => {
      const order = new Int32Array(ours.kernel.bytes(1));
      checkOrder('our sort', order, NODES, ends);
      if (String(results.js) !== String(order)) throw new SetupError('The two orders differ.');
    };
    const times = await race({ ours, js }, { runs: 3, samples: 25, check });
    return { ratio: times.js / times.ours, details: times };
  },
} satisfies Row;
