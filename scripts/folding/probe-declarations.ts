// Takes out the probe itself, and whatever the source declares to be for the probe alone.
import type { Node } from 'web-tree-sitter';
import { type Draft, type Edit, type Rule, range, replace } from './draft.ts';
import { PROBE_TYPE } from './probe-calls.ts';
import {
  CLASSES,
  calledName,
  changesIn,
  declaredName,
  drop,
  dropItem,
  enclosing,
  field,
  items,
  mentions,
  withTemplate,
} from './syntax.ts';

const IS_PROBE = new RegExp(`^(class |typename )?${PROBE_TYPE}( = .*)?$`);
const IS_PROBE_VALUE = new RegExp(String.raw`^(probe|${PROBE_TYPE}\{\})$`);
const IS_ARRAY = /^Array\b/;

/** What a `// probe only` comment stands beside, or else above. */
function* probeOnly(draft: Draft): Iterable<Edit> {
  for (const comment of draft.all('comment')) {
    if (!/^\/\/ probe only\b/i.test(comment.text)) continue;
    const before = draft.text.slice(draft.lineStart(comment.startIndex), comment.startIndex);
    const beside = comment.parent?.type === 'preproc_include' ? comment.parent : undefined;
    let node = before.trim() ? (beside ?? comment.previousNamedSibling) : comment.nextNamedSibling;
    while (node?.type === 'comment') node = node.nextNamedSibling;
    if (!node) draft.fail(comment, '"probe only" stands by no declaration or statement');
    const edit = drop(draft, node);
    const start = before.trim() ? edit.startIndex : draft.lineStart(comment.startIndex);
    const edits = [{ ...edit, startIndex: Math.min(start, edit.startIndex) }];
    const [owner, name] = [enclosing(node, ...CLASSES), declaredName(node)];
    if (node.type === 'field_declaration' && owner && name) {
      edits.push(...mentions(owner, name.text).flatMap((use) => dropWrite(draft, use)));
    }
    // One member at a time, since two writes in one list of initialisers would overlap.
    return yield* edits;
  }
}

/** Takes out the statement or initialiser that sets this name, if that is what it is part of. */
export function dropWrite(draft: Draft, name: Node): Edit[] {
  const use = name.parent;
  if (use?.type === 'field_initializer') return [dropItem(use)];
  const isSet = use?.type === 'update_expression' || field(use, 'left')?.id === name.id;
  if (!isSet || use?.parent?.type !== 'expression_statement') return [];
  if (changesIn(use)[1])
    draft.fail(use, `only the probe uses \`${name.text}\`, but more is set here`);
  return [drop(draft, use.parent)];
}

function* declarations(draft: Draft): Iterable<Edit> {
  for (const node of draft.all('declaration', 'field_declaration', 'function_definition')) {
    if (/^(probe$|report_)/.test(declaredName(node)?.text ?? '')) {
      yield drop(draft, withTemplate(node));
    }
  }
  for (const node of draft.all('enum_specifier', ...CLASSES)) {
    const bases = items(node.namedChildren.find(({ type }) => type === 'base_class_clause'));
    const isEnum = node.type === 'enum_specifier';
    const counts = isEnum && field(node, 'name')?.text.endsWith('Counter');
    if (!counts && !bases.some(({ text }) => IS_PROBE.test(text))) continue;
    yield drop(draft, node.parent?.type === 'field_declaration' ? node.parent : withTemplate(node));
  }
  for (const node of draft.all('preproc_include')) {
    if (node.text.includes('"memory/probe.hpp"')) yield drop(draft, node);
  }
}

/** A function in a header that stops being a template has to be inline. */
function needsInline(template: Node): boolean {
  const definition = template.lastNamedChild;
  const isFree = template.parent?.type !== 'field_declaration_list';
  if (definition?.type !== 'function_definition' || !isFree) return false;
  return !definition.children.some(({ text }) => /^(inline|static|constexpr)$/.test(text));
}

function* templates(draft: Draft): Iterable<Edit> {
  for (const list of draft.all('template_parameter_list', 'template_argument_list')) {
    const probe = items(list).find(({ text }) => IS_PROBE.test(text));
    const around = list.parent;
    if (!probe || !around) continue;
    if (items(list).length > 1) {
      yield dropItem(probe);
    } else if (list.type === 'template_parameter_list') {
      const header = range(around.startIndex, list.nextSibling?.startIndex ?? list.endIndex);
      const { lastNamedChild: definition } = around;
      const type = definition?.children.find(({ type }) => type !== 'attribute_declaration');
      const attributes = range(header.endIndex, type?.startIndex ?? header.endIndex);
      if (!needsInline(around)) yield replace(header);
      else yield replace(range(header.startIndex, attributes.endIndex), attributes, 'inline ');
    } else {
      const named = around.parent?.type === 'dependent_name' ? around.parent : around;
      yield replace(named, range(around.startIndex, list.startIndex));
    }
  }
}

function* parameters(draft: Draft): Iterable<Edit> {
  for (const node of draft.all('parameter_declaration', 'optional_parameter_declaration')) {
    const isProbe = IS_PROBE.test(field(node, 'type')?.text ?? '');
    if (isProbe || /^(probe|label)$/.test(declaredName(node)?.text ?? '')) yield dropItem(node);
  }
  for (const list of draft.all('argument_list')) {
    const probe = items(list).find(({ text }) => IS_PROBE_VALUE.test(text));
    if (probe) yield dropItem(probe);
  }
}

/** An Array's first argument is its label in the memory pane. This runs once, not until done. */
export function* arrayLabels(draft: Draft): Iterable<Edit> {
  const aliases = draft
    .all('alias_declaration')
    .filter((alias) => IS_ARRAY.test(field(alias, 'type')?.text ?? ''))
    .map((alias) => field(alias, 'name')?.text);
  const isArray = (type = ''): boolean => IS_ARRAY.test(type) || aliases.includes(type);
  const members = draft
    .all('field_declaration')
    .filter((member) => isArray(field(member, 'type')?.text))
    .map((member) => declaredName(member)?.text);
  for (const list of draft.all('argument_list', 'initializer_list')) {
    const [around, [label, second]] = [list.parent, items(list)];
    if (!around || !label) continue;
    // A bare number would read as a size.
    const withoutLabel = second
      ? replace(range(label.startIndex, second.startIndex), '/*alignment=*/')
      : dropItem(label);
    const declaration = around.type === 'init_declarator' ? around.parent : around;
    const initialised = around.type === 'field_initializer' ? items(around)[0]?.text : undefined;
    if (around.type === 'call_expression') {
      if (isArray(calledName(around))) yield withoutLabel;
    } else if (initialised !== undefined) {
      if (!isArray(initialised) && !members.includes(initialised)) continue;
      yield dropItem(second ? label : around);
    } else if (isArray(field(declaration, 'type')?.text) && !isArray(label.text.split('(')[0])) {
      yield second ? withoutLabel : replace(list);
    }
  }
}

export const PROBE_ONLY_RULES: Rule[] = [probeOnly, declarations];
export const PROBE_DECLARATION_RULES: Rule[] = [templates, parameters];
