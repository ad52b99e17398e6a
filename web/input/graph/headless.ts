// Graphs in text that has no heading to name its format: make rules, a few arrows, a table, pairs.
import { InputError, quoted } from '../../engine/errors.ts';
import { refuseForeign } from '../foreign.ts';
import { checkRows } from '../limits.ts';
import type { PlainContext } from '../reader.ts';
import { type GraphBuilder, MOST_EDGES, MOST_NODES } from './builder.ts';
import { GRAPH_ADVICE } from './edge-signs.ts';
import { readMakeRules } from './make-rules.ts';
import { readPairs } from './pairs.ts';

/** DOT would make two nodes of "shadow map", and a node of every word of a sentence. */
function checkArrows(text: string): void {
  const bare = text.replace(
    /"(?:[^"\\]|\\.)*"?|\[[^\][]*\]|\{[^{}]*\}|\/\*.*?(\*\/|$)|(\/\/|#)[^\n]*/gs,
    (part) => part.replace(/[^\n]+/g, ';'),
  );
  const words = /(?<![\p{L}\d_])(?!subgraph\b)[\p{L}\d_]+[ \t]+[\p{L}\d_]+/u.exec(bare);
  if (!words) return;
  const number = bare.slice(0, words.index).split('\n').length;
  const what = `${quoted(words[0])} has no arrow in it`;
  throw new InputError(`data, line ${number}: ${what}. If it is one name, put it in quotes`);
}

/** `head` is the start of `text`, after its comments. */
export async function readHeadless(
  text: string,
  head: string,
  graph: GraphBuilder,
  { params, task }: PlainContext,
): Promise<void> {
  const columns = params.columns?.trim() ?? '';
  const [firstLine = ''] = head.split('\n');
  const mayBeRule = /:(\s|$)|\\\s*$/.test(firstLine) && !firstLine.includes('->');
  if (columns === '' && mayBeRule && readMakeRules(text, graph)) return;
  if (columns === '') refuseForeign(text, GRAPH_ADVICE);
  // A few lines copied from the middle of a file.
  if (/^[^,\t]*(--+>|==+>|-\.+->| ---)/.test(firstLine))
    return (await import('./mermaid.ts')).readMermaid(text, graph);
  if (/^[^,\t]*(->|[→⟶]| -- )/.test(firstLine)) {
    const arrows = text.replace(/"(?:[^"\\]|\\.)*"?|[→⟶]/g, (part) =>
      part[0] === '"' ? part : '->',
    );
    checkArrows(arrows);
    return (await import('./dot.ts')).readDot(`digraph{${arrows}\n}`, graph, task);
  }
  checkRows(text, MOST_NODES + MOST_EDGES);
  if (/[,;|\t]/.test(head)) {
    const { readEdgeTable } = await import('./edge-table.ts');
    if (readEdgeTable(text, columns, graph)) return;
  }
  readPairs(text, columns === '1,2', graph);
}
