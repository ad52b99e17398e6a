// Gives types and constants their meaning on one target, and writes their rows.
import { InputError, quoted } from '../../engine/errors.ts';
import { type Attribute, checkSupported } from './attributes.ts';
import { type Given, givenType } from './given.ts';
import type { Expression, Grammar, Name, TypeSyntax } from './grammar.ts';
import { integerLiteral } from './literals.ts';
import { at, attempt, Refusal } from './refusal.ts';
import { BUILT_IN_PREFIX, builtInName, readable, respelt } from './respell.ts';
import type { Rows } from './rows.ts';
import type { Entity, Scope, Site, Type } from './scope.ts';
import type { Language, Target } from './targets.ts';
import type { Token } from './tokens.ts';

const DEEPEST = 200;
const MOST_WORK = 50_000;
const SCALAR =
  /^((unsigned )?(char|short|int|long|long long|__int128)|signed char|bool|wchar_t|float|double|long double|_Float16)$/;
const MEASURES: Record<string, string> = { __size: 'sizeof', __align: 'alignof', __empty: 'empty' };

export function unknownType(name: string): Type {
  const refuse = (): never => {
    throw new Refusal(`the type ${name} is unknown`, undefined, [name]);
  };
  return { key: name, row: refuse };
}

export class Resolver {
  /** What the result takes for granted, for the user to see. */
  readonly assumptions = new Set<string>();
  /** In C, a struct that is defined inside another is known outside it too. */
  nestedTag: (name: string) => Entity | undefined = () => undefined;
  private depth = 0;
  private work = 0;

  constructor(
    readonly grammar: Grammar,
    readonly rows: Rows,
    readonly target: Target,
    readonly language: Language,
    private readonly sizes: readonly Given[],
    private readonly global: Scope,
  ) {}

  /** Works `make` out once, when it is first asked for. `what` names it if it needs itself. */
  once<T>(what: string, make: () => T): () => T {
    let result: { value: T | Refusal } | 'busy' | undefined;
    return () => {
      if (result === 'busy') throw new Refusal(`${what} depends on itself`);
      if (!result) {
        // These end the reading: as refusals they would let every other branch run to the limit too.
        if (this.depth >= DEEPEST)
          throw new InputError(`data: ${quoted(what)} passes the limit of 200 levels of nesting`);
        if (++this.work > MOST_WORK)
          throw new InputError('data: a type is limited to 50,000 declarations that it depends on');
        result = 'busy';
        this.depth++;
        try {
          result = { value: attempt(make) };
        } catch (error) {
          result = undefined;
          throw error;
        } finally {
          this.depth--;
        }
      }
      if (result.value instanceof Refusal) throw result.value;
      return result.value;
    };
  }

  /** The limit on work holds for each type that is asked for. */
  beginType(): void {
    this.work = 0;
  }

  lookUp({ global, segments }: Name, tagged: boolean, site: Site): Entity | undefined {
    let entity: Entity | undefined;
    for (const [i, { word, args }] of segments.entries()) {
      const wantsTag = tagged && i + 1 === segments.length;
      if (i > 0) entity = scopeOf(entity)?.member(word, wantsTag);
      else entity = (global ? this.global : site.scope).find(word, wantsTag, site.index);
      if (entity?.kind === 'template' && args) {
        const type = entity.instance(args, site);
        entity = { kind: 'type', type: () => type };
      }
    }
    return entity;
  }

  /** Whether a word is declared, or is given a size. */
  knows(word: string, { scope, index }: Site): boolean {
    return this.sizes.some(({ name }) => name === word) || !!scope.find(word, false, index);
  }

  typeOf(text: string, site: Site): Type {
    return this.type(this.grammar.type(text), site);
  }

  /** `defined` is the class or enum that the same declaration defines. */
  type(syntax: TypeSyntax, site: Site, defined?: Type): Type {
    const { rows } = this;
    if (syntax.kind === 'named') {
      const type = defined ?? this.named(syntax, site);
      // An atomic number is laid out as a plain one. An atomic struct may be padded and aligned.
      if (type.isClass && syntax.qualifiers.includes('_Atomic')) {
        const row = (): never => {
          throw new Refusal('an _Atomic struct or union is not supported');
        };
        return { key: syntax.qualifiers + type.key, row };
      }
      return syntax.qualifiers ? { ...type, key: syntax.qualifiers + type.key } : type;
    }
    if (syntax.kind === 'decltype') return this.declaredType(syntax.text, site);
    if (syntax.kind === 'array') {
      const element = this.type(syntax.of, site, defined);
      const length = syntax.length === undefined ? undefined : this.value(syntax.length, site);
      const row = (): number => rows.add('array', site.place, element.row(), length);
      return { key: `${element.key}[#${length}]`, row };
    }
    // What a pointer leads to need not be known.
    const found = attempt(() => this.type(syntax.of, site, defined));
    const inner = found instanceof Refusal ? unknownType('?') : found;
    if (syntax.kind === 'function') {
      const row = (): never => {
        throw new Refusal('a function has no size');
      };
      return { key: inner.key + readable(syntax.text), row, isFunction: true };
    }
    const key = inner.key + { pointer: '*', reference: '&', member: '::*' }[syntax.kind];
    if (syntax.kind !== 'member') return { key, row: () => rows.scalar(syntax.kind) };
    return { key, row: () => this.memberPointer(inner) };
  }

  private memberPointer(inner: Type): number {
    if (this.target === 'windows-x64') {
      throw new Refusal('a pointer to a member is not supported with MSVC, where its size varies');
    }
    const word = this.rows.scalar('long');
    return inner.isFunction ? this.rows.add('array', undefined, word, this.rows.number(2)) : word;
  }

  private named(syntax: TypeSyntax & { kind: 'named' }, site: Site): Type {
    const { name, tagged } = syntax;
    const text = readable(syntax.text);
    const { word = '', args } = name.segments.at(-1) ?? {};
    if (word.startsWith(BUILT_IN_PREFIX)) return this.builtIn(builtInName(word));
    const given = site.scope.isLibrary ? undefined : this.given(text, name);
    if (given) return given;
    const entity = this.lookUp(name, tagged, site) ?? (tagged ? this.nestedTag(text) : undefined);
    if (entity?.kind === 'type') return entity.type();
    if (entity?.kind === 'template') return entity.instance([], site);
    if (entity) throw new Refusal(`${text} is not a type`);
    const [test = '', yes = '', no = ''] = args ?? [];
    if (word !== 'conditional_t' || args?.length !== 3) return unknownType(text);
    const choices = [
      this.value(test, site),
      this.typeOf(yes, site),
      this.typeOf(no, site),
    ] as const;
    const row = (): number =>
      this.rows.add('either', site.place, choices[0], choices[1].row(), choices[2].row());
    return { key: `#${choices[0]}?${choices[1].key}:${choices[2].key}`, row };
  }

  private given(text: string, { segments }: Name): Type | undefined {
    const words = segments.map(({ word }) => word);
    const whole = text.replace(/\s/g, '').replace(/^::/, '');
    for (const name of [whole, words.join('::'), words.at(-1)]) {
      const entries = this.sizes.filter((each) => each.name === name);
      const given =
        entries.find(({ target }) => target === this.target) ??
        entries.find(({ target }) => !target);
      if (!given) continue;
      const type = givenType(this.rows, { ...given, name: text }, this.target);
      const row = (): number => {
        const where = given.target ?? 'every target';
        this.assumptions.add(
          `${given.name} is ${given.size} bytes, aligned to ${given.align}, on ${where}, as given.`,
        );
        return type.row();
      };
      return { ...type, row };
    }
    return undefined;
  }

  private builtIn(name: string): Type {
    const row = (): number => {
      if (!SCALAR.test(name)) throw new Refusal(`${name} is not a type with a known size`);
      return this.rows.scalar(name);
    };
    return { key: name, row };
  }

  private declaredType(text: string, site: Site): Type {
    if (/^& [^()[\]]*$/.test(text) || text === 'nullptr')
      return { key: `decltype(${text})`, row: () => this.rows.scalar('pointer') };
    const expression = this.grammar.expression(text);
    const entity =
      expression.kind === 'name' &&
      !expression.bracketed &&
      this.lookUp(expression.name, false, site);
    if (entity && entity.kind === 'value' && entity.type) return entity.type();
    throw new Refusal(`decltype(${readable(text)}) is not supported`);
  }

  /** What sizeof and alignas take: a type, or a variable's. */
  private measured(text: string, site: Site): Type {
    const syntax = this.grammar.type(text);
    const entity = syntax.kind === 'named' && this.lookUp(syntax.name, syntax.tagged, site);
    if (entity && entity.kind === 'value' && entity.type) return entity.type();
    if (text.includes('&') && syntax.kind === 'reference') return this.type(syntax.of, site);
    return this.type(syntax, site);
  }

  /** The largest alignment that `attributes` ask for, if they ask for any. */
  alignment(attributes: readonly Attribute[], site: Site): number | undefined {
    checkSupported(attributes);
    const asked = attributes
      .filter(({ name }) => name === 'aligned')
      .map(({ argument }) => {
        if (argument.length === 0) return this.rows.number(16);
        const text = respelt(argument);
        const type = attempt(() => this.typeOf(text, site).row());
        return type instanceof Refusal
          ? this.value(text, site)
          : this.rows.add('alignof', undefined, type);
      });
    return asked.length > 0 ? asked.reduce((a, b) => this.rows.larger(a, b)) : undefined;
  }

  /** `type`, as the attributes of a typedef or a field turn it into a vector. */
  vectorised(type: Type, attributes: readonly Attribute[], site: Site): Type {
    const bytes = attributes.find(({ name }) => name === 'vector_size')?.argument;
    if (!bytes) return type;
    const size = this.constant(bytes, site);
    return {
      key: `${type.key} x#${size}`,
      row: () => this.rows.add('vector', site.place, type.row(), size),
    };
  }

  constant(tokens: readonly Token[], site: Site): number {
    return at(site.place, () => this.value(respelt(tokens), site));
  }

  value(text: string, site: Site): number {
    return this.expression(this.grammar.expression(text), site);
  }

  private expression(expression: Expression, site: Site): number {
    switch (expression.kind) {
      case 'literal':
        return this.literal(expression.text, site);
      case 'cast':
        return this.cast(this.typeOf(expression.type, site), expression.operand, site);
      case 'call':
        return this.call(expression.callee, expression.args, site);
      case 'operation':
        return this.operation(expression.op, expression.operands, site);
      default: {
        const entity = this.lookUp(expression.name, false, site);
        if (entity?.kind === 'value') return entity.row();
        const name = readable(expression.text);
        const advice = /^\w+$/.test(name) ? `, or set defines=${name}=VALUE` : '';
        throw new Refusal(`the constant ${name} is unknown. Paste its definition${advice}`);
      }
    }
  }

  private literal(text: string, site: Site): number {
    const row = this.rows.literal(integerLiteral(text.replace(/^[-+]/, '')));
    return text.startsWith('-') ? this.rows.add('unary', site.place, '-', row) : row;
  }

  private cast(type: Type, operand: Expression, site: Site): number {
    return this.rows.add('cast', site.place, type.row(), this.expression(operand, site));
  }

  /** The type that an expression turns out to name, if it does. */
  private asType(expression: Expression | undefined, site: Site): Type | undefined {
    if (expression?.kind !== 'name') return undefined;
    const isType =
      expression.text.startsWith(BUILT_IN_PREFIX) ||
      this.lookUp(expression.name, false, site)?.kind === 'type';
    return isType ? this.typeOf(expression.text, site) : undefined;
  }

  private operation(op: string, operands: Expression[], site: Site): number {
    const { rows } = this;
    // Without knowing the names, `(T)-1` reads as a subtraction.
    const type =
      operands.length === 2 && '+-'.includes(op) ? this.asType(operands[0], site) : undefined;
    if (type) return this.cast(type, { kind: 'operation', op, operands: operands.slice(1) }, site);
    const [a, b, c] = operands.map((operand) => this.expression(operand, site));
    if (op === '?') return rows.add('choice', site.place, a, b, c);
    if (b === undefined) return rows.add('unary', site.place, op, a);
    if (op !== '&&' && op !== '||') return rows.add('binary', site.place, op, a, b);
    const second = rows.add('binary', site.place, '!=', b, rows.number(0));
    const sides = op === '&&' ? [second, rows.number(0)] : [rows.number(1), second];
    return rows.add('choice', site.place, a, ...sides);
  }

  private call(callee: Expression, args: Expression[], site: Site): number {
    const { rows } = this;
    const [first, second] = args;
    const type = this.asType(callee, site);
    if (type && first && !second) return this.cast(type, first, site);
    if (callee.kind !== 'name') throw new Refusal('this constant cannot be read');
    const { word = '', args: types = [] } = callee.name.segments.at(-1) ?? {};
    const [subject = '', other = ''] = types;
    const inStd = callee.name.segments[0]?.word === 'std';
    if (Object.hasOwn(MEASURES, word))
      return rows.add(MEASURES[word] ?? '', undefined, this.measured(subject, site).row());
    if (word === '__final') return rows.number(Number(this.typeOf(subject, site).isFinal === true));
    if (word === '__same')
      return rows.number(Number(this.typeOf(subject, site).key === this.typeOf(other, site).key));
    if (word === 'static_cast' && first) return this.cast(this.typeOf(subject, site), first, site);
    if (inStd && word === 'to_underlying' && first) return this.expression(first, site);
    if (inStd && (word === 'max' || word === 'min') && first && second) {
      const [a, b] = [this.expression(first, site), this.expression(second, site)];
      const less = rows.add('binary', site.place, '<', a, b);
      return rows.add('choice', site.place, less, ...(word === 'min' ? [a, b] : [b, a]));
    }
    throw new Refusal(
      `${readable(callee.text)}(…) is a call, or a macro that is not defined here. Calls in constants are not supported`,
    );
  }
}

export function scopeOf(entity: Entity | undefined): Scope | undefined {
  if (entity?.kind === 'namespace') return entity.scope;
  return entity?.kind === 'type' ? entity.type().members?.() : undefined;
}
