import toposort from 'toposort';
import { script, wasmKernel } from '../contenders.ts';
import { checkOrder } from '../orders.ts';
import { race } from '../race.ts';
import type { Row } from '../row.ts';

const NODES = 100_000;

type Edge = [from: number, to: number];

export default {
  about: "npm's toposort / ours, from a list of edges; 100,000 nodes, 500,000 edges",
  target: { atLeast: 5 },
  builds: ['kahn-kernels'],
  async run() {
    const ours = await wasmKernel('kahn', 'kahn/rows/whole', NODES);
    const ends = new Uint32Array(ours.kernel.bytes(0));
    const edges = Array.from({ length: ends.length / 2 }, (_, edge): Edge => {
      return [ends[2 * edge] ?? 0, ends[2 * edge + 1] ?? 0];
    });
    const nodes = Array.from({ length: NODES }, (_, node) => node);
    let order: number[] = [];
    const run = (): void => {
      order = toposort.array(nodes, edges);
    };
    // A graph has many orders, so each is checked on its own.
    const check = (): void => {
      checkOrder('toposort', order, NODES, ends);
      checkOrder('our sort', new Uint32Array(ours.kernel.bytes(1)), NODES, ends);
    };
    const times = await race({ ours, toposort: script({ run, result: () => order }) }, { check });
    return { ratio: times.toposort / times.ours, details: times };
  },
} satisfies Row;
