// A renderer's passes as JSON, with the resources that each reads and writes. The edges follow.
import { InputError, quoted } from '../../engine/errors.ts';
import { isRecord } from '../../engine/scenario.ts';
import type { Members } from '../json.ts';
import { type GraphBuilder, MOST_NODES } from './builder.ts';

const MOST_RESOURCES = 10_000;
const FORM = '{"passes": [{"name": "lighting", "reads": ["depth"], "writes": ["HDR"]}]}';
const NO_GRAPH =
  `data: this JSON is no graph. It must list passes, as in ${FORM}, ` +
  'or the neighbours of each node, as in {"a": ["b"], "b": []}';
const READS = ['reads', 'read', 'inputs', 'input'];
const WRITES = ['writes', 'write', 'outputs', 'output', 'creates'];

interface Use {
  pass: number;
  writes: boolean;
}

function membersNamed(object: Members, names: string[]): unknown[] {
  return Object.keys(object)
    .filter((key) => names.includes(key.toLowerCase()))
    .map((key) => object[key]);
}

function nameOf(value: unknown): string | undefined {
  const name = isRecord(value)
    ? (membersNamed(value, ['name'])[0] ?? membersNamed(value, ['id'])[0])
    : value;
  if (typeof name !== 'string' && typeof name !== 'number') return undefined;
  return `${name}`.trim() || undefined;
}

const isPass = (value: unknown): boolean =>
  isRecord(value) && membersNamed(value, [...READS, ...WRITES]).length > 0;

function passesIn(json: unknown): [name: string | undefined, pass: unknown][] {
  const [passes] = isRecord(json) ? membersNamed(json, ['passes']) : [json];
  if (Array.isArray(passes) && (passes !== json || passes.some(isPass)))
    return passes.map((pass) => [nameOf(pass), pass]);
  if (isRecord(passes)) return Object.entries(passes);
  throw new InputError(NO_GRAPH);
}

/**
 * A resource with one writer is written before it is read, however the passes are listed. With
 * several, the list decides: a reader sees the last write above it (the final one, if there is none
 * above), and must run before the next.
 */
function* dependencies(uses: Use[]): Iterable<[from: number, to: number]> {
  const firstWrite = uses.findIndex(({ writes }) => writes);
  let writer: number | undefined;
  let readers: number[] = [];
  for (const { pass, writes } of [...uses.slice(firstWrite), ...uses.slice(0, firstWrite)]) {
    if (writer !== undefined) yield [writer, pass];
    if (writes) {
      for (const reader of readers) yield [reader, pass];
      [writer, readers] = [pass, []];
    } else {
      readers.push(pass);
    }
  }
}

export function readFrameGraph(json: unknown, graph: GraphBuilder): void {
  const resources = new Map<string, Use[]>();
  for (const [index, [name, pass]] of passesIn(json).entries()) {
    const place = `data, pass ${index + 1}`;
    if (!name || !isRecord(pass)) throw new InputError(`${place}: it needs a name, as in ${FORM}`);
    if (graph.node(name) < index) throw new InputError(`${place}: ${quoted(name)} is given twice`);
    for (const keys of [READS, WRITES]) {
      for (const entry of membersNamed(pass, keys).flat()) {
        if (entry === null) continue;
        const resource = nameOf(entry)?.normalize('NFC');
        if (!resource) throw new InputError(`${place}: "${keys[0]}" must list resources' names`);
        const uses = resources.get(resource) ?? [];
        if (uses.at(-1)?.pass === index) uses.pop();
        uses.push({ pass: index, writes: keys === WRITES });
        resources.set(resource, uses);
      }
    }
    if (resources.size > MOST_RESOURCES)
      throw new InputError('data: it has more than 10,000 resources');
  }
  if (resources.size === 0)
    throw new InputError(`data: no pass reads or writes anything, as in ${FORM}`);

  const joined = new Set<number>();
  const imported: string[] = [];
  for (const [name, uses] of resources) {
    graph.resource(
      name,
      uses.map(({ pass }) => pass),
    );
    if (!uses.some(({ writes }) => writes)) imported.push(name);
    for (const [from, to] of dependencies(uses)) {
      const pair = from * MOST_NODES + to;
      if (!joined.has(pair)) graph.edge(from, to);
      joined.add(pair);
    }
  }
  if (imported.length > 0) {
    const names = imported.slice(0, 5).map(quoted).join(', ') + (imported.length > 5 ? ', …' : '');
    graph.notes.push(`No pass writes these, so they come from outside the frame: ${names}.`);
  }
}
