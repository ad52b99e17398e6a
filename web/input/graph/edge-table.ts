// An edge list as CSV or TSV: a row for each edge, with or without a header.
import { InputError, quoted } from '../../engine/errors.ts';
import { findColumn, type Line, plainName, readDelimited, skippedNote } from '../delimited.ts';
import { type GraphBuilder, undirected } from './builder.ts';
import { checkEdges, isNumber } from './edge-signs.ts';

const NEEDS =
  /^(dependson|dependency|dependencies|deps?|needs|requires|prerequisites?|predecessors?)$/;
const FROM =
  /^(from|source|src|start|origin|tail|before|parent|caller)(node)?(id|name)?$|^node(1|a)$/;
const TO =
  /^(to|target|dst|dest|destination|end|head|after|child|callee|successor)(node)?(id|name)?$|^node(2|b)$/;
const NOTHING = /^([-–—]+|none|null|nil|n\/a)$/i;

interface Columns {
  from: number;
  to: number;
  hasHeader: boolean;
}

function namedColumns({ cells }: Line): Columns | undefined {
  const find = (pattern: RegExp): number =>
    cells.findIndex((cell) => pattern.test(plainName(cell)));
  // What a row depends on comes before it, whatever the other column is called.
  const needs = find(NEEDS);
  if (needs >= 0) return { from: needs, to: needs === 0 ? 1 : 0, hasHeader: true };
  const [from, to] = [find(FROM), find(TO)];
  const isEdge = /^start,end$/i.test(cells.join());
  return from >= 0 && to >= 0 && !isEdge ? { from, to, hasHeader: true } : undefined;
}

function chooseColumns(first: Line, rest: Line[], wanted: string): Columns {
  const named = namedColumns(first);
  const overNumbers = (cell: string, column: number): boolean =>
    cell !== '' &&
    !isNumber(cell) &&
    rest.every(({ cells }) => isNumber(cells[column] || '0')) &&
    rest.some(({ cells }) => cells[column]);
  const hasHeader = named !== undefined || (rest.length > 1 && first.cells.some(overNumbers));
  if (wanted === '' && !named) checkEdges([first, ...rest], hasHeader);
  if (wanted === '') return named ?? { from: 0, to: 1, hasHeader };
  const names = wanted.split(',').map((name) => name.trim());
  const [from, to] = names.map((name) => findColumn(first.cells, name));
  if (from === undefined || to === undefined || names.length > 2) {
    throw new InputError('columns: give two, as in columns=from,to');
  }
  return { from, to, hasHeader: hasHeader || !names.every((name) => /^\d+$/.test(name)) };
}

/** False, with nothing read, if the text is no table. */
export function readEdgeTable(text: string, wanted: string, graph: GraphBuilder): boolean {
  const { separator, lines, notes } = readDelimited(text);
  // A title can fill as many cells as a row of two columns does.
  const titles = lines.splice(0, Math.max(0, lines.slice(0, 8).findIndex(namedColumns)));
  const [first, ...rest] = lines;
  if (separator === undefined || !first) return false;
  const { from, to, hasHeader } = chooseColumns(first, rest, wanted);
  graph.notes.push(...notes, ...skippedNote('a title', titles));
  const title = (column: number): string =>
    hasHeader ? quoted(first.cells[column] ?? '') : `${column + 1}`;
  if (wanted === '') {
    const guess = hasHeader
      ? ''
      : `No header was recognised, so line ${first.number} is an edge too. `;
    graph.notes.push(
      `${guess}Edges lead from column ${title(from)} to column ${title(to)}; the param "columns" picks others.`,
    );
  }
  const kind = hasHeader ? first.cells.findIndex((cell) => plainName(cell) === 'type') : -1;
  // In a column of dependencies, a cell may list several.
  const isList = hasHeader && NEEDS.test(plainName(first.cells[from] ?? ''));
  const endless: Line[] = [];
  const rows = hasHeader ? rest : lines;
  if (rows.length === 0) throw new InputError('data: it holds a header, but no edges');
  const last = rows.at(-1)?.cells ?? [];
  if (/^(grand )?(total|sum):?$/i.test(last[0] ?? '') && !(last[from] && last[to])) {
    graph.notes.push(...skippedNote('a total', rows.splice(-1)));
  }
  // Unless a row is about a node of that name, "none" in a list of dependencies means none.
  const targets = new Set(isList ? rows.map(({ cells }) => cells[to]) : []);
  const placeholders = new Set<string>();
  for (const line of rows) {
    const [source = '', target = ''] = [line.cells[from], line.cells[to]];
    const isNothing = isList && NOTHING.test(source) && !targets.has(source);
    if (isNothing) placeholders.add(quoted(source));
    const listed = isList ? source.split(/\s*[,;]\s*/) : [source];
    const sources = isNothing ? [] : listed.filter(Boolean);
    const starts = sources.map((name) => graph.node(name));
    const end = target === '' ? undefined : graph.node(target);
    if (line.cells[kind]?.toLowerCase() === 'undirected') {
      const place = `data, line ${line.number}`;
      graph.skipUndirected(() => undirected(place, 'its type is Undirected', 'Make it Directed.'));
    } else if (end !== undefined) {
      for (const start of starts) graph.edge(start, end);
    }
    if (end === undefined && starts.length === 0) endless.push(line);
  }
  graph.notes.push(...skippedNote('naming no node', endless));
  if (placeholders.size > 0)
    graph.notes.push(`Taken to mean no dependency: ${[...placeholders].join(', ')}.`);
  const blank = isList
    ? undefined
    : rows
        .flatMap(({ cells }) => [cells[from], cells[to]])
        .find((cell) => NOTHING.test(cell ?? ''));
  if (blank)
    graph.notes.push(`${quoted(blank)} is read as a node. For no node, leave the cell empty.`);
  graph.noteLookalikes();
  return true;
}
