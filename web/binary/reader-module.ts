// The reader of debug information: a typed wrapper over native/debug_info/exports.cpp.
import { inertImports } from '../engine/scene-module.ts';

export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  cw_input(size: number): number;
  cw_read_program(programSize: number, withLibrary: number): number;
  cw_add_classes(): number;
  cw_class_rows(): number;
  cw_read_symbols(): number;
  cw_reply(): number;
  cw_reply_size(): number;
}

/** What only a user's binary needs. */
export interface Services {
  /** Throws unless it fills `bytes`. */
  unpack(method: number, packed: Uint8Array, bytes: Uint8Array): void;
  progress(share: number): void;
}

export class Unreadable extends Error {}

const TOO_MUCH = 'it is too large, or damaged';

/** An instance makes one table. */
export class ReaderModule {
  private constructor(private readonly wasm: Exports) {}

  static async create(module: WebAssembly.Module, services?: Services): Promise<ReaderModule> {
    const unpack = (method: number, from: number, size: number, to: number, room: number) => {
      try {
        services?.unpack(method, reader.bytesAt(from, size), reader.bytesAt(to, room));
        return services !== undefined;
      } catch {
        return false;
      }
    };
    const host = { unpack, progress: (share: number) => services?.progress(share) };
    const { exports } = await WebAssembly.instantiate(module, { ...inertImports(module), host });
    const reader = new ReaderModule(exports as unknown as Exports);
    reader.wasm._initialize();
    return reader;
  }

  /** Room for the next input, which stays valid until `call`. */
  input(size: number): Uint8Array {
    const address = this.wasm.cw_input(size);
    if (address === 0) throw new Unreadable('there is not enough memory for it');
    return this.bytesAt(address, size);
  }

  /** The reply. Throws Unreadable with the cause if there is none. */
  call(work: (wasm: Exports) => number): string {
    let succeeded: boolean;
    try {
      succeeded = work(this.wasm) !== 0;
    } catch (error) {
      // The module traps when it runs out of memory, and the engine throws when out of stack.
      const stopped = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
      throw stopped ? new Unreadable(TOO_MUCH, { cause: error }) : error;
    }
    const bytes = this.bytesAt(this.wasm.cw_reply(), this.wasm.cw_reply_size());
    const reply = new TextDecoder().decode(bytes);
    if (!succeeded) throw new Unreadable(reply);
    return reply;
  }

  /** An address above 2 GiB arrives as a negative number. */
  private bytesAt(address: number, size: number): Uint8Array {
    return new Uint8Array(this.wasm.memory.buffer, address >>> 0, size >>> 0);
  }
}
