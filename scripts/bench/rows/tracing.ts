import { sceneModule } from '../../../web/engine/host.ts';
import { Instance } from '../../../web/engine/instance.ts';
import { nodeHost } from '../../../web/node/host.ts';
import { SEED, script, wasmKernel } from '../contenders.ts';
import { type Contender, expectEqual, race } from '../race.ts';
import type { Row } from '../row.ts';

const COUNT = 100_000;
const MOST_TICKS = 2000;

/** The scene's own module, one tick to a run, without keyframes. */
async function ticker(op: 'trace' | 'tick 1'): Promise<Contender> {
  const instance = await Instance.create(await sceneModule(nodeHost, 'particles'), 192 * 2 ** 20);
  await instance.load({
    params: { count: COUNT, layout: 'soa', simd: true },
    cache: '32K,8,64+unclassed',
    data: undefined,
    seed: SEED,
    keyframeBudget: 0,
    traced: true,
  });
  await instance.edit(`${op};`.repeat(MOST_TICKS));
  return script({
    run: () => instance.advance(1),
    result() {
      const { step, cache } = instance.moment();
      const modelled = (cache.levels[0]?.accesses ?? 0) > step * COUNT;
      expectEqual({ modelled, asked: op === 'trace' });
      return `${step} ticks: ${instance.state().state.checksum}`;
    },
  });
}

export default {
  about: 'a traced soa tick with one cache level, misses not classed / untraced; 100,000 particles',
  target: { atMost: 10 },
  builds: ['particles', 'particles-kernels'],
  async run() {
    const [traced, untraced] = [await ticker('trace'), await ticker('tick 1')];
    const kernel = await wasmKernel('particles', 'soa/update', COUNT);
    const times = await race(
      { traced, untraced, kernel },
      { runs: 20, check: (all) => expectEqual({ traced: all.traced, untraced: all.untraced }) },
    );
    const details = { ...times, overKernel: times.traced / times.kernel };
    return { ratio: times.traced / times.untraced, details };
  },
} satisfies Row;
