// The compiler as its callers see it: one warm worker, one order at a time, and recent results.
import { CompileError } from '../engine/compile-error.ts';
import { InputError, NotFetched } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import type { Task } from '../engine/task.ts';
import { keyOf, type Order } from './order.ts';
import type { Answer, Compiled, CompilerHost, Setup, Stage, Thread } from './protocol.ts';
import { Recent } from './recent.ts';
import { COMPILER_SIZE, NO_COMPILER } from './release.ts';

/** For each of the user's files. Precompiling the standard headers gets five times as long. */
const TIME_LIMIT_S = 60;
const TICK_MS = 100;
/**
 * How long the worker goes on with an order that was cancelled. An editor cancels at every pause
 * in typing, and it is quicker to let a short compile end than to start another worker.
 */
const GRACE_MS: Record<Stage, number> = { loading: 300, headers: 30_000, code: 2000 };

const DOING: Record<Stage, string> = {
  loading: `Loading the compiler, ${COMPILER_SIZE}`,
  headers: 'Compiling the standard headers…',
  code: 'Compiling…',
};

interface Work {
  stage: Stage;
  share: number;
  /** When it entered this stage, or went on to another file. */
  since: number;
  cancelledAt: number | undefined;
  finish(result: Compiled | Error): void;
}

/** Lets Node exit before it fires. */
function loose<Timer>(timer: Timer): Timer {
  (timer as { unref?(): void }).unref?.();
  return timer;
}

export class Compiler {
  private thread: Thread | undefined;
  private debugReader: WebAssembly.Module | undefined;
  private llvm: Setup['llvm'];
  private precompiled: Setup['precompiled'];
  private work: Work | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  /** The calls of `compile` that have neither ended nor been cancelled. */
  private callers = 0;
  private readonly results = new Recent<Compiled | CompileError>(64e6);

  constructor(
    private readonly host: CompilerHost,
    private readonly timeLimitSeconds = TIME_LIMIT_S,
  ) {}

  /** Throws a CompileError if the program is at fault. A cancelled call ends at once. */
  async compile(order: Order, { signal, onProgress }: Task = {}): Promise<Compiled> {
    signal?.throwIfAborted();
    const key = keyOf(order);
    let result = this.results.get(key);
    if (!result) {
      const turn = this.queue.then(() => this.results.get(key) ?? this.carryOut(order, signal));
      this.queue = turn.catch(() => {});
      const tell = (): void =>
        onProgress?.(this.work?.share ?? 0, DOING[this.work?.stage ?? 'loading']);
      const ticker = loose(setInterval(tell, TICK_MS));
      result = await this.awaited(turn, signal).finally(() => clearInterval(ticker));
    }
    if (result instanceof CompileError) throw result;
    return result;
  }

  /** Whether clang has come, so that a further order downloads nothing. */
  get isLoaded(): boolean {
    return this.llvm !== undefined;
  }

  /** Frees the worker's memory. */
  close(): void {
    this.end('the compiler was closed');
  }

  private async awaited<Result>(turn: Promise<Result>, signal: Task['signal']): Promise<Result> {
    const listening = new AbortController();
    const cancelled = new Promise<never>((_, reject) =>
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: listening.signal }),
    );
    this.callers++;
    this.thread?.hold(true);
    try {
      return await Promise.race([turn, cancelled]);
    } finally {
      listening.abort();
      this.callers--;
      this.thread?.hold(this.callers > 0);
    }
  }

  private async carryOut(order: Order, signal: Task['signal']): Promise<Compiled | CompileError> {
    signal?.throwIfAborted();
    const stage: Stage = this.thread ? 'code' : 'loading';
    this.debugReader ??= await this.loadDebugReader();
    this.thread ??= await this.start();
    const { thread, debugReader, llvm } = this;
    // Only a new worker needs it, and it is large.
    const precompiled = stage === 'loading' ? this.precompiled : undefined;
    const result = await new Promise<Compiled | Error>((finish) => {
      const work: Work = {
        ...{ stage, share: 0, since: performance.now(), cancelledAt: undefined },
        finish: (outcome) => {
          clearInterval(watchdog);
          this.work = undefined;
          finish(outcome);
        },
      };
      const watchdog = loose(setInterval(() => this.watch(work, signal), TICK_MS));
      this.work = work;
      thread.post({ order, setup: { folder: thread.folder, debugReader, llvm, precompiled } });
    });
    if (result instanceof Error && !(result instanceof CompileError)) throw result;
    const key = keyOf(order);
    this.results.set(key, result, key.length + ('text' in result ? result.text.length : 0));
    return result;
  }

  /** A site whose bundler has taken only a figure's files lacks this one. */
  private async loadDebugReader(): Promise<WebAssembly.Module> {
    if (!this.host.startCompiler) throw new InputError(NO_COMPILER);
    try {
      return await WebAssembly.compile(await this.host.bytes('binaries/debug-info.wasm'));
    } catch (error) {
      const unreached = error instanceof NotFetched && ![403, 404].includes(error.status ?? 0);
      const absent = error instanceof InputError || error instanceof WebAssembly.CompileError;
      throw absent && !unreached ? new InputError(NO_COMPILER) : error;
    }
  }

  private async start(): Promise<Thread> {
    const thread = await this.host.startCompiler?.((answer) => {
      if (this.thread === thread) this.receive(answer);
    });
    if (!thread) throw new InputError(NO_COMPILER);
    thread.hold(this.callers > 0);
    return thread;
  }

  private receive(answer: Answer): void {
    const { work } = this;
    if (answer.kind === 'loaded') this.llvm = answer.llvm;
    else if (answer.kind === 'precompiled') this.precompiled = answer.precompiled;
    else if (answer.kind === 'failed') this.end(answer.message);
    else if (answer.kind === 'rejected') work?.finish(new CompileError(answer.diagnostics));
    else if (answer.kind === 'compiled')
      work?.finish({ text: answer.text, diagnostics: answer.diagnostics });
    else if (work) {
      if (answer.stage !== 'loading') work.since = performance.now();
      [work.stage, work.share] = [answer.stage, answer.share];
    }
  }

  private watch(work: Work, signal: Task['signal']): void {
    const now = performance.now();
    // Whoever waits next needs the same download.
    if (work.stage === 'loading' && this.callers > 0) return;
    const limit = this.timeLimitSeconds * { loading: Infinity, headers: 5, code: 1 }[work.stage];
    if (signal?.aborted) work.cancelledAt ??= now;
    if (now - Math.max(work.cancelledAt ?? now, work.since) > GRACE_MS[work.stage]) {
      this.end('compiling was cancelled');
    } else if (now - work.since > limit * 1000) {
      this.end(
        `compiling was stopped at the limit of ${limit} seconds. Look for ` +
          'templates, macros or constant expressions that expand without end.',
      );
    }
  }

  /** The next order starts another worker. */
  private end(reason: string): void {
    this.thread?.end();
    this.thread = undefined;
    this.work?.finish(new InputError(reason));
  }
}

const compilers = new WeakMap<Host, Compiler>();

export function compilerOf(host: Host): Compiler {
  const compiler = compilers.get(host) ?? new Compiler(host);
  compilers.set(host, compiler);
  return compiler;
}
