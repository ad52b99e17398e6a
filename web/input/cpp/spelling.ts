// One declaration as several, each of one field, in the user's own spelling where that is possible.
import { DEFINED, type Declaration } from './declaration.ts';
import { endOf } from './pieces.ts';
import { type Token, textOf } from './tokens.ts';

/** Gives code for some of the declaration's tokens. Macros wholly inside them stay macros. */
export function speller(source: string, declaration: Declaration): (part: Token[]) => string {
  const { statement, definition } = declaration;
  const places = new Map(statement.tokens.map(({ index }, i) => [index, i]));
  const spellRun = (run: Token[]): string => {
    const [first, last] = [run[0], run.at(-1)] as [Token, Token];
    if (first.text === DEFINED && definition)
      return `${definition.key.replace(' class', '')} ${textOf(definition.name)}`;
    const before = statement.tokens[(places.get(first.index) ?? 0) - 1];
    const after = statement.tokens[(places.get(last.index) ?? 0) + 1] ?? statement.last;
    const cutsMacro =
      (before && endOf(before) > first.start) || (after !== last && after.start < endOf(last));
    return cutsMacro ? textOf(run) : source.slice(first.start, endOf(last));
  };
  return (part) => {
    const runs: Token[][] = [];
    let previous = -2;
    for (const token of part) {
      const place = token.text === DEFINED ? -2 : (places.get(token.index) ?? -2);
      if (place < 0 || place !== previous + 1) runs.push([]);
      runs.at(-1)?.push(token);
      previous = place;
    }
    return `${runs.map(spellRun).join(' ')};`;
  };
}
