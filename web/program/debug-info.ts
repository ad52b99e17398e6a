// Reads a program's DWARF.
//
// Compile with -fstandalone-debug. Without it clang only declares the types that libc++
// instantiates in its own library, such as std::string, and they would have no members here.
import { ReaderModule, Unreadable } from '../binary/reader-module.ts';
import { InputError } from '../engine/errors.ts';

export interface DebugInfo {
  /**
   * Paths as DWARF has them, in the order of their numbers: those of `own` first, in that order,
   * then library files.
   */
  files: string[];
  /** The rows from `type` to `allocates`, as text. */
  rows: string;
}

/**
 * `reader` is binaries/debug-info.wasm, and `own` are the absolute paths of the user's files. With
 * `withLibrary`, every other file that has code is listed too.
 */
export async function readDebugInfo(
  reader: WebAssembly.Module,
  program: Uint8Array,
  own: string[],
  withLibrary: boolean,
): Promise<DebugInfo> {
  const module = await ReaderModule.create(reader);
  const paths = new TextEncoder().encode(own.map((path) => `${path}\0`).join(''));
  try {
    const input = module.input(program.length + paths.length);
    input.set(program);
    input.set(paths, program.length);
    const files = module
      .call((wasm) => wasm.cw_read_program(program.length, +withLibrary))
      .split('\0');
    const rows = files.pop() ?? '';
    return { files, rows };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    throw new InputError(`the program's debug information cannot be read: ${error.message}`);
  }
}
