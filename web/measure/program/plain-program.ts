// A compiled program in the host's own WebAssembly engine, with nothing traced. It gets its
// arguments and standard input, and no files.
import { ConsoleStdout, File, OpenFile, WASI } from '@bjorn3/browser_wasi_shim';
import { InputError, messageOf } from '../../engine/errors.ts';
import { inertImports } from '../../engine/scene-module.ts';
import { partsOf } from '../../program/compiled.ts';
import type { Clock } from '../timing.ts';

/** Twice the scene's, since the C library's allocator is not the scene's. */
const MOST_MEGABYTES = 512;
/** The scene's. */
const MOST_OUTPUT = 2 ** 20;
const MEMORY_SECTION = 5;

export interface Inputs {
  args: string;
  stdin: string;
}

export interface PlainRun {
  milliseconds: number;
  exit: number;
  output: string;
}

/** A run that did not reach its end. The message follows "it": "wrote more than 1 MB". */
export class Stopped extends Error {}

type Command = Parameters<WASI['start']>[0];

/** As the scene splits them: at spaces, except within quotes or after a backslash. */
function splitArguments(text: string): string[] {
  const piece = /'([^']*)'|"((?:\\.|[^"])*)"|\\(.)/gs;
  const words = text.match(new RegExp(`(?:${piece.source}|[^ \\t\\n])+`, 'gs')) ?? [];
  return words.map((word) =>
    word.replace(
      piece,
      (_, single?: string, double?: string, escaped = '') =>
        single ?? double?.replace(/\\(.)/gs, '$1') ?? escaped,
    ),
  );
}

/** The linker leaves a module's memory free to grow to 4 GB. */
function withBoundedMemory(module: Uint8Array): Promise<ArrayBuffer> {
  const pages = MOST_MEGABYTES * 16;
  const parts = partsOf(module).map((part, index) => {
    if (index === 0 || part[0] !== MEMORY_SECTION) return part.slice();
    const after = (start: number): number =>
      part.findIndex((byte, at) => at >= start && byte < 0x80) + 1;
    const content = after(1);
    const [count, flags = 0] = part.subarray(content);
    if (count !== 1 || flags > 1) throw new InputError('this program’s memory is of an odd kind');
    const least = part.subarray(content + 2, after(content + 2));
    const limits = [1, 1, ...least, (pages & 0x7f) | 0x80, pages >> 7];
    return Uint8Array.of(MEMORY_SECTION, limits.length, ...limits);
  });
  return new Blob(parts).arrayBuffer();
}

function stoppedBy(error: unknown, errors: string, memory: WebAssembly.Memory): Stopped {
  if (error instanceof Stopped) return error;
  if (/call stack|recursion/i.test(messageOf(error))) return new Stopped('overflowed the stack');
  if (/bad_alloc/.test(errors) || memory.buffer.byteLength > 0.95 * MOST_MEGABYTES * 2 ** 20)
    return new Stopped(`ended in a trap, having asked for more than ${MOST_MEGABYTES} MB`);
  const said = errors.trim().split('\n').at(-1)?.slice(0, 200);
  return new Stopped(`ended in a trap (${messageOf(error)})${said ? `, after “${said}”` : ''}`);
}

/** One instance of the module. */
export class Process {
  private readonly wasi: WASI;
  private readonly command: Command;
  private written: [output: Uint8Array[], errors: Uint8Array[]] = [[], []];

  constructor(
    module: WebAssembly.Module,
    private readonly inputs: Inputs,
  ) {
    const args = ['program', ...splitArguments(inputs.args)];
    this.wasi = new WASI(args, [], [], { debug: false });
    // The shim makes room for an argument by its characters, and then writes its bytes.
    const args_sizes_get = (countAt: number, sizeAt: number): number => {
      const view = new DataView(this.memory.buffer);
      view.setUint32(countAt, args.length, true);
      view.setUint32(sizeAt, new TextEncoder().encode(args.join(' ')).length + 1, true);
      return 0;
    };
    const __cxa_throw = (): never => {
      throw new Stopped('threw an exception');
    };
    const inert = inertImports(module);
    const imports = {
      ...inert,
      env: { ...inert.env, __cxa_throw },
      wasi_snapshot_preview1: { ...this.wasi.wasiImport, args_sizes_get },
    };
    this.command = new WebAssembly.Instance(module, imports) as unknown as Command;
  }

  static async moduleOf(bytes: Uint8Array): Promise<WebAssembly.Module> {
    return WebAssembly.compile(await withBoundedMemory(bytes));
  }

  get memory(): WebAssembly.Memory {
    return this.command.exports.memory;
  }

  /** Throws `Stopped` unless the program exits. */
  run(now: Clock): PlainRun {
    this.written = [[], []];
    const input = new OpenFile(new File(new TextEncoder().encode(this.inputs.stdin)));
    this.wasi.fds = [input, this.stream(0), this.stream(1)];
    try {
      const start = now();
      const exit = this.wasi.start(this.command);
      return { milliseconds: now() - start, exit, output: this.textOf(0) };
    } catch (error) {
      throw stoppedBy(error, this.textOf(1), this.memory);
    }
  }

  private stream(which: 0 | 1): ConsoleStdout {
    let size = 0;
    return new ConsoleStdout((bytes) => {
      size += bytes.length;
      if (size > MOST_OUTPUT) throw new Stopped('wrote more than 1 MB');
      if (bytes.length > 0) this.written[which].push(bytes);
    });
  }

  private textOf(which: 0 | 1): string {
    const decoder = new TextDecoder();
    return this.written[which].map((part) => decoder.decode(part, { stream: true })).join('');
  }
}
