import { script, wasmKernel } from '../contenders.ts';
import { BUSHES } from '../peers/bushes.ts';
import { type Contender, race, worstOf } from '../race.ts';
import type { Outcome, Row } from '../row.ts';

const POINTS = 100_000;

async function against(spread: string, work: string): Promise<Outcome> {
  const ours = await wasmKernel('quadtree', `bulk/${spread}/${work}`, POINTS);
  const places = new Float64Array(ours.kernel.bytes(0));
  const ranges = new Float64Array(ours.kernel.bytes(1));
  const peers: Record<string, Contender> = {};
  for (const [name, build] of Object.entries(BUSHES)) {
    let search = build(places);
    const run = (): void => {
      if (work === 'build') search = build(places);
      else search(ranges);
    };
    peers[name] = script({ run, result: () => search(ranges) });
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
