// Pauses a module in the middle of a call, at one of its breaths, so that the page gets a turn. That
// takes WebAssembly's promise integration. Without it, calls run to their end.
import type { Slices } from './task.ts';

type Call = (...args: number[]) => number;

const { Suspending, promising } = (globalThis.WebAssembly ?? {}) as {
  Suspending?: new (wait: () => Promise<number>) => WebAssembly.ImportValue;
  promising?: (call: Call) => (...args: number[]) => Promise<number>;
};

/** One for each instance. */
export class Pausing {
  /** Those of the call that is running, if it may pause. */
  private slices: Slices | undefined;

  get imports(): WebAssembly.ModuleImports {
    return {
      cw_is_overdue: () => +(this.slices?.isOverdue ?? false),
      ...(Suspending && { cw_pause: new Suspending(() => this.pause()) }),
    };
  }

  async call(call: Call, args: number[], slices: Slices | undefined): Promise<number> {
    if (!promising || !slices) return call(...args);
    this.slices = slices;
    try {
      return await promising(call)(...args);
    } finally {
      this.slices = undefined;
    }
  }

  /** Returns 1 if the work is cancelled. Calls that the page makes meanwhile cannot pause. */
  private async pause(): Promise<number> {
    const { slices } = this;
    this.slices = undefined;
    await slices?.rest();
    this.slices = slices;
    return +(slices?.isCancelled ?? false);
  }
}
