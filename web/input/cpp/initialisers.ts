// What gives a class's fields their first values. Those are worked out in the order in which the
// fields are declared, whatever order a constructor lists them in.
import { declarationOf, hasWord, isData, likelyNames } from './declaration.ts';
import { parameterNames } from './mentions.ts';
import { type Statement, statementsOf } from './statements.ts';
import { findOutside, splitAtCommas, type Token } from './tokens.ts';
import { BRACKETED, isCapitals, isKeyword } from './words.ts';

export interface Initialiser {
  field: string;
  /** The names in it that may be members. `this` alone is one. */
  names: string[];
  /** The constructor's parameters that it uses. */
  parameters: string[];
  /** Whether it calls or changes anything. */
  acts: boolean;
}

const CHANGES = /^(\+\+|--|[-+*/%^&|]?=|<<=|>>|new)$/;
const VALUES = /^(true|false|nullptr|sizeof|alignof|\w+_cast)$/;

function read(field: string, value: Token[], parameters: ReadonlySet<string>): Initialiser {
  const found: Initialiser = { field, names: [], parameters: [], acts: false };
  const visit = (tokens: Token[]): void => {
    for (const [i, token] of tokens.entries()) {
      const { text, kind, inner } = token;
      const [owner, before, next] = [i - 2, i - 1, i + 1].map((at) => tokens[at]?.text ?? '');
      const isName = kind === 'word' && !isKeyword(text) && !VALUES.test(text);
      found.acts ||= CHANGES.test(text);
      found.acts ||= (isName || text === '>') && next === '(' && !BRACKETED.has(text);
      visit(inner ?? []);
      const isForeign = before === '.' || (before === '->' && owner !== 'this');
      if (!isName || isForeign || next === '::' || (text === 'this' && next === '->')) continue;
      const isParameter = before !== '->' && before !== '::' && parameters.has(text);
      if (isParameter) found.parameters.push(text);
      else found.names.push(before === '::' ? `${owner}::${text}` : text);
    }
  };
  visit(value);
  return found;
}

export const isConstructor = ({ kind, tokens, nameAt }: Statement, className: string): boolean =>
  kind === 'function' && tokens[nameAt]?.text === className && tokens[nameAt - 1]?.text !== '~';

/** Those of a constructor's list, or the default values of fields. */
export function initialisersOf(statement: Statement, className: string): Initialiser[] {
  const { kind, tokens, nameAt } = statement;
  if (isConstructor(statement, className)) {
    const parameters = new Set(parameterNames(tokens[nameAt + 1]).map(({ text }) => text));
    const list = splitAtCommas(tokens.slice(findOutside(tokens, [':'], nameAt) + 1));
    return list.map(([name, value]) => read(name?.text ?? '', value?.inner ?? [], parameters));
  }
  const declaration = kind === 'declaration' && declarationOf(statement);
  if (!declaration || !isData(declaration)) return [];
  if (likelyNames(declaration).length === 0) {
    const inside = statementsOf(declaration.definition?.body?.inner ?? []);
    return inside.flatMap((each) => initialisersOf(each, className));
  }
  return splitAtCommas(declaration.tokens).flatMap((part) => {
    const at = findOutside(part, ['=', '{']);
    const value = part.slice(part[at]?.text === '=' ? at + 1 : at);
    return at < part.length ? [read(likelyNames({ tokens: part })[0] ?? '', value, new Set())] : [];
  });
}

/** The names of the methods that could read any field. */
export function methodNames(members: Statement[], className: string): Set<string> {
  const methods = members.filter((each) => each.kind === 'function');
  const own = methods.filter((each) => !hasWord(each, 'static', 'friend'));
  const names = new Set(own.map(({ tokens, nameAt }) => tokens[nameAt]?.text ?? ''));
  names.delete(className);
  return names.add('this');
}

/** Whether a name could be that of a variable outside the class. */
export const mayVary = (name: string): boolean =>
  !name.includes('::') && !isCapitals({ kind: 'word', text: name });
