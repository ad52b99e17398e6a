// A directed graph, in whichever format its text shows itself to be. Each format's code and
// library is loaded only when it is needed.
import { InputError } from '../../engine/errors.ts';
import { isRecord } from '../../engine/scenario.ts';
import { GraphBuilder, MOST_EDGES } from '../graph/builder.ts';
import { readFrameGraph } from '../graph/frame-graph.ts';
import { parseJson } from '../json.ts';
import { checkCount } from '../limits.ts';
import type { PlainContext, PlainReader } from '../reader.ts';

const LARGEST = 64_000_000;
const LARGEST_JSON = 8_000_000;
const MOST_STRINGS = 250_000;
const DOT = /^(strict\s+)?((di)?graph\s*([^\s{";]+\s*)?|digraph\b[^{\n]*)\{/i;
/** Comments and a quoted name, which may stand anywhere in DOT's heading. */
const DOT_ASIDE = /"(?:[^"\\]|\\.)*"|\/\*.*?\*\/|(?:\/\/|#)[^\n]*/gs;
const MERMAID = /^(flowchart|graph)(-\w+)?[ \t]*((TB|TD|BT|BR|LR|RL)\b|[<>^v]?[ \t]*[;\n])/i;
const OTHER_MERMAID = /^(\w+Diagram(-v2)?|gantt|mindmap|gitGraph)[ \t]*\n/;
const COMMENT = /\s+|\/\*.*?\*\/|%%\{.{0,4000}?\}%%|(?:\/\/|#|%%)[^\n]*/gsy;

/** What stands round a diagram is blanked, not cut, so that lines keep their numbers. */
function withoutWrapping(text: string, notes: string[]): string {
  const blank = (part: string): string => part.replace(/[^\n]+/g, '');
  const fenced =
    /^[ \t]*```[ \t]*(?:mermaid|dot|graphviz)\b.*\n/m.exec(text) ?? /^\s*```.*\n/.exec(text);
  let inner = text;
  if (fenced) {
    const start = fenced.index + fenced[0].length;
    const end = `${text}\`\`\``.indexOf('```', start);
    inner = blank(text.slice(0, start)) + text.slice(start, end);
    const around = text.slice(0, fenced.index) + text.slice(end + 3);
    if (around.trim() !== '') notes.push('Only the first diagram of the Markdown is read.');
  }
  return inner.replace(/^\s*---[ \t]*\n.*?\n[ \t]*---[ \t]*\n/s, blank);
}

const isNames = (list: unknown): boolean =>
  Array.isArray(list) && list.every((name) => typeof name === 'string' || typeof name === 'number');

const isAdjacency = (json: unknown): json is Record<string, unknown[]> =>
  isRecord(json) && Object.values(json).every(isNames) && Object.values(json).flat().length > 0;

async function readJson(text: string, graph: GraphBuilder): Promise<void> {
  if (text.length > LARGEST_JSON) throw new InputError('data: a graph in JSON is limited to 8 MB');
  checkCount(text, /"[^"]*"/g, MOST_STRINGS, 'names and keys');
  const json = parseJson(text);
  if (isAdjacency(json)) (await import('../graph/adjacency.ts')).readAdjacency(json, graph);
  else readFrameGraph(json, graph);
}

async function readInto(graph: GraphBuilder, text: string, context: PlainContext): Promise<void> {
  let start = 0;
  for (const [comment] of text.matchAll(COMMENT)) start += comment.length;
  const head = text.slice(start, start + 4000);
  if (/^(\{|\[\s*[{[\]"/])/.test(head)) return readJson(text, graph);
  checkCount(text, /[-=]>/g, MOST_EDGES, 'edges');
  // Both languages have the keyword graph, and a node in Mermaid may have braces.
  const isFlowchart = MERMAID.test(head) && head.includes('-->');
  if (!isFlowchart && DOT.test(head.replace(DOT_ASIDE, ' ')))
    return (await import('../graph/dot.ts')).readDot(text, graph, context.task);
  if (MERMAID.test(head)) return (await import('../graph/mermaid.ts')).readMermaid(text, graph);
  if (OTHER_MERMAID.test(head)) {
    throw new InputError("data: of Mermaid's diagrams, only a flowchart is a graph to sort");
  }
  return (await import('../graph/headless.ts')).readHeadless(text, head, graph, context);
}

const reader: PlainReader = {
  params: ['columns', 'undirected'],
  async read(text, context) {
    if (text.length > LARGEST) throw new InputError('data: a graph is limited to 64 MB');
    if (text.includes('\0')) throw new InputError('data: it is not text');
    if (text.trim() === '') throw new InputError('data: it is empty');
    const graph = new GraphBuilder(context.params.undirected === 'skip');
    try {
      await readInto(graph, withoutWrapping(text, graph.notes), context);
    } catch (error) {
      // A regular expression runs out of stack on a single word or label of several megabytes.
      if (error instanceof RangeError)
        throw new InputError('data: a name or label is far too long');
      throw error;
    }
    graph.noteSkipped();
    return { rows: graph.rows(), notes: graph.notes };
  },
  async layOut(request) {
    return (await import('../graph/layered.ts')).layOutInLayers(request);
  },
};

export default reader;
