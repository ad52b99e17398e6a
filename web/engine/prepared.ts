// Users' data as C++ reads it.
import type { Row } from './table.ts';
import { writeTable } from './table.ts';
import type { Diagnostic } from './types.ts';

export interface PreparedData {
  /** Itself valid as a scenario's `data`, and then read without a reader. */
  text: string;
  /** The same in pieces, if it would take long to copy them into one. */
  parts?: string[];
  /** What the reader decided or left out, for the user to see. */
  notes: string[];
  /** The params that the result depends on. */
  params: readonly string[];
  /** A compiler's warnings. */
  diagnostics?: Diagnostic[];
}

export const tableFor = (input: string, rows: Iterable<Row>): string =>
  `#cachewalk ${input} 1\n${writeTable(rows)}`;
