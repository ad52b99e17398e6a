// What each format of points is turned into.
import { InputError } from '../../engine/errors.ts';
import type { Line } from '../delimited.ts';

export const MOST_ITEMS = 500_000;
export const POINTS_ADVICE =
  'Give points as CSV or TSV, JSON, GeoJSON, or the vertices of OBJ or ASCII PLY';

export interface PointTable {
  /** The columns' names, if the file gives them. */
  header: string[] | undefined;
  lines: Line[];
  notes: string[];
  separator?: string | undefined;
}

export const tooMany = (): InputError => new InputError('data: the limit is 500,000 points');
