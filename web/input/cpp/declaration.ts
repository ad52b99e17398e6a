// One declaration, taken apart: the class or enum that it defines, and the names that it declares.
import { type Attribute, liftAttributes } from './attributes.ts';
import type { Grammar, TypeSyntax } from './grammar.ts';
import { OverLimit, type Refusal, undefinedMacro } from './refusal.ts';
import { respell } from './respell.ts';
import type { Statement } from './statements.ts';
import { afterAngles, findOutside, splitAtCommas, type Token } from './tokens.ts';
import {
  BUILT_IN,
  CLASS_KEYS,
  HARMLESS_MACRO,
  isCapitals,
  LAYOUT_MACRO,
  namesIn,
} from './words.ts';

/** Stands for the class or enum that the same declaration defines. */
export const DEFINED = '__defined';

export interface Definition {
  /** `struct`, `class`, `union`, `enum` or `enum class`. */
  key: string;
  /** Possibly qualified, or with the arguments of a specialisation. Empty if it has none. */
  name: Token[];
  /** After the colon: bases, or an enum's type. */
  parents: Token[];
  /** Absent from a forward declaration. */
  body?: Token;
  attributes: Attribute[];
  isFinal: boolean;
  /** The whole of it. */
  tokens: Token[];
  /** Macros in its head that say nothing of layout. */
  passedOver: string[];
  fault?: Refusal;
}

export interface Declared {
  name: string;
  type: TypeSyntax;
  attributes: Attribute[];
  width?: Token[];
  value?: Token[];
  /** The code of a declaration of this name alone. */
  tokens: Token[];
}

export interface Declaration {
  statement: Statement;
  definition?: Definition;
  /** Its tokens, with DEFINED in place of the definition. */
  tokens: Token[];
}

export const hasWord = ({ tokens }: Pick<Declaration, 'tokens'>, ...words: string[]): boolean =>
  tokens.some(({ text }) => words.includes(text));

/** Words before the name are macros that nothing has defined. */
function separateMacros(definition: Definition): void {
  const { name } = definition;
  if (name.length > 1 && /^(final|sealed|abstract)$/.test(name.at(-1)?.text ?? '')) name.pop();
  while (name[0] && (name[1]?.kind === 'word' || name[1]?.text === '(')) {
    const [macro] = name.splice(0, name[1].text === '(' ? 2 : 1);
    if (macro && HARMLESS_MACRO.test(macro.text)) definition.passedOver.push(macro.text);
    else definition.fault ??= undefinedMacro(macro?.text ?? '', macro);
  }
}

export function declarationOf(statement: Statement): Declaration {
  const all = statement.tokens;
  const keyAt = findOutside(all, [...CLASS_KEYS, '=']);
  const isAlias = all[0]?.text === 'using';
  const start = isAlias ? findOutside(all, [...CLASS_KEYS], keyAt) : keyAt;
  const key = all[start];
  if (!key || !CLASS_KEYS.has(key.text)) return { statement, tokens: all };
  const scoped = key.text === 'enum' && /^(class|struct)$/.test(all[start + 1]?.text ?? '');
  const open = findOutside(all, ['{', '='], start);
  const body = all[open]?.text === '{' ? all[open] : undefined;
  const [head, attributes] = liftAttributes(all.slice(start + (scoped ? 2 : 1), open));
  const colon = findOutside(head, [':']);
  const name = head.slice(0, colon);
  const isForward = start === 0 && open === all.length && namesIn(name).length === 1;
  const isVariable = findOutside(name, ['*', '&', '[']) < name.length;
  if (isVariable || !(body || isForward)) return { statement, tokens: all };

  // GNU attributes just after the brace belong to the class; so does a __declspec before it.
  let end = open + 1;
  while (all[end]?.text.startsWith('__attribute') && all[end + 1]?.inner) end += 2;
  attributes.push(...liftAttributes(all.slice(open + 1, end))[1]);
  attributes.push(
    ...liftAttributes(all.slice(0, start))[1].filter(({ syntax }) => syntax === '__declspec'),
  );
  const definition: Definition = {
    key: scoped ? 'enum class' : key.text,
    name,
    parents: head.slice(colon + 1),
    body,
    attributes,
    tokens: all.slice(start, end),
    isFinal: name.length > 1 && /^(final|sealed)$/.test(name.at(-1)?.text ?? ''),
    passedOver: [],
  };
  separateMacros(definition);
  const tokens = [...all.slice(0, start), { ...key, text: DEFINED }, ...all.slice(end)];
  const [before, after] = [
    namesIn(all.slice(0, isAlias ? 0 : start)),
    namesIn(all.slice(end, findOutside(all, [',', '=', ':'], end))),
  ];
  const macro =
    before[0] ??
    after.find(({ text }) => LAYOUT_MACRO.test(text)) ??
    (after.length > 1 ? (after.find(isCapitals) ?? after[0]) : undefined);
  if (macro) definition.fault ??= undefinedMacro(macro.text, macro);
  return { statement, definition, tokens };
}

/** The names that it declares, as far as that can be told without parsing it. */
export function likelyNames({ tokens }: Pick<Declaration, 'tokens'>): string[] {
  return splitAtCommas(liftAttributes(tokens)[0]).flatMap((part) => {
    const head = part.slice(0, findOutside(part, ['=', '{', ':']));
    const brackets = findOutside(head, ['(']);
    const inner = head[brackets]?.inner ?? [];
    const words = head[brackets + 1]?.inner ? inner : head;
    const names: string[] = [];
    for (let i = 0; i < words.length; i = Math.max(i + 1, afterAngles(words, i))) {
      if (words[i]?.kind === 'word') names.push(words[i]?.text ?? '');
    }
    return names.filter((name) => name !== DEFINED && !LAYOUT_MACRO.test(name)).slice(-1);
  });
}

/** Whether, inside a class, it may declare fields. */
export function isData(declaration: Declaration): boolean {
  const { statement, definition } = declaration;
  const words = ['static', 'typedef', 'using', 'friend', 'static_assert'];
  if (statement.parameters || hasWord(declaration, ...words)) return false;
  if (!definition || liftAttributes(declaration.tokens)[0].length > 1) return true;
  return definition.name.length === 0 && !definition.key.startsWith('enum');
}

/** In a declaration with more words than a type and a name, the one that must be a macro. */
function surplusWord(head: Token[]): Token | undefined {
  const names = namesIn(head).filter(({ text }) => text !== '_Atomic');
  if (names.length <= 2) return undefined;
  const isType = (token: Token): boolean =>
    BUILT_IN.has(token.text) || CLASS_KEYS.has(head[head.indexOf(token) - 1]?.text ?? '');
  const others = names.filter((token) => !isType(token));
  // With two types, it is more likely that a semicolon is missing.
  if (names.length - others.length > 1) return others.findLast(isCapitals);
  const isBeforeStar = (token: Token): boolean => head[head.indexOf(token) + 1]?.text === '*';
  return (
    others.findLast(isCapitals) ??
    others.find(({ text }) => LAYOUT_MACRO.test(text)) ??
    (names.slice(1).some(isType) || isBeforeStar(names[1] as Token) ? others[0] : undefined)
  );
}

function parseOne(grammar: Grammar, tokens: Token[], unnamed: boolean): [Declared, number] {
  const valueAt = findOutside(tokens, ['=', '{']);
  const colon = Math.min(valueAt, findOutside(tokens, [':']));
  const [head, attributes] = liftAttributes(tokens.slice(0, colon));
  const [width, later] = liftAttributes(tokens.slice(colon + 1, valueAt));
  const isBitField = colon < valueAt;
  const pieces = respell(head);
  const nameless = isBitField && (unnamed || namesIn(head).length < 2);
  let parsed: ReturnType<Grammar['declarator']>;
  try {
    parsed = grammar.declarator(pieces.join(' ') + (nameless ? ' _' : ''));
  } catch (error) {
    const macro = surplusWord(head);
    throw macro ? undefinedMacro(macro.text, macro) : error;
  }
  let [typeEnd, offset] = [0, 0];
  while (typeEnd < head.length && offset < parsed.offset)
    offset += (pieces[typeEnd++]?.length ?? 0) + 1;
  const opener = tokens[valueAt];
  const value = opener?.inner ?? tokens[valueAt + 1]?.inner ?? tokens.slice(valueAt + 1);
  const braced =
    opener?.text === '{' || (tokens[valueAt + 1]?.text === '{' && tokens.length === valueAt + 2);
  const declared: Declared = {
    name: nameless ? '' : parsed.name,
    type: parsed.type,
    attributes: [...attributes, ...later],
    width: isBitField ? width : undefined,
    value: opener && (braced ? value : tokens.slice(valueAt + 1)),
    tokens,
  };
  const first = head[typeEnd];
  return [declared, first ? tokens.indexOf(first) : colon];
}

/** `int a, *b` is parsed as `int a` and `int *b`. */
export function declaredIn(grammar: Grammar, { tokens, definition }: Declaration): Declared[] {
  const [first = [], ...others] = splitAtCommas(tokens);
  if (definition && liftAttributes(first)[0].at(-1)?.text === DEFINED) return [];
  if (others.length > 2000) throw new OverLimit('a class is limited to 2,000 members');
  const [declared, typeEnd] = parseOne(grammar, first, false);
  const type = first.slice(0, typeEnd);
  const rest = others.map((part) => {
    const spaced = part.map((token, i) => (i === 0 ? { ...token, spaced: true } : token));
    return parseOne(grammar, [...type, ...spaced], part[0]?.text === ':')[0];
  });
  return [declared, ...rest];
}
