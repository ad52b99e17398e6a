// A lesson's text: Markdown without HTML, with figures of the run in {braces} and [[terms]]. It
// becomes a tree, so that nothing in it is ever taken for markup.
import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import { evaluate, type Formula, inWords, parseFormula, type Sights } from './formula.ts';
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

export interface Element {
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

function enclosed(type: string, open: string, close: string) {
  return (state: StateInline, silent: boolean): boolean => {
    if (!state.src.startsWith(open, state.pos)) return false;
    const end = state.src.indexOf(close, state.pos);
    if (end < 0 || end + close.length > state.posMax) return false;
    if (!silent) {
      const token = state.push(type, '', 0);
      token.content = state.src.slice(state.pos + open.length, end);
      token.meta = { row: state.src.slice(0, state.pos).split('\n').length - 1 };
    }
    state.pos = end + close.length;
    return true;
  };
}

// A lesson fetches nothing but its own figures, so it has no images.
export const markdown = new MarkdownIt({ html: false }).disable(['image', 'table', 'lheading']);
markdown.inline.ruler.before('link', 'value', enclosed('value', '{', '}'));
markdown.inline.ruler.before('link', 'term', enclosed('term', '[[', ']]'));

function leafOf(token: Token, first: number): Prose {
  const { type, content, tag } = token;
  const line = first + Number((token.meta as { row?: number } | null)?.row ?? 0);
  if (type === 'inline') return proseOf(token.children ?? [], first + (token.map?.[0] ?? 0));
  if (type === 'value') {
    const [, formula = '', claim] = /^(.*?)(?:\s=\s(.*))?$/s.exec(content) ?? [];
    return [{ formula: parseFormula(formula, line), claim: claim?.trim() }];
  }
  if (type === 'term') {
    const [text = '', term = text] = content.split('|').map((part) => part.trim());
    return [{ term, text, line }];
  }
  if (type === 'softbreak') return [' '];
  if (type === 'fence' || type === 'code_block') return [{ tag: 'pre', children: [content] }];
  return tag ? [{ tag, children: content ? [content] : [] }] : [content];
}

/** `first` is the line that the tokens count from. */
export function proseOf(tokens: Token[], first = 1): Prose {
  const open: Prose[] = [[]];
  for (const token of tokens) {
    const siblings = open.at(-1) ?? [];
    if (token.hidden) continue;
    if (token.nesting === 0) siblings.push(...leafOf(token, first));
    else if (token.nesting < 0) open.pop();
    else {
      const href = token.attrGet('href');
      const element = {
        tag: token.tag,
        href: href === null ? undefined : String(href),
        children: [],
      };
      siblings.push(element);
      open.push(element.children);
    }
  }
  return open[0] ?? [];
}

/** For a value in a block, which is a single paragraph. */
export function inlineProse(text: string, line: number): Prose {
  return proseOf(markdown.parseInline(text, {})[0]?.children ?? [], line);
}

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
