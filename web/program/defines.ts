import { InputError, quoted } from '../engine/errors.ts';

/** The param `defines`, as a list of `NAME` and `NAME=VALUE`. */
export function parseDefines(text: string): string[] {
  const definitions = text
    .split(/[,;](?![^()]*\))|\s+(?=-D|\w+(?:\([\w., ]*\))?=(?!=))/)
    .flatMap((each) => (each.includes('=') ? [each] : each.split(/\s+/)));
  return definitions
    .map((each) => each.trim().replace(/^-D/, ''))
    .filter(Boolean)
    .map((each) => {
      if (/^[A-Za-z_]\w*(\([\w., ]*\))?(=.*)?$/.test(each)) return each;
      throw new InputError(`defines: write ${quoted(each)} as NAME=VALUE, with commas between`);
    });
}
