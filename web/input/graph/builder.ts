// A graph as its format's reader meets it: nodes and edges in the order of the file.
import { InputError, lineAndColumn, quoted } from '../../engine/errors.ts';
import type { Row } from '../../engine/table.ts';

export const MOST_NODES = 100_000;
export const MOST_EDGES = 500_000;
const LONGEST_ID = 1000;
const LONGEST_LABEL = 200;

/** Why a graph whose edges have no direction is refused. */
export function undirected(place: string, what: string, advice: string): InputError {
  const why = 'An undirected edge does not say which end comes first, so there is no order to find';
  return new InputError(`${place}: ${what}. ${why}. ${advice}`);
}

export function placeAt(text: string, offset: number): string {
  return `data, ${lineAndColumn(text, offset)}`;
}

export class GraphBuilder {
  readonly notes: string[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly labels = new Map<number, string>();
  private readonly edges: [from: number, to: number][] = [];
  private readonly resources: Row[] = [];
  private skipped = 0;

  constructor(private readonly skipsUndirected: boolean) {}

  get nodeCount(): number {
    return this.numbers.size;
  }

  /** The node's number. It is added if it is new. */
  node(name: string): number {
    const id = name.normalize('NFC');
    const known = this.numbers.get(id);
    if (known !== undefined) return known;
    if (id.length > LONGEST_ID) {
      throw new InputError(`data: the name ${quoted(id)} is longer than 1,000 characters`);
    }
    if (this.nodeCount === MOST_NODES) throw new InputError('data: it has more than 100,000 nodes');
    this.numbers.set(id, this.nodeCount);
    return this.nodeCount - 1;
  }

  label(node: number, text: string): void {
    const line = text.replace(/\s+/g, ' ').trim();
    this.labels.set(node, [...line.slice(0, 2 * LONGEST_LABEL)].slice(0, LONGEST_LABEL).join(''));
  }

  edge(from: number, to: number): void {
    if (this.edges.length === MOST_EDGES) {
      throw new InputError('data: it has more than 500,000 edges');
    }
    this.edges.push([from, to]);
  }

  /** An edge without a direction, among others. `refusal` is asked for only if it is needed. */
  skipUndirected(refusal: () => InputError): void {
    if (!this.skipsUndirected)
      throw new InputError(`${refusal().message} Or set undirected=skip to leave such edges out.`);
    this.skipped++;
  }

  noteSkipped(): void {
    if (this.skipped > 0) this.notes.push(`Undirected edges are left out: ${this.skipped}.`);
  }

  resource(name: string, passes: Iterable<number>): void {
    this.resources.push(['resource', name, ...passes]);
  }

  /** For names that people type: those that differ only in form are probably meant as one. */
  noteLookalikes(): void {
    const seen = new Map<string, string>();
    for (const id of this.numbers.keys()) {
      const plain = id
        .normalize('NFKC')
        .toLowerCase()
        .replace(/\s+|\.$/g, '');
      const twin = seen.get(plain);
      if (twin !== undefined) {
        this.notes.push(
          `Names must match exactly, so ${quoted(twin)} and ${quoted(id)} are two nodes.`,
        );
        return;
      }
      seen.set(plain, id);
    }
  }

  /** What native/scenes/kahn/scene.cpp reads. */
  *rows(): Iterable<Row> {
    for (const [id, number] of this.numbers) {
      const label = this.labels.get(number);
      yield label && label !== id ? ['node', id, label] : ['node', id];
    }
    for (const [from, to] of this.edges) yield ['edge', from, to];
    yield* this.resources;
  }
}
