// Macro expansion, by the standard's rule that a macro is not expanded inside itself.
import { OverLimit, Refusal } from './refusal.ts';
import { MOST_TOKENS, type Token, textOf, tokenise } from './tokens.ts';

interface Macro {
  /** Absent if it takes no brackets. A last one that takes any number ends in "...". */
  parameters?: string[];
  body: Token[];
}

const DEEPEST = 100;

export class Macros {
  private readonly known = new Map<string, Macro>();
  /** Macros that the user has said make no difference, with whatever arguments they are given. */
  readonly blank = new Set<string>();
  private work = 0;

  has(name: string): boolean {
    return this.known.has(name);
  }

  undefine(name: string): void {
    this.known.delete(name);
  }

  /** `tokens` is what follows `#define`. */
  define([name, ...rest]: Token[]): void {
    if (!name) return;
    if (rest[0]?.text !== '(' || rest[0].spaced) {
      this.known.set(name.text, { body: rest });
      return;
    }
    const close = rest.findIndex((token) => token.text === ')');
    if (close < 0) throw new Refusal(`the parameters of ${name.text} are never closed`, name);
    const list = textOf(rest.slice(1, close)).replaceAll(' ', '');
    const parameters = list.replace(/(^|,)\.\.\./, '$1__VA_ARGS__...').split(',');
    this.known.set(name.text, { parameters, body: rest.slice(close + 1) });
  }

  expand(tokens: readonly Token[], depth = 0): Token[] {
    const out: Token[] = [];
    const pending = tokens.toReversed();
    for (let token = pending.pop(); token; token = pending.pop()) {
      const macro = token.from?.has(token.text) ? undefined : this.known.get(token.text);
      const called = pending.at(-1)?.text === '(';
      if (!macro || (macro.parameters && !called)) {
        out.push(token);
        continue;
      }
      const takes = macro.parameters || (called && this.blank.has(token.text));
      const [args, last] = takes ? this.takeArguments(token, pending) : [[], token];
      const most = macro.parameters?.at(-1)?.endsWith('...') ? Infinity : macro.parameters?.length;
      if (args.length > (most ?? Infinity))
        throw new Refusal(`${token.text} is given too many arguments`, token);
      const from = new Set(last.from).add(token.text);
      this.spend(from.size, token);
      if (depth > DEEPEST) throw new OverLimit('macros are limited to 100 levels', token);
      const result = this.substitute(macro, macro.body, args, token, depth);
      const { start } = token;
      for (const each of result.reverse()) {
        this.spend(1 + (each.from?.size ?? 0) / 8, token);
        const all = each.from ? new Set([...each.from, ...from]) : from;
        pending.push({ ...each, start, end: last.end, from: all });
      }
    }
    return out;
  }

  private spend(work: number, token: Token): void {
    this.work += work;
    if (this.work > MOST_TOKENS) {
      throw new OverLimit('macros are limited to making 300,000 tokens', token);
    }
  }

  /** The arguments keep their commas, at their ends, for the sake of `...`. */
  private takeArguments(name: Token, pending: Token[]): [Token[][], Token] {
    const args: Token[][] = [[]];
    pending.pop();
    for (let depth = 0, token = pending.pop(); token; token = pending.pop()) {
      this.spend(1, name);
      if (token.text === ')' && depth === 0) return [args, token];
      if (token.text === '(' || token.text === ')') depth += token.text === '(' ? 1 : -1;
      args.at(-1)?.push(token);
      if (token.text === ',' && depth === 0) args.push([]);
    }
    throw new Refusal(`the arguments of ${name.text} are never closed`, name);
  }

  private substitute(
    macro: Macro,
    body: Token[],
    args: Token[][],
    call: Token,
    depth: number,
  ): Token[] {
    const parameters = macro.parameters ?? [];
    const argument = (token: Token | undefined): Token[] | undefined => {
      const rest = parameters.indexOf(`${token?.text}...`);
      if (rest >= 0) return args.slice(rest).flat();
      const index = parameters.indexOf(token?.text ?? ' ');
      if (index < 0) return undefined;
      return args[index]?.slice(0, index + 1 < args.length ? -1 : undefined) ?? [];
    };
    const { file, line, column } = call;
    const out: Token[] = [];
    let lastWasEmpty = false;
    for (let i = 0, token = body[0]; token; token = body[++i]) {
      if (token.text === '##') continue;
      const glued = body[i - 1]?.text === '##';
      const given = argument(token);
      let piece: Token[] = [{ ...token, file, line, column }];
      if (token.text === '#' && argument(body[i + 1])) {
        const text = JSON.stringify(textOf(argument(body[++i]) ?? []));
        piece = [{ ...token, file, line, column, kind: 'literal', text }];
      } else if (token.text === '__VA_OPT__') {
        const [inside, close] = this.takeArguments(token, body.slice(i + 1).reverse());
        const any = args.slice(parameters.length - 1).flat().length > 0;
        piece = any ? this.substitute(macro, inside.flat(), args, call, depth) : [];
        i = body.indexOf(close);
      } else if (given) {
        piece = glued || body[i + 1]?.text === '##' ? given : this.expand(given, depth + 1);
      }
      const left = out.at(-1);
      if (glued && left?.text === ',') {
        if (piece.length === 0) out.pop();
      } else if (glued && left && piece[0] && !lastWasEmpty) {
        const made = tokenise(left.text + piece[0].text);
        out.pop();
        piece = [...made.map(({ kind, text }) => ({ ...left, kind, text })), ...piece.slice(1)];
      }
      lastWasEmpty = piece.length === 0 && (!glued || lastWasEmpty);
      this.spend(piece.length, call);
      for (const each of piece) out.push(each);
    }
    return out;
  }
}
