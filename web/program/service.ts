// The inside of the compiler's worker, in a page and in Node alike.
import { CompileError } from '../engine/compile-error.ts';
import { messageOf } from '../engine/errors.ts';
import type { Answer, Job, Setup } from './protocol.ts';
import { type CompilerFile, LLVM, SYSROOT } from './release.ts';
import { Toolchain } from './toolchain.ts';

/** Gives a file unpacked, and says how many of its bytes have come so far. */
export type Load = (
  folder: string,
  file: CompilerFile,
  onBytes: (count: number) => void,
) => Promise<Uint8Array<ArrayBuffer>>;

const EXHAUSTED =
  'the compiler ran out of memory or stack. Look for templates, macros or constant expressions ' +
  'that expand without end, or for a huge array with initial values.';

/** Returns what to call with each job, once the last one has been answered. */
export function compilerService(load: Load, answer: (answer: Answer) => void): (job: Job) => void {
  async function start(setup: Setup): Promise<Toolchain> {
    const { folder, debugReader, llvm: known } = setup;
    const counts = new Map([[LLVM, known ? LLVM.size : 0]]);
    let told = 0;
    const fetched = (file: CompilerFile): ReturnType<Load> =>
      load(folder, file, (count) => {
        counts.set(file, count);
        const share = [...counts.values()].reduce((a, b) => a + b) / (LLVM.size + SYSROOT.size);
        if (Math.abs(share - told) < 0.005) return;
        told = share;
        answer({ kind: 'progress', stage: 'loading', share });
      });
    const [llvm, sysroot] = await Promise.all([
      known ?? fetched(LLVM).then((bytes) => WebAssembly.compile(bytes)),
      fetched(SYSROOT),
    ]);
    answer({ kind: 'loaded', llvm });
    const toolchain = new Toolchain(llvm, sysroot, debugReader, (precompiled) =>
      answer({ kind: 'precompiled', precompiled }),
    );
    if (setup.precompiled) toolchain.keep(setup.precompiled);
    return toolchain;
  }

  let toolchain: Toolchain | undefined;
  return async ({ setup, order }) => {
    try {
      toolchain ??= await start(setup);
      const compiled = await toolchain.build(order, (stage, share) =>
        answer({ kind: 'progress', stage, share }),
      );
      answer({ kind: 'compiled', ...compiled });
    } catch (error) {
      if (error instanceof CompileError)
        return answer({ kind: 'rejected', diagnostics: error.diagnostics });
      // Firefox has an error of its own for a full stack.
      const exhausted = /^(Runtime|Range|Internal)Error$/.test((error as Error).name);
      answer({ kind: 'failed', message: exhausted ? EXHAUSTED : messageOf(error) });
    }
  };
}
