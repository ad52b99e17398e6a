// What a survey of types comes to.
import type { TypeLayout } from '../engine/types.ts';

export interface Refused {
  name: string;
  error: string;
}

export interface Survey {
  /** Those that reordering saves most of come first. */
  layouts: TypeLayout[];
  /** The types that have no layout. */
  refused: Refused[];
}

export interface AllTypes extends Survey {
  /** What the reader decided or left out. */
  notes: string[];
}
