// Timing whole runs of a program, each in a fresh instance. It blocks, so a page uses a worker.
import { tickOf } from '../sampling.ts';
import { type Clock, type Spread, spreadOf } from '../timing.ts';
import { type Inputs, Process, Stopped } from './plain-program.ts';

/** Milliseconds. */
export interface Timed extends Spread {
  samples: number;
  tick: number;
  /** Below this, a time would be that of starting up, or the clock's rounding. */
  shortest: number;
  exit: number;
}

/** Or why it has no time, in words that follow "it". */
export type Timing = Timed | { stopped: string };

const SHORTEST_MS = 0.1;
const FEWEST_TICKS = 10;
const REHEARSAL_MS = 300;
const WARM_UP = { mostRuns: 5, longestMs: 3000 };

/** Lets finished code be put in place, and dead instances be collected. */
const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/**
 * V8 optimises a function once it has run for a while in one instance, which in a short program it
 * never does. So one instance runs again and again, from the same bytes; later ones share its code.
 */
function rehearse(process: Process, now: Clock): void {
  const fresh = new Uint8Array(process.memory.buffer).slice();
  const until = now() + REHEARSAL_MS;
  try {
    while (now() < until) {
      process.run(now);
      new Uint8Array(process.memory.buffer).set(fresh);
    }
  } catch (error) {
    // Memory that has grown cannot be given back, so it may run out.
    if (!(error instanceof Stopped)) throw error;
  }
}

/** `onRun` is called before each run, with the share that is done. */
export async function timeProgram(
  bytes: Uint8Array,
  inputs: Inputs,
  onRun: (share: number) => void = () => {},
  now: Clock = () => performance.now(),
): Promise<Timing> {
  const module = await Process.moduleOf(bytes);
  const tick = tickOf(now);
  let exit = 0;
  const once = async (share: number): Promise<number> => {
    onRun(share);
    await pause();
    const run = new Process(module, inputs).run(now);
    exit = run.exit;
    return run.milliseconds;
  };
  try {
    const began = now();
    let last = await once(0);
    if (last < REHEARSAL_MS) rehearse(new Process(module, inputs), now);
    // A function that is running is not replaced, so it takes further runs for the time to settle.
    for (let run = 1; run < WARM_UP.mostRuns && now() - began < WARM_UP.longestMs; run++) {
      const before = last;
      last = await once((0.3 * run) / WARM_UP.mostRuns);
      if (run > 1 && last > 0.9 * before) break;
    }
    const samples = last > 1500 ? 3 : last > 150 ? 5 : 9;
    const times: number[] = [];
    while (times.length < samples) times.push(await once(0.3 + (0.7 * times.length) / samples));
    const shortest = Math.max(SHORTEST_MS, FEWEST_TICKS * tick);
    return { ...spreadOf(times), samples, tick, shortest, exit };
  } catch (error) {
    if (error instanceof Stopped) return { stopped: error.message };
    throw error;
  }
}
