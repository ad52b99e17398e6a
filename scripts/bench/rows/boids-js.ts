import type { WasmKernel } from '../../../web/measure/kernel.ts';
import { SetupError } from '../../shell.ts';
import { script, wasmKernel } from '../contenders.ts';
import { isolatedScript } from '../isolated.ts';
import type { Flight, FlockRules } from '../peers/grid-flock.ts';
import { YukaFlock } from '../peers/yuka-flock.ts';
import { race } from '../race.ts';
import type { Row } from '../row.ts';

const FASTEST = 'grid/soa/sorted/simd/thin';

/** What native/bench/flock_kernel.hpp hands out. */
function flightOf(kernel: WasmKernel): Flight & { rules: FlockRules } {
  const records = kernel.bytes(0);
  const [width = 0, height = 0, separation = 0, alignment = 0, cohesion = 0, pairs = 0] =
    new Float64Array(kernel.bytes(1));
  return {
    boids: new Float32Array(records).filter((_, word) => word % 5 !== 4),
    ids: new Int32Array(records).filter((_, word) => word % 5 === 4),
    pairs,
    rules: { width, height, separation, alignment, cohesion },
  };
}

function expectPairs(ours: number, theirs: number): void {
  if (Math.abs(ours - theirs) <= ours / 200) return;
  throw new SetupError(`The results differ: ${ours} pairs against the peer's ${theirs}`);
}

/** The peer rounds differently, and a flock magnifies that, so a few boids may have strayed. */
function expectSameFlight(ours: Flight, theirs: Flight): void {
  expectPairs(ours.pairs, theirs.pairs);
  const slots = new Int32Array(ours.ids.length);
  for (const [slot, id] of theirs.ids.entries()) slots[id] = slot;
  const strays = ours.ids.filter((id, slot) => {
    const apart = (axis: number): number =>
      (ours.boids[slot * 4 + axis] ?? 0) - (theirs.boids[(slots[id] ?? 0) * 4 + axis] ?? 0);
    return !(Math.hypot(apart(0), apart(1)) < 0.5);
  });
  if (strays.length <= slots.length / 100) return;
  throw new SetupError(`The results differ: ${strays.length} boids are not where the peer's are`);
}

async function againstGrid(count: number) {
  const ours = await wasmKernel('boids', FASTEST, count);
  const javascript = await isolatedScript('grid-flock', flightOf(ours.kernel));
  const check = (results: { javascript: unknown }): void =>
    expectSameFlight(flightOf(ours.kernel), results.javascript as Flight);
  const times = await race({ ours, javascript }, { check, samples: 15 });
  return { ...times, neighboursEach: (2 * flightOf(ours.kernel).pairs) / count };
}

async function againstYuka(count: number) {
  const ours = await wasmKernel('boids', FASTEST, count);
  const { boids, rules } = flightOf(ours.kernel);
  const flock = new YukaFlock(boids, rules);
  ours.kernel.run();
  expectPairs(flightOf(ours.kernel).pairs, flock.pairs());
  const yuka = script({ run: () => flock.tick(), result: () => flock.pairs() });
  const check = (results: { yuka: unknown }): void => {
    if (!(Number(results.yuka) > count)) throw new SetupError("Yuka's flock has fallen apart.");
  };
  const times = await race({ ours, yuka }, { check });
  return { ratio: times.yuka / times.ours, ...times, neighboursEach: (2 * flock.pairs()) / count };
}

export default {
  about: 'a typed-array JavaScript grid / ours; 100,000 boids with about 20 neighbours each',
  target: { atLeast: 5 },
  builds: ['boids-kernels'],
  async run() {
    const grid = await againstGrid(100_000);
    const details = { ...grid, 'Yuka, 5,000 boids': await againstYuka(5000) };
    return { ratio: grid.javascript / grid.ours, details };
  },
} satisfies Row;
