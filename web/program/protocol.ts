// What passes between the compiler's worker and whoever started it.
import type { Host } from '../engine/host.ts';
import type { Diagnostic } from '../engine/types.ts';
import type { Order } from './order.ts';

export interface Compiled {
  /** A .cwp file. */
  text: string;
  /** Its warnings. */
  diagnostics: Diagnostic[];
}

/** `headers` precompiles the standard ones that a file begins with, and `code` is all the rest. */
export type Stage = 'loading' | 'headers' | 'code';

export interface Precompiled {
  key: string;
  bytes: Uint8Array;
}

export interface Setup {
  /** The address of the folder that holds the compiler's files. */
  folder: string;
  debugReader: WebAssembly.Module;
  /** An earlier worker's, whose code the engine has optimised by now. */
  llvm: WebAssembly.Module | undefined;
  /** The headers that an earlier worker precompiled last. */
  precompiled: Precompiled | undefined;
}

export interface Job {
  setup: Setup;
  order: Order;
}

export type Answer =
  | { kind: 'loaded'; llvm: WebAssembly.Module }
  | { kind: 'precompiled'; precompiled: Precompiled }
  | { kind: 'progress'; stage: Stage; share: number }
  | ({ kind: 'compiled' } & Compiled)
  | { kind: 'rejected'; diagnostics: Diagnostic[] }
  | { kind: 'failed'; message: string };

/** A worker of a page or of Node. */
export interface Thread {
  folder: string;
  post(job: Job): void;
  /** Whether it keeps Node's process alive. */
  hold(needed: boolean): void;
  end(): void;
}

export type StartThread = (receive: (answer: Answer) => void) => Promise<Thread>;

export interface CompilerHost extends Host {
  /** Starts the worker that compiles programs. */
  startCompiler?: StartThread;
}
