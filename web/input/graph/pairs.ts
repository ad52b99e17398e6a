// What tsort reads: names between spaces, two for each edge. A name twice is just a node.
import { InputError, quoted } from '../../engine/errors.ts';
import { checkNames } from '../foreign.ts';
import { checkCount } from '../limits.ts';
import { type GraphBuilder, MOST_EDGES, MOST_NODES } from './builder.ts';
import { checkEdges, GRAPH_ADVICE } from './edge-signs.ts';

const HEADER = /^(from to|source target|src dst|before after)( weight)?$/i;
/** Punctuation by itself, or at the end of a word. */
const NO_NAME = /^(?!\.\.?$|\/$)[\p{P}\p{Sm}─-╿]+$|[^:][:,;]$|\p{L}[.!?]$/u;
const PAIR_THEM = 'To pair the words up as they come, set columns=1,2';

interface Line {
  number: number;
  cells: string[];
}

function noPair({ number, cells }: Line, advice = ''): InputError {
  const line = `line ${number}, ${quoted(cells.join(' '))}`;
  return new InputError(`data, ${line}: this is no pair of names. ${GRAPH_ADVICE}${advice}`);
}

/** Pairs may run on over lines, but so does prose. In a graph, names come up again. */
function checkRunOn(lines: Line[], names: string[], odd: Line): void {
  const width = odd.cells.length;
  const isTable =
    width > 1 && width % 2 === 1 && lines.every(({ cells }) => cells.length === width);
  const repeats = names.length - new Set(names).size;
  const isRunOn = names.length % 2 === 0 && !isTable && repeats * 6 >= names.length;
  if (isRunOn && !names.some((name) => NO_NAME.test(name))) return;
  const texts = lines.slice(0, 200).map(({ number, cells }) => ({ number, text: cells.join(' ') }));
  checkNames(texts, GRAPH_ADVICE);
  if (lines.length > 2) checkEdges(lines, false);
  throw noPair(odd, names.length % 2 === 0 ? `. ${PAIR_THEM}` : '');
}

/** If `isSure`, the user has said that these are edges. */
export function readPairs(text: string, isSure: boolean, graph: GraphBuilder): void {
  checkCount(text, /\S+/g, 3 * (MOST_NODES + MOST_EDGES), 'words');
  const all = text
    .split('\n')
    .map((line, index): Line => ({ number: index + 1, cells: line.match(/\S+/g) ?? [] }))
    .filter(({ cells }) => cells.length > 0);
  const lines = all.filter(({ cells }) => !/^(#|\/\/$)/.test(cells[0] ?? ''));
  if (lines.length < all.length)
    graph.notes.push(`Comments left out: ${all.length - lines.length}.`);
  const hasHeader = HEADER.test(lines[0]?.cells.join(' ') ?? '');
  if (hasHeader) graph.notes.push(`Left out as a header: line ${lines.shift()?.number}.`);
  if (lines.length === 0) throw new InputError(`data: it holds no edges. ${GRAPH_ADVICE}`);
  const weighted = lines.every(
    ({ cells }) => cells.length === 3 && Number.isFinite(Number(cells[2])),
  );
  if (weighted)
    graph.notes.push('The number at the end of each line is taken as a weight, and ignored.');
  const names = lines.flatMap(({ cells }) => (weighted ? cells.slice(0, 2) : cells));
  const odd = weighted ? undefined : lines.find(({ cells }) => cells.length !== 2);
  if (odd) {
    if (!isSure || names.length % 2 !== 0) checkRunOn(lines, names, odd);
    const from = `line ${odd.number}, ${quoted(odd.cells.join(' '))}`;
    graph.notes.push(`Names are paired up across lines, as tsort does it, from ${from}.`);
  } else if (!isSure && !hasHeader) {
    const unnamed = lines.filter(({ cells }) => cells.some((name) => NO_NAME.test(name)));
    if (unnamed[0] && unnamed.length * 2 > lines.length) throw noPair(unnamed[0], `. ${PAIR_THEM}`);
    checkEdges(lines, false);
  }
  for (let index = 0; index < names.length; index += 2) {
    const [from, to] = [graph.node(names[index] ?? ''), graph.node(names[index + 1] ?? '')];
    if (from !== to) graph.edge(from, to);
  }
}
