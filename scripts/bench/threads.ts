// Racing the kernels of native/bench/SCENE_threads.cpp.

import threads from '../../web/measure/loaders/threads.ts';
import { timeRuns } from '../../web/measure/timing.ts';
import { nodeHost } from '../../web/node/host.ts';
import { type KernelContender, SEED } from './contenders.ts';

/** Always on the wall clock: processor time would add the threads together. */
export async function threadedKernel(
  scene: string,
  name: string,
  size: number,
): Promise<KernelContender> {
  const kernel = await threads.open(nodeHost, scene, { name, size, seed: SEED });
  return {
    kernel,
    time: (runs) => timeRuns(kernel, runs, () => performance.now()),
    result: () => kernel.result(),
    close: () => kernel.close(),
  };
}
