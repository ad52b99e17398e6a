// One declaration as several, each of one field, in the user's own spelling where that is possible.
import { DEFINED, type Declaration } from './declaration.ts';
import { endOf, indexAt, type Piece } from './pieces.ts';
import { splitAtCommas, type Token, textOf } from './tokens.ts';

interface Comments {
  above: string[];
  beside: string[];
}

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

/** Whether it is one declaration, with no directive in it and no macro that expands to nothing. */
export function isBare({ statements: [only, other], written }: Piece): boolean {
  if (!only || other) return false;
  const tokens = [...only.tokens, only.last];
  return written.every(({ start }) => {
    const holder = tokens[indexAt(tokens, start + 1) - 1];
    return holder !== undefined && start < endOf(holder);
  });
}

/** For each declarator, the comments between it and its neighbours. */
export function commentsAmong(source: string, { statement, tokens }: Declaration): Comments[] {
  const parts = splitAtCommas(tokens);
  const comments = parts.map((): Comments => ({ above: [], beside: [] }));
  for (const [i, part] of parts.entries()) {
    const next = parts[i + 1]?.[0] ?? statement.last;
    const gap = source.slice(endOf(part.at(-1) ?? next), next.start);
    for (const { 0: comment, index } of gap.matchAll(/\/\*.*?\*\/|\/\/[^\n]*/gs)) {
      const below = gap.lastIndexOf('\n', index) >= 0 ? comments[i + 1] : undefined;
      (below?.above ?? comments[i]?.beside)?.push(comment);
    }
  }
  return comments;
}
