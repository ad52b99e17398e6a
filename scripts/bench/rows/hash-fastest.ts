import { peerKernel, wasmKernel } from '../contenders.ts';
import { race, worstOf } from '../race.ts';
import type { Outcome, Row } from '../row.ts';

const KEYS = 1_000_000;
const WORKS = ['insert', 'hit', 'miss', 'erase'];

const boost = (name: string) => peerKernel('flat-map', name, KEYS);

/** The Swiss table has no values, so Boost may be a set too, and may keep its own hash. */
async function swissTable(work: string): Promise<Outcome> {
  const contenders = {
    ours: await peerKernel('swiss-table', work, KEYS),
    map: await boost(`map/${work}`),
    set: await boost(`set/${work}`),
    setWithOwnHash: await boost(`own-hash/${work}`),
  };
  const times = await race(contenders, { samples: 25 });
  const { ours, ...peers } = times;
  return { ratio: ours / Math.min(...Object.values(peers)), details: times };
}

async function robinHood(work: string): Promise<Outcome> {
  const ours = await wasmKernel('robin-hood', work, KEYS);
  const times = await race({ ours, map: await boost(`wide/${work}`) });
  return { ratio: times.ours / times.map, details: times };
}

async function worstWork(measure: (work: string) => Promise<Outcome>): Promise<Outcome> {
  const outcomes: Record<string, Outcome> = {};
  for (const work of WORKS) outcomes[work] = await measure(work);
  return worstOf(outcomes);
}

export default {
  about:
    "the gallery's Swiss table / the faster of boost::unordered_flat_map and _set, with SIMD; " +
    'worst of insert, hit, miss and erase; 1,000,000 keys',
  target: { atMost: 1.1 },
  builds: ['swiss-table-peer', 'flat-map-peer', 'robin-hood-kernels'],
  packages: ['libboost1.81-dev'],
  async run() {
    const { ratio, details } = await worstWork(swissTable);
    const other = await worstWork(robinHood);
    return { ratio, details: { ...details, robinHood: { ratio: other.ratio, ...other.details } } };
  },
} satisfies Row;
