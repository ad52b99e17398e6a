// Directives: macros, conditions, includes and #pragma pack.
import { holds } from './condition.ts';
import type { Header, Headers } from './headers.ts';
import { Macros } from './macros.ts';
import { at, OverLimit, Refusal } from './refusal.ts';
import { directivesFor } from './targets.ts';
import { copyOf, type Packing, type Token, textOf, tokenise } from './tokens.ts';

const LAYOUT_PRAGMAS = /^(ms_struct on|options align|align\b|scalar_storage_order|vtordisp)/;
const KNOWN_FEATURES = /^_*(aligned|packed|vector_size|no_unique_address|align|empty_bases)_*$/;

const STDBOOL = ['bool=_Bool', 'true=1', 'false=0', '__bool_true_false_are_defined'];
const MOST_INCLUDED = 1_000_000;
const DEEPEST = 100;

interface Branch {
  opened: Token;
  taken: boolean;
  active: boolean;
}

export class Preprocessor {
  readonly macros = new Macros();
  /** Names that a condition asked about, and that nothing defines. */
  readonly undefinedNames = new Set<string>();
  readonly errors: string[] = [];
  /** The files that were read, and the quoted includes that led to none. */
  readonly read = new Set<Header>();
  readonly missing = new Set<string>();
  private readonly once = new Set<Header | undefined>();
  private readonly reading: Header[] = [];
  private included = 0;
  private branches: Branch[] = [];
  private packing: Packing = { pack: 0 };
  private readonly pushed: { label: string; packing: Packing }[] = [];

  /** Without `headers`, no include is followed. */
  constructor(private readonly headers?: Headers) {}

  runFile(header: Header, out: Token[]): void {
    const { tokens, guard } = header.parsed();
    if (this.once.has(header) || (this.read.has(header) && this.macros.has(guard))) return;
    this.included += tokens.length;
    if (this.included > MOST_INCLUDED)
      throw new OverLimit('a file is limited to 1,000,000 tokens, counting what it includes');
    if (this.reading.push(header) > DEEPEST)
      throw new OverLimit('includes are limited to 100 levels. Is an include guard missing?');
    this.read.add(header);
    const outer = this.branches;
    this.branches = [];
    this.run(tokens, out);
    this.branches = outer;
    this.reading.pop();
    if (this.reading.length === 0) this.packing = { pack: 0 };
  }

  run(tokens: Token[], out: Token[] = []): Token[] {
    for (let start = 0, end = 0; start < tokens.length; start = end) {
      const opens = (index: number): boolean =>
        tokens[index]?.text === '#' && tokens[index].startsLine;
      const isDirective = opens(start);
      do end++;
      while (end < tokens.length && !(isDirective ? tokens[end]?.startsLine : opens(end)));
      const [name, ...rest] = isDirective ? tokens.slice(start + 1, end) : [];
      if (name) at(name, () => this.directive(name, rest, out));
      else if (!isDirective && this.active) this.emit(tokens.slice(start, end), out);
    }
    const unclosed = this.branches.at(-1);
    if (unclosed) throw new Refusal(`this #${unclosed.opened.text} has no #endif`, unclosed.opened);
    return out;
  }

  private get active(): boolean {
    return this.branches.at(-1)?.active ?? true;
  }

  private emit(text: Token[], out: Token[]): void {
    const tokens = this.macros.expand(text);
    for (let i = 0, token = tokens[0]; token; token = tokens[++i]) {
      if (token.text !== '_Pragma' && token.text !== '__pragma') {
        const copy = copyOf(token);
        copy.packing = this.packing;
        out.push(copy);
        continue;
      }
      const first = i + 2;
      for (let depth = 0; i + 1 < tokens.length && (depth > 0 || i < first - 1); ) {
        const mark = tokens[++i]?.text;
        if (mark === '(' || mark === ')') depth += mark === '(' ? 1 : -1;
      }
      const inside = tokens.slice(first, i);
      const quoted = token.text === '_Pragma' && tokenise(textOf(inside).slice(1, -1), false);
      at(token, () => this.pragma(quoted || inside));
    }
  }

  private directive(name: Token, rest: Token[], out: Token[]): void {
    if (/^(if|el|endif)/.test(name.text)) {
      this.conditional(name, rest);
    } else if (!this.active) {
      return;
    } else if (name.text === 'define') {
      this.macros.define(rest);
      this.undefinedNames.delete(rest[0]?.text ?? '');
    } else if (name.text === 'undef') {
      this.macros.undefine(rest[0]?.text ?? '');
    } else if (name.text === 'pragma') {
      if (rest[0]?.text === 'once') this.once.add(this.reading.at(-1));
      this.pragma(rest);
    } else if (name.text === 'error') {
      this.errors.push(
        `${name.file ? `${name.file}, ` : ''}line ${name.line}: #error ${textOf(rest)}`,
      );
    } else if (name.text === 'include') {
      this.include(name, rest, out);
    }
  }

  /** `tokens` is a file's name in quotes or in angle brackets. */
  private headerFor(tokens: Token[]): Header | undefined {
    const [, mark, written] = /^([<"])([^>"]+)/.exec(tokens.map(({ text }) => text).join('')) ?? [];
    return written ? this.headers?.find(written, mark === '"', this.reading.at(-1)) : undefined;
  }

  private include(name: Token, rest: Token[], out: Token[]): void {
    const tokens = rest[0]?.kind === 'word' ? this.macros.expand(rest) : rest;
    const written = textOf(tokens);
    // These headers of the Windows SDK hold nothing but a #pragma pack.
    const [packs, pack] = /pshpack(\d+)\.h|poppack\.h/i.exec(written) ?? [];
    const header = this.headerFor(tokens);
    if (packs) {
      this.pragma(tokenise(pack ? `pack(push, ${pack})` : 'pack(pop)', false));
    } else if (header) {
      this.runFile(header, out);
    } else if (/^.stdbool\.h.$/.test(written) && !this.macros.has('__cplusplus')) {
      this.run(tokenise(directivesFor(STDBOOL), false));
    } else {
      if (written.startsWith('"')) this.missing.add(written);
      out.push({ ...name, kind: 'mark', text: '#include' });
    }
  }

  private conditional(name: Token, rest: Token[]): void {
    if (name.text.startsWith('if')) {
      this.branches.push({ opened: name, taken: !this.active, active: false });
    }
    const branch = this.branches.at(-1);
    if (!branch) throw new Refusal(`this #${name.text} has no #if`);
    if (name.text === 'endif') {
      this.branches.pop();
      return;
    }
    branch.active = !branch.taken && this.test(name.text, rest);
    branch.taken ||= branch.active;
  }

  private test(directive: string, rest: Token[]): boolean {
    if (directive === 'else') return true;
    if (directive.endsWith('def')) {
      return this.isDefined(rest[0]?.text ?? '') !== directive.endsWith('ndef');
    }
    // The name after `defined` must not be expanded.
    const guarded = rest.map((token, i) => {
      const asked = rest[i - (rest[i - 1]?.text === '(' ? 2 : 1)]?.text === 'defined';
      return asked ? { ...token, from: new Set([token.text]) } : token;
    });
    const tokens = this.macros.expand(guarded).flatMap((token, i, all) => {
      if (token.kind !== 'word' || all[i - 1]?.text !== 'defined') return [token];
      return ['(', token.text, ')'].map((text): Token => ({ ...token, kind: 'mark', text }));
    });
    return holds(tokens, (name, call) => {
      const subject = textOf(call ?? []);
      if (!call) return name === 'true' || (name !== 'false' && this.isDefined(name)) ? 1n : 0n;
      if (name === 'defined') return this.isDefined(subject) ? 1n : 0n;
      if (!/^__(has|is)_/.test(name)) return undefined;
      if (name === '__has_include' && this.headerFor(call)) return 1n;
      if (KNOWN_FEATURES.test(subject)) return 201803n;
      this.undefinedNames.add(`${name}(${subject})`);
      return 0n;
    });
  }

  private isDefined(name: string): boolean {
    if (this.macros.has(name) || name.startsWith('__has_')) return true;
    this.undefinedNames.add(name);
    return false;
  }

  private pragma(tokens: Token[]): void {
    const text = textOf(tokens);
    if (LAYOUT_PRAGMAS.test(text)) this.packing = { ...this.packing, obstacle: `#pragma ${text}` };
    if (tokens[0]?.text !== 'pack') return;
    const words = this.macros.expand(tokens.slice(1)).filter(({ kind }) => kind !== 'mark');
    const [action, label = ''] = words
      .filter(({ kind }) => kind === 'word')
      .map(({ text }) => text);
    const number = words.find(({ kind }) => kind === 'number')?.text;
    if (action === 'push') this.pushed.push({ label, packing: this.packing });
    if (action === 'pop') {
      const index = this.pushed.findLastIndex((each) => !label || each.label === label);
      if (index >= 0) this.packing = this.pushed.splice(index)[0]?.packing ?? this.packing;
    }
    const pack = Number(number ?? 0);
    const unknownValue = number === undefined && action !== 'pop' && /^[A-Z_]/.test(label);
    if (
      ![0, 1, 2, 4, 8, 16].includes(pack) ||
      !/^(push|pop|show|)$/.test(action ?? '') ||
      unknownValue
    ) {
      this.packing = { pack: 0, obstacle: `#pragma ${text}, whose value is not 1, 2, 4, 8 or 16,` };
    } else if (number !== undefined || !action) {
      this.packing = { ...this.packing, pack };
    }
  }
}
