// The text between a class's braces, cut into pieces that can be moved whole.
import { attempt, Refusal } from './refusal.ts';
import { type Statement, statementsOf } from './statements.ts';
import { matchBrackets, type Token, textOf } from './tokens.ts';

/** A member with its comments and markers; or a directive; or all from an #if to its #endif. */
export interface Piece {
  /** Its offset in the user's text. */
  start: number;
  text: string;
  /** The comments in `text`, above and beside the code. */
  comments: [string, string];
  /** The label in force before it, without its colon. */
  access: string;
  statements: Statement[];
  /** Its tokens as written, before the preprocessor. Empty if `text` is not the user's own. */
  written: Token[];
  directives: Token[][];
  /** With directives in it: what all its branches declare. Absent if that cannot be read. */
  branches?: Statement[];
}

interface Span {
  start: number;
  end: number;
  statements: Statement[];
  directives: Token[][];
}

const TRAILING_COMMENT = /[ \t]*;*[ \t]*(\/\/.*|\/\*.*?\*\/[ \t]*(?=\n))?/y;
/** Macros that stand for members of their own, and do not mark the next one. */
const STANDS_ALONE = /GENERATED|_BODY|^Q_(OBJECT|GADGET|PROPERTY)|DECLARE|DISALLOW|COPY/;

export const endOf = (token: Token): number => (token.close ?? token).end;
export const hasLabel = (statements: Statement[]): boolean =>
  statements.some(({ kind }) => kind === 'access');

/** The index of the first token that starts at `offset` or later. */
export function indexAt(tokens: readonly Token[], offset: number): number {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((tokens[middle]?.start ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A span for each directive and each conditional. Undefined if one of those is not whole. */
function directiveSpans(written: readonly Token[]): Span[] | undefined {
  const lines: Token[][] = [];
  let line: Token[] | undefined;
  for (const token of written) {
    if (token.startsLine) line = token.text === '#' ? [] : undefined;
    if (line?.push(token) === 1) lines.push(line);
  }
  const opened: number[] = [];
  const spans: Span[] = [];
  for (const each of lines) {
    const [name, start] = [each[1]?.text ?? '', each[0]?.start ?? 0];
    if (name.startsWith('if')) opened.push(start);
    if (/^(el|endif)/.test(name) && opened.length === 0) return undefined;
    const end = each.at(-1)?.end ?? start;
    spans.push({ start: opened[0] ?? start, end, statements: [], directives: [each] });
    if (name === 'endif') opened.pop();
  }
  return opened.length === 0 ? spans : undefined;
}

function merged(spans: Span[]): Span[] {
  const all: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    // An undefined macro such as FORCEINLINE belongs to what follows it.
    const marks = last?.statements.at(-1)?.kind === 'macro' && last.directives.length === 0;
    if (last && (span.start < last.end || (marks && !hasLabel(span.statements)))) {
      last.end = Math.max(last.end, span.end);
      last.statements.push(...span.statements);
      last.directives.push(...span.directives);
    } else {
      all.push(span);
    }
  }
  return all;
}

export class Pieces {
  readonly all: Piece[] = [];
  /** Whether some of the code is given as the preprocessor left it. */
  expanded = false;
  /** Whether the class's head and tail can be taken from the user's text. */
  readonly direct: boolean;
  private readonly indent: string;
  private done: number;
  /** Comments around a label, which go with what follows it. */
  private carried = '';

  constructor(
    private readonly source: string,
    private readonly written: readonly Token[],
    body: Token,
    members: readonly Statement[],
    private access: string,
    private readonly isField: (member: Statement) => boolean,
    isInOneFile: boolean,
  ) {
    const end = body.close?.start ?? body.end;
    const inside = source.slice(body.end, end);
    this.indent = /\n([ \t]+)(?!public|private|protected)\S/.exec(inside)?.[1] ?? '  ';
    this.done = body.end;
    const directives = directiveSpans(this.between(body.end, end));
    this.direct = isInOneFile && directives !== undefined && !body.from && !body.close?.from;
    if (!directives || !this.direct) {
      this.expand(members);
      return;
    }
    const own = members.map((member): Span => {
      return {
        start: member.first.start,
        end: member.last.end,
        statements: [member],
        directives: [],
      };
    });
    for (const span of merged([...own, ...directives])) this.add(span);
    this.add({ start: end, end, statements: [], directives: [] });
  }

  line(text: string): string {
    return this.indent + text;
  }

  private between(start: number, end: number): Token[] {
    return this.written.slice(indexAt(this.written, start), indexAt(this.written, end));
  }

  private expand(members: readonly Statement[]): void {
    this.expanded = true;
    for (const member of members) {
      if (member.kind === 'access') {
        this.access = member.first.text;
        continue;
      }
      const head = member.parameters ? `template <${textOf(member.parameters)}> ` : '';
      const closes = member.last.text === ';' || this.isField(member);
      this.push({
        start: member.first.start,
        text: this.line(head + textOf(member.tokens) + (closes ? ';' : '')),
        statements: [member],
      });
    }
  }

  private push(piece: Pick<Piece, 'start' | 'text'> & Partial<Piece>): void {
    const { access, carried } = this;
    const [above = '', beside = ''] = piece.comments ?? [];
    const empty = { statements: [], written: [], directives: [], branches: [] };
    const text = carried + piece.text;
    this.all.push({ access, ...empty, ...piece, text, comments: [carried + above, beside] });
    this.carried = '';
  }

  /** Macros that expand to nothing lie between the spans. Returns where the span's own begin. */
  private addLoneMacros({ start, statements }: Span): number {
    const gap = attempt(() => matchBrackets(this.between(this.done, start)));
    const tokens = gap instanceof Refusal ? [] : gap;
    const marksNothing = statements.length === 0 || hasLabel(statements);
    let first: Token | undefined;
    for (const [i, token] of tokens.entries()) {
      if (token.kind !== 'word') continue;
      first ??= token;
      const rest = tokens.slice(i + 1, i + 3);
      const last = rest[0]?.inner ? (rest.shift() as Token) : token;
      const end = endOf(last);
      const gapFollows = /^[ \t]*\n[ \t]*\n/.test(this.source.slice(end, end + 200));
      if (marksNothing || gapFollows || rest[0]?.text === ';' || STANDS_ALONE.test(token.text)) {
        this.addWritten({ start: first.start, end, statements: [], directives: [] });
        first = undefined;
      }
    }
    return first?.start ?? start;
  }

  private add(found: Span): void {
    const span = { ...found, start: this.addLoneMacros(found) };
    const { statements, directives } = span;
    const members = statements.filter(({ kind }) => kind !== 'macro');
    const isLabel = members.length === 1 && hasLabel(members) && directives.length === 0;
    if (isLabel || span.start === span.end) {
      const [above, beside] = this.takeComments(span);
      this.carried += above + (beside && `${this.line(beside.trim())}\n`);
      // With the words that the user has defined away, as in Qt's `public slots:`.
      if (isLabel) this.access = this.source.slice(span.start, span.end).replace(/\s*:$/, '');
      if (members[0]?.last.from) this.access = members[0].first.text;
      if (!isLabel && this.carried) this.all.push(this.closingComments(span.start));
    } else if (members.length > 1 && directives.length === 0 && members.some(this.isField)) {
      // One macro has made several members, and its fields are to move apart.
      this.carried += this.takeComments(span)[0];
      this.expand(members);
    } else {
      this.addWritten(span);
    }
  }

  private closingComments(start: number): Piece {
    const [text, access] = [this.carried.trimEnd(), this.access];
    const empty = { statements: [], written: [], directives: [], branches: [] };
    return { start, text, comments: ['', ''], access, ...empty };
  }

  /** The lines above `span`, each with its line end, and the comment beside it. */
  private takeComments({ start, end }: Span): [string, string] {
    const gap = this.source
      .slice(this.done, start)
      .replace(/^[ \t;]*(?=\/)/, () => this.indent)
      .replace(/^[\s;]*\n|^[ \t;]+$/, '');
    TRAILING_COMMENT.lastIndex = end;
    const [trailing = '', comment] = TRAILING_COMMENT.exec(this.source) ?? [];
    this.done = end + trailing.length;
    const above = gap.trim() === '' ? '' : `${gap.trimEnd()}\n`;
    return [above, comment ? trailing.replace(/^[ \t]*;+/, '').trimEnd() : ''];
  }

  private addWritten(span: Span): void {
    const { start, end, statements, directives } = span;
    const from = this.done;
    const comments = this.takeComments(span);
    const whole = this.source.slice(from, this.done).trimEnd();
    const ownLine = /^[ \t]*\n/.test(whole);
    const text = ownLine ? whole.replace(/^\s*\n/, '') : this.line(whole.trimStart());
    const written = this.between(start, end);
    const branches = directives.length > 0 ? branchesOf(written, directives) : [];
    this.push({ start, text, comments, statements, written, directives, branches });
    this.access = statements.findLast(({ kind }) => kind === 'access')?.first.text ?? this.access;
  }
}

function branchesOf(written: Token[], directives: Token[][]): Statement[] | undefined {
  const skipped = new Set(directives.flat());
  const code = written.filter((token) => !skipped.has(token));
  const statements = attempt(() => statementsOf(matchBrackets(code)));
  return statements instanceof Refusal ? undefined : statements;
}
