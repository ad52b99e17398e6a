// Reads a lesson's text: Markdown without HTML, with figures of the run in {braces} and [[terms]].
import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import { parseFormula } from './formula.ts';
import { Mistake } from './mistake.ts';
import type { Prose } from './prose.ts';

/** All that reads prose recurses into it. */
const DEEPEST = 100;
/** A bracket that is not closed within so many characters is text. */
const LONGEST_ENCLOSED = 4000;

/** How far the rows of each paragraph have been counted, so that a long one is counted once. */
const counted = new WeakMap<StateInline, { pos: number; row: number }>();

function rowOf(state: StateInline): number {
  const before = counted.get(state) ?? { pos: 0, row: 0 };
  const row = before.row + state.src.slice(before.pos, state.pos).split('\n').length - 1;
  counted.set(state, { pos: state.pos, row });
  return row;
}

function enclosed(type: string, open: string, close: string) {
  return (state: StateInline, silent: boolean): boolean => {
    if (!state.src.startsWith(open, state.pos)) return false;
    const reach = Math.min(state.posMax, state.pos + LONGEST_ENCLOSED);
    const end = state.pos + state.src.slice(state.pos, reach).indexOf(close);
    if (end < state.pos) return false;
    if (!silent) {
      const token = state.push(type, '', 0);
      token.content = state.src.slice(state.pos + open.length, end);
      token.meta = { row: rowOf(state) };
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
    if (token.nesting === 0) for (const leaf of leafOf(token, first)) siblings.push(leaf);
    else if (token.nesting < 0) open.pop();
    else if (open.length > DEEPEST)
      throw new Mistake(first + (token.map?.[0] ?? 0), 'this text is nested too deeply');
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
