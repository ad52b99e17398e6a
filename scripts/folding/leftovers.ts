// Takes out what the probe's going has left empty or unused. What was so before is left alone.
import type { Node } from 'web-tree-sitter';
import { type Draft, type Edit, type Rule, range, replace } from './draft.ts';
import { foldReport } from './probe-calls.ts';
import { dropWrite } from './probe-declarations.ts';
import {
  argumentsOf,
  bindsTightly,
  CLASSES,
  calledName,
  conditionOf,
  declaredName,
  drop,
  dropItem,
  enclosing,
  field,
  items,
  LOOPS,
  mentions,
  parametersOf,
  sameText,
  unwrap,
  withTemplate,
} from './syntax.ts';

const HARMLESS =
  /^(\w+_cast|size|count|empty|data|begin|end|front|back|capacity|min|max|abs|peek)$/;
const STANDS_ALONE = /^(call|new|conditional)_expression$/;
const OPPOSITES: Record<string, string> = { '==': '!=', '!=': '==' };

/** Whether the name was used more often in the original of this scope. */
function hasLostUses(draft: Draft, scope: Node, name: string): boolean {
  const count = (text: string): number => text.split(new RegExp(`\\b${name}\\b`)).length;
  return count(draft.formerly(scope)) > count(scope.text);
}

const isEmptied = (draft: Draft, node: Node | undefined): boolean =>
  node?.type === 'compound_statement' &&
  items(node).length === 0 &&
  draft.formerly(node) !== node.text;

/** Calls count as changes, unless they are well known or this file declares them const. */
function changesNothing(draft: Draft, node: Node): boolean {
  if (node.descendantsOfType(['update_expression', 'assignment_expression', 'new_expression'])[0]) {
    return false;
  }
  return node.descendantsOfType('call_expression').every((call) => {
    const name = calledName(call);
    const isQuery = new RegExp(String.raw`(?<!void) ${name}\([^{};]*\) const\b`);
    return HARMLESS.test(name) || isQuery.test(draft.text);
  });
}

function needHarmless(draft: Draft, node: Node | undefined): void {
  if (!node || changesNothing(draft, node)) return;
  const advice = 'If it changes nothing, mark its statement "// probe only"';
  draft.fail(node, `only the probe uses the result of \`${node.text}\`. ${advice}`);
}

function negated(test: Node): Edit['parts'] {
  const [left, right] = [field(test, 'left'), field(test, 'right')];
  const operator = field(test, 'operator')?.text ?? '';
  const [opposite, inner] = [OPPOSITES[operator], field(test, 'argument')];
  if (opposite && left && right) return [left, ` ${opposite} `, right];
  if (operator === '!' && inner) return [inner];
  return bindsTightly(test) ? ['!', test] : ['!(', test, ')'];
}

function* emptyBranches(draft: Draft): Iterable<Edit> {
  for (const branch of draft.all('if_statement')) {
    const [test, then] = [conditionOf(branch), field(branch, 'consequence')];
    const otherwise = items(field(branch, 'alternative'))[0];
    if (!test || !then) continue;
    if (otherwise && isEmptied(draft, otherwise)) {
      yield replace(range(then.endIndex, otherwise.endIndex));
    } else if (otherwise && isEmptied(draft, then)) {
      const chained = otherwise.type === 'if_statement' && conditionOf(otherwise);
      if (chained) draft.fail(branch, 'only the probe uses the first branch of this chain');
      yield replace(range(test.startIndex, branch.endIndex), ...negated(test), ') ', otherwise);
    } else if (isEmptied(draft, then)) {
      needHarmless(draft, test);
      yield drop(draft, branch);
    }
  }
  for (const loop of draft.all(...LOOPS)) {
    const counter = field(loop, 'initializer')?.type === 'declaration';
    const isSelfContained = counter || loop.type === 'for_range_loop';
    if (!isSelfContained || !isEmptied(draft, field(loop, 'body'))) continue;
    needHarmless(draft, field(loop, counter ? 'condition' : 'right'));
    yield drop(draft, loop);
  }
}

/** Whether nothing runs between this statement and the end of the nearest of `ends`. */
function isLastIn(statement: Node, ends: string[]): boolean {
  const around = statement.parent;
  if (!around) return false;
  if (ends.includes(around.type)) return true;
  const isLast = around.type === 'compound_statement' && items(around).at(-1)?.id === statement.id;
  const isBranch = around.type === 'if_statement' || around.type === 'else_clause';
  return (isLast || isBranch) && isLastIn(around, ends);
}

function* needlessJumps(draft: Draft): Iterable<Edit> {
  for (const jump of draft.all('return_statement', 'continue_statement')) {
    const ends = jump.text === 'continue;' ? LOOPS : ['function_definition', 'lambda_expression'];
    const scope = enclosing(jump, ...ends);
    const isBare = items(jump).length === 0 && scope && draft.formerly(scope) !== scope.text;
    if (isBare && isLastIn(jump, ends)) yield drop(draft, jump);
  }
}

function* unusedLocals(draft: Draft): Iterable<Edit> {
  for (const local of draft.all('declaration')) {
    const [scope, declarator] = [local.parent, field(local, 'declarator')];
    const name = declaredName(local);
    if (scope?.type !== 'compound_statement' || !name || !declarator) continue;
    if (local.childrenForFieldName('declarator').length > 1) continue;
    if (!hasLostUses(draft, scope, name.text)) continue;
    const uses = mentions(scope, name.text).filter((use) => isLocalUse(use, name));
    const isAlias = name.parent?.type === 'reference_declarator';
    const writes = isAlias ? [] : uses.flatMap((use) => dropWrite(draft, use));
    if (writes.length < uses.length) continue;
    for (const use of uses) needHarmless(draft, field(use.parent, 'right'));
    const value = field(declarator, 'value');
    if (writes.length > 0) {
      yield* writes;
    } else if (!value || !STANDS_ALONE.test(value.type) || changesNothing(draft, value)) {
      needHarmless(draft, value);
      yield drop(draft, local);
    } else {
      const [place, next] = calledName(value) === 'exchange' ? argumentsOf(value) : [];
      yield place && next ? replace(local, place, ' = ', next, ';') : replace(local, value, ';');
    }
  }
}

/** `const T result = x; return result;`, with a step once between them, is `return x;`. */
function* namedResults(draft: Draft): Iterable<Edit> {
  for (const jump of draft.all('return_statement')) {
    const local = jump.previousNamedSibling;
    if (local?.type !== 'declaration' || jump.text !== `return ${declaredName(local)?.text};`)
      continue;
    const both = range(local.startIndex, jump.endIndex);
    const value = field(field(local, 'declarator'), 'value');
    const owner = enclosing(jump, 'function_definition', 'lambda_expression');
    const keepsType = sameText(field(owner, 'type'), field(local, 'type'));
    const isAssigned = value?.previousSibling?.type === '=' && !value.text.includes('\n');
    if (!value || !isAssigned || !keepsType || field(local, 'type')?.text === 'auto') continue;
    if (/\bstep\(/.test(draft.formerly(both))) yield replace(both, 'return ', value, ';');
  }
}

const isLocalUse = (use: Node, name: Node): boolean =>
  use.startIndex > name.startIndex && use.type !== 'field_identifier';

/** The calls of a private method with a name of its own: they are all in its class. */
function privateCalls(method: Node, name: string): Node[] | undefined {
  const owner = enclosing(method, ...CLASSES);
  let label = withTemplate(method).previousNamedSibling;
  while (label && label.type !== 'access_specifier') label = label.previousNamedSibling;
  if (!owner || label?.text !== 'private') return undefined;
  const named = (node: Node): boolean => declaredName(node)?.text === name;
  if (owner.descendantsOfType('function_definition').filter(named).length > 1) return undefined;
  return owner.descendantsOfType('call_expression').filter((call) => {
    return field(call, 'function')?.text.replace(/<.*/s, '') === name;
  });
}

function* unusedParameters(draft: Draft): Iterable<Edit> {
  for (const method of draft.all('function_definition')) {
    if (draft.formerly(method) === method.text) continue;
    for (const [index, parameter] of parametersOf(method).entries()) {
      const name = declaredName(parameter);
      if (!name || !hasLostUses(draft, method, name.text)) continue;
      if (mentions(method, name.text).some((use) => isLocalUse(use, name))) continue;
      const calls = privateCalls(method, declaredName(method)?.text ?? '');
      if (!calls) {
        yield replace(name, '/*', name, '*/');
        continue;
      }
      const passed = calls.flatMap((call) => argumentsOf(call)[index] ?? []);
      for (const argument of passed) needHarmless(draft, argument);
      // One at a time, so that a parameter and its arguments go together.
      return yield* [parameter, ...passed].map(dropItem);
    }
  }
}

/** Private methods that now do nothing, only hand back their argument, or are never called. */
function* idleMethods(draft: Draft): Iterable<Edit> {
  for (const method of draft.all('function_definition')) {
    const [name = '', body] = [declaredName(method)?.text, field(method, 'body')];
    const [owner, calls] = [enclosing(method, ...CLASSES), privateCalls(method, name)];
    if (!owner || !calls || !/^\w+$/.test(name)) continue;
    const [parameter, second] = parametersOf(method).map(declaredName);
    const returns = `return ${parameter?.text};` === items(body)[0]?.text && !second;
    if (mentions(owner, name).length === 1) {
      if (hasLostUses(draft, owner, name)) yield drop(draft, withTemplate(method));
    } else if (isEmptied(draft, body)) {
      for (const call of calls) yield foldReport(draft, call);
    } else if (returns && draft.formerly(method) !== method.text) {
      for (const call of calls) yield unwrap(call, argumentsOf(call)[0] ?? call);
    }
  }
}

function* unusedEnums(draft: Draft): Iterable<Edit> {
  for (const node of draft.all('enum_specifier')) {
    const name = field(node, 'name')?.text ?? '';
    const isUnused = /^enum class/.test(node.text) && mentions(draft.tree, name).length === 1;
    if (!isUnused || !hasLostUses(draft, draft.tree, name)) continue;
    yield drop(draft, node.parent?.type === 'field_declaration' ? node.parent : node);
  }
}

function* emptySections(draft: Draft): Iterable<Edit> {
  for (const body of draft.all('field_declaration_list')) {
    const members = items(body);
    for (const [index, label] of members.entries()) {
      const next = members[index + 1]?.type ?? 'access_specifier';
      if (label.type !== 'access_specifier' || next !== label.type) continue;
      yield replace(range(draft.lineStart(label.startIndex), draft.lineEnd(label.endIndex) + 1));
    }
  }
}

export const LEFTOVER_RULES: Rule[] = [
  emptyBranches,
  needlessJumps,
  unusedLocals,
  namedResults,
  unusedParameters,
  idleMethods,
  unusedEnums,
  emptySections,
];
