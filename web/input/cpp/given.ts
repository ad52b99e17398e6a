// Types of which the user has given only the size and alignment.
import { InputError, quoted } from '../../engine/errors.ts';
import type { Rows } from './rows.ts';
import type { Type } from './scope.ts';
import { TARGETS, type Target } from './targets.ts';

const KINDS = ['plain', 'class', 'virtual', 'empty'];

export interface Given {
  name: string;
  target?: string;
  size: number;
  align: number;
  kind?: string;
}

/** `Name=SIZE:ALIGN[:KIND]`, with `Name@TARGET` for one target, separated by commas or spaces. */
export function parseSizes(text: string): Given[] {
  const entry =
    /[\s,;]*([^=@]+?)(?:@([\w-]+))?\s*=\s*(\d{1,10})[:/,](\d{1,5})(?::([a-z]+))?(?=[\s,;]|$)/gy;
  const rest = text.replace(entry, '').replace(/^[\s,;]+/, '');
  if (rest !== '')
    throw new InputError(`sizes: write ${quoted(rest)} as Name=SIZE:ALIGNMENT, as in Vec3=12:4`);
  return [...text.matchAll(entry)].map(([whole, name = '', target, size, align, kind]) => {
    const given = {
      name: name.replace(/\s/g, ''),
      target,
      size: Number(size),
      align: Number(align),
      kind,
    };
    const why = faultOf(given);
    if (why) throw new InputError(`sizes, ${quoted(whole.replace(/^[\s,;]+/, ''))}: ${why}`);
    return given;
  });
}

function faultOf({ target, size, align, kind }: Given): string | undefined {
  if (target && !TARGETS.some((each) => each === target))
    return `the target must be one of ${TARGETS.join(', ')}`;
  if (!Number.isInteger(Math.log2(align))) return 'the alignment must be a power of two';
  if (size === 0 || size % align !== 0) return 'the size must be a multiple of the alignment';
  if (kind && !KINDS.includes(kind)) return `the kind must be one of ${KINDS.join(', ')}`;
  if (kind === 'empty' && size !== align) return 'an empty class is as large as its alignment';
  return kind === 'virtual' && align < 4
    ? 'a class with a vptr is aligned as a pointer'
    : undefined;
}

export function givenType(rows: Rows, { name, size, align, kind }: Given, target: Target): Type {
  const row = (): number => {
    const unit = Math.min(align, 8);
    const vptr = kind === 'virtual' ? Math.max(unit, target === 'wasm32' ? 4 : 8) : 0;
    const word = rows.scalar({ 1: 'char', 2: 'short', 4: 'int' }[unit] ?? 'long long');
    const array = rows.add('array', undefined, word, rows.number(Math.max(0, size - vptr) / unit));
    const filling = rows.add('field', undefined, array, 'bytes', '', '', '', 'public', '', '');
    const flags =
      { plain: '', empty: '', class: 'code nontrivial acts', virtual: 'virtual acts' }[
        kind ?? ''
      ] ?? 'doubtful acts';
    const alignAs = align > 8 || kind === 'empty' ? rows.number(align) : '';
    const members = kind === 'empty' ? [] : [filling];
    return rows.add(
      'record',
      undefined,
      name,
      `given ${flags}`,
      0,
      alignAs,
      '',
      '',
      '',
      '',
      ...members,
    );
  };
  const sealed = `only the size of ${name} is known. Paste its definition; or, if it ends without padding, add one of :${KINDS.join(', :')} to its entry in the param "sizes"`;
  return { key: name, row, isClass: true, sealed: kind ? undefined : sealed };
}
