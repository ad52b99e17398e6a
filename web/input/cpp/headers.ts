// A scenario's texts as headers: which file an include leads to, and which files reading starts at.
import { lastPart } from '../../engine/last-part.ts';
import { normalised } from '../../engine/line-ends.ts';
import { fileMeant, normalPath } from '../../program/includes.ts';
import type { Source } from '../../program/order.ts';
import { attempt, OverLimit, Refusal } from './refusal.ts';
import { type Token, tokenise } from './tokens.ts';

const LONGEST = 2_000_000;
const INCLUDED = /^[ \t]*#[ \t]*(?:include|define[ \t]+\w+)[ \t]*([<"])([^>"\n]+)[>"]/gm;
/** A project's own time.h or types.h is not meant by these. */
const SYSTEM_FOLDER = /^(sys|bits|asm|linux)\//;
const C_HEADER = new RegExp(
  '^(assert|complex|ctype|endian|errno|float|limits|locale|malloc|math|memory|signal|std\\w+|' +
    'string|threads|time|wchar|windows)\\.h$',
);

export interface Header {
  /** Absent from `data`, unless one of `files` has its text. */
  name: string | undefined;
  text: string;
  /** `guard` is the macro that makes the whole file vanish, or empty. */
  parsed(): { tokens: Token[]; guard: string };
}

function guardOf(tokens: Token[]): string {
  const [hash, first, name] = tokens;
  if (hash?.text !== '#' || first?.text !== 'ifndef') return '';
  let depth = 0;
  for (const [i, { text, startsLine }] of tokens.entries()) {
    const directive = (text === '#' && startsLine && tokens[i + 1]?.text) || '';
    if (directive.startsWith('if')) depth++;
    if (depth === 1 && /^(el|endif)/.test(directive))
      return i + 2 === tokens.length ? (name?.text ?? '') : '';
    if (directive === 'endif') depth--;
  }
  return '';
}

function headerOf(name: string | undefined, text: string): Header {
  let tokens: Token[] | Refusal | undefined;
  let guard: string | undefined;
  const parsed = (): ReturnType<Header['parsed']> => {
    if (text.length > LONGEST)
      throw new OverLimit('declarations are limited to 2 MB', { file: name, line: 1, column: 1 });
    tokens ??= attempt(() => tokenise(text, true, name));
    if (tokens instanceof Refusal) throw tokens;
    guard ??= guardOf(tokens);
    return { tokens, guard };
  };
  return { name, text, parsed };
}

/** The name of the first that no other includes. An included file may rely on its includer. */
export const firstRootOf = (files: Record<string, string>): string =>
  new Headers('\0', files).roots[1]?.name ?? '';

export class Headers {
  /** `data` is the first. */
  readonly all: [Header, ...Header[]];
  /** `data`, and each file that no other includes. */
  readonly roots: Header[];
  private readonly byLastPart = new Map<string, Header[]>();
  private readonly includes = new Map<Header, Header[]>();

  constructor(data: string, files: Record<string, string>) {
    const given = Object.entries(files)
      .filter(([, text]) => !text.startsWith('#cachewalk '))
      .map(([name, text]) => headerOf(name, normalised(text)));
    const main = given.find(({ text }) => text === data) ?? headerOf(undefined, data);
    this.all = [main, ...given.filter((each) => each !== main)];
    for (const header of given) {
      const part = lastPart(header.name ?? '');
      this.byLastPart.set(part, [...(this.byLastPart.get(part) ?? []), header]);
    }
    for (const header of this.all) {
      const found = [...(given.length > 0 ? header.text.matchAll(INCLUDED) : [])].flatMap(
        ([, mark, written = '']) => this.find(written, mark === '"', header) ?? [],
      );
      this.includes.set(header, found);
    }
    const included = new Set([...this.includes.values()].flat());
    this.roots = this.all.filter((each) => each === main || !included.has(each));
    // What is left includes itself, by way of others.
    const reached = this.reachedFrom(this.roots);
    for (const header of this.all) {
      if (reached.has(header)) continue;
      this.roots.push(header);
      for (const each of this.reachedFrom([header])) reached.add(each);
    }
  }

  named(name: string | undefined): Header {
    return this.all.find((each) => each.name === name) ?? this.all[0];
  }

  /** Files that are dropped on a page lose their folders, and those of a project keep too many. */
  find(written: string, isQuoted: boolean, from: Header | undefined): Header | undefined {
    const wanted = written.replaceAll('\\', '/');
    const alike = this.byLastPart.get(lastPart(wanted)) ?? [];
    const pathOf = ({ name = '' }: Header): string => normalPath(name);
    const at = (path: string): Header | undefined => alike.find((each) => pathOf(each) === path);
    const beside = isQuoted ? at(normalPath(`${from?.name ?? ''}/../${wanted}`)) : undefined;
    const path = normalPath(wanted);
    if (!isQuoted && C_HEADER.test(wanted)) return undefined;
    const mayLoseFolder = isQuoted || !SYSTEM_FOLDER.test(wanted);
    const fitting = alike
      .filter(
        (each) => pathOf(each).endsWith(path) || (mayLoseFolder && path.endsWith(pathOf(each))),
      )
      .map((each): Source => [pathOf(each), '']);
    return beside ?? at(path) ?? at(fileMeant(path.slice(1), fitting) ?? '');
  }

  /** With all that they include, whatever #if that stands in. */
  reachedFrom(roots: Header[]): Set<Header> {
    const reached = new Set(roots);
    for (const header of reached)
      for (const each of this.includes.get(header) ?? []) reached.add(each);
    return reached;
  }

  /** Each root by itself, as a compiler reads it. Then all as one, for those that lack includes. */
  get groups(): Header[][] {
    const { roots } = this;
    const joined = roots.length > 1 ? [roots, roots.toReversed()] : [];
    return [...roots.map((root) => [root]), ...joined];
  }
}
