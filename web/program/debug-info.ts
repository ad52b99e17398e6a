// Reads a program's DWARF: a typed wrapper over native/debug_info/exports.cpp.
//
// Compile with -fstandalone-debug. Without it clang only declares the types that libc++
// instantiates in its own library, such as std::string, and they would have no members here.
import { InputError } from '../engine/errors.ts';
import { inertImports } from '../engine/instance.ts';

export interface DebugInfo {
  /**
   * Paths as DWARF has them, in the order of their numbers: those of `own` first, in that order,
   * then library files.
   */
  files: string[];
  /** The rows from `type` to `allocates`, as text. */
  rows: string;
}

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  cw_input(size: number): number;
  cw_read_program(programSize: number, withLibrary: number): number;
  cw_reply(): number;
  cw_reply_size(): number;
}

/**
 * `reader` is compiler/debug-info.wasm, and `own` are the absolute paths of the user's files. With
 * `withLibrary`, every other file that has code is listed too.
 */
export async function readDebugInfo(
  reader: WebAssembly.Module,
  program: Uint8Array,
  own: string[],
  withLibrary: boolean,
): Promise<DebugInfo> {
  const { exports } = await WebAssembly.instantiate(reader, inertImports(reader));
  const wasm = exports as unknown as Exports;
  const paths = new TextEncoder().encode(own.map((path) => `${path}\0`).join(''));
  const damaged = (cause: string): InputError =>
    new InputError(`the program's debug information cannot be read: ${cause}`);
  let read: boolean;
  try {
    wasm._initialize();
    const input = wasm.cw_input(program.length + paths.length);
    const memory = new Uint8Array(wasm.memory.buffer);
    memory.set(program, input);
    memory.set(paths, input + program.length);
    read = wasm.cw_read_program(program.length, +withLibrary) !== 0;
  } catch (error) {
    // The module traps when it runs out of memory, and the engine throws when out of stack.
    const stopped = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    throw stopped ? damaged('it is too large, or damaged') : error;
  }
  const bytes = new Uint8Array(wasm.memory.buffer, wasm.cw_reply(), wasm.cw_reply_size());
  const reply = new TextDecoder().decode(bytes);
  if (!read) throw damaged(reply);
  const files = reply.split('\0');
  const rows = files.pop() ?? '';
  return { files, rows };
}
