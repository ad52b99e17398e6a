// A class hierarchy: lines of `Child : Parent`, a table of the two, or the classes of a C++ header.
import { InputError, quoted } from '../../engine/errors.ts';
import { declarationOf } from '../cpp/declaration.ts';
import { Preprocessor } from '../cpp/preprocessor.ts';
import { attempt, placeText, Refusal } from '../cpp/refusal.ts';
import { statementsOf } from '../cpp/statements.ts';
import { predefinedFor } from '../cpp/targets.ts';
import { findOutside, matchBrackets, splitAtCommas, type Token, tokenise } from '../cpp/tokens.ts';
import { type Line, plainName, readDelimited, skippedNote } from '../delimited.ts';
import type { Reader } from '../reader.ts';

const MOST_CLASSES = 500;
const LONGEST_NAME = 100;
const LONGEST_TEXT = 4_000_000;
const NAME = String.raw`[\p{L}\p{M}\p{N}_$.]+(?:::[\p{L}\p{M}\p{N}_$.]+)*`;
const RELATION = new RegExp(
  String.raw`^(?:(?:class|struct)\s+)?(${NAME})(?:(?:\s*:\s*|\s+extends\s+)(?:public\s+)?(${NAME}))?;?$`,
  'u',
);
const CHILD_TITLES = ['class', 'classname', 'child', 'name', 'derived', 'subclass'];
const PARENT_TITLES = ['parent', 'parentclass', 'base', 'baseclass', 'super', 'superclass'];

/** The cells of each line are a class and its parent. */
interface Found {
  lines: Line[];
  notes: string[];
}

/** Without its namespaces and template arguments. */
const shortName = (tokens: Token[]): string => {
  const angle = tokens.findIndex(({ text }) => text === '<');
  return tokens.at(angle < 0 ? -1 : angle - 1)?.text ?? '';
};

function gather(tokens: Token[], found: Found): void {
  for (const statement of statementsOf(tokens)) {
    if (statement.kind === 'block') gather(statement.tokens.at(-1)?.inner ?? [], found);
    if (statement.kind !== 'declaration') continue;
    const { definition } = declarationOf(statement);
    if (!definition?.body || !/^(class|struct)$/.test(definition.key)) continue;
    const isSpecialisation = findOutside(definition.name, ['<']) < definition.name.length;
    if (definition.name.length === 0 || isSpecialisation) continue;
    const name = shortName(definition.name);
    const [parent = '', ...others] = splitAtCommas(definition.parents).map(shortName);
    found.lines.push({ number: statement.first.line, cells: [name, parent] });
    if (others.length > 0) found.notes.push(`${name} has several bases; only ${parent} is kept.`);
  }
}

function fromCpp(text: string): Found {
  const found: Found = { lines: [], notes: [] };
  const refusal = attempt(() => {
    const preprocessor = new Preprocessor();
    preprocessor.run(tokenise(predefinedFor('linux-x64', 'c++'), false));
    gather(matchBrackets(preprocessor.run(tokenise(text))), found);
  });
  if (!(refusal instanceof Refusal)) return found;
  throw new InputError(`data, ${placeText(refusal.place)}: ${refusal.message}`);
}

function fromLines(all: Line[]): Found {
  const matches = ({ cells: [text = ''] }: Line): boolean => RELATION.test(text);
  const titles = all.slice(0, Math.max(0, all.findIndex(matches)));
  const isTitle = titles.every(({ cells: [text = ''] }) => !/:\s*\S|->|<-/.test(text));
  const lines = all.slice(isTitle ? titles.length : 0).map(({ number, cells: [text = ''] }) => {
    const [, child, parent = ''] = RELATION.exec(text) ?? [];
    if (child) return { number, cells: [child, parent] };
    throw new InputError(`data, line ${number}: write ${quoted(text)} as "Child : Parent"`);
  });
  return { lines, notes: skippedNote('a title', titles) };
}

/** Without the code fences and colour codes that come with copying from a chat or a terminal. */
const plainText = (text: string): string =>
  text.replace(/^```.*|\p{Cc}\[[\d;]*m/gmu, '').normalize('NFKC');

function fromTable(text: string): Found {
  const { lines, notes, separator } = readDelimited(text);
  if (separator === undefined) {
    const found = fromLines(lines);
    return { lines: found.lines, notes: [...notes, ...found.notes] };
  }
  const titles = lines[0]?.cells.map(plainName) ?? [];
  const child = titles.findIndex((title) => CHILD_TITLES.includes(title));
  const parent = titles.findIndex((title) => PARENT_TITLES.includes(title));
  const header = lines.splice(0, child >= 0 && parent >= 0 ? 1 : 0);
  if (header.length === 0 && titles.length > 2) {
    throw new InputError('data: with more than two columns, head them "class" and "parent"');
  }
  const columns = header.length > 0 ? [child, parent] : [0, 1];
  return {
    lines: lines.map(({ number, cells }) => ({
      number,
      cells: columns.map((i) => cells[i] ?? ''),
    })),
    notes: [...notes, ...skippedNote('a header', header)],
  };
}

function check(lines: Line[]): void {
  const parents = new Map<string, string>();
  const names = new Set<string>();
  for (const { number, cells } of lines) {
    const refuse = (why: string): never => {
      throw new InputError(`data, line ${number}: ${why}`);
    };
    const [child = '', parent = ''] = cells;
    if (child === '') refuse('the class has no name');
    if (cells.some((name) => new TextEncoder().encode(name).length > LONGEST_NAME)) {
      refuse(`a name is limited to ${LONGEST_NAME} bytes`);
    }
    if ((parents.get(child) ?? parent) !== parent)
      refuse(`${quoted(child)} has another parent above`);
    for (let above: string | undefined = parent; above; above = parents.get(above)) {
      if (above === child) refuse(`${quoted(child)} would derive from itself`);
    }
    parents.set(child, parent);
    for (const name of cells.filter(Boolean)) names.add(name);
    if (names.size > MOST_CLASSES) refuse(`a hierarchy is limited to ${MOST_CLASSES} classes`);
  }
}

const reader: Reader = {
  params: [],
  read(text) {
    if (text.length > LONGEST_TEXT) throw new InputError('data: a hierarchy is limited to 4 MB');
    const { lines, notes } = text.includes('{') ? fromCpp(text) : fromTable(plainText(text));
    if (lines.length === 0) throw new InputError('data: it holds no classes');
    check(lines);
    const listed = new Set(['', ...lines.map(({ cells }) => cells[0])]);
    const roots = new Set(
      lines.map(({ cells }) => cells[1] ?? '').filter((name) => !listed.has(name)),
    );
    if (roots.size > 0)
      notes.push(
        `Named only as parents, and so taken as roots: ${[...roots].map(quoted).join(', ')}.`,
      );
    return { rows: lines.map(({ cells }) => cells), notes };
  },
};

export default reader;
