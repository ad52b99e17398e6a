// Tells a compiled program from source. Every figure needs this, and none of the format.
import { beginningOf } from './long-text.ts';

/** One whose heading is damaged is known by its first rows, so that it is not taken for source. */
export const isCompiled = (text: string): boolean =>
  /^\uFEFF?#cachewalk program \d|^.{0,40}\s*built\tc(\+\+)?\t\d\t.*\s+module\t/.test(
    beginningOf(text),
  );
