// Code in the user's text that depends on the order of a class's fields, and that no choice of a
// new order can be sure to leave as it was.
import { initialisersOf } from './initialisers.ts';
import { flattened } from './mentions.ts';
import type { Statement } from './statements.ts';
import type { Token } from './tokens.ts';

export interface Subject {
  /** Its own name, and the one that a typedef gives it. */
  names: string[];
  body: Token;
  members: Statement[];
  fields: ReadonlySet<string>;
  /** Whether braces fill its fields one by one. */
  isAggregate: boolean;
  /** The rest of the text, outside and inside classes. */
  elsewhere: readonly Statement[];
  constructors: Statement[];
}

const RAW_MEMORY = /^(std::)?mem(cpy|move|set|cmp)$|^(reinterpret|bit)_cast$/;

function linesOf(tokens: Token[]): string {
  const inFile = (file: string | undefined): string => {
    const own = tokens.filter((token) => token.file === file);
    const lines = [...new Set(own.map(({ line }) => line))].sort((a, b) => a - b);
    const shown = lines.slice(0, 8).join(', ') + (lines.length > 8 ? ' and more' : '');
    return `line${lines.length > 1 ? 's' : ''} ${shown} of ${file ?? 'your text'}`;
  };
  return [...new Set(tokens.map(({ file }) => file))].map(inFile).join(' and ');
}

/** Calls `visit` for each token at every depth, with its row. */
function search(
  tokens: readonly Token[],
  visit: (token: Token, i: number, row: readonly Token[]) => Token[],
): Token[] {
  return tokens.flatMap((token, i) => [
    ...visit(token, i, tokens),
    ...search(token.inner ?? [], visit),
  ]);
}

const isFilled = (token: Token): boolean => token.text === '{' && token.inner?.length !== 0;

/** Braces with values that follow the class's name, and that a function of that type returns. */
function bracesAfter(row: readonly Token[], at: number, body: Token): Token[] {
  let isFunction = false;
  for (const token of row.slice(at + 1, at + 40)) {
    if (token.text === ';') break;
    if (token.text === '=') isFunction = false;
    isFunction ||= token.text === '(';
    if (token === body || !isFilled(token)) continue;
    if (!token.inner?.some(({ text }) => text === ';') && !isFunction) return [token];
    return search(token.inner ?? [], (each, i, inside) =>
      isFilled(each) && inside[i - 1]?.text === 'return' ? [each] : [],
    );
  }
  return [];
}

function byPosition({ names, body, isAggregate, elsewhere }: Subject): Token[] {
  return elsewhere.flatMap(({ tokens }) => {
    if (!flattened(tokens).some(({ text }) => names.includes(text))) return [];
    return search(tokens, (token, i, row) => {
      const isBinding = token.text === '[' && row.slice(Math.max(0, i - 2), i).some(isAuto);
      if (isBinding && token.inner?.some(({ text }) => text === ',')) return [token];
      return isAggregate && names.includes(token.text) ? bracesAfter(row, i, body) : [];
    });
  });
}

const isAuto = ({ text }: Token): boolean => text === 'auto';

function byOffset({ names, members, fields, elsewhere }: Subject): Token[] {
  const namesClass = ({ inner = [] }: Token): boolean =>
    flattened(inner).some(({ text }) => names.includes(text));
  const measures = elsewhere.flatMap(({ tokens }) =>
    search(tokens, (token, i, row) => {
      const next = row[i + 1];
      return /offsetof$|^static_assert$/.test(token.text) && next && namesClass(next)
        ? [token]
        : [];
    }),
  );
  // As in memset(&first, 0, n), and (&x)[i].
  const walks = members.flatMap(({ tokens }) =>
    search(tokens, (token, i, row) => {
      const [mark, name] = token.inner ?? [];
      const fromField = mark?.text === '&' && fields.has(name?.text ?? '');
      const isRaw = row.slice(Math.max(0, i - 6), i).some(({ text }) => RAW_MEMORY.test(text));
      return (fromField && row[i + 1]?.text === '[') ||
        (isRaw && (fromField || mark?.text === 'this'))
        ? [token]
        : [];
    }),
  );
  return [...measures, ...walks];
}

const isDefaultOrdering = ({ tokens, nameAt }: Statement): boolean =>
  tokens[nameAt + 1]?.text === '<=>' && tokens.at(-1)?.text === 'default';

/** Each is a sentence that follows "Check:". */
export function cautionsFor(subject: Subject): string[] {
  const { members, fields, constructors, names } = subject;
  const lists = constructors.filter(
    (each) => initialisersOf(each, names[0] ?? '').filter(({ field }) => fields.has(field))[1],
  );
  const found: [Token[], (lines: string) => string][] = [
    [byPosition(subject), (lines) => `the braces or bindings in ${lines} follow the old order.`],
    [byOffset(subject), (lines) => `the code in ${lines} may rely on the old offsets or size.`],
    [
      members.filter(isDefaultOrdering).map(({ first }) => first),
      () => 'the default operator<=> now compares the fields in their new order.',
    ],
    [
      lists.map(({ first }) => first),
      (lines) => `to quiet -Wreorder, list the initialisers in ${lines} in the new order.`,
    ],
  ];
  return found.flatMap(([tokens, say]) => (tokens.length > 0 ? [say(linesOf(tokens))] : []));
}
