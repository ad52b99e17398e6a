// Puts into words how the work that is timed differs from what is on screen.
import { listed } from '../engine/wording.ts';
import { differs, type Match } from './on-screen.ts';

/** Each text, with the matches of which it is said. */
function grouped(matches: Match[], say: (match: Match) => string): [string, Match[]][] {
  const texts = [...new Set(matches.map(say))];
  return texts.map((text) => [text, matches.filter((match) => say(match) === text)]);
}

/** Sentences on how the work that is timed relates to what is on screen. */
export function contrast(matches: Match[]): string[] {
  const [first, second] = matches;
  if (!first) return ['None of these lines is what is on screen.'];
  const line = ({ series }: Match): string => `“${series.label}”`;
  const labels = (some: Match[]): string => listed(some.map(({ variant }) => variant.label));
  const settings = ({ differences }: Match, side: 'shown' | 'timed'): string =>
    listed(differences.map((each) => `${each.name}=${each[side]}`));
  const gap = (match: Match): string =>
    `The screen has ${settings(match, 'shown')}, but this is timed with ${settings(match, 'timed')}.`;
  if (!second) {
    return first.differences.length === 0
      ? [`The line ${line(first)} has the settings on screen.`]
      : [`The line ${line(first)} is the nearest to what is on screen. ${gap(first)}`];
  }
  const timed = matches.filter((match) => !differs(match));
  const inexact = timed.filter(({ differences }) => differences.length > 0);
  const instead = (match: Match): string =>
    `The nearest line, ${line(match)}, has ${settings(match, 'timed')}.`;
  return [
    ...grouped(matches.filter(differs), instead).map(
      ([text, some]) => `Not timed here: ${labels(some)}. ${text}`,
    ),
    ...grouped(timed, line).flatMap(([text, some]) =>
      some.length > 1 ? `${labels(some)} share the line ${text}.` : [],
    ),
    ...grouped(inexact, gap).map(([text, some]) =>
      some.length === timed.length ? text : `${labels(some)}: ${text}`,
    ),
  ];
}
