// Which columns of a table hold the coordinates of points or boxes.
import { InputError, quoted } from '../engine/errors.ts';
import { findColumn, type Line, placeOf, plainName } from './delimited.ts';
import { checkNames, looksLike } from './foreign.ts';
import { isNumber } from './numbers.ts';
import { POINTS_ADVICE, type PointTable } from './points/table.ts';

const names = (list: string): string[] => list.split(' ');
// Each of these lists the names along x, y and z.
const PLAIN_AXES = ['x', 'y', 'z'].map((a) => [
  a,
  `pos${a}`,
  `${a}pos`,
  `position${a}`,
  `${a}coord`,
]);
const MAP_AXES = [
  names(
    'lon long lng longitude longitud longitudine längengrad länge долгота 经度 経度 경도 easting',
  ),
  names('lat latitude latitud latitudine breitengrad breite широта 纬度 緯度 위도 northing'),
  names('z alt altitude elevation ele height'),
];
const LOWER = ['x', 'y', 'z'].map((a) => [`${a}min`, `min${a}`, `${a}0`, `${a}1`]);
const UPPER = ['x', 'y', 'z'].map((a) => [`${a}max`, `max${a}`, `${a}2`, `${a}1`]);
const SIZES = [names('w width'), names('h height'), names('d depth')];
const LABELS = names('name label title city place');
const WKT = /^(SRID=\d+;)?(MULTI)?(POINT|LINESTRING|POLYGON)\s*[ZM]*\s*\(/i;

/** Which columns hold what, along each axis. */
export interface Columns {
  corner: number[];
  /** Empty for points. */
  extent: number[];
  extentIsCorner?: boolean;
}

/** Without a unit, as in "x (m)". */
const bareName = (cell: string): string =>
  plainName(cell.slice(0, 200).replace(/^#|\s*[([].*[)\]]$/g, ''));
/** A number without a degree sign, and with a point of the compass as its sign. */
export const bareNumber = (cell: string): string =>
  /\d$/.test(cell)
    ? cell
    : cell.replace(/^([\d.,]+)\s*°?\s*[SW]$/i, '-$1').replace(/(?<=\d)\s*°?\s*[NE]?$/i, '');
const holdsNumber = (cell: string | undefined): boolean => isNumber(bareNumber(cell ?? ''));

/** Columns for x and y, and for z if there is one; else none. */
function findAxes(header: string[], axes: string[][], taken: number[] = []): number[] {
  const bare = header.map((cell, column) => (taken.includes(column) ? '' : bareName(cell)));
  const found = axes.map((known) =>
    bare.indexOf(known.find((name) => bare.includes(name)) ?? '\0'),
  );
  return found.slice(0, 2).includes(-1) ? [] : found.filter((column) => column >= 0);
}

function columnsByName(header: string[], dimensions: number): Columns | undefined {
  for (const axes of [PLAIN_AXES, MAP_AXES, LOWER]) {
    const corner = findAxes(header, axes.slice(0, dimensions));
    if (corner.length === 0) continue;
    const upper = axes === LOWER ? findAxes(header, UPPER.slice(0, dimensions), corner) : [];
    if (upper.length > 0) return { corner, extent: upper, extentIsCorner: true };
    return { corner, extent: findAxes(header, SIZES.slice(0, dimensions), corner) };
  }
  return undefined;
}

/** Columns in the order of the op `insert`: X Y, X Y Z, X Y W H or X Y Z W H D. */
function inOpOrder(columns: number[], dimensions: number): Columns {
  const axes = columns.length % 3 === 0 ? 3 : 2;
  return {
    corner: columns.slice(0, Math.min(axes, dimensions)),
    extent: columns.slice(axes, axes + dimensions),
  };
}

function columnsAsAsked(header: string[], wanted: string[], dimensions: number): Columns {
  if (![2, 3, 4, 6].includes(wanted.length)) {
    throw new InputError('columns: name them as x,y or x,y,z, or for boxes x,y,w,h or x,y,z,w,h,d');
  }
  const columns = wanted.map((name) => findColumn(header, name));
  return inOpOrder(columns, dimensions);
}

/**
 * Whether the last three of six numbers are red, green and blue, as in a scanner's .xyz file. As
 * sizes, they would make every box larger than the whole cloud.
 */
function endInColours(sample: Line[], columns: number[]): boolean {
  const valuesIn = (some: number[]): number[] =>
    sample.flatMap(({ cells }) => some.map((column) => Number(cells[column]?.replace(',', '.'))));
  const bytes = valuesIn(columns.slice(3));
  if (!bytes.every((value) => Number.isInteger(value) && value >= 0 && value < 256)) return false;
  const axes = columns.slice(0, 3).map((column) => valuesIn([column]));
  const span = Math.max(...axes.map((values) => Math.max(...values) - Math.min(...values)));
  const mean = bytes.reduce((sum, value) => sum + value) / bytes.length;
  if (mean < 32) return false;
  if (sample.length > 2 && mean > span) return true;
  if (axes.flat().every(Number.isInteger)) return false;
  throw new InputError(
    'data: the last three columns could be colours or the sizes of boxes. ' +
      'Set columns=1,2,3 for points, or columns=1,2,3,4,5,6 for boxes',
  );
}

function columnsByPlace(header: string[], table: PointTable, dimensions: number): Columns {
  const sample = table.lines.slice(0, 200);
  const [first] = sample;
  if (sample.some(({ cells }) => cells.some((cell) => WKT.test(cell)))) {
    const advice = 'Export it as GeoJSON, or with columns x and y';
    throw looksLike('a table with its geometry in WKT', advice);
  }
  const mostly = (column: number): boolean =>
    sample.filter(({ cells }) => holdsNumber(cells[column])).length * 2 >= sample.length;
  const numeric = [...header.keys()].filter(mostly);
  const countsRows = (from: number): boolean =>
    sample.length > 2 && sample.every(({ cells }, row) => cells[0] === `${from + row}`);
  // pandas and R leave the column of their row index without a name.
  const isIndex = numeric[0] === 0 && numeric.length > 2 && table.header?.[0] === '';
  if (isIndex || (numeric.length % dimensions === 1 && (countsRows(0) || countsRows(1))))
    numeric.shift();
  const isMostlyWords = !table.header && header.length > 2 * numeric.length + 2;
  if (numeric.length < 2 || isMostlyWords) {
    const texts = sample.map(({ number, cells }) => ({ number, text: cells.join(' ').trim() }));
    if (!table.header) checkNames(texts, POINTS_ADVICE);
  }
  if (numeric.length < 2) {
    const what = 'a point needs two columns of numbers, such as x and y';
    throw new InputError(`data, ${first ? placeOf(first) : ''}: ${what}. ${POINTS_ADVICE}`);
  }
  const choices = numeric.map((column) => header[column] ?? '');
  const isUnsure = first?.isItem || choices.some((name) => /(^|[_ ])(id|index)$/i.test(name));
  if (table.header && (numeric.length > dimensions || isUnsure)) {
    throw new InputError(
      `data: any of the columns ${choices.slice(0, 12).map(quoted).join(', ')} could be x and y. ` +
        'Name them in the param "columns", as in columns=lon,lat',
    );
  }
  const boxes =
    numeric.length === 2 * dimensions && !(dimensions === 3 && endInColours(sample, numeric));
  return inOpOrder(boxes ? numeric : numeric.slice(0, dimensions), dimensions);
}

/** How many lines stand above the data. The last of them is the header. */
export function headingLines(lines: Line[], wanted: string[], dimensions: number): number {
  const asked = wanted.filter((name) => !/^\d+$/.test(name)).map(plainName);
  const isHeader = ({ cells }: Line): boolean =>
    cells.some((cell) => asked.includes(plainName(cell))) ||
    (!cells.some(holdsNumber) && columnsByName(cells, dimensions) !== undefined);
  const top = lines.slice(0, 12);
  // pandas numbers the columns that have no names.
  if (/^,0,1(,2(,\d+)*)?$/.test(top[0]?.cells.join() ?? '')) return 1;
  const data = top.findIndex(({ cells }) => cells.filter(holdsNumber).length >= 2);
  const named = top.findIndex(isHeader);
  if (named >= 0 && (data < 0 || named <= data)) return named + 1;
  if (top[0] && columnsByName(top[0].cells, dimensions)) return 1;
  // A first row with one bad coordinate is data, and must not pass for a header.
  return data > 0 && !top[data - 1]?.cells.some(holdsNumber) ? data : 0;
}

/** As the user asked; else by their names; else by where the numbers are. */
export function findColumns(
  header: string[],
  table: PointTable,
  wanted: string[],
  dimensions: number,
): Columns {
  if (wanted.length > 0) return columnsAsAsked(header, wanted, dimensions);
  return columnsByName(header, dimensions) ?? columnsByPlace(header, table, dimensions);
}

/** Or -1. */
export function findLabels(header: string[]): number {
  return header.findIndex((name) => LABELS.includes(bareName(name)));
}
