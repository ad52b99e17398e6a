// The classes of a compiled program, in the form that those of a binary have.
import { type Row, readTable, writeTable } from '../engine/table.ts';
import { buildsIn } from '../program/compiled.ts';

interface Type {
  kind: string;
  name: string;
  size: number;
  element: number;
  family: string;
  members: string[][];
}

function typesIn(build: string): Type[] {
  const types: Type[] = [];
  const rows = readTable(build.match(/^(type|member)\t.*/gm)?.join('\n') ?? '');
  for (const [row, ...cells] of rows) {
    const [kind = '', name = '', size, element, family = ''] = cells;
    if (row === 'member') types.at(-1)?.members.push(cells);
    else
      types.push({ kind, name, size: Number(size), element: Number(element), family, members: [] });
  }
  return types;
}

const isClass = ({ kind }: Type): boolean => kind === 'struct' || kind === 'union';
const isUnnamed = ({ name }: Type): boolean => /(^|::)(unnamed \w+|lambda)$/.test(name);
const isStandard = ({ family }: Type): boolean => family.startsWith('std::');
const nameOf = (type: Type): string => (isStandard(type) ? 'std::' : '') + type.name;

function memberRow(types: Type[], [name = '', offset, number, bit, width = '']: string[]): Row[] {
  const whole = types[Number(number) - 1];
  let [inner, of] = [whole, Number(number)];
  for (let depth = 0; inner?.kind === 'array' && depth < 64; depth++) {
    of = inner.element;
    inner = types[of - 1];
  }
  if (!whole || !inner) return [];
  const place = Number(offset) * 8 + Number(bit);
  if (name.startsWith('_vptr')) return [['vptr', 0]];
  if (name === '' && isClass(whole) && !isUnnamed(whole)) return [['base', of, place]];
  const spelling = nameOf(whole).replace(/(?=\)[([])|(?=(\[\d*\])*$)/, '@');
  const count = inner === whole ? '' : Math.floor(whole.size / Math.max(1, inner.size));
  const kind = inner.kind === 'reference' ? 'pointer' : inner.kind;
  const size = isClass(inner) ? 0 : inner.size;
  // What has no members here, such as a stream, is aligned like a pointer.
  const align = kind === 'raw' ? Math.min(4, size & -size) : size;
  const cells = [name, spelling, 'public', 0, count, kind, size, size, align];
  return [['field', isClass(inner) ? of : 0, place, width, ...cells]];
}

/** Of its first build. */
export function programTypes(compiled: string): string {
  const types = typesIn(buildsIn(compiled)[0] ?? '');
  const seen = new Map<string, number>();
  const rows = types.flatMap((type, index): Row[] => {
    if (!isClass(type)) return [];
    const name = nameOf(type);
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    const flags = [type.kind, isStandard(type) && 'library', isUnnamed(type) && 'unnamed'];
    const cells = [flags.filter(Boolean).join(' '), type.size, 0, ''];
    return [
      ['class', index + 1, count > 1 ? `${name} [#${count}]` : name, ...cells],
      ...type.members.flatMap((member) => memberRow(types, member)),
    ];
  });
  return `#cachewalk types 1\n${writeTable([['machine', 'wasm32', 4, 'program'], ...rows])}`;
}
