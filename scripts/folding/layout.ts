// Lays out again the lines that folding has changed, as clang-format would in the usual cases.
import type { Node } from 'web-tree-sitter';
import { type Draft, type Edit, type Rule, range, replace } from './draft.ts';
import { field, items, LOOPS } from './syntax.ts';

export const COLUMNS = 80;
const SIMPLE = [
  'expression_statement',
  'return_statement',
  'break_statement',
  'continue_statement',
];
const DECLARATIONS = ['declaration', 'field_declaration', 'alias_declaration'];
const LISTS = ['argument_list', 'parameter_list', 'condition_clause', 'template_parameter_list'];

const isChanged = (draft: Draft, node: Node): boolean => draft.formerly(node) !== node.text;

function* matches(draft: Draft, pattern: RegExp, text = ''): Iterable<Edit> {
  for (const { 0: found, index } of draft.text.matchAll(pattern)) {
    yield replace(range(index, index + found.length), text);
  }
}

/** Comments that speak to the folding or to the linter. */
function* directions(draft: Draft): Iterable<Edit> {
  yield* matches(draft, /^ *\/\/ (mark:|NOLINT).*\n|(?<=\S) +\/\/ (mark:|NOLINT).*/gm);
  yield* matches(draft, /^ *\/\/ probe note:.*\n( *\/\/.*\n)*/gm);
}

function* blankLines(draft: Draft): Iterable<Edit> {
  yield* matches(draft, /(?<=\n\n|^ +\w+:\n|^(?!namespace).*\{\n)\n+|(?<=\n)\n+(?= *\};?\n)/gm);
  yield* matches(draft, /(?<=\{)\s+(?=\})/g);
}

/** Joins the lines from `start` to `end`, if they then fit. */
function* join(draft: Draft, start: number, end: number): Iterable<Edit> {
  const text = draft.text.slice(start, end);
  if (text.includes('//')) return;
  const breaks = [...text.matchAll(/\n */g)].map(({ 0: found, index }) => {
    const isTight =
      '({'.includes(text[index - 1] ?? ' ') && !/\) (const )?\{$/.test(text.slice(0, index));
    return replace(range(start + index, start + index + found.length), isTight ? '' : ' ');
  });
  const saved = breaks.reduce((sum, { startIndex, endIndex, parts }) => {
    return sum + endIndex - startIndex - String(parts[0]).length;
  }, 0);
  if (draft.lineEnd(end) - draft.lineStart(start) - saved <= COLUMNS) yield* breaks;
}

function* shortStatements(draft: Draft): Iterable<Edit> {
  for (const node of draft.all(...SIMPLE, ...DECLARATIONS, ...LISTS, 'field_initializer_list')) {
    const hasBlock = node.descendantsOfType(['compound_statement', 'field_declaration_list'])[0];
    const isShifted = node.type === 'parameter_list' && node.parent?.parent;
    if (hasBlock || !node.text.includes('\n') || !isChanged(draft, isShifted || node)) continue;
    yield* join(draft, node.startIndex, node.endIndex);
  }
}

/** A block that is down to one statement goes on its header's line. */
function* shortBlocks(draft: Draft): Iterable<Edit> {
  for (const block of draft.all('compound_statement')) {
    const [owner, [only, second]] = [block.parent, block.namedChildren];
    if (!owner || !only || second || !SIMPLE.includes(only.type)) continue;
    const header = draft.text.slice(owner.startIndex, block.startIndex);
    if (!isChanged(draft, block) || `${header}${only.text}`.includes('\n')) continue;
    const isLoneIf = owner.type === 'if_statement' && !field(owner, 'alternative');
    const isChained = owner.parent?.type === 'else_clause' || owner.type === 'do_statement';
    const hasLambda = only.descendantsOfType('lambda_expression').length > 0;
    const isMethod = owner.type === 'function_definition' && isMember(owner) && !hasLambda;
    const width = block.startPosition.column + only.text.length;
    if ((isLoneIf || LOOPS.includes(owner.type)) && !isChained && width <= COLUMNS) {
      yield replace(block, only);
    } else if (isMethod && block.text.includes('\n') && width + 4 <= COLUMNS) {
      yield replace(block, range(block.startIndex, block.startIndex + 1), ' ', only, ' }');
    }
  }
}

function isMember({ parent }: Node): boolean {
  const around = parent?.type === 'template_declaration' ? parent.parent : parent;
  return around?.type === 'field_declaration_list';
}

/** A line that has grown too long breaks at the last comma that fits. */
function* longLists(draft: Draft): Iterable<Edit> {
  for (const list of draft.all('parameter_list', 'argument_list')) {
    if (!isChanged(draft, list.parent?.parent ?? list)) continue;
    const comma = list.children.findLast(({ type, startIndex, startPosition: { column } }) => {
      const width = draft.lineEnd(startIndex) - draft.lineStart(startIndex);
      return type === ',' && column < COLUMNS && width > COLUMNS;
    });
    if (!comma || draft.text[comma.endIndex] !== ' ') continue;
    const indent = ' '.repeat(list.startPosition.column + 1);
    yield replace(range(comma.endIndex, comma.endIndex + 1), `\n${indent}`);
  }
}

/** A list's further lines start under its first item. */
function* alignment(draft: Draft): Iterable<Edit> {
  for (const list of draft.all(...LISTS, 'initializer_list')) {
    const [first, ...rest] = items(list);
    if (!first || first.startPosition.row !== list.startPosition.row) continue;
    const { original } = draft;
    const formerColumn = ({ startIndex }: Node): number =>
      draft.origin(startIndex) - original.lineStart(draft.origin(startIndex));
    const { column } = first.startPosition;
    if (!isChanged(draft, list) && formerColumn(first) === column) continue;
    for (const item of rest) {
      const indent = range(draft.lineStart(item.startIndex), item.startIndex);
      const startsLine = !draft.text.slice(indent.startIndex, indent.endIndex).trim();
      if (startsLine && item.startPosition.column !== column) {
        yield replace(indent, ' '.repeat(column));
      }
    }
  }
}

/** Comments at the ends of neighbouring lines start in one column. */
function* trailingComments(draft: Draft): Iterable<Edit> {
  for (const { 0: run, index } of draft.text.matchAll(/(^ *[^/\s].*?\S {2,}\/\/.*\n)+/gm)) {
    const lines = [...run.matchAll(/^(.*?\S)( {2,})(\/\/.*)/gm)];
    if (draft.formerly(range(index, index + run.length)) === run) continue;
    const column = Math.max(...lines.map(([, code = '']) => code.length)) + 2;
    const fits = lines.every(([, , , comment = '']) => column + comment.length <= COLUMNS);
    for (const { 1: code = '', 2: gap = '', index: start } of lines) {
      const at = index + start + code.length;
      yield replace(range(at, at + gap.length), ' '.repeat(fits ? column - code.length : 2));
    }
  }
}

export const LAYOUT_RULES: Rule[] = [
  directions,
  blankLines,
  shortStatements,
  shortBlocks,
  longLists,
  alignment,
  trailingComments,
];
