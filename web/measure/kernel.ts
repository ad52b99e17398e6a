// One kernel in an instance of its own: a typed wrapper over native/bench/wasm_entry.cpp.
import { unknownWord } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import { inertImports } from '../engine/scene-module.ts';

/** As `Kernel` in native/bench/kernel.hpp. */
export interface Kernel {
  /** Untimed, before each run. Returns whether the kernel needs it. */
  reset(): boolean;
  run(): void;
  result(): bigint;
  /** Lets go of whatever the garbage collector would not, such as threads. */
  close?(): void;
}

export interface KernelChoice {
  name: string;
  size: number;
  seed: number;
}

/** The default export of web/measure/loaders/NAME.ts, for kernels that are built another way. */
export interface KernelLoader {
  /** Why such kernels cannot run here, if they cannot: a sentence for the reader. */
  obstacle(): string | undefined;
  open(host: Host, scene: string, choice: KernelChoice): Promise<Kernel>;
}

export interface KernelExports {
  memory: WebAssembly.Memory;
  kernel_name(index: number): number;
  kernel_make(index: number, size: number, seed: number): void;
  kernel_reset(): number;
  kernel_run(): void;
  kernel_result(): bigint;
  kernel_bytes(which: number): number;
  kernel_byte_count(which: number): number;
}

function namesIn(wasm: KernelExports): string[] {
  const names: string[] = [];
  for (let at = wasm.kernel_name(0); at !== 0; at = wasm.kernel_name(names.length)) {
    const rest = new Uint8Array(wasm.memory.buffer, at);
    names.push(String.fromCharCode(...rest.subarray(0, rest.indexOf(0))));
  }
  return names;
}

export class WasmKernel implements Kernel {
  constructor(
    private readonly wasm: KernelExports,
    { name, size, seed }: KernelChoice,
  ) {
    const names = namesIn(wasm);
    if (!names.includes(name)) throw unknownWord('kernel', name, names);
    wasm.kernel_make(names.indexOf(name), size, seed);
  }

  static async open(module: WebAssembly.Module, choice: KernelChoice): Promise<WasmKernel> {
    const { exports } = await WebAssembly.instantiate(module, inertImports(module));
    const wasm = exports as unknown as KernelExports & { _initialize(): void };
    wasm._initialize();
    return new WasmKernel(wasm, choice);
  }

  reset(): boolean {
    return this.wasm.kernel_reset() !== 0;
  }

  run(): void {
    this.wasm.kernel_run();
  }

  result(): bigint {
    return BigInt.asUintN(64, this.wasm.kernel_result());
  }

  /** A copy, to wrap in a typed array. */
  bytes(which: number): ArrayBuffer {
    const [at, count] = [this.wasm.kernel_bytes(which), this.wasm.kernel_byte_count(which)];
    return new Uint8Array(this.wasm.memory.buffer, at, count).slice().buffer;
  }
}
