// A figure of the run, as a lesson asks for it: `misses of soa at ready`, or a sum or comparison of
// several. Operators have spaces around them, since names may hold hyphens.
import { InputError, quoted, unknownWord } from '../engine/errors.ts';
import { isRecord } from '../engine/scenario.ts';
import type { Session } from '../engine/session.ts';
import { plainCaption } from '../engine/snapshot.ts';
import { valueAt } from '../engine/state-paths.ts';
import type { Variant } from '../engine/variant.ts';
import { valueIn } from '../render/arrangement.ts';
import { onLine } from './mistake.ts';

type Operator = '=' | '<' | '>' | '<=' | '>=' | '+' | '-' | '*' | '/';

interface Name {
  name: string;
  variant: string | undefined;
  at: string | undefined;
}

type Tree = Name | { literal: unknown } | { operator: Operator; left: Tree; right: Tree };

export interface Formula {
  text: string;
  line: number;
  tree: Tree;
}

/** All that a formula can name in one variant at one step. */
export interface Sight {
  /** The variant's value, such as `soa`. */
  value: string;
  figures: Record<string, unknown>;
  /** The names of those that come from the cache model. */
  simulated: string[];
}

/** By position. The empty one is the end of the beat. */
export type Sights = Map<string, Sight[]>;

const LONGEST = 500;
/** Loosest first. Each finds the last of its operators, so that they group from the left. */
const LEVELS = [/^(.*\S) (<=|>=|[<>=]) (.+)$/, /^(.*\S) ([+-]) (.+)$/, /^(.*\S) ([*/]) (.+)$/];

function treeOf(text: string): Tree {
  if (/^("[^"]*"|-?\d+(\.\d+)?|true|false|null)$/.test(text)) {
    return {
      literal: text.startsWith('"')
        ? text.slice(1, -1)
        : /\d/.test(text)
          ? Number(text)
          : JSON.parse(text),
    };
  }
  for (const level of LEVELS) {
    const [, left, operator, right = ''] = level.exec(text) ?? [];
    if (left) return { operator: operator as Operator, left: treeOf(left), right: treeOf(right) };
  }
  const [, name, variant, at] = /^(.+?)(?: of (\S+))?(?: at (\S+))?$/.exec(text) ?? [];
  if (!name) throw new InputError('name a figure of the run here, such as misses');
  return { name, variant, at };
}

export function parseFormula(written: string, line: number): Formula {
  const text = written.trim().replace(/\s+/g, ' ');
  return onLine(line, () => {
    if (text.length > LONGEST) throw new InputError(`a formula has at most ${LONGEST} characters`);
    return { text, line, tree: treeOf(text) };
  });
}

function namesIn(tree: Tree): Name[] {
  if ('operator' in tree) return [...namesIn(tree.left), ...namesIn(tree.right)];
  return 'name' in tree ? [tree] : [];
}

export function positionsIn({ tree }: Formula): string[] {
  return namesIn(tree).flatMap(({ at }) => at ?? []);
}

/** Whether it names anything at the step on screen. */
export function followsRun({ tree }: Formula): boolean {
  return namesIn(tree).some(({ at }) => at === undefined);
}

export function isSimulated({ tree }: Formula, [sight]: Sight[]): boolean {
  return namesIn(tree).some(({ name }) => sight?.simulated.includes(name.split(/[.[]/)[0] ?? ''));
}

function sightOf({ label, instance }: Variant): Sight {
  const { cache, metrics, params, event, caption, access } = instance.moment();
  const { levels, ...totals } = cache;
  const lines = cache.bytesFetched / cache.lineSize;
  const simulated = { ...levels[0], ...totals, lines, cache, profile: instance.profile() ?? null };
  const words = { event, caption: plainCaption(caption), set: access?.set ?? null };
  const figures = { ...metrics, ...simulated, ...words, params, state: instance.state().state };
  return { value: valueIn(label), figures, simulated: Object.keys(simulated) };
}

export function sightsOf(session: Session): Sight[] {
  return session.variants.map(sightOf);
}

function indexOf(list: unknown[], sought: string, path: string): number {
  const index = list.findIndex(
    (each) => String(isRecord(each) ? (each.key ?? each.name) : each) === sought,
  );
  if (index >= 0) return index;
  throw new InputError(`${quoted(path)}: the list has no ${quoted(sought)}`);
}

/** In a list, `[-1]` is the last entry, `[orc]` the one of that name, and `.find(orc)` its index. */
function follow(figures: Record<string, unknown>, path: string): unknown {
  if (Object.hasOwn(figures, path)) return figures[path];
  const [first = '', ...keys] = path.match(/find\([^)]*\)|[^.[\]]+/g) ?? [];
  if (!Object.hasOwn(figures, first)) throw unknownWord('figure', first, Object.keys(figures));
  return keys.reduce((value: unknown, key) => {
    if (!Array.isArray(value) || /^(\d+|length)$/.test(key)) return valueAt(value, key, undefined);
    if (/^-\d+$/.test(key)) return value.at(Number(key));
    const sought = /^find\((.*)\)$/.exec(key)?.[1];
    return sought === undefined ? value[indexOf(value, key, path)] : indexOf(value, sought, path);
  }, figures[first]);
}

function named({ name, variant, at = '' }: Name, sights: Sights, usual: number): unknown {
  const all = sights.get(at) ?? [];
  const sight =
    variant === undefined
      ? all[usual]
      : (all.find(({ value }) => value === variant) ?? all[Number(variant.slice(1)) - 1]);
  if (!sight || (variant !== undefined && sight.value !== variant && !variant.startsWith('#'))) {
    const known = all.length > 1 ? all.flatMap(({ value }, index) => [value, `#${index + 1}`]) : [];
    throw unknownWord('variant', variant ?? '', known);
  }
  return follow(sight.figures, name) ?? null;
}

function compute(tree: Tree, sights: Sights, variant: number): unknown {
  if ('literal' in tree) return tree.literal;
  if ('name' in tree) return named(tree, sights, variant);
  const [a, b] = [compute(tree.left, sights, variant), compute(tree.right, sights, variant)];
  if (tree.operator === '=') return String(a) === String(b);
  if (typeof a !== 'number' || typeof b !== 'number') {
    const other = JSON.stringify(typeof a === 'number' ? b : a);
    throw new InputError(`${tree.operator} needs numbers, and got ${quoted(other)}`);
  }
  const share = b === 0 ? 0 : a / b;
  const results = { '+': a + b, '-': a - b, '*': a * b, '/': share };
  return { ...results, '<': a < b, '>': a > b, '<=': a <= b, '>=': a >= b }[tree.operator];
}

/** A name that says no variant means the one with this index. */
export function evaluate(formula: Formula, sights: Sights, variant = 0): unknown {
  return onLine(formula.line, () => compute(formula.tree, sights, variant));
}

/** Undefined where a formula names something that the run does not have at this step. */
export function ifKnown<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function holds(formula: Formula, sights: Sights): boolean {
  return ifKnown(() => evaluate(formula, sights)) === true;
}

export function evaluateNumber(formula: Formula, sights: Sights, variant = 0): number {
  return onLine(formula.line, () => {
    const value = compute(formula.tree, sights, variant);
    if (typeof value === 'number') return value;
    throw new InputError(`${quoted(formula.text)} has to be a number here`);
  });
}

/** As a sentence would have it: a large number whole, a small one to two digits, a list with "and". */
export function inWords(value: unknown): string {
  if (Array.isArray(value)) return new Intl.ListFormat('en-GB').format(value.map(inWords));
  if (typeof value === 'object' && value !== null) return JSON.stringify(value);
  if (typeof value !== 'number') return String(value);
  const digits =
    Math.abs(value) < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 };
  return value.toLocaleString('en', digits);
}
