import { wasmKernel } from '../contenders.ts';
import { isolatedScript } from '../isolated.ts';
import { type Contender, race, worstOf } from '../race.ts';
import type { Outcome, Row } from '../row.ts';

const POINTS = 100_000;
/** The defaults are 64 for kdbush and 16 for flatbush. */
const NODE_SIZES = [8, 16, 32, 64];

async function against(spread: string, work: string): Promise<Outcome> {
  const ours = await wasmKernel('quadtree', `bulk/${spread}/${work}`, POINTS);
  const places = new Float64Array(ours.kernel.bytes(0));
  const ranges = new Float64Array(ours.kernel.bytes(1));
  const peers: Record<string, Contender> = {};
  for (const library of ['kdbush', 'flatbush']) {
    for (const nodeSize of NODE_SIZES) {
      const input = { library, nodeSize, work, places, ranges };
      peers[`${library} ${nodeSize}`] = await isolatedScript('bushes', input);
    }
  }
  const times = await race({ ours, ...peers }, { samples: 15 });
  const { ours: own, ...theirs } = times;
  return { ratio: Math.min(...Object.values<number>(theirs)) / own, details: times };
}

export default {
  about:
    'the faster of kdbush and flatbush / ours, built in bulk; least of build and 10,000 range ' +
    'queries; 100,000 points, even and clustered',
  target: { atLeast: 1.3 },
  builds: ['quadtree-kernels'],
  async run() {
    const outcomes: Record<string, Outcome> = {};
    for (const spread of ['even', 'clustered']) {
      for (const work of ['build', 'query']) {
        outcomes[`${spread} ${work}`] = await against(spread, work);
      }
    }
    return worstOf(outcomes, Math.min);
  },
} satisfies Row;
