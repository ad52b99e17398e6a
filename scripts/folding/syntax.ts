// Questions about tree-sitter's C++ trees, and the edits that take a node out of one.
import type { Node } from 'web-tree-sitter';
import { type Draft, type Edit, range, replace } from './draft.ts';

export const LOOPS = ['for_statement', 'for_range_loop', 'while_statement', 'do_statement'];
export const CLASSES = ['class_specifier', 'struct_specifier', 'union_specifier'];
const NAMES = ['identifier', 'field_identifier', 'type_identifier', 'namespace_identifier'];
const BINDS_TIGHTLY =
  /^(\w*identifier|this|\w+_literal|(call|field|subscript|parenthesized)_expression)$/;

export const field = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;

export const items = (list: Node | null | undefined): Node[] =>
  list?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];

export const argumentsOf = (call: Node): Node[] => items(field(call, 'arguments'));

/** The condition of an `if` or a `while`, without its brackets. */
export const conditionOf = (node: Node): Node | undefined =>
  field(field(node, 'condition'), 'value');

export function enclosing(node: Node, ...types: string[]): Node | undefined {
  let above = node.parent;
  while (above && !types.includes(above.type)) above = above.parent;
  return above ?? undefined;
}

export function mentions(scope: Node, name: string): Node[] {
  return scope.descendantsOfType(NAMES).filter(({ text }) => text === name);
}

/** The name that a declaration, a parameter or a function introduces. */
export function declaredName(node: Node): Node | undefined {
  if (NAMES.includes(node.type) || /^(operator|destructor)_name$/.test(node.type)) return node;
  const inner = node.type === 'reference_declarator' ? items(node)[0] : field(node, 'declarator');
  return inner && declaredName(inner);
}

export function parametersOf(definition: Node): Node[] {
  const declarator = declaredName(definition)?.parent;
  return items(field(declarator, 'parameters'));
}

/** The last word of what is called: `size` in `a.size()`, `f` in `n::f<T>()`. */
export function calledName(call: Node): string {
  return /([\w~]+)(<.*>)?$/s.exec(field(call, 'function')?.text ?? '')?.[1] ?? '';
}

/** A declaration together with its `template <…>` line. */
export const withTemplate = (node: Node): Node =>
  node.parent?.type === 'template_declaration' ? node.parent : node;

/** The assignments in an expression, in any of their spellings. */
export const changesIn = (node: Node): Node[] =>
  node
    .descendantsOfType(['update_expression', 'assignment_expression', 'call_expression'])
    .filter((each) => each.type !== 'call_expression' || calledName(each) === 'exchange');

export const bindsTightly = (node: Node): boolean => BINDS_TIGHTLY.test(node.type);

export function sameText(a: Node | undefined, b: Node | undefined): boolean {
  return a !== undefined && a.text.replace(/\s/g, '') === b?.text.replace(/\s/g, '');
}

/** Puts `inner` in the place of `outer`, in brackets if the operators around it need them. */
export function unwrap(outer: Node, inner: Node): Edit {
  const around = outer.parent?.type ?? '';
  const isPostfixed = /^(field|subscript|call)_expression$/.test(around);
  const isOperand = /^(binary|unary|pointer|update|conditional)_expression$/.test(around);
  const isPrefixed = /^(unary|pointer|update)_expression$/.test(inner.type);
  const bare = bindsTightly(inner) || !(isPostfixed || (isOperand && !isPrefixed));
  return bare ? replace(outer, inner) : replace(outer, '(', inner, ')');
}

/** Takes an item out of a list, with its comma. */
export function dropItem(item: Node): Edit {
  const all = items(item.parent);
  const index = all.findIndex(({ id }) => id === item.id);
  const [before, after] = [all[index - 1], all[index + 1]];
  if (before) return replace(range(before.endIndex, item.endIndex));
  if (after) return replace(range(item.startIndex, after.startIndex));
  const list = item.parent ?? item;
  if (list.type !== 'field_initializer_list') return replace(item);
  return replace(range(list.previousSibling?.endIndex ?? list.startIndex, list.endIndex));
}

/** Takes out a statement or a declaration, with its lines and the comments that are about it. */
export function drop(draft: Draft, node: Node): Edit {
  const around = node.parent?.type ?? '';
  if ([...LOOPS, 'if_statement', 'else_clause'].includes(around)) return replace(node, '{}');
  const { text } = draft;
  const last = node.nextSibling?.type === ';' ? node.nextSibling : node;
  const lastIndex = last.endIndex - (last.text.endsWith('\n') ? 1 : 0);
  let start = draft.lineStart(node.startIndex);
  const end = draft.lineEnd(lastIndex) + 1;
  const isAlone = !text.slice(start, node.startIndex).trim();
  if (!isAlone || !/^\s*(\/\/.*)?\n?$/.test(text.slice(lastIndex, end))) {
    return replace(range(node.startIndex - (isAlone ? 0 : 1), lastIndex));
  }
  // A comment above a statement may be about those that follow it too.
  const isFollowed = around === 'compound_statement' && !/^ *[\n}]/.test(text.slice(end));
  while (!isFollowed && start > 0 && /^ *\/\//.test(text.slice(draft.lineStart(start - 1)))) {
    start = draft.lineStart(start - 1);
  }
  return replace(range(start, Math.min(end, text.length)));
}
