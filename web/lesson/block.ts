// The fenced blocks of a lesson: a `key: value` on each line, which runs on in indented lines.
import { quoted, unknownWord } from '../engine/errors.ts';
import { Mistake, onLine } from './mistake.ts';

export interface Field {
  key: string;
  value: string;
  line: number;
}

export class Block {
  readonly fields: Field[] = [];

  /** `line` is that of the opening fence. */
  constructor(
    readonly kind: string,
    text: string,
    readonly line: number,
  ) {
    let indent: number | undefined;
    for (const [index, written] of text.split('\n').entries()) {
      const [row, last] = [written.trimEnd(), this.fields.at(-1)];
      if (last && /^(\s|$)/.test(row)) {
        if (row !== '') indent ??= row.search(/\S/);
        last.value += `\n${row.slice(Math.min(indent ?? 0, Math.max(0, row.search(/\S/))))}`;
      } else if (row !== '') {
        const [, key, value = ''] = /^([^:]+):(.*)$/s.exec(row) ?? [];
        if (!key) throw new Mistake(line + 1 + index, `write ${quoted(row)} as KEY: VALUE`);
        this.fields.push({ key: key.trim(), value, line: line + 1 + index });
        indent = undefined;
      }
    }
    for (const field of this.fields) field.value = field.value.trim();
  }

  /** Refuses any other key, and a second use of one that is not `repeatable`. */
  allow(single: readonly string[], repeatable: readonly string[] = []): void {
    for (const field of this.fields) {
      const { key, line } = field;
      if (repeatable.includes(key)) continue;
      if (!single.includes(key)) {
        const known = [...single, ...repeatable];
        throw new Mistake(line, unknownWord(`key of a ${this.kind} block`, key, known).message);
      }
      if (this.all(key)[0] !== field) throw new Mistake(line, `${quoted(key)} is given twice`);
    }
  }

  all(key: string): Field[] {
    return this.fields.filter((field) => field.key === key);
  }

  /** What `read` makes of each value of that key. Its refusals get their line. */
  each<T>(key: string, read: (value: string, line: number) => T): T[] {
    return this.all(key).map(({ value, line }) => onLine(line, () => read(value, line)));
  }

  get<T>(key: string, read: (value: string, line: number) => T): T | undefined {
    return this.each(key, read)[0];
  }

  text(key: string): string | undefined {
    return this.all(key)[0]?.value;
  }

  need<T>(key: string, read: (value: string, line: number) => T): T {
    if (!this.text(key)) throw new Mistake(this.line, `this ${this.kind} block needs "${key}:"`);
    return this.get(key, read) as T;
  }
}

/** A value's parts, which are separated by a bar with spaces around it. */
export function partsOf(value: string): string[] {
  return value.split(/(?<!\s)\s+\|(?:\s+|$)/).map((part) => part.trim());
}
