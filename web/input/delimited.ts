// Tables as people save them: any of the usual separators, with titles, comments and empty rows.
import Papa from 'papaparse';
import { InputError, quoted, unknownWord } from '../engine/errors.ts';
import { inSlices, type Task } from '../engine/task.ts';
import { checkLineLengths } from './limits.ts';

export interface Line {
  /** In the file, from 1. */
  number: number;
  /** Whether `number` counts the items of a list instead. */
  isItem?: boolean;
  /** Trimmed. */
  cells: string[];
}

export interface Delimited {
  /** Undefined for a file of one column. */
  separator: string | undefined;
  /** The header, if there is one, and the data. */
  lines: Line[];
  notes: string[];
}

/** As a separator, leaves each line whole. */
export const ONE_COLUMN = '\x1f';
const SEPARATORS = ['\t', ';', '|', ','];
const MOST_CELLS = 50_000_000;
const LONGEST_LINE = 2_000_000;
/** Characters to parse between two chances to pause. */
const STRETCH = 50_000;

/** Yields the share that is done. */
type Work<Result> = Generator<number, Result>;

interface Parsed {
  lines: Line[];
  /** The line on which a quote opens and is never closed, or 0. */
  unclosed: number;
  nextNumber: number;
}

function parse(text: string, separator: string, first = 1, preview = 0): Parsed {
  const { data, errors } = Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: '\n',
    preview,
  });
  const lines: Line[] = [];
  let [number, unclosed] = [first, 0];
  const broken = errors.find((error) => error.code === 'MissingQuotes')?.row;
  for (const [index, row] of data.entries()) {
    if (index === broken) unclosed = number;
    const cells = row.map((cell) => unquoted(cell.trim()));
    if (cells.some(Boolean)) lines.push({ number, cells });
    number += 1;
    for (const cell of row) if (cell.includes('\n')) number += cell.split('\n').length - 1;
  }
  return { lines, unclosed, nextNumber: number };
}

/** The parser leaves the quotes on a cell that has a space before them. */
function unquoted(cell: string): string {
  return cell.startsWith('"') ? cell.replace(/^"([^"]*)"$/, '$1') : cell;
}

function* parseAll(text: string, separator: string): Work<Line[]> {
  const all: Line[] = [];
  for (let [start, length, number] = [0, STRETCH, 1]; start < text.length; ) {
    const found = text.indexOf('\n', start + length);
    const end = found < 0 ? text.length : found;
    const { lines, unclosed, nextNumber } = parse(text.slice(start, end), separator, number);
    if (unclosed && found < 0)
      throw new InputError(`data, line ${unclosed}: a quote is never closed`);
    if (unclosed) {
      length *= 2; // the stretch ended inside a quoted cell
    } else {
      for (const line of lines) all.push(line);
      [start, length, number] = [end + 1, STRETCH, nextNumber];
    }
    yield start / text.length;
  }
  return all;
}

function filled({ cells }: Line): number {
  return cells.filter(Boolean).length;
}

/** The one that splits the most lines into the same number of cells. */
function findSeparator(text: string): string | undefined {
  let best: { separator: string | undefined; share: number } = { separator: undefined, share: 0.5 };
  const head = text.slice(0, 20 * STRETCH);
  for (const separator of SEPARATORS) {
    const widths = parse(head, separator, 1, 200).lines.map((line) => line.cells.length);
    const agreeing = (width: number): number => widths.filter((each) => each === width).length;
    const share = Math.max(0, ...widths.filter((width) => width > 1).map(agreeing)) / widths.length;
    // Commas come last and must do clearly better, since they also turn up inside numbers.
    const margin = best.separator === undefined ? 0 : 0.25;
    if (share >= best.share + margin) best = { separator, share };
  }
  return best.separator;
}

/** A Markdown fence becomes an empty line, which keeps the numbering. */
export const withoutFences = (text: string): string => text.replace(/^```\w*[ \t]*$/gm, '');

export const placeOf = ({ number, isItem }: Line): string =>
  `${isItem ? 'item' : 'line'} ${number}`;

export function skippedNote(what: string, lines: Line[]): string[] {
  const [first] = lines;
  if (!first) return [];
  const text = quoted(first.cells.filter(Boolean).join(' '));
  const more = lines.length > 1 ? `, and ${lines.length - 1} more` : '';
  return [`Left out as ${what}: ${placeOf(first)}, ${text}${more}.`];
}

function* reading(input: string, known?: string): Work<Delimited> {
  checkLineLengths(input, LONGEST_LINE);
  // Excel's own hint; the line stays, empty, to keep the numbering.
  const hint = /^"?sep=(.)"?(?=\n)/i.exec(input);
  const text = input.slice(hint?.[0].length ?? 0);
  const separator = hint?.[1] ?? known ?? findSeparator(text);
  const all = yield* parseAll(text, separator ?? ONE_COLUMN);

  const isComment = (line: Line): boolean => /^(#\s|#$|\/\/\s)/.test(line.cells[0] ?? '');
  // The line under the header of a table in Markdown.
  const isRule = ({ cells }: Line): boolean =>
    separator === '|' && /^[-:]*---[-:]*$/.test(cells.join(''));
  const lines = all.filter((line) => !isComment(line) && !isRule(line));
  // Columns that are empty throughout come from a trailing separator, or a table that starts at B.
  const used = new Set<number>();
  for (const { cells } of lines) {
    for (let column = 0; column < cells.length; column++) if (cells[column]) used.add(column);
  }
  if (used.size * lines.length > MOST_CELLS) {
    throw new InputError('data: a table is limited to 50,000,000 cells');
  }
  yield 1;
  const columns = [...used].sort((a, b) => a - b);
  for (const line of lines) {
    if (line.cells.length === columns.length && columns.at(-1) === columns.length - 1) continue;
    line.cells = columns.map((column) => line.cells[column] ?? '');
  }
  yield 1;

  const widest = Math.max(0, ...lines.slice(0, 200).map(filled));
  const first = lines.findIndex((line) => filled(line) * 2 > widest);
  const isWords = (line: Line): boolean => /\p{L}/u.test(line.cells.join(''));
  const above = lines.slice(0, Math.max(0, first));
  // Names straight above numbers are their header, even if there are too few of them.
  const [last, next] = [above.at(-1), lines[first]];
  if (last && next && filled(last) > 1 && !isWords(next) && !/ /.test(last.cells.join('')))
    above.pop();
  // So are names that leave out only the first column, which pandas fills with its row index.
  else if (last?.cells[0] === '' && filled(last) === columns.length - 1) above.pop();
  const titles = above.length <= 8 && above.every(isWords) ? lines.splice(0, above.length) : [];
  return {
    separator: columns.length > 1 ? separator : undefined,
    lines,
    notes: [...skippedNote('a title', titles), ...skippedNote('a comment', all.filter(isComment))],
  };
}

export function readDelimited(text: string): Delimited {
  const work = reading(text);
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

/** The same, without holding the page up. The separator is found unless it is given. */
export async function readDelimitedInSlices(
  text: string,
  task: Task,
  separator?: string,
): Promise<Delimited> {
  const work = reading(text, separator);
  let table: Delimited = { separator: undefined, lines: [], notes: [] };
  await inSlices(task, () => {
    const step = work.next();
    if (!step.done) return step.value;
    table = step.value;
    return undefined;
  });
  return table;
}

/** For matching a column's name whatever its case, spacing and punctuation. */
export function plainName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\-.]+/g, '');
}

/** The index of the column that a user named, or numbered from 1. */
export function findColumn(header: readonly string[], wanted: string): number {
  const named = header.findIndex((name) => plainName(name) === plainName(wanted));
  if (/^\d+$/.test(wanted) && Number(wanted) >= 1 && Number(wanted) <= header.length) {
    return Number(wanted) - 1;
  }
  if (named < 0) throw unknownWord('column', wanted, header);
  return named;
}
