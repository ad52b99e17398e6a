// The graph reader's rows, in a form that tests can compare.
import reader from '../../web/input/readers/graph.ts';

export async function graphIn(text, params = {}, task = {}) {
  const { rows, notes } = await reader.read(text, { params, task });
  const all = [...rows];
  const nodes = all.filter(([kind]) => kind === 'node');
  const edges = all.filter(([kind]) => kind === 'edge');
  return {
    ids: nodes.map(([, id]) => id),
    labels: nodes.map(([, id, label]) => label ?? id),
    edges: edges.map(([, from, to]) => `${nodes[from][1]}>${nodes[to][1]}`),
    notes: notes.join('\n'),
  };
}
