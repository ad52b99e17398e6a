// Mermaid's flowcharts. The tests hold this to Mermaid's own parser, which would add 40 KB to a
// figure, and takes a gigabyte for the largest graph that the scene allows.
import { InputError, quoted } from '../../engine/errors.ts';
import { nameCounter } from '../limits.ts';
import { type GraphBuilder, MOST_NODES, placeAt, undirected } from './builder.ts';
import { withoutTags } from './markup.ts';

const DEEPEST = 200;
const HEADING = /(?:flowchart(?:-elk|-v2)?|graph)\b[ \t]*(?:(?:TB|TD|BT|BR|LR|RL|v)\b|[<>^])?/iy;
const BETWEEN = /(?:[\s;]+|%%\{.{0,4000}?\}%%|%%[^\n]*)*/sy;
const DESCRIPTION = /accDescr\s*\{[^}]*\}|acc(?:Title|Descr)\s*:[^\n]*/y;
const DIRECTION = /direction[ \t]+(?:TB|TD|BT|LR|RL)[^\n;]*/iy;
const STYLE = /(?:classDef|class|style|linkStyle|click)[ \t]+(?![-=&~< \t])(?:"[^"\n]*"|[^\n;])*/y;
const ID = /(?:[\p{L}\p{N}\p{M}\p{ExtPict}_!#$'"*+.,?/\\`&]|%(?!%)|-(?![-.>])|=(?!=)|:(?!::))+/uy;
const SHAPE = /[ \t]*(\(\(\(|\(\(|\(\[|\[\[|\[\(|\[[/\\](?=[^\]\n]*[/\\]\]|")|\{\{|\[|\(|\{)|(>)/y;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '>': ']' };
// A link has an id, a tail and a line. Words in its middle run to a line of the same stroke.
const LINK_START = /\s*(?:([\w-]+)@)?([<ox]?)(?=--|==|-?\.+-|-\.|~~~)/y;
const LINE = /-{2,}[->ox]|={2,}[=>ox]|-?\.+-[>ox]?|~{3,}/y;
const WORDS = '(?:"[^"]*"|[^"]){1,2000}?';
const WORDED_LINE = new RegExp(
  String.raw`--${WORDS}-{2,}[->ox]|==${WORDS}={2,}[=>ox]|-\.${WORDS}\.-[>ox]?`,
  'y',
);

function labelText(raw: string): string {
  const text = raw.trim().replace(/^"(.*)"$/s, '$1');
  const plain = /^`.*`$/s.test(text) ? text.slice(1, -1).replaceAll('*', '') : text;
  const entities = plain.replace(/(?<!&)#(\d+;)|#([a-z]+;)/g, (_, code, name) =>
    code ? `&#${code}` : `&${name}`,
  );
  return withoutTags(entities).replace(/\bfa[bklrs]?:fa-[\w-]+|\\n/g, ' ');
}

interface Mention {
  id: string;
  label?: string;
}

class MermaidReader {
  private readonly mentions: Mention[] = [];
  private readonly styled: Mention[] = [];
  private readonly links: [from: string[], to: string[]][] = [];
  private readonly linkIds = new Set<string>();
  /** The nodes and subgraphs directly in each subgraph. */
  private readonly subgraphs = new Map<string, string[]>();
  /** Each belongs to the first subgraph that ends after naming it. */
  private readonly claimed = new Set<string>();
  private readonly open: { id: string; named: string[]; at: number }[] = [];
  private readonly countNode = nameCounter(MOST_NODES, 'nodes');
  private invisible = 0;
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly graph: GraphBuilder,
  ) {}

  read(): void {
    this.take(BETWEEN);
    this.take(HEADING);
    for (this.take(BETWEEN); this.at < this.text.length; this.take(BETWEEN)) {
      const { at } = this;
      if (this.take(/subgraph\b[ \t]*/y)) {
        const title = this.take(/[^\n;[]*/y)?.[0].trim() ?? '';
        // Only one word is an id, by which the subgraph can be linked or opened again.
        const id = /^"?([^\s"]+)"?$/.exec(title)?.[1] ?? ` ${at}`;
        this.take(/\[(?:"[^"]*"|[^\]\n])*\]/y);
        if (this.open.length === DEEPEST) throw this.error('subgraphs are limited to 200 deep', at);
        this.open.push({ id, named: [], at });
      } else if (this.take(/end(?=[ \t]*(?:[\n;]|%%|$))/y)) {
        const closed = this.open.pop();
        if (!closed) throw this.error('this "end" closes no subgraph', at);
        this.close(closed.id, closed.named);
      } else {
        const ignored = (this.take(STYLE) ?? this.take(DIRECTION) ?? this.take(DESCRIPTION))?.[0];
        if (ignored === undefined) this.chain();
        // Mermaid draws a node that is only styled.
        const id = /^style\s+(\S+)/.exec(ignored ?? '')?.[1];
        if (id !== undefined) this.styled.push({ id });
      }
    }
    const unclosed = this.open.pop();
    if (unclosed) throw this.error('this subgraph has no "end"', unclosed.at);
  }

  build(): void {
    const { graph } = this;
    const groups = new Map<string, string[]>();
    for (const { id, label } of [...this.mentions, ...this.styled]) {
      if (this.linkIds.has(id) || groups.has(id)) continue;
      const members = this.membersOf(id);
      if (members.length > 0) groups.set(id, members);
      else if (label === undefined) graph.node(id);
      else graph.label(graph.node(id), label);
    }
    const nodesOf = (ids: string[]): number[] =>
      ids.flatMap((id) => groups.get(id) ?? id).map((id) => graph.node(id));
    for (const [sources, targets] of this.links) {
      const ends = nodesOf(targets);
      for (const from of nodesOf(sources)) for (const to of ends) graph.edge(from, to);
    }
    if (groups.size > 0)
      graph.notes.push('A link to a subgraph stands for one to each of its nodes.');
    if (this.invisible > 0)
      graph.notes.push(`Invisible links (~~~) are left out: ${this.invisible}.`);
  }

  private close(id: string, named: string[]): void {
    const members = this.subgraphs.get(id) ?? [];
    for (const name of named) {
      if (name !== id && !this.claimed.has(name)) members.push(name);
      if (name !== id) this.claimed.add(name);
    }
    this.subgraphs.set(id, members);
    this.open.at(-1)?.named.push(id);
  }

  /** The nodes in a subgraph, at any depth. */
  private membersOf(id: string, seen = new Set<string>()): string[] {
    seen.add(id);
    return (this.subgraphs.get(id) ?? []).flatMap((each) => {
      if (seen.has(each) || this.linkIds.has(each)) return [];
      return this.subgraphs.has(each) ? this.membersOf(each, seen) : each;
    });
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private error(what: string, at = this.at): InputError {
    return new InputError(`${placeAt(this.text, at)}: ${what}`);
  }

  private expected(what: string): InputError {
    const found = this.text.slice(this.at, this.at + 20).split('\n')[0];
    return this.error(`a flowchart needs ${what} here${found ? `, not ${quoted(found)}` : ''}`);
  }

  private chain(): void {
    let sources = this.group();
    for (let link = this.take(LINK_START); link; link = this.take(LINK_START)) {
      const [, id, tail = ''] = link;
      if (id) this.linkIds.add(id);
      const start = this.at - tail.length;
      const line = (this.take(LINE) ?? this.take(WORDED_LINE))?.[0];
      if (line === undefined) throw this.expected('an arrow such as -->');
      const [head, invisible] = [/[>ox]$/.exec(line)?.[0], line.startsWith('~')];
      if (!head && !invisible) {
        const what = `the link ${quoted(tail + line)} has no arrow`;
        this.graph.skipUndirected(() => undirected(placeAt(this.text, start), what, 'Write -->.'));
      }
      this.take(/[ \t]*\|(?:"[^"]*"|[^|"])*\|/y);
      this.take(/\s*/y);
      const targets = this.group();
      if (invisible) this.invisible++;
      if (head) this.links.push([sources, targets]);
      // A mark at the start counts only if the end has the same one.
      const mark = tail || /([<ox])[-=.]+.$/.exec(line)?.[1];
      if (head && head === (mark === '<' ? '>' : mark)) this.links.push([targets, sources]);
      sources = targets;
    }
    this.take(/[ \t]*/y);
    if (!this.take(/[\n;]|(?=%%)|$/y)) throw this.expected('an arrow such as -->');
  }

  private group(): string[] {
    const ids = [this.node()];
    while (this.take(/[ \t]*&\s*/y)) ids.push(this.node());
    return ids;
  }

  private node(): string {
    const id = this.take(ID)?.[0];
    if (id === undefined) throw this.expected("a node's name");
    if (!this.linkIds.has(id)) this.countNode(id);
    const mention: Mention = { id };
    const shape = this.take(SHAPE);
    if (shape) mention.label = labelText(this.shapeText(shape[1] ?? '>'));
    this.take(/:::\w+(?:-\w+)*/y);
    const details = this.take(/@\{(?:"[^"]*"|[^}"])*\}/y)?.[0] ?? '';
    const label = /\blabel\s*:\s*("[^"]*"|[^,}\n]*)/.exec(details)?.[1];
    if (label !== undefined) mention.label = labelText(label);
    this.mentions.push(mention);
    this.open.at(-1)?.named.push(id);
    return id;
  }

  private shapeText(opening: string): string {
    const start = this.at;
    const closing = [...opening].reverse().map((mark) => CLOSERS[mark] ?? '');
    this.take(/\s*"[^"]*"/y);
    const end = this.text.indexOf(closing.join(''), this.at);
    if (end < 0 || /-->.*[[({]/s.test(this.text.slice(this.at, end))) {
      throw this.error(`this ${opening} is never closed`, start - opening.length);
    }
    this.at = end + closing.join('').length;
    // A slanted shape ends with a slash of its own.
    return this.text.slice(start, closing.includes('') ? end - 1 : end);
  }
}

export function readMermaid(text: string, graph: GraphBuilder): void {
  const reader = new MermaidReader(text, graph);
  reader.read();
  reader.build();
}
