// JSON that lists each node's neighbours under its name, as madge and networkx write it.
import { InputError, quoted } from '../../engine/errors.ts';
import type { GraphBuilder } from './builder.ts';

export function readAdjacency(lists: Record<string, unknown[]>, graph: GraphBuilder): void {
  const edges = Object.entries(lists).flatMap(([from, list]) =>
    list.map((to) => [from, `${to}`] as const),
  );
  const [from, to] = edges[0] ?? [];
  if (!edges.some(([, name]) => Object.hasOwn(lists, name))) {
    throw new InputError(
      'data: this JSON holds lists, but none names another of its keys. If it is a graph, give ' +
        'every node a key, as in {"a": ["b"], "b": []}',
    );
  }
  for (const [name, list] of Object.entries(lists)) {
    const node = graph.node(name);
    for (const each of list) graph.edge(node, graph.node(`${each}`));
  }
  graph.notes.push(
    `Edges lead from each key to what it lists, as from ${quoted(from ?? '')} to ` +
      `${quoted(to ?? '')}. If it lists what it needs, reverse=true gives the order of building.`,
  );
}
