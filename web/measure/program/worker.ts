// The worker that times a program, or runs the same build in the scene to count its misses.
import { sceneModule } from '../../engine/host.ts';
import { Instance } from '../../engine/instance.ts';
import { Variant } from '../../engine/variant.ts';
import { moduleOf } from '../../program/compiled.ts';
import { hostAt, takeOrder } from '../worker-side.ts';
import { type Timing, timeProgram } from './timing.ts';

export interface Order {
  job: 'time' | 'simulate';
  filesUrl: string;
  compiled: string;
  params: Record<string, string>;
  cache: string;
  seed: number;
}

export interface Simulated {
  misses: number;
  /** As in the scene's state. */
  status: string;
  fault: { kind: string; line: number } | null;
}

export type Report =
  | { kind: 'progress'; share: number }
  | { kind: 'time'; timing: Timing }
  | { kind: 'misses'; simulated: Simulated };

async function simulate(order: Order, onProgress: (share: number) => void): Promise<Simulated> {
  const { filesUrl, compiled, params, cache, seed } = order;
  const module = await sceneModule(hostAt(filesUrl, 'program'), 'program');
  const load = { params, cache, seed, data: compiled, keyframeBudget: 0, traced: true };
  const run = new Variant('', module, await Instance.create(module), load);
  await run.setOps('', { onProgress });
  await run.seek(run.steps, {});
  const { status, fault } = run.instance.state().state as Omit<Simulated, 'misses'>;
  return { misses: run.instance.moment().cache.levels[0].misses, status, fault };
}

takeOrder<Order, Report>(async (order, answer) => {
  const progress = (share: number): void => answer({ kind: 'progress', share });
  if (order.job === 'simulate')
    return answer({ kind: 'misses', simulated: await simulate(order, progress) });
  const { args = '', stdin = '' } = order.params;
  const timing = await timeProgram(moduleOf(order.compiled), { args, stdin }, progress);
  answer({ kind: 'time', timing });
});
