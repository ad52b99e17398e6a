// Which names a member of a class declares, and which it needs to have been declared before it.
// It errs on the side of too many: that only keeps a field from moving.
import { type Declaration, declarationOf, likelyNames } from './declaration.ts';
import type { Piece } from './pieces.ts';
import { type Statement, statementsOf } from './statements.ts';
import { findOutside, splitAtCommas, type Token } from './tokens.ts';
import { CLASS_KEYS, namesIn, QUALIFIERS } from './words.ts';

export interface Mentions {
  declares: string[];
  uses: string[];
}

const OPERATORS = /^(sizeof|alignof|alignas|decltype|noexcept|requires|explicit|__\w+)$/;

export const joinMentions = (all: Mentions[]): Mentions => ({
  declares: all.flatMap(({ declares }) => declares),
  uses: all.flatMap(({ uses }) => uses),
});

/** With all that lies inside their brackets. */
export const flattened = (tokens: readonly Token[]): Token[] =>
  tokens.flatMap((token) => [token, ...flattened(token.inner ?? [])]);

export function parameterNames(list: Token | undefined): Token[] {
  return splitAtCommas(list?.inner ?? []).flatMap((parameter) => {
    const head = parameter.slice(0, findOutside(parameter, ['=', '[']));
    const [before, name] = head.filter(({ text }) => !QUALIFIERS.has(text)).slice(-2);
    const isName = name?.kind === 'word' && before?.text !== '::';
    return isName && !CLASS_KEYS.has(before?.text ?? '') ? [name] : [];
  });
}

/** Not the members of other things, as in `a.size`. A tag has its key: `struct Node`. */
function wordsIn(
  tokens: readonly Token[],
  className: string,
  skipped = new Set<Token>(),
): string[] {
  return tokens.flatMap((token, i) => {
    const before = tokens[i - 1]?.text ?? '';
    if (token.inner) {
      const takesParameters = token.text === '(' && before === '(';
      return wordsIn(
        token.inner,
        className,
        takesParameters ? new Set(parameterNames(token)) : skipped,
      );
    }
    const isForeign = before === '.' || (before === '::' && tokens[i - 2]?.text !== className);
    if (token.kind !== 'word' || isForeign || skipped.has(token)) return [];
    return [CLASS_KEYS.has(before) ? `struct ${token.text}` : token.text];
  });
}

/** A method's body sees the whole class, wherever it stands, so only its head counts. */
function ofFunction({ tokens, nameAt }: Statement, className: string): Mentions {
  const head = tokens.slice(0, findOutside(tokens, ['{', ':'], nameAt));
  const name = tokens[nameAt];
  const parameters = head
    .filter(({ text }, i) => text === '(' && !OPERATORS.test(head[i - 1]?.text ?? ''))
    .flatMap(parameterNames);
  return {
    declares: name && ![className, 'operator'].includes(name.text) ? [name.text] : [],
    uses: wordsIn(head, className, new Set([...parameters, ...(name ? [name] : [])])),
  };
}

/** Of the class or enum that it defines, if any. */
export function ofDefinition({ definition, tokens }: Declaration, className: string): Mentions {
  if (!definition) return { declares: [], uses: [] };
  const { key, name, parents, body, attributes } = definition;
  const inner = body?.inner ?? [];
  const inside = key.startsWith('enum')
    ? {
        declares: splitAtCommas(inner).map(([first]) => first?.text ?? ''),
        uses: wordsIn(inner, className),
      }
    : joinMentions(
        statementsOf(inner, name[0]?.text).map((each) => mentionsOf(each, className, true)),
      );
  const own = new Set(inside.declares);
  const isOpen = key === 'enum' || (name.length === 0 && likelyNames({ tokens }).length === 0);
  const head = [...name.slice(1), ...parents, ...attributes.flatMap(({ argument }) => argument)];
  return {
    declares: [
      ...name.slice(0, 1).flatMap(({ text }) => [text, `struct ${text}`]),
      ...(isOpen ? inside.declares : []),
    ],
    uses: [...wordsIn(head, className), ...inside.uses.filter((each) => !own.has(each))],
  };
}

/** Of declarators and their type. A field's initialiser sees the whole class, as a body does. */
export function ofDeclarators(tokens: Token[], className: string, withValues: boolean): Mentions {
  const parts = splitAtCommas(tokens);
  const heads = parts.map((part) => part.slice(0, findOutside(part, ['=', '{'])));
  const [first = []] = heads;
  const colon = findOutside(first, [':']);
  const isNameless = colon < first.length && namesIn(first.slice(0, colon)).length < 2;
  const declares = likelyNames({ tokens }).slice(isNameless ? 1 : 0);
  const uses = (withValues ? parts : heads).flatMap((part) => wordsIn(part, className));
  // A name is not a use of itself, unless its type has it too.
  for (const name of declares) {
    const at = uses.indexOf(name);
    if (at >= 0) uses[at] = '';
  }
  return { declares, uses: uses.filter(Boolean) };
}

export function mentionsOf(statement: Statement, className: string, withValues: boolean): Mentions {
  const defaults = { declares: [], uses: wordsIn(statement.parameters ?? [], className) };
  if (statement.kind === 'function')
    return joinMentions([defaults, ofFunction(statement, className)]);
  if (statement.kind !== 'declaration' || statement.first.text === 'static_assert')
    return { declares: [], uses: wordsIn(statement.tokens, className) };
  const declaration = declarationOf(statement);
  return joinMentions([
    defaults,
    ofDefinition(declaration, className),
    ofDeclarators(declaration.tokens, className, withValues),
  ]);
}

export const macrosSetBy = (directives: Token[][]): string[] =>
  directives
    .filter(([, name]) => name?.text === 'define' || name?.text === 'undef')
    .map(([, , macro]) => macro?.text ?? '');

/** Of those in `changing`. They are apart from other names, so each is written as `#NAME`. */
export function ofMacros(
  { written, statements, directives }: Piece,
  changing: ReadonlySet<string>,
): Mentions {
  const tokens = flattened([...written, ...statements.flatMap((each) => each.tokens)]);
  const words = new Set(tokens.flatMap(({ text, from }) => [text, ...(from ?? [])]));
  return {
    declares: macrosSetBy(directives).map((name) => `#${name}`),
    uses: [...words].filter((word) => changing.has(word)).map((name) => `#${name}`),
  };
}
