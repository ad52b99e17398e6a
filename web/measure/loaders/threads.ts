// Opens the kernels of native/bench/SCENE_threads.cpp, which run on Emscripten's threads.
import type { Host } from '../../engine/host.ts';
import { type KernelChoice, type KernelExports, type KernelLoader, WasmKernel } from '../kernel.ts';

type Functions = Omit<KernelExports, 'memory'>;

type Runtime = { [Name in keyof Functions as `_${Name}`]: Functions[Name] } & {
  wasmMemory: WebAssembly.Memory;
  PThread: { terminateAllThreads(): void };
};

type Factory = (settings: object) => Promise<Runtime>;

export class ThreadedKernel extends WasmKernel {
  constructor(
    private readonly runtime: Runtime,
    choice: KernelChoice,
  ) {
    const exports: KernelExports = {
      memory: runtime.wasmMemory,
      kernel_name: runtime._kernel_name,
      kernel_make: runtime._kernel_make,
      kernel_reset: runtime._kernel_reset,
      kernel_run: runtime._kernel_run,
      kernel_result: runtime._kernel_result,
      kernel_bytes: runtime._kernel_bytes,
      kernel_byte_count: runtime._kernel_byte_count,
    };
    super(exports, choice);
  }

  close(): void {
    this.runtime.PThread.terminateAllThreads();
  }
}

const PAGE = 2 ** 16;
/** In pages, as the modules are linked. */
const [INITIAL, MAXIMUM] = [128, 16_384];
const BYTES_FOR_EACH = 160;

/** A shared memory is reserved whole, and a phone refuses a large one. */
function memoryFor(size: number): WebAssembly.Memory {
  const maximum = Math.min(MAXIMUM, INITIAL + Math.ceil((size * BYTES_FOR_EACH) / PAGE));
  return new WebAssembly.Memory({ initial: INITIAL, maximum, shared: true });
}

/** Each thread's worker loads the script again, so it needs an address. */
async function start(host: Host, stem: string, size: number): Promise<Runtime> {
  const script = host.url?.(`${stem}.mjs`);
  if (!script) throw new Error('Threads need a script from a server or a disk.');
  const { default: factory }: { default: Factory } = await import(/* @vite-ignore */ script);
  return factory({ wasmBinary: await host.bytes(`${stem}.wasm`), wasmMemory: memoryFor(size) });
}

function obstacle(): string | undefined {
  // Node has no such notion. In a page that is not isolated, start-up would wait for ever.
  if (globalThis.crossOriginIsolated === false) {
    return (
      'Threads share memory, which browsers allow only in a cross-origin isolated page. ' +
      'This one is not; "cachewalk serve" and "npm start" serve one that is.'
    );
  }
  if (typeof SharedArrayBuffer === 'undefined') return 'This browser has no shared memory.';
  return undefined;
}

export default {
  obstacle,
  async open(host, scene, choice): Promise<ThreadedKernel> {
    const reason = obstacle();
    if (reason) throw new Error(reason);
    const runtime = await start(host, `kernels/${scene}-threads`, choice.size);
    try {
      return new ThreadedKernel(runtime, choice);
    } catch (error) {
      runtime.PThread.terminateAllThreads();
      throw error;
    }
  },
} satisfies KernelLoader;
