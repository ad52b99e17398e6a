// What a file in readers/ exports as its default. A scene names its reader in its description.
import type { Host } from '../engine/host.ts';
import type { Row } from '../engine/table.ts';
import type { Task } from '../engine/task.ts';
import type { Diagnostic } from '../engine/types.ts';

/** All that the readers of keys, points and graphs need, so that a worker can run them. */
export interface PlainContext {
  /** Every param of the run, checked, with the defaults filled in. */
  params: Record<string, string>;
  /** For a slow parser to work in slices, show progress and be cancelled. */
  task: Task;
}

export interface ReadContext extends PlainContext {
  /** The names of those that the scenario itself sets. */
  given: readonly string[];
  /** The scenario's further texts. */
  files: Record<string, string>;
  /** It has the build's files, for a parser with a .wasm of its own. */
  host: Host;
}

export interface Reading {
  /** These are stored in embeds, so a scene must go on reading every form that they ever had. */
  rows: Iterable<Row>;
  /** Whatever was decided or left out: no row is dropped in silence. */
  notes: string[];
}

/** From a reader that writes the table itself. */
export interface Compilation {
  text: string;
  notes: string[];
  diagnostics?: Diagnostic[];
}

export interface Reader<Result = Reading, Context = ReadContext> {
  /** The params that `read` looks at. */
  params: readonly string[];
  /** `text` has no byte-order mark, and \n for line ends. Throws InputError, naming the line. */
  read(text: string, context: Context): Result | Promise<Result>;
  /** Answers the scene's layout request. */
  layOut?(request: string): Row[] | Promise<Row[]>;
}

export type PlainReader = Reader<Reading, PlainContext>;
