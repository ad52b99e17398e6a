// Carries out one workload of a plan: times its kernels, and traces the same work in the scene.
// It blocks for as long as a kernel runs, so a page calls it in a worker.
import { messageOf } from '../engine/errors.ts';
import { type Host, sceneModule } from '../engine/host.ts';
import { Instance } from '../engine/instance.ts';
import { Variant } from '../engine/variant.ts';
import { withCommas } from '../engine/wording.ts';
import { type Kernel, type KernelLoader, WasmKernel } from './kernel.ts';
import { type Series, type Simulation, simulationOf, sizesOf, type Workload } from './plan.ts';
import { type Sampled, sample, tickOf } from './sampling.ts';
import type { Clock } from './timing.ts';

export interface Setting {
  scene: string;
  seed: number;
  /** The simulated cache. */
  cache: string;
}

/** `series` counts within the workload. Times are nanoseconds, and all figures for one entity. */
export type Report =
  | { kind: 'timer'; tick: number }
  | { kind: 'progress'; share: number; doing: string }
  | { kind: 'time'; series: number; size: number; time: Sampled }
  | { kind: 'misses'; series: number; size: number; misses: number }
  | { kind: 'note'; text: string };

interface Job {
  kind: 'time' | 'misses';
  index: number;
  series: Series;
  size: number;
}

function ordinaryLoader(): KernelLoader {
  let module: WebAssembly.Module | undefined;
  return {
    obstacle: () => undefined,
    async open(host, scene, choice) {
      module ??= await WebAssembly.compile(await host.bytes(`kernels/${scene}.wasm`));
      return WasmKernel.open(module, choice);
    },
  };
}

async function namedLoader(name: string): Promise<KernelLoader> {
  const module: { default: KernelLoader } = await import(`./loaders/${name}.ts`);
  return module.default;
}

/** First-level misses since the simulation's `reset-counters`. */
async function simulate(
  host: Host,
  setting: Setting,
  { params = {}, ops }: Simulation,
): Promise<number> {
  const module = await sceneModule(host, setting.scene);
  const { seed, cache } = setting;
  const load = { params, cache, seed, data: undefined, keyframeBudget: 0, traced: true };
  const run = new Variant('', module, await Instance.create(module), load);
  await run.setOps(ops, {});
  await run.seek(run.steps, {});
  return run.instance.moment().cache.levels[0].misses;
}

function timePerEntity(kernel: Kernel, entities: number, now: Clock, tick: number): Sampled {
  try {
    const { median, least, most, ...counts } = sample(kernel, now, tick);
    const each = 1e6 / entities;
    return { median: median * each, least: least * each, most: most * each, ...counts };
  } finally {
    kernel.close?.();
  }
}

/** Small sizes first, so that the plots grow from the left. */
function jobsOf(workload: Workload, runnable: (index: number) => boolean): Job[] {
  return sizesOf(workload).flatMap((size) =>
    (['time', 'misses'] as const).flatMap((kind) =>
      workload.series
        .map((series, index) => ({ kind, index, series, size }))
        .filter(({ index, series }) => runnable(index) && size <= (series.largest ?? size))
        .filter(({ series }) => kind === 'time' || series.simulate?.(size) !== undefined),
    ),
  );
}

export async function* measure(
  host: Host,
  setting: Setting,
  workload: Workload,
  now: Clock = () => performance.now(),
): AsyncGenerator<Report> {
  const tick = tickOf(now);
  yield { kind: 'timer', tick };

  const ordinary = ordinaryLoader();
  const loaders = new Map<number, KernelLoader>();
  const leftOut = new Map<string, string[]>();
  for (const [index, series] of workload.series.entries()) {
    const loader = series.loader === undefined ? ordinary : await namedLoader(series.loader);
    const obstacle = loader.obstacle();
    if (obstacle === undefined) loaders.set(index, loader);
    else leftOut.set(obstacle, [...(leftOut.get(obstacle) ?? []), series.label]);
  }
  for (const [obstacle, labels] of leftOut) {
    const text = `${labels.join(', ')} ${labels.length > 1 ? 'are' : 'is'} left out. ${obstacle}`;
    yield { kind: 'note', text };
  }

  const perform = async ({ kind, index, series, size }: Job): Promise<Report> => {
    const simulation = kind === 'misses' ? simulationOf(series, size) : undefined;
    if (simulation) {
      const misses = (await simulate(host, setting, simulation)) / (simulation.entities ?? size);
      return { kind: 'misses', series: index, size, misses };
    }
    const choice = { name: series.kernel, size, seed: setting.seed };
    const kernel = await (loaders.get(index) ?? ordinary).open(host, setting.scene, choice);
    const time = timePerEntity(kernel, workload.entities?.(size) ?? size, now, tick);
    return { kind: 'time', series: index, size, time };
  };

  const jobs = jobsOf(workload, (index) => loaders.has(index));
  const weight = ({ size }: Job): number => 1 + size / 150_000;
  const whole = jobs.reduce((sum, job) => sum + weight(job), 0);
  // What fails at one size, as for want of memory, is not tried at a larger one.
  const failed = new Set<string>();
  let done = 0;
  for (const job of jobs) {
    const verb = job.kind === 'time' ? 'Timing' : 'Simulating';
    const doing = `${verb} ${job.series.label} at ${withCommas(job.size)}`;
    yield { kind: 'progress', share: done / whole, doing };
    done += weight(job);
    if (failed.has(`${verb}${job.index}`)) continue;
    try {
      yield await perform(job);
    } catch (error) {
      failed.add(`${verb}${job.index}`);
      const trapped = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
      const cause = trapped ? `it may have run out of memory (${error.message})` : messageOf(error);
      yield { kind: 'note', text: `${doing} failed: ${cause}` };
    }
  }
}
