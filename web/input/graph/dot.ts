// Graphviz's DOT, with the nodes and edges that Graphviz itself finds in it.
import { type AttributeASTNode, type ClusterStatementASTNode, parse } from '@ts-graphviz/ast';
import { InputError, lineAndColumn, messageOf, quoted } from '../../engine/errors.ts';
import { inSlices, partOf, type Task } from '../../engine/task.ts';
import { type GraphBuilder, placeAt, undirected } from './builder.ts';
import { BLOCK_MARK, type Block, DotSplitter, type Token } from './dot-blocks.ts';
import { withoutEntities, withoutTags } from './markup.ts';

interface Look {
  label?: AttributeASTNode['value'];
  shape?: AttributeASTNode['value'];
}

/** A name opens the same subgraph again only within the same parent. */
class Subgraph {
  readonly members = new Set<number>();
  /** The nodes that it names itself. In a list such as a, a each time counts. */
  readonly listed: number[] = [];
  /** What its own `node [...]` statements have set. */
  defaults: Look = {};
  private readonly children = new Map<string, Subgraph>();

  child(name: string | undefined): Subgraph {
    if (name === undefined) return new Subgraph();
    const child = this.children.get(name) ?? new Subgraph();
    this.children.set(name, child);
    return child;
  }
}

type Attributed = { children: readonly (AttributeASTNode | { type: 'Comment' })[] };

function restyled(look: Look, { children }: Attributed): Look {
  const result = { ...look };
  for (const each of children) {
    if (each.type !== 'Attribute') continue;
    if (each.key.value === 'label') result.label = each.value;
    if (each.key.value === 'shape') result.shape = each.value;
  }
  return result;
}

function labelText(id: string, { label, shape }: Look): string {
  if (!label) return '';
  if (label.quoted === 'html') return withoutTags(label.value);
  const isRecord = /^m?record$/i.test(shape?.value ?? '');
  const special = isRecord ? /\\(.)|<[^<>]*>|[{}|]/gs : /\\(.)/gs;
  const text = label.value.replace(special, (_, letter: string | undefined) => {
    if (letter === 'N') return id;
    return letter === undefined || 'nlrG'.includes(letter) ? ' ' : letter;
  });
  return withoutEntities(text);
}

class DotReader {
  private readonly looks = new Map<number, { id: string; look: Look }>();
  /** The edges that count only once: those with a key, and all those of a strict graph. */
  private readonly joined = new Set<string>();
  private isStrict = false;

  constructor(
    private readonly text: string,
    private readonly blocks: Block[],
    private readonly graph: GraphBuilder,
  ) {}

  /** Yields the offset that it has reached, now and then. */
  *file(): Generator<number> {
    const tokens = this.blocks[0]?.batches.flat() ?? [];
    const end = tokens.findIndex(({ text }) => text[1] === BLOCK_MARK);
    const heading = tokens.slice(0, Math.max(end, 0)).map(({ text }) => text.toLowerCase());
    if (heading[0] === 'strict' && heading.shift()) this.isStrict = true;
    const place = placeAt(this.text, tokens[0]?.at ?? 0);
    if (heading[0] === 'graph') {
      throw undirected(place, 'this is an undirected graph', 'Write digraph, with -> for --.');
    }
    if (heading[0] !== 'digraph' || heading.length > 2) {
      throw new InputError(`${place}: a DOT file begins with: digraph NAME {`);
    }
    const rest = tokens.slice(end + 1).find(({ text }) => text !== ';');
    if (rest && !/^(strict|(di)?graph)$/i.test(rest.text)) {
      throw new InputError(`${placeAt(this.text, rest.at)}: the graph has ended before this`);
    }
    if (rest) {
      const second = lineAndColumn(this.text, rest.at);
      this.graph.notes.push(`Only the first graph is read. Another begins at ${second}.`);
    }
    const body = this.blockNamed(tokens[end]?.text.slice(1, -1) ?? '');
    if (body) yield* this.block(body, new Subgraph(), {});
    for (const [node, { id, look }] of this.looks) this.graph.label(node, labelText(id, look));
  }

  private blockNamed(id: string): Block | undefined {
    return id.startsWith(BLOCK_MARK) ? this.blocks[Number(id.slice(1))] : undefined;
  }

  private *block(block: Block, scope: Subgraph, inherited: Look): Generator<number> {
    let defaults = { ...inherited, ...scope.defaults };
    for (const batch of block.batches) {
      for (const statement of this.statements(batch)) {
        if (statement.type === 'AttributeList' && statement.kind === 'Node') {
          scope.defaults = restyled(scope.defaults, statement);
          defaults = { ...inherited, ...scope.defaults };
        } else if (statement.type === 'Node') {
          const { value } = statement.id;
          for (const node of yield* this.nodes(value, defaults, scope)) {
            const entry = this.looks.get(node);
            const styled = this.blockNamed(value)?.isList ?? true;
            if (entry && styled) entry.look = restyled(entry.look, statement);
          }
        } else if (statement.type === 'Edge') {
          const ends: Iterable<number>[] = [];
          for (const end of statement.targets) {
            if (end.type === 'NodeRef') ends.push(yield* this.nodes(end.id.value, defaults, scope));
          }
          this.join(ends, statement);
        }
      }
      yield batch.at(-1)?.at ?? 0;
    }
  }

  /** The node of that name, or those of the block that it stands for. */
  private *nodes(id: string, defaults: Look, scope: Subgraph): Generator<number, Iterable<number>> {
    const block = this.blockNamed(id);
    const inner = block && scope.child(block.name);
    if (block && inner) yield* this.block(block, inner, defaults);
    const nodes = (block?.isList ? inner?.listed : inner?.members) ?? [this.graph.node(id)];
    if (!block) scope.listed.push(...nodes);
    for (const node of nodes) {
      scope.members.add(node);
      if (!this.looks.has(node)) this.looks.set(node, { id, look: defaults });
    }
    return nodes;
  }

  private join(ends: Iterable<number>[], { children }: Attributed): void {
    const attributes = children.filter((each) => each.type === 'Attribute');
    const key = attributes.findLast((each) => `${each.key.value}` === 'key')?.value.value;
    const name = this.isStrict ? '' : key;
    for (const [index, sources] of ends.entries()) {
      for (const from of sources) {
        for (const to of ends[index + 1] ?? []) {
          if (name !== undefined) {
            if (this.joined.has(`${from} ${to} ${name}`)) continue;
            this.joined.add(`${from} ${to} ${name}`);
          }
          this.graph.edge(from, to);
        }
      }
    }
  }

  private statements(batch: Token[]): ClusterStatementASTNode[] {
    const line = batch.find(({ text }) => text === '--');
    if (line)
      throw undirected(placeAt(this.text, line.at), 'the edge -- has no arrow', 'Write ->.');
    const opening = 'digraph{';
    const source = `${opening}${batch.map(({ text }) => text).join(' ')} }`;
    try {
      return parse(source, { startRule: 'Graph', maxASTNodes: 0, maxInputSize: 0 }).children;
    } catch (error) {
      const { cause } = error as { cause?: { location?: { start: { offset: number } } } };
      let left = (cause?.location?.start.offset ?? 0) - opening.length;
      const token = batch.find(({ text }) => {
        left -= text.length + 1;
        return left < -1;
      });
      const shown = token?.text[1] === BLOCK_MARK ? '{' : token?.text;
      let what = shown
        ? `${quoted(shown)} cannot stand here in DOT`
        : 'this statement is cut short';
      if (shown === '-' || shown === '.') what += '; a name that holds it needs quotes';
      if (/chain depth/.test(messageOf(error))) what = 'a chain is limited to 1,000 edges';
      throw new InputError(`${placeAt(this.text, (token ?? batch.at(-1))?.at ?? 0)}: ${what}`);
    }
  }
}

export async function readDot(text: string, graph: GraphBuilder, task: Task): Promise<void> {
  const splitter = new DotSplitter(text);
  await inSlices(partOf(task, 0, 2), () =>
    splitter.advance() ? splitter.offset / text.length : undefined,
  );
  const reading = new DotReader(text, splitter.blocks, graph).file();
  await inSlices(partOf(task, 1, 2), () => {
    const { done, value } = reading.next();
    return done ? undefined : value / text.length;
  });
  if (/^subgraph clusterLegend \{/m.test(text)) {
    graph.notes.push(
      "CMake's arrows lead from a target to what it needs, so reverse=true gives the order of building. Its legend counts as nodes, as in Graphviz.",
    );
  }
}
