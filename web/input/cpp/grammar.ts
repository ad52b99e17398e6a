// Types, declarators and expressions, parsed by tree-sitter into plain objects.
import { Language, type Node, Parser } from 'web-tree-sitter';
import type { Host } from '../../engine/host.ts';
import { OverLimit, Refusal } from './refusal.ts';
import { MEMBER_MARK, readable } from './respell.ts';

/** Template arguments stay text until it is known whether each is a type or a value. */
interface Segment {
  word: string;
  args?: string[];
}

export interface Name {
  global: boolean;
  segments: Segment[];
}

export type TypeSyntax =
  | { kind: 'named'; name: Name; text: string; tagged: boolean; qualifiers: string }
  | { kind: 'decltype'; text: string }
  | { kind: 'pointer' | 'reference' | 'member'; of: TypeSyntax }
  | { kind: 'function'; of: TypeSyntax; text: string }
  | { kind: 'array'; of: TypeSyntax; length: string | undefined };

export type Expression =
  | { kind: 'literal'; text: string }
  | { kind: 'name'; name: Name; text: string; bracketed?: boolean }
  | { kind: 'operation'; op: string; operands: Expression[] }
  | { kind: 'cast'; type: string; operand: Expression }
  | { kind: 'call'; callee: Expression; args: Expression[] };

export interface Declarator {
  name: string;
  type: TypeSyntax;
  /** Where it begins in the text, after the type. */
  offset: number;
}

const unreadable = (text: string): Refusal =>
  new Refusal(`"${readable(text).slice(0, 80)}" cannot be read, or is not supported`);

function child(node: Node, field: string): Node {
  const found = node.childForFieldName(field);
  if (!found) throw unreadable(node.text);
  return found;
}

function nameOf(node: Node): Name {
  if (node.type === 'qualified_identifier') {
    const scope = node.childForFieldName('scope');
    const before = scope ? nameOf(scope).segments : [];
    return { global: !scope, segments: [...before, ...nameOf(child(node, 'name')).segments] };
  }
  if (node.type === 'template_type' || node.type === 'template_function') {
    const args = child(node, 'arguments').namedChildren.map(({ text }) => text);
    return { global: false, segments: [{ word: child(node, 'name').text, args }] };
  }
  if (node.childCount > 0) throw unreadable(node.text);
  return { global: false, segments: [{ word: node.text }] };
}

/** `holder` has a type and its qualifiers among its children. */
function baseOf(holder: Node): TypeSyntax {
  const type = child(holder, 'type');
  if (type.type === 'decltype')
    return { kind: 'decltype', text: type.namedChildren[0]?.text ?? '' };
  const tagged = /^(struct|class|union|enum)_specifier$/.test(type.type);
  const name = tagged ? child(type, 'name') : type;
  const words = holder.namedChildren.filter((each) => each.type === 'type_qualifier');
  const qualifiers = words
    .map(({ text }) => `${text} `)
    .sort()
    .join('');
  return { kind: 'named', name: nameOf(name), text: name.text, tagged, qualifiers };
}

/** A declarator reads from the outside in: each layer wraps the type that it is given. */
function applied(base: TypeSyntax, declarator: Node | null): [TypeSyntax, string] {
  let [type, node] = [base, declarator];
  while (node && node.childCount > 0) {
    const kind = node.type.replace(/^abstract_|_declarator$/g, '');
    if (kind === 'pointer') {
      const isMember = node.namedChildren.some(({ text }) => text === MEMBER_MARK);
      type = { kind: isMember ? 'member' : 'pointer', of: type };
    } else if (kind === 'array') {
      type = { kind, of: type, length: node.childForFieldName('size')?.text };
    } else if (kind === 'function') {
      type = { kind, of: type, text: child(node, 'parameters').text };
    } else if (kind === 'reference') {
      type = { kind, of: type };
    } else if (kind !== 'parenthesized') {
      throw unreadable(node.text);
    }
    const unlabelled = kind === 'reference' || kind === 'parenthesized';
    node = unlabelled ? node.lastNamedChild : node.childForFieldName('declarator');
  }
  return [type, node?.text.replace(/\$$/, '') ?? ''];
}

function expressionOf(node: Node): Expression {
  const operation = (op: string, ...fields: string[]): Expression => ({
    kind: 'operation',
    op,
    operands: fields.map((field) => expressionOf(child(node, field))),
  });
  switch (node.type) {
    case 'number_literal':
    case 'char_literal':
      return { kind: 'literal', text: node.text };
    case 'true':
    case 'false':
      return { kind: 'literal', text: node.type === 'true' ? '1' : '0' };
    case 'parenthesized_expression': {
      const inner = expressionOf(node.namedChildren[0] ?? child(node, 'value'));
      return inner.kind === 'name' ? { ...inner, bracketed: true } : inner;
    }
    case 'unary_expression':
      return operation(child(node, 'operator').text, 'argument');
    case 'binary_expression':
      return operation(child(node, 'operator').text, 'left', 'right');
    case 'conditional_expression':
      return operation('?', 'condition', 'consequence', 'alternative');
    case 'cast_expression': {
      const [type, value] = [child(node, 'type').text, child(node, 'value')];
      return { kind: 'cast', type, operand: expressionOf(value) };
    }
    case 'compound_literal_expression':
    case 'call_expression': {
      const [callee, list] = node.namedChildren.map((each, i) =>
        i === 0 ? [each] : each.namedChildren,
      );
      if (!callee?.[0] || !list) throw unreadable(node.text);
      return { kind: 'call', callee: expressionOf(callee[0]), args: list.map(expressionOf) };
    }
    default:
      return { kind: 'name', name: nameOf(node), text: node.text };
  }
}

export class Grammar {
  private readonly parsed = new Map<string, unknown>();

  constructor(private readonly parser: Parser) {}

  type(text: string): TypeSyntax {
    return this.parse('using _ = ', text, ';', (root) => {
      const type = child(root, 'type');
      return applied(baseOf(type), type.childForFieldName('declarator'))[0];
    });
  }

  expression(text: string): Expression {
    return this.parse('enum _ { _ = ', text, '};', (root) =>
      expressionOf(child(child(root, 'body').namedChildren[0] ?? root, 'value')),
    );
  }

  /** A type and one declarator, as for a field. */
  declarator(text: string): Declarator {
    const opening = 'struct _ { ';
    return this.parse(opening, text, '; };', (root) => {
      const [field, ...others] = child(root, 'body').namedChildren;
      if (field?.type !== 'field_declaration' || others.length > 0) throw unreadable(text);
      const node = child(field, 'declarator');
      const [type, name] = applied(baseOf(field), node);
      return { name, type, offset: node.startIndex - opening.length };
    });
  }

  private parse<T>(opening: string, text: string, closing: string, read: (root: Node) => T): T {
    const whole = opening + text + closing;
    if (this.parsed.has(whole)) return this.parsed.get(whole) as T;
    if (text.length > 20_000) throw new OverLimit('a declaration is limited to 20,000 characters');
    // Recovering from errors can take tree-sitter very long, and the result would not be used.
    const tree = this.parser.parse(whole, null, { progressCallback: ({ hasError }) => hasError });
    try {
      const root = tree?.rootNode;
      if (!root?.firstNamedChild || root.hasError || root.namedChildCount > 1)
        throw unreadable(text);
      const result = read(root.firstNamedChild);
      this.parsed.set(whole, result);
      return result;
    } finally {
      tree?.delete();
      this.parser.reset();
    }
  }
}

let loading: Promise<Parser> | undefined;

async function loadParser(host: Host): Promise<Parser> {
  const [wasmBinary, cpp] = await Promise.all([
    host.bytes('parsers/web-tree-sitter.wasm'),
    host.bytes('parsers/tree-sitter-cpp.wasm'),
  ]);
  await Parser.init({ wasmBinary, locateFile: (file: string) => file });
  return new Parser().setLanguage(await Language.load(cpp));
}

export async function loadGrammar(host: Host): Promise<Grammar> {
  loading ??= loadParser(host);
  try {
    return new Grammar(await loading);
  } catch (error) {
    loading = undefined;
    throw error;
  }
}
