// Points and boxes, from a table, a mesh or JSON. Gives rows of: the lower corner's x, y and z, the
// upper corner's, and a label. Cells that are not needed are empty or left off.
import { InputError, quoted } from '../../engine/errors.ts';
import type { Row } from '../../engine/table.ts';
import { inSlices, partOf, type Task } from '../../engine/task.ts';
import {
  type Delimited,
  type Line,
  placeOf,
  readDelimitedInSlices,
  skippedNote,
  withoutFences,
} from '../delimited.ts';
import { refuseForeign } from '../foreign.ts';
import { checkRows } from '../limits.ts';
import { NumberStyle } from '../numbers.ts';
import {
  bareNumber,
  type Columns,
  findColumns,
  findLabels,
  headingLines,
} from '../point-columns.ts';
import { pointFormatOf } from '../points/signs.ts';
import { MOST_ITEMS, POINTS_ADVICE, type PointTable } from '../points/table.ts';
import type { PlainReader } from '../reader.ts';

const MOST_COLUMNS = 16_384;
const FURTHEST = 1e15;
const LONGEST_LABEL = 80;
const BLANK = /^(|-|–|—|\?|na|n\/a|#n\/a|nan|null|none)$/i;
const SUMMARY = /^((grand |sub)?totals?|sum|summe|gesamt|totale|mean|average|итого|合計|合计):?$/i;

async function delimitedIn(text: string, task: Task): Promise<Delimited> {
  // A single column may be several with spaces between them, as in gnuplot's and .xyz files.
  const spaced = (): Promise<Delimited> =>
    readDelimitedInSlices(text.replace(/(?<=[^\s#/]) +(?=\S)/g, '\t'), task);
  if (/^ *-?\d+,\d+ +-?\d+,\d+ *$/m.test(text.slice(0, 10_000))) return spaced();
  const table = await readDelimitedInSlices(text, task);
  return table.separator === undefined ? spaced() : table;
}

async function tableIn(
  text: string,
  wanted: string[],
  dimensions: number,
  task: Task,
): Promise<PointTable> {
  const format = pointFormatOf(text);
  if (format === 'obj') return (await import('../points/mesh.ts')).readObj(text, task);
  if (format === 'ply') return (await import('../points/mesh.ts')).readPly(text, task);
  if (format) return (await import('../points/json.ts')).readJsonPoints(text);
  if (wanted.length === 0) refuseForeign(text, POINTS_ADVICE);
  checkRows(text, MOST_ITEMS);
  const { lines, separator, notes } = await delimitedIn(text, task);
  if ((lines[0]?.cells.length ?? 0) > MOST_COLUMNS)
    throw new InputError('data: the limit is 16,384 columns');

  const heading = lines.splice(0, headingLines(lines, wanted, dimensions));
  const header = heading.pop()?.cells;
  notes.push(...skippedNote('a title', heading));
  if (!lines[0]) throw new InputError('data: it holds no points');
  const width = header?.findLastIndex(Boolean) ?? lines[0].cells.length;
  const long = lines.find(({ cells }) => cells.findLastIndex(Boolean) > width);
  if (long && separator === ',') {
    throw new InputError(
      `data, line ${long.number}: it has more cells than the header. ` +
        'Put quotes round any cell that holds a comma',
    );
  }
  return { header, lines, separator, notes };
}

function forEachLine(lines: Line[], task: Task, visit: (line: Line) => void): Promise<void> {
  let done = 0;
  return inSlices(task, () => {
    for (const line of lines.slice(done, done + 500)) visit(line);
    done += 500;
    return done < lines.length ? done / lines.length : undefined;
  });
}

function rowReader(header: string[], columns: Columns, style: NumberStyle): (line: Line) => Row {
  const refusal = (line: Line, column: number, why: string): InputError =>
    new InputError(
      `data, ${placeOf(line)}, column ${quoted(header[column] ?? '')}: ` +
        `${quoted(line.cells[column] ?? '')} ${why}`,
    );
  const numberAt = (line: Line, column: number): number => {
    const value = style.read(bareNumber(line.cells[column] ?? ''));
    if (value === undefined) throw refusal(line, column, 'is not a number');
    if (value === 'ambiguous') {
      const advice = 'Write it without a separator, or with more or fewer than three decimals';
      throw refusal(line, column, `could be a fraction or thousands. ${advice}`);
    }
    if (Math.abs(value) > FURTHEST) throw refusal(line, column, 'is beyond the limit of ±1e15');
    return value;
  };
  const label = findLabels(header);

  return (line) => {
    const row: (string | number)[] = ['', '', '', '', '', '', ''];
    for (const [axis, column] of columns.corner.entries()) {
      const start = numberAt(line, column);
      row[axis] = start;
      const extent = columns.extent[axis];
      if (extent === undefined || BLANK.test(line.cells[extent] ?? '')) continue;
      const end = numberAt(line, extent) + (columns.extentIsCorner ? 0 : start);
      if (end < start && !columns.extentIsCorner) throw refusal(line, extent, 'is a negative size');
      if (end > FURTHEST) throw refusal(line, extent, 'takes the box beyond the limit of ±1e15');
      row[axis] = Math.min(start, end);
      row[axis + 3] = Math.max(start, end);
    }
    const name = (line.cells[label] ?? '').normalize('NFC');
    row[6] = name.length > LONGEST_LABEL ? [...name].slice(0, LONGEST_LABEL).join('') : name;
    while (row.at(-1) === '') row.pop();
    return row;
  };
}

const reader: PlainReader = {
  params: ['columns', 'dimensions'],
  async read(text, { params, task }) {
    const dimensions = Number(params.dimensions ?? 2);
    const wanted = (params.columns ?? '').split(',').flatMap((name) => name.trim() || []);
    const table = await tableIn(withoutFences(text), wanted, dimensions, partOf(task, 0, 3));
    const { header: given, lines, separator, notes } = table;
    const header = (given ?? lines[0]?.cells ?? []).map((_, at) => given?.[at] || `${at + 1}`);

    const columns = findColumns(header, table, wanted, dimensions);
    const used = [...columns.corner, ...columns.extent];
    if (wanted.length === 0 && (!given || used.length < header.length)) {
      const what = columns.extent.length > 0 ? 'Boxes' : 'Points';
      const list = used.map((column) => quoted(header[column] ?? '')).join(', ');
      notes.push(`${what} come from the columns ${list}; the param "columns" picks others.`);
    }
    if (lines.length > 1 && SUMMARY.test(lines.at(-1)?.cells.find(Boolean) ?? '')) {
      notes.push(...skippedNote('a summary', lines.splice(-1)));
    }

    const style = new NumberStyle(separator);
    const [repeats, placeless, items]: [Line[], Line[], Line[]] = [[], [], []];
    await forEachLine(lines, partOf(task, 1, 3), (line) => {
      const { cells } = line;
      if (columns.corner.some((column) => BLANK.test(cells[column] ?? ''))) {
        placeless.push(line);
      } else if (given && columns.corner.every((column) => cells[column] === given[column])) {
        repeats.push(line);
      } else {
        items.push(line);
        for (const column of used) style.learnFrom(bareNumber(cells[column] ?? ''));
      }
    });
    notes.push(...skippedNote('a repeat of the header', repeats));
    notes.push(...skippedNote('having no coordinates', placeless));
    if (items.length === 0) throw new InputError('data: no row has all of its coordinates');

    const rows: Row[] = [];
    const rowOf = rowReader(header, columns, style);
    await forEachLine(items, partOf(task, 2, 3), (line) => rows.push(rowOf(line)));
    return { rows, notes };
  },
};

export default reader;
