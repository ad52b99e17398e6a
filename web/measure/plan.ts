// What Measure runs for a scene. web/measure/plans/SCENE.ts default-exports a `Planner`.
import type { ParamValue } from '../engine/types.ts';

/** The same work in the scene itself, traced. Its misses at the end are what is plotted. */
export interface Simulation {
  /** Those that follow from the size. They go over the series' own. */
  params?: Record<string, ParamValue>;
  /** Set up, warm the cache, `reset-counters`, and then do the work. */
  ops: string;
  /** How many entities the work after `reset-counters` covers, if not the size. */
  entities?: number;
}

/** One line of the plots. */
export interface Series {
  label: string;
  /** Its name in native/bench/SCENE_kernels.cpp. */
  kernel: string;
  /**
   * The scene's params as the kernel has them, where they are not the defaults. Undefined for work
   * that no setting of them describes.
   */
  params?: Record<string, ParamValue>;
  /** Params that have no bearing on this kernel, besides the plan's. */
  ignores?: string[];
  /** The NAME of web/measure/loaders/NAME.ts, if it is not in the scene's ordinary module. */
  loader?: string;
  /** Sizes above this are left out, as they would take too long. */
  largest?: number;
  /** Undefined where tracing would take more than a second or two. */
  simulate?: (size: number) => Simulation | undefined;
}

/** The reader chooses one, and its series (eight at most) are plotted together. */
export interface Workload {
  title: string;
  /** One sentence on what a run does. */
  about: string;
  series: Series[];
  /** Ascending. By default 256, 1,024, 4,096 and so on to 1,048,576. */
  sizes?: number[];
  /** How many entities one run covers, if not the size. */
  entities?: (size: number) => number;
}

export interface Plan {
  /** What a time is given for: "particle", "lookup". */
  entity: string;
  /** What a size counts: "particles", "keys". */
  sizeName: string;
  /** Params that have no bearing on any kernel, or that the size stands for. */
  ignores: string[];
  /** Of those that come equally near to what is on screen, the first is offered first. */
  workloads: [Workload, ...Workload[]];
}

/** `params` holds every param of a variant on screen. */
export type Planner = (params: Record<string, string>) => Plan;

const USUAL_SIZES = [8, 10, 12, 14, 16, 18, 20].map((power) => 2 ** power);

export function sizesOf(workload: Workload): number[] {
  return workload.sizes ?? USUAL_SIZES;
}

/** With all the params that it runs with. */
export function simulationOf(series: Series, size: number): Simulation | undefined {
  const simulation = series.simulate?.(size);
  return simulation && { ...simulation, params: { ...series.params, ...simulation.params } };
}

export async function planOf(scene: string, params: Record<string, string>): Promise<Plan> {
  const module: { default: Planner } = await import(`./plans/${scene}.ts`);
  return module.default(params);
}
