// A lesson's text, as a tree, so that nothing in it is ever taken for markup.
import { evaluate, type Formula, inWords, type Sights } from './formula.ts';
import { Mistake } from './mistake.ts';

/** With a `claim`, the author's own word for it, which is shown as long as the run agrees. */
export interface Value {
  formula: Formula;
  claim: string | undefined;
}

export interface TermUse {
  term: string;
  text: string;
  line: number;
}

interface Element {
  /** One of those that the Markdown parser makes. */
  tag: string;
  href?: string | undefined;
  children: Prose;
}

export type Prose = (string | Value | TermUse | Element)[];

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(
  ' ',
);
const OTHER_WORDS: Record<string, string> = { no: '0', none: '0', once: '1', twice: '2' };

export function leavesOf(prose: Prose): (string | Value | TermUse)[] {
  return prose.flatMap((part) =>
    typeof part !== 'string' && 'tag' in part ? leavesOf(part.children) : [part],
  );
}

export function valuesIn(prose: Prose): Value[] {
  return leavesOf(prose).filter((part) => typeof part !== 'string' && 'formula' in part);
}

function agrees(claim: string, value: unknown): boolean {
  const word = claim.toLowerCase();
  const numeral = Object.hasOwn(OTHER_WORDS, word)
    ? OTHER_WORDS[word]
    : `${NUMBER_WORDS.indexOf(word)}`;
  const same = (text: string): boolean =>
    text.replaceAll(',', '') === inWords(value).replaceAll(',', '');
  return same(claim) || (numeral !== '-1' && same(numeral ?? ''));
}

/** Puts in the run's figures. Each claim that the run does not bear out is added to `stale`. */
export function filled(prose: Prose, sights: Sights, stale: Mistake[] = []): Prose {
  return prose.map((part) => {
    if (typeof part === 'string' || 'term' in part) return part;
    if ('tag' in part) return { ...part, children: filled(part.children, sights, stale) };
    const { formula, claim } = part;
    const value = evaluate(formula, sights);
    if (claim !== undefined && agrees(claim, value)) return claim;
    if (claim !== undefined) {
      const problem = `the text says ${claim} for ${formula.text}, but the run gives ${inWords(value)}`;
      stale.push(new Mistake(formula.line, problem, true));
    }
    return inWords(value);
  });
}

/** A figure that has not been put in stays in its braces. */
export function plainText(prose: Prose): string {
  const textOf = (part: Prose[number]): string => {
    if (typeof part === 'string') return part;
    if ('tag' in part)
      return part.children.map(textOf).join('') + (/^(p|li)$/.test(part.tag) ? ' ' : '');
    return 'term' in part ? part.text : (part.claim ?? `{${part.formula.text}}`);
  };
  return prose.map(textOf).join('').trim();
}
