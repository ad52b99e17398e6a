// Whether rows without a known header are edges. Any table has two columns; these signs tell a
// list of edges from the rest.
import { checkNames, looksLike } from '../foreign.ts';

export const GRAPH_ADVICE =
  'Give DOT, a Mermaid flowchart, tsort pairs, a CSV edge list, make rules, JSON adjacency lists ' +
  'or JSON passes';
const NAME_THEM = 'If two columns hold edges, name them, as in columns=1,2';
const LIST_THEM = 'Give a row for each edge: from,to';

export const isNumber = (cell: string): boolean => /^[-+]?[\d.,]+$/.test(cell);

interface Row {
  number: number;
  cells: string[];
}

/** Square and all noughts and ones, or with the same names along the top and down the side. */
function isMatrix(rows: Row[]): boolean {
  const [head = [], ...rest] = rows.slice(0, 2000).map(({ cells }) => cells);
  if (rest.length < 2 || head.length < rest.length || head.length > rest.length + 1) return false;
  const isBits = (cells: string[]): boolean =>
    cells.length === rows.length && cells.every((cell) => /^[01]$/.test(cell));
  const names = head.slice(-rest.length);
  const isRow = ([name, ...values]: string[], at: number): boolean =>
    name === names[at] &&
    values.length === names.length &&
    values.every((cell) => /^([\d.-]*|true|false|x)$/i.test(cell));
  const isLabelled = head[0] === '' || !names.some(isNumber);
  return [head, ...rest].every(isBits) || (isLabelled && rest.every(isRow));
}

/** `rows` includes the header, if `hasHeader`. Their first two cells would be the edges. */
export function checkEdges(rows: Row[], hasHeader: boolean): void {
  if (isMatrix(rows)) throw looksLike('an adjacency matrix', LIST_THEM);
  const edges = rows.slice(hasHeader ? 1 : 0);
  const sample = edges.slice(0, 200);
  const ends = sample.flatMap(({ number, cells }) =>
    cells.slice(0, 2).flatMap((text) => (text ? { number, text } : [])),
  );
  checkNames(ends, `${GRAPH_ADVICE}. ${NAME_THEM}`);

  const sources = new Set(edges.map(({ cells }) => cells[0]));
  const isNode = (cell: string): boolean => cell !== '' && sources.has(cell);
  if (sample.some(({ cells }) => cells.slice(2).some((cell) => !isNumber(cell) && isNode(cell)))) {
    throw looksLike('lists of neighbours', `${LIST_THEM}. ${NAME_THEM}`);
  }
  const isPoints = /^(x,y|lon\w*,lat\w*|lat\w*,lon\w*)(,|$)/i.test(rows[0]?.cells.join() ?? '');
  if (hasHeader && isPoints) throw looksLike('a table of points', `${GRAPH_ADVICE}. ${NAME_THEM}`);

  // Where one edge leads on to another, it is a graph. Else only bare pairs of one sort pass.
  if (edges.some(({ cells }) => isNode(cells[1] ?? ''))) return;
  const isPair = ({ cells: [from = '', to = '', weight = '', ...more] }: Row): boolean =>
    (to === '' || isNumber(from) === isNumber(to)) &&
    !(isNumber(to) && /\D/.test(from + to)) &&
    isNumber(weight || '0') &&
    !more.some(Boolean);
  if (hasHeader || sample.filter(isPair).length * 2 <= sample.length) {
    const kind = 'a table whose first two columns share no name, and so are no edges';
    throw looksLike(kind, `${GRAPH_ADVICE}. ${NAME_THEM}`);
  }
}
