// Keys for a hash table: one a line, or a column of a table.
import { InputError, quoted } from '../../engine/errors.ts';
import {
  findColumn,
  type Line,
  ONE_COLUMN,
  plainName,
  readDelimitedInSlices,
  skippedNote,
  withoutFences,
} from '../delimited.ts';
import { checkNames, refuseForeign } from '../foreign.ts';
import { checkRows } from '../limits.ts';
import type { PlainReader } from '../reader.ts';

const MOST_KEYS = 1_000_000;
const LONGEST_KEY = 200;
const ADVICE =
  'Give one key a line, or a column of a CSV file. If these are keys after all, set column=1';
const KEY_NAMES = ['key', 'keys', 'id', 'ids'];
// Among several columns these mark a header; alone on a line they could be keys.
const COLUMN_NAMES = [...KEY_NAMES, 'name', 'word', 'words', 'value'];
const GROUPED = /^[-−+]?\d{1,3}(?:([,'’ \u00a0\u202f])\d{3})(?:\1\d{3})*$/;

const isNumeric = (cell: string): boolean =>
  /^[-−+]?\d[\d.,'’ \u00a0\u202f]*(e[-+]?\d+)?$/i.test(cell);

/** A whole number as a spreadsheet may spell it (+7, 7.0, 1,000), in its usual spelling. */
function wholeNumber(cell: string): string | undefined {
  const bare = cell.replace(/[.,]0{1,2}$/, '');
  const digits = GROUPED.test(bare) ? bare.replace(/[^-−\d]/g, '') : bare;
  return /^[-−+]?\d+$/.test(digits) ? digits.replace('−', '-').replace('+', '') : undefined;
}

/** Whether the file is a list of numbers such as 1,000, whose commas separate no cells. */
function hasThousands(text: string, wanted: string): boolean {
  const lines = text
    .slice(0, 10_000)
    .split('\n')
    .filter((line) => /\d/.test(line));
  if (text.length > 10_000) lines.pop();
  const numbers = lines.map((line) => line.trim()).filter((line) => !/^[\p{L}#][^,]*$/u.test(line));
  const hasHeader = /^[^\d#\n]*,/m.test(text.slice(0, 2000));
  const isNumber = (line: string): boolean => /^[-−+]?(\d+|[1-9]\d{0,2}(,\d{3})+)$/.test(line);
  if (hasHeader || !numbers.every(isNumber)) return false;
  const widths = new Set(numbers.map((line) => line.split(',').length));
  if (widths.size > 1 || numbers.some((line) => line.includes(',0'))) return true;
  if (numbers.length < 2 || widths.has(1) || wanted !== '') return false;
  throw new InputError(
    `data: ${quoted(numbers[0] ?? '')} could be one number or a row of cells. ` +
      'Write numbers without commas, or set column=1',
  );
}

/** How many lines stand above the keys. */
function headingLines(lines: Line[], wanted: string): number {
  const wide = (lines[0]?.cells.length ?? 0) > 1;
  const byName = !/^\d*$/.test(wanted);
  const names = byName ? [plainName(wanted)] : wide ? COLUMN_NAMES : KEY_NAMES;
  const named = lines
    .slice(0, 4)
    .findIndex(({ cells }) => cells.some((cell) => names.includes(plainName(cell))));
  // Above a header stand titles, or names that span several columns and so leave gaps.
  const above = lines[named - 1]?.cells ?? [];
  const isTitle = wide ? above.includes('') && !above.some(isNumeric) : above[0]?.includes(' ');
  if (named === 0 || (named > 0 && (isTitle || byName))) return named + 1;
  if (byName) return 1;
  const [first, ...rest] = lines;
  const wordOverNumbers = (cell: string, column: number): boolean =>
    !isNumeric(cell) &&
    rest.length > 1 &&
    rest.every((line) => isNumeric(line.cells[column] || '0'));
  return first?.cells.some(wordOverNumbers) ? 1 : 0;
}

/** Whether a table's last row sums up the others, as a word under a column of numbers does. */
function endsInSummary(lines: Line[], column: number): boolean {
  const last = lines.at(-1)?.cells ?? [];
  if (lines.length < 3 || last.length < 2 || isNumeric(last[column] ?? '')) return false;
  if (/^(grand )?totals?:?$/i.test(last[0] ?? '')) return true;
  return lines.slice(0, -1).every(({ cells }) => isNumeric(cells[column] ?? ''));
}

/** The lines that hold a key, and the column that it is in. Adds to `notes` what is left out. */
function findKeys(all: Line[], wanted: string, notes: string[]): { lines: Line[]; column: number } {
  let lines = all;
  const [only] = lines;
  const isHeader = only?.cells.some((cell) => KEY_NAMES.includes(plainName(cell)));
  if (only && lines.length === 1 && wanted === '' && only.cells.length > 1 && !isHeader) {
    lines = only.cells.map((cell) => ({ number: only.number, cells: [cell] }));
    notes.push('The file has one line, so each of its cells is a key.');
  }
  const heading = lines.splice(0, headingLines(lines, wanted));
  if (lines.length === 0) throw new InputError('data: it holds no keys');
  const header = heading.at(-1)?.cells ?? lines[0]?.cells.map((_, index) => `${index + 1}`) ?? [];
  const guessed = header.findIndex((name) => KEY_NAMES.includes(plainName(name)));
  // pandas and R leave the column of their row index without a name.
  const first = header[0] === '' ? 1 : 0;
  const column = wanted === '' ? (guessed < 0 ? first : guessed) : findColumn(header, wanted);
  const name = quoted(header[column] ?? '');
  notes.push(...skippedNote('a header', heading));
  if (wanted === '' && header.length > 1) {
    notes.push(`The keys are column ${name}; the param "column" picks another.`);
  }
  const keyless = lines.filter((line) => !line.cells[column]);
  notes.push(...skippedNote('having no key', keyless));
  lines = lines.filter((line) => line.cells[column]);
  if (lines.length === 0) throw new InputError(`data: column ${name} is empty`);
  if (endsInSummary(lines, column)) notes.push(...skippedNote('a summary', lines.splice(-1)));
  if (wanted === '' && guessed < 0) {
    const sample = lines.slice(0, 200);
    checkNames(
      sample.map(({ number, cells }) => ({ number, text: cells[column] ?? '' })),
      ADVICE,
    );
  }
  return { lines, column };
}

const reader: PlainReader = {
  params: ['column'],
  async read(text, { params, task }) {
    checkRows(text, MOST_KEYS);
    const wanted = params.column?.trim() ?? '';
    const bare = withoutFences(text);
    if (wanted === '') refuseForeign(bare, ADVICE);
    const separator = hasThousands(bare, wanted) ? ONE_COLUMN : undefined;
    const table = await readDelimitedInSlices(bare, task, separator);
    const notes = [...table.notes];
    const { lines, column } = findKeys(table.lines, wanted, notes);
    if (lines.length > MOST_KEYS) throw new InputError('data: it holds more than 1,000,000 keys');
    const keys = lines.map((line) => (line.cells[column] ?? '').normalize('NFC'));
    const encoder = new TextEncoder();
    const long = keys.findIndex(
      (key) => key.length > 60 && encoder.encode(key).length > LONGEST_KEY,
    );
    if (long >= 0) {
      throw new InputError(
        `data, line ${lines[long]?.number}: a key is limited to ${LONGEST_KEY} bytes`,
      );
    }
    const numbers = keys.map(wholeNumber);
    const allNumbers = numbers.every((number) => number !== undefined);
    const odd = keys.findIndex((key, index) => numbers[index] === undefined && isNumeric(key));
    if (odd >= 0) {
      notes.push(
        `Line ${lines[odd]?.number}, ${quoted(keys[odd] ?? '')}, is no whole number, so it is a word.`,
      );
    }
    return { rows: (allNumbers ? numbers : keys).map((key) => [key]), notes };
  },
};

export default reader;
