// A snapshot's profile as lines of text in columns.
import type { ProfileCounts, ProfiledObject, ProfilePart, Snapshot } from '../engine/types.ts';
import { withCommas } from '../engine/wording.ts';

export interface SourceFiles {
  pathOf(file: string): string;
  textOf(file: string): string;
}

const LONGEST_TEXT = 72;
const LONGEST_NAME = 40;
const USED = '"used" is the share of the fetched bytes that was touched before it left the cache.';

export function percent(part: number, whole: number, decimals = 0): string {
  return whole > 0 ? `${((100 * part) / whole).toFixed(decimals)} %` : '-';
}

function shortened(text: string): string {
  const letters = [...text.trim().replace(/\s+/g, ' ')];
  return letters.slice(0, LONGEST_TEXT).join('') + (letters.length > LONGEST_TEXT ? '…' : '');
}

/** A long name loses its scopes, since its end tells the most. */
function shortName(name: string): string {
  return shortened(name.length > LONGEST_NAME ? name.replace(/^.*::(?=[^<>]+$)/, '…') : name);
}

/** A long one loses its template arguments, which would push its own name out of sight. */
function shortFunction(name: string): string {
  let short = name;
  for (let before = ''; short !== before && name.length > LONGEST_TEXT; ) {
    [before, short] = [short, short.replace(/(?<!operator)<[^<>]*>/g, '‹›')];
  }
  return shortened(short.replaceAll('‹›', '<…>'));
}

/** The last two columns are words, and the others numbers. */
function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const padded = (cell: string, column: number): string =>
    column < widths.length - 2
      ? cell.padStart(widths[column] ?? 0)
      : cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

function sumOf(entries: ProfileCounts[]): ProfileCounts {
  const sum = (key: keyof ProfileCounts): number =>
    entries.reduce((total, entry) => total + entry[key], 0);
  return { misses: sum('misses'), accesses: sum('accesses') };
}

/** The first `most` entries, and the others summed up as one. */
function leading<Entry extends ProfileCounts>(
  entries: Entry[],
  most: number,
  rowsOf: (entry: Entry) => string[][],
  restOf: (counts: ProfileCounts, more: string) => string[],
): string[][] {
  const rest = entries.length > most + 1 ? entries.slice(most) : [];
  const rows = entries.slice(0, entries.length - rest.length).flatMap(rowsOf);
  if (rest.length === 0) return rows;
  return [...rows, restOf(sumOf(rest), `${withCommas(rest.length)} more`)];
}

/** Each table has `most` entries, and an object half as many fields. */
export function profileTables(
  { profile, cache }: Snapshot,
  files: SourceFiles,
  most: number,
): string[] {
  const { lines = [], objects = [], functions } = profile ?? {};
  if (!functions && lines.length + objects.length === 0)
    return ['Only the heap, globals and local arrays go through the cache.'];
  const figures = ({ misses, accesses }: ProfileCounts): string[] => [
    withCommas(misses),
    percent(misses, cache.levels[0].misses),
    withCommas(accesses),
  ];
  const texts = new Map<string, string[]>();
  const textOf = (file: string, line: number): string => {
    if (!texts.has(file)) texts.set(file, files.textOf(file).split('\n'));
    return shortened(texts.get(file)?.[line - 1] ?? '');
  };
  const byLine = leading(
    lines,
    most,
    ({ file, line, ...counts }) => [
      [...figures(counts), `${files.pathOf(file)}:${line}`, textOf(file, line)],
    ],
    (counts, more) => [...figures(counts), `${more} lines`],
  );

  const partRow = (part: ProfilePart, name: string, kind: string): string[] => [
    ...figures(part),
    ...[percent(part.bytesUsed, part.bytesFetched), shortName(name), shortened(kind)],
  ];
  const indented = (row: string[]): string[] => row.with(4, `  ${row[4]}`);
  const breakdown = (parts: ProfilePart[], kind: string): string[][] =>
    leading(
      parts,
      Math.ceil(most / 2),
      (part) => [partRow(part, part.name, kind)],
      (counts, more) => [...figures(counts), '', `${more} ${kind}s`],
    ).map(indented);
  const objectRows = (object: ProfiledObject): string[][] => [
    partRow(object, object.name, object.type),
    ...(object.parts.length > 1 ? breakdown(object.parts, 'part') : []),
    ...breakdown(object.fields, 'field'),
  ];
  const byObject = leading(objects, most, objectRows, (counts, more) => [
    ...figures(counts),
    ...['', `${more} objects`],
  ]);

  const counts = ['misses', 'share', 'accesses'];
  if (functions) {
    const byFunction = leading(
      functions,
      most,
      (each) => [[...figures(each), shortFunction(each.name)]],
      (rest, more) => [...figures(rest), `${more} functions`],
    );
    const table = (heads: string[], rows: string[][], all: ProfileCounts[], others: string[]) => {
      const [total, listed] = [cache.levels[0], sumOf(all)];
      const left = {
        misses: total.misses - listed.misses,
        accesses: total.accesses - listed.accesses,
      };
      const last = left.accesses > 0 ? [[...figures(left), ...others]] : [];
      return all.length > 0 ? ['', ...aligned([[...counts, ...heads, ''], ...rows, ...last])] : [];
    };
    return [
      ...table(['line'], byLine, lines, ['(not yours)']),
      ...table(['function'], byFunction, functions, ['(libraries and start-up)']),
      ...table(['used', 'global'], byObject, objects, ['', '(heap, stack and others)']),
      ...(objects.length > 0 ? ['', USED] : []),
    ];
  }
  return [
    ...['', ...aligned([[...counts, 'line', ''], ...byLine])],
    ...['', ...aligned([[...counts, 'used', 'object', ''], ...byObject])],
    '',
    USED,
    'Parts and fields are two ways of dividing the same object.',
  ];
}
