// Points in JSON, as a table: GeoJSON's, or a list of [x, y] or of objects with x and y.
import { InputError } from '../../engine/errors.ts';
import { isRecord } from '../../engine/scenario.ts';
import type { Line } from '../delimited.ts';
import { type Members, parseJson } from '../json.ts';
import { MOST_ITEMS, type PointTable, tooMany } from './table.ts';

const LARGEST = 100_000_000;
const MOST_KEYS = 100;
const AXES = ['x', 'y', 'z'];
const GEO_TYPE = /^(Feature|(Feature|Geometry)Collection|(Multi)?(Point|LineString|Polygon))$/;
const NO_POINTS =
  'data: this JSON holds no list of points. Give [[1, 2], [3, 4]], [{"x": 1, "y": 2}] or GeoJSON';

const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isPosition = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length > 1 && value.every((each) => typeof each === 'number');
const cellOf = (value: unknown): string =>
  typeof value === 'object' || value === undefined ? '' : `${value}`.trim();

function fromGeoJson(root: unknown): PointTable {
  const lines: Line[] = [];
  const others = new Map<string, number>();
  const visit = (value: unknown, name: string, number: number, depth: number): void => {
    const part = isRecord(value) ? value : {};
    const { type, coordinates, properties } = part;
    if (type === 'Feature' && depth === 0) {
      const named = Object.entries(isRecord(properties) ? properties : {}).find(([key]) =>
        /^(name|label|title)$/i.test(key),
      );
      visit(part.geometry, cellOf(named?.[1]), number, 1);
    } else if (type === 'GeometryCollection' && depth < 10) {
      for (const each of listIn(part.geometries)) visit(each, name, number, depth + 1);
    } else if (type === 'Point' || type === 'MultiPoint') {
      for (const position of type === 'Point' ? [coordinates] : listIn(coordinates)) {
        const [x, y, z = 0] = listIn(position);
        lines.push({ number, isItem: true, cells: [x, y, z, name].map(cellOf) });
      }
      if (lines.length > MOST_ITEMS) throw tooMany();
    } else {
      const kind = GEO_TYPE.test(cellOf(type)) ? cellOf(type) : 'no geometry';
      others.set(kind, (others.get(kind) ?? 0) + 1);
    }
  };
  const features = isRecord(root) ? (root.features ?? [root]) : root;
  for (const [index, feature] of listIn(features).entries()) visit(feature, '', index + 1, 0);
  const rest = [...others].map(([kind, count]) => `${count} × ${kind}`).join(', ');
  if (lines.length === 0)
    throw new InputError(
      `data: this GeoJSON has no Point or MultiPoint${rest && `, only ${rest}`}`,
    );
  const notes = rest ? [`Only GeoJSON's points are read. Left out: ${rest}.`] : [];
  return { header: ['lon', 'lat', 'alt', 'name'], lines, notes };
}

/** With one level of nesting opened: {"pos": [1, 2]} has the columns pos.x and pos.y. */
function cellsOf(item: unknown): Map<string, string> {
  const membersOf = (value: unknown): [string, unknown][] => {
    if (!Array.isArray(value)) return isRecord(value) ? Object.entries(value) : [];
    return value.map((each, at) => [(value.length <= 3 && AXES[at]) || `${at + 1}`, each]);
  };
  const cells = new Map<string, string>();
  for (const [key, value] of membersOf(item)) {
    if (typeof value !== 'object' || value === null) cells.set(key, cellOf(value));
    for (const [inner, each] of membersOf(value)) cells.set(`${key}.${inner}`, cellOf(each));
  }
  return cells;
}

const isGeoJson = (value: unknown): boolean =>
  isRecord(value) &&
  GEO_TYPE.test(cellOf(value.type)) &&
  ['features', 'geometry', 'geometries', 'coordinates'].some((key) => key in value);

function onlyListIn(json: Members, notes: string[]): unknown {
  const lists = Object.keys(json).filter((key) => isList(json[key]));
  const key =
    lists.length === 1 ? lists[0] : lists.find((each) => /^(points|vertices)$/.test(each));
  if (key !== undefined) notes.push(`The points are the list under ${JSON.stringify(key)}.`);
  return key === undefined ? undefined : json[key];
}

const isList = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.some((item) => isRecord(item) || isPosition(item));

export function readJsonPoints(text: string): PointTable {
  if (text.length > LARGEST) throw new InputError('data: points in JSON are limited to 100 MB');
  const json = parseJson(text);
  if (isGeoJson(listIn(json)[0] ?? json)) return fromGeoJson(json);
  const notes: string[] = [];
  const items = isRecord(json) ? onlyListIn(json, notes) : json;
  if (!isList(items)) throw new InputError(NO_POINTS);
  if (items.length > MOST_ITEMS) throw tooMany();
  const keys = new Set(items.slice(0, 1000).flatMap((item) => [...cellsOf(item).keys()]));
  const header = [...keys].slice(0, MOST_KEYS);
  const lines = items.map((item, index): Line => {
    const cells = cellsOf(item);
    // As in the op `insert`, a z that is left out is 0.
    const cellAt = (key: string): string => cells.get(key) ?? (key === 'z' ? '0' : '');
    return { number: index + 1, isItem: true, cells: header.map(cellAt) };
  });
  return { header, lines, notes };
}
