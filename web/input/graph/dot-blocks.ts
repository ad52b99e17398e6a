// Gets DOT ready for the parser library, which takes seconds over a large file and lacks a few
// forms that Graphviz accepts: comments inside a statement, "a" + "b", [x=1][y=2], lists such as
// a, b -> c, and a subgraph with statements of its own at the end of an edge.
//
// So each pair of braces becomes a block of flat statements, in batches that parse quickly, and in
// its parent it stands as a node with a name that no file can hold.
import { InputError } from '../../engine/errors.ts';
import { nameCounter } from '../limits.ts';
import { MOST_NODES, placeAt } from './builder.ts';

export interface Token {
  text: string;
  /** Its offset in the file. */
  at: number;
}

export interface Block {
  /** Subgraphs of one name are one subgraph. */
  name: string | undefined;
  /** Written a, b without braces, so that attributes after it apply to each. */
  isList: boolean;
  batches: Token[][];
}

/** Followed by a block's number. */
export const BLOCK_MARK = '\0';

const DEEPEST = 200;
const BATCH = 2000;
const COMMENT = /\/\/[^\n]*|#[^\n]*|\/\*.*?(?:\*\/|$)/sy;
const SPACE = /\s*/y;
const TOKEN = /->|--|-?(?:\d+\.?\d*|\.\d+)|[\w\u0080-\uffff]+|./sy;

const isName = ({ text }: Token): boolean => /^(["<\w\u0080-\uffff]|-?\.?\d)/.test(text);

const withoutQuotes = (name: string): string => (/^["<]/.test(name) ? name.slice(1, -1) : name);

/** Where a sticky pattern's match at `start` ends, which is `start` if there is none. */
function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function endOfHtml(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '<') depth++;
    if (text[at] === '>' && --depth === 0) return at + 1;
  }
  throw new InputError(`${placeAt(text, start)}: this < is never closed`);
}

function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at += text[at] === '\\' ? 2 : 1) {
    if (text[at] === '"') return at + 1;
  }
  throw new InputError(`${placeAt(text, start)}: this quote is never closed`);
}

export class DotSplitter {
  /** The first is the file itself. */
  readonly blocks: Block[] = [];
  /** Where the next token is looked for. */
  offset = 0;
  private readonly open: { block: Block; at: number }[] = [];
  private bracket: Token | undefined;
  private inPort = false;
  private readonly countNode = nameCounter(MOST_NODES, 'nodes');

  constructor(private readonly text: string) {
    this.open.push({ block: this.newBlock(undefined, false), at: 0 });
  }

  /** Takes in some more of the file. False once there is no more. */
  advance(): boolean {
    for (let count = 0; count < BATCH; count++) {
      const token = this.nextJoined();
      if (token) {
        this.take(token);
        continue;
      }
      if (this.bracket) throw this.error(this.bracket.at, 'this [ is never closed');
      if (this.open.length > 1) throw this.error(this.open.at(-1)?.at, 'this { is never closed');
      return false;
    }
    return true;
  }

  private error(at: number | undefined, what: string): InputError {
    return new InputError(`${placeAt(this.text, at ?? 0)}: ${what}`);
  }

  /** "a" + "b" is one token. */
  private nextJoined(): Token | undefined {
    const token = this.nextToken();
    while (token?.text[0] === '"') {
      const { offset } = this;
      const more = this.nextToken()?.text === '+' ? this.nextToken() : undefined;
      if (more?.text[0] !== '"') {
        this.offset = offset;
        break;
      }
      token.text = token.text.slice(0, -1) + more.text.slice(1);
    }
    return token;
  }

  private nextToken(): Token | undefined {
    const { text } = this;
    for (;;) {
      const at = endOf(SPACE, text, this.offset);
      const first = text[at];
      if (first === undefined) return undefined;
      this.offset = first === '/' || first === '#' ? endOf(COMMENT, text, at) : at;
      if (this.offset > at) continue;
      if (first === '<') this.offset = endOfHtml(text, at);
      else if (first === '"') this.offset = endOfString(text, at);
      else this.offset = endOf(TOKEN, text, at);
      return { text: text.slice(at, this.offset), at };
    }
  }

  private newBlock(name: string | undefined, isList: boolean): Block {
    const block = { name, isList, batches: [[]] };
    this.blocks.push(block);
    return block;
  }

  /** Stands for the block made last. */
  private mark(at: number): Token {
    return { text: `"${BLOCK_MARK}${this.blocks.length - 1}"`, at };
  }

  private take(token: Token): void {
    const batches = this.open.at(-1)?.block.batches ?? [];
    const tokens = batches.at(-1) ?? [];
    const [before, last] = [tokens.at(-2), tokens.at(-1)];
    const { text, at } = token;
    const named = isName(token);
    if (this.bracket) {
      if (text === ']') this.bracket = undefined;
      tokens.push(token);
    } else if (text === '[') {
      this.bracket = token;
      if (last?.text === ']') tokens.pop();
      else tokens.push(token);
    } else if (text === ':' || (this.inPort && named)) {
      // Where on a node an edge is attached makes no difference to the order.
      this.inPort = text === ':';
    } else if (text === '{') {
      this.openBlock(tokens, at);
    } else if (text === '}') {
      if (this.open.length === 1) throw this.error(at, 'this } closes nothing');
      this.open.pop();
    } else if (named && last?.text === ',' && before && isName(before)) {
      this.countNode(withoutQuotes(text));
      this.extendList(tokens, before, token);
    } else if (text !== ';' || (last && last.text !== ';')) {
      const isNode = named && !/^(=|subgraph)$/i.test(last?.text ?? '');
      if (isNode) this.countNode(withoutQuotes(text));
      const isFull = last !== undefined && tokens.length >= BATCH;
      if (isFull && isNode && (/^[\];]$/.test(last.text) || isName(last))) batches.push([token]);
      else tokens.push(token);
    }
  }

  private openBlock(tokens: Token[], at: number): void {
    if (this.open.length > DEEPEST) throw this.error(at, 'subgraphs are limited to 200 deep');
    const isKeyword = (back: number): boolean => tokens.at(back)?.text.toLowerCase() === 'subgraph';
    const isMark = tokens.at(-1)?.text[1] === BLOCK_MARK;
    const name = isKeyword(-2) && !isMark ? withoutQuotes(tokens.pop()?.text ?? '') : undefined;
    if (isKeyword(-1)) tokens.pop();
    this.open.push({ block: this.newBlock(name, false), at });
    tokens.push(this.mark(at));
  }

  private extendList(tokens: Token[], head: Token, item: Token): void {
    tokens.pop();
    const latest = this.blocks.at(-1);
    if (latest?.isList && head.text === this.mark(0).text) {
      latest.batches[0]?.push(item);
    } else {
      this.newBlock(undefined, true).batches = [[head, item]];
      tokens[tokens.length - 1] = this.mark(head.at);
    }
  }
}
