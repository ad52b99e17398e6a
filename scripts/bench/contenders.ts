// The things that can race: kernels in wasm, the same kernels built natively, and JavaScript.
import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { WasmKernel } from '../../web/measure/kernel.ts';
import { timeRuns } from '../../web/measure/timing.ts';
import { root, SetupError } from '../shell.ts';
import { type Contender, type RaceOptions, race } from './race.ts';
import type { Outcome } from './row.ts';

export const SEED = 1;

/** With `cpu`, time during which other programs had the processor is not counted. */
export const clock = {
  kind: 'wall' as 'wall' | 'cpu',
  now(): number {
    if (clock.kind === 'wall') return performance.now();
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
};

export interface KernelContender extends Contender {
  kernel: WasmKernel;
}

async function fromModule(path: string, name: string, size: number): Promise<KernelContender> {
  const module = await WebAssembly.compile(await readFile(join(root, 'build/wasm', path)));
  const kernel = await WasmKernel.open(module, { name, size, seed: SEED });
  return {
    kernel,
    time: (runs) => timeRuns(kernel, runs, clock.now),
    result: () => kernel.result(),
  };
}

/** From native/bench/SCENE_kernels.cpp. */
export function wasmKernel(scene: string, name: string, size: number): Promise<KernelContender> {
  return fromModule(`kernels/${scene}.wasm`, name, size);
}

/** From native/bench/STEM_peer.cpp. */
export function peerKernel(stem: string, name: string, size: number): Promise<KernelContender> {
  return fromModule(`peers/${stem}.wasm`, name, size);
}

/** A kernel of native/bench/SCENE_kernels.cpp, built natively and in a process of its own. */
export function nativeKernel(scene: string, name: string, size: number): Contender {
  const program = join(root, 'build/native/kernels', scene);
  const child = spawn(program, [name, `${size}`, `${SEED}`], { stdio: ['pipe', 'pipe', 2] });
  const { stdin, stdout } = child;
  if (!stdin || !stdout) throw new SetupError(`${program} could not be started.`);
  // A program that has ended is reported when its answer fails to come.
  stdin.on('error', () => {});
  const lines = createInterface({ input: stdout })[Symbol.asyncIterator]();
  const ask = async (runs: number): Promise<string> => {
    stdin.write(`${runs}\n`);
    const { done, value } = await lines.next();
    if (done) throw new SetupError(`${program} ${name} ended without an answer.`);
    return value;
  };
  return {
    time: async (runs) => Number((await ask(runs)).split(' ')[clock.kind === 'wall' ? 0 : 1]),
    result: async () => BigInt(await ask(0)),
    close: () => stdin.end(),
  };
}

/** Only `run` is timed. It and `reset` may be asynchronous. */
export function script(work: { reset?(): unknown; run(): unknown; result(): unknown }): Contender {
  const time = async (runs: number): Promise<number> => {
    let total = 0;
    for (let run = 0; run < runs; run++) {
      await work.reset?.();
      const start = clock.now();
      await work.run();
      total += clock.now() - start;
    }
    return total;
  };
  return { time, result: () => work.result() };
}

/** Our time over that of the same kernel in native/bench/SCENE_peer.cpp, for each name. */
export async function againstPeer(
  scene: string,
  names: string[],
  size: number,
  options: RaceOptions<'ours' | 'peer'> = {},
): Promise<Record<string, Outcome>> {
  const outcomes: Record<string, Outcome> = {};
  for (const name of names) {
    const ours = await wasmKernel(scene, name, size);
    const peer = await peerKernel(scene, name, size);
    const times = await race({ ours, peer }, options);
    outcomes[name] = { ratio: times.ours / times.peer, details: times };
  }
  return outcomes;
}
