// The vertices of a mesh in Wavefront OBJ or ASCII PLY, as a table.
import { InputError } from '../../engine/errors.ts';
import { inSlices, type Task } from '../../engine/task.ts';
import type { Line } from '../delimited.ts';
import { checkCount } from '../limits.ts';
import { MOST_ITEMS, type PointTable, tooMany } from './table.ts';

/** Visits each line that is not empty, until `visit` returns false. */
function eachLine(text: string, task: Task, visit: (line: Line) => boolean): Promise<void> {
  let [start, number] = [0, 0];
  return inSlices(task, () => {
    for (const last = number + 500; number < last; ) {
      const found = text.indexOf('\n', start);
      const cells = text.slice(start, found < 0 ? undefined : found).match(/\S+/g);
      [start, number] = [found + 1, number + 1];
      if ((cells && !visit({ number, cells })) || found < 0) return undefined;
    }
    return start / text.length;
  });
}

function noteOn(format: string, others: string[]): string {
  const rest = others.length > 0 ? ` Left out: ${others.slice(0, 12).join(', ')}.` : '';
  return `The points are the vertices of this ${format} file.${rest}`;
}

export async function readObj(text: string, task: Task): Promise<PointTable> {
  checkCount(text, /^v[ \t]/gm, MOST_ITEMS, 'vertices');
  const lines: Line[] = [];
  const others = new Map<string, number>();
  await eachLine(text, task, ({ number, cells: [keyword = '', ...cells] }) => {
    // What may follow x, y and z is a weight or a colour.
    if (keyword === 'v') lines.push({ number, cells: cells.slice(0, 3) });
    else if (/^[a-z]/i.test(keyword)) others.set(keyword, (others.get(keyword) ?? 0) + 1);
    return true;
  });
  const short = lines.find(({ cells }) => cells.length < 3);
  if (short) throw new InputError(`data, line ${short.number}: a vertex needs x, y and z`);
  const counts = [...others].map(([keyword, count]) => `${count} × ${keyword.slice(0, 20)}`);
  return { header: ['x', 'y', 'z'], lines, notes: [noteOn('OBJ', counts)] };
}

interface Element {
  name: string;
  count: number;
  properties: string[];
}

function plyElements(head: string): Element[] {
  if (!/^\s*format\s+ascii\s/m.test(head))
    throw new InputError('data: this is binary PLY. Export it as ASCII PLY');
  const elements: Element[] = [];
  for (const line of head.split('\n')) {
    const [keyword, ...words] = line.trim().split(/\s+/);
    const [name = '', count] = words;
    if (keyword === 'element') elements.push({ name, count: Number(count), properties: [] });
    if (keyword === 'property')
      elements.at(-1)?.properties.push(name === 'list' ? name : (words[1] ?? ''));
  }
  if (elements.every(({ count }) => Number.isInteger(count) && count >= 0)) return elements;
  throw new InputError('data: an element of the PLY header has no count');
}

export async function readPly(text: string, task: Task): Promise<PointTable> {
  const end = /^[ \t]*end_header\b/m.exec(text.slice(0, 1_000_000))?.index;
  if (end === undefined) throw new InputError('data: this PLY file has no end_header');
  const head = text.slice(0, end);
  const elements = plyElements(head);
  const at = elements.findIndex(({ name }) => name === 'vertex');
  const vertex = elements[at];
  if (!vertex?.count) throw new InputError('data: this PLY file has no vertices');
  if (vertex.count > MOST_ITEMS) throw tooMany();
  // A list's length varies, so only the properties before it have columns.
  const list = vertex.properties.indexOf('list');
  const header = vertex.properties.slice(0, list < 0 ? undefined : list);

  const headLines = head.split('\n').length;
  let before = elements.slice(0, at).reduce((sum, { count }) => sum + count, 0);
  const lines: Line[] = [];
  await eachLine(text, task, ({ number, cells }) => {
    if (number <= headLines || before-- > 0) return true;
    if (list < 0 && cells.length !== header.length) {
      const values = `${header.length} values, not ${cells.length}`;
      throw new InputError(`data, line ${number}: the PLY header gives a vertex ${values}`);
    }
    return lines.push({ number, cells }) < vertex.count;
  });
  if (lines.length < vertex.count) {
    const share = `${lines.length} of its ${vertex.count} vertices`;
    throw new InputError(`data: this PLY file ends after ${share}`);
  }
  const others = elements.filter((each) => each !== vertex && each.count > 0);
  const counts = others.map(({ name, count }) => `${count} × ${name.slice(0, 20)}`);
  return { header, lines, notes: [noteOn('PLY', counts)] };
}
