// A text and its includes, on one target: enters every name that they declare into its scope.
import { liftAttributes } from './attributes.ts';
import { ClassType, type Surroundings } from './classes.ts';
import {
  DEFINED,
  type Declaration,
  type Declared,
  type Definition,
  declarationOf,
  declaredIn,
  hasWord,
  likelyNames,
} from './declaration.ts';
import { enumType } from './enums.ts';
import type { Name } from './grammar.ts';
import type { Headers } from './headers.ts';
import type { Text } from './listing.ts';
import { at, attempt, type Place, placeText, Refusal, undefinedMacro } from './refusal.ts';
import { type Resolver, scopeOf, unknownType } from './resolver.ts';
import { respelt } from './respell.ts';
import { type Entity, Scope, type Site, type Type } from './scope.ts';
import { type Statement, statementsOf } from './statements.ts';
import { Template } from './templates.ts';
import { type Token, textOf } from './tokens.ts';
import { HARMLESS_MACRO, isCapitals, LAYOUT_MACRO, mayBeMacro } from './words.ts';

/** A name that is declared first and may be defined later. */
interface Tag {
  kind: 'type';
  defined?: Type;
  type(): Type;
}

export class File implements Surroundings {
  chosen?: string;
  /** The classes that are no templates, in the order in which they were entered. */
  readonly classes: { type: ClassType; scope: Scope; topLevel: boolean }[] = [];
  readonly templates: string[] = [];
  /** What the typedefs outside classes stand for. */
  readonly aliases: { name: string; place: Place; type(): Type }[] = [];
  readonly passedOver = new Set<string>();
  private readonly statements: Statement[] = [];
  private readonly namespaces = new Set<Scope>();
  /** An undefined macro that may have changed the packing of all that follows it. */
  private packingMacro: Token | undefined;

  constructor(
    readonly resolver: Resolver,
    private readonly headers: Headers,
  ) {
    resolver.nestedTag = (name) => {
      const found = this.allScopes()
        .filter((scope) => !this.namespaces.has(scope))
        .flatMap((scope) => scope.tags.get(name)?.entity() ?? []);
      return found.length === 1 ? found[0] : undefined;
    };
  }

  /** Every namespace, and every class that has classes in it. */
  allScopes(): Scope[] {
    // Looking into a class adds those nested in it to the list, so this reaches every depth.
    for (const { type } of this.classes) attempt(type.members);
    return [...new Set([...this.namespaces, ...this.classes.map(({ scope }) => scope)])];
  }

  textAt({ file }: Place): Text {
    const { text, parsed } = this.headers.named(file);
    return { source: text, written: parsed().tokens, statements: this.statements };
  }

  passOver(macro: string): void {
    this.passedOver.add(macro);
  }

  enter(tokens: readonly Token[], scope: Scope): void {
    this.namespaces.add(scope);
    let macro: Token | undefined;
    for (const statement of statementsOf(tokens)) {
      const { kind, first } = statement;
      if (kind === 'block') this.enterBlock(statement, scope);
      else if (!scope.isLibrary) this.statements.push(statement);
      if (kind === 'declaration')
        this.declare(
          statement,
          scope,
          macro?.line === first.line && macro.file === first.file ? macro : undefined,
        );
      macro = kind === 'macro' && !HARMLESS_MACRO.test(first.text) ? first : undefined;
      if (
        macro &&
        (LAYOUT_MACRO.test(macro.text) || /PRAGMA_PACK|PACK_?(BEGIN|PUSH)/.test(macro.text))
      )
        this.packingMacro ??= macro;
      else if (kind === 'macro' && isCapitals(first)) this.passOver(first.text);
    }
  }

  private enterBlock({ tokens }: Statement, outer: Scope): void {
    const words = liftAttributes(tokens.slice(0, -1))[0].filter(({ kind }) => kind === 'word');
    let scope = outer;
    for (const [i, { text }] of words.entries()) {
      if (['inline', 'namespace', 'extern'].includes(text)) continue;
      const known = scope.names.get(text)?.entity();
      if (known?.kind === 'namespace') {
        scope = known.scope;
        continue;
      }
      const isInline = words[0]?.text === 'inline' || words[i - 1]?.text === 'inline';
      const inner = isInline ? scope : new Scope(scope, `${scope.prefix}${text}::`);
      // The user's own `namespace std` adds to the library's.
      const library =
        scope.parent?.isLibrary && !scope.isLibrary ? scope.parent.member(text, false) : undefined;
      if (library) inner.others.push({ scope: () => scopeOf(library) });
      scope.declare(text, -1, () => ({ kind: 'namespace', scope: inner }));
      scope = inner;
    }
    this.enter(tokens.at(-1)?.inner ?? [], scope);
  }

  declare(
    statement: Statement,
    scope: Scope,
    macro?: Token,
  ): { declaration: Declaration; defined?: Type } {
    const declaration = declarationOf(statement);
    const { definition } = declaration;
    const site = { scope, index: statement.first.index - 1, place: statement.first };
    if (hasWord(declaration, 'friend', 'static_assert', 'concept')) return { declaration };
    if (definition && this.namespaces.has(scope)) {
      const [, variable] = declaration.tokens;
      const culprit =
        macro ??
        this.packingMacro ??
        (declaration.tokens[0]?.text === DEFINED && mayBeMacro(variable) ? variable : undefined);
      if (culprit) definition.fault ??= undefinedMacro(culprit.text, culprit);
    }
    const defined = definition && attempt(() => this.define(definition, statement, site));
    const type = defined instanceof Refusal ? undefined : defined;
    // A specialisation that cannot be read may still be the one that applies.
    const angle = definition?.name.findIndex(({ text }) => text === '<') ?? -1;
    const spoilt =
      defined instanceof Refusal &&
      scope.find(definition?.name[angle - 1]?.text ?? '', true, Infinity);
    if (defined instanceof Refusal && spoilt instanceof Template) spoilt.fault = defined;
    const isC = this.resolver.language === 'c';
    // In C, what a struct defines is known outside it, and its fields hide no other name.
    if (isC && type instanceof ClassType) attempt(type.members);
    if (isC && !this.namespaces.has(scope)) return { declaration, defined: type };
    if (hasWord(declaration, 'using', 'namespace')) this.declareUsing(declaration, site, type);
    else if (!statement.parameters) this.declareNames(declaration, site, type);
    return { declaration, defined: type };
  }

  private nameOf(tokens: readonly Token[]): Name {
    const [only] = tokens;
    if (only && tokens.length === 1) return { global: false, segments: [{ word: only.text }] };
    const syntax = this.resolver.grammar.type(respelt(tokens));
    if (syntax.kind !== 'named') throw new Refusal(`${textOf(tokens)} is not a name`);
    return syntax.name;
  }

  private make(definition: Definition, statement: Statement, site: Site, key: string): Type {
    const { body } = definition;
    if (definition.key.startsWith('enum')) return enumType(this.resolver, definition, site, key);
    return body
      ? new ClassType(this, { ...definition, body }, statement, site, key)
      : unknownType(key);
  }

  private define(definition: Definition, statement: Statement, outer: Site): Type | undefined {
    const { global, segments } =
      definition.name.length > 0 ? this.nameOf(definition.name) : { global: false, segments: [] };
    const { word = '', args } = segments.at(-1) ?? {};
    const path = { global, segments: segments.slice(0, -1) };
    const isHoisted = this.resolver.language === 'c' && !this.namespaces.has(outer.scope);
    const home = isHoisted ? outer.scope.parent : outer.scope;
    const scope =
      path.segments.length > 0 ? scopeOf(this.resolver.lookUp(path, false, outer)) : home;
    if (!scope || scope.isLibrary !== outer.scope.isLibrary) return undefined;
    const site = { ...outer, scope };
    if (statement.parameters) {
      const make = (inside: Site, key: string): Type =>
        this.make(definition, statement, inside, key);
      const pattern = { parameters: statement.parameters, site, make };
      if (args && !scope.tags.has(word)) return undefined;
      const template = this.template(word, site);
      if (args) template.specialisations.push({ ...pattern, args });
      else template.declarations.push(pattern);
      if (!args && definition.body) template.primary = pattern;
      return undefined;
    }
    const key = scope.prefix + (word || `(unnamed ${statement.first.index})`);
    const type = this.make(definition, statement, site, key);
    if (word) this.defineTag(word, type, definition, site);
    if (type instanceof ClassType && !scope.isLibrary) {
      this.classes.push({ type, scope, topLevel: this.namespaces.has(outer.scope) });
    }
    return type;
  }

  private defineTag(
    word: string,
    type: Type,
    definition: Definition,
    { scope, index, place }: Site,
  ): void {
    const fresh: Tag = { kind: 'type', type: () => fresh.defined ?? type };
    scope.declare(word, index, () => fresh, true);
    const tag = scope.tags.get(word)?.entity() as Tag;
    if (!definition.body) return;
    const first = tag.defined?.place;
    const twice = (): never => {
      const other = first?.file === place.file ? '' : `, first in ${placeText(first)}`;
      throw new Refusal(`${word} is defined twice${other}`, place);
    };
    tag.defined = tag.defined ? { ...type, place: first, row: twice } : type;
  }

  private template(name: string, { scope, index }: Site): Template {
    const known = scope.tags.get(name)?.entity();
    if (known instanceof Template) return known;
    const template = new Template(this.resolver, scope.prefix + name);
    scope.declare(name, index, () => template, true);
    if (!scope.isLibrary) this.templates.push(scope.prefix + name);
    return template;
  }

  private declareUsing({ tokens: all, statement }: Declaration, site: Site, defined?: Type): void {
    const { resolver } = this;
    const { scope, index } = site;
    const [[first, name, equals, ...rest], attributes] = liftAttributes(all);
    if (!name) return;
    const target = (tokens: Token[]): (() => Entity | undefined) => {
      const find = resolver.once(name.text, () =>
        resolver.lookUp(this.nameOf(tokens), false, site),
      );
      return () => {
        const found = attempt(find);
        return found instanceof Refusal ? undefined : found;
      };
    };
    if (equals?.text !== '=') {
      const tokens = all.slice(/^(namespace|enum|typename)$/.test(name.text) ? 2 : 1);
      const entity = target(tokens);
      if (name.text === 'namespace' || name.text === 'enum')
        scope.others.push({ scope: () => scopeOf(entity()) });
      else if (tokens.at(-1)?.text !== tokens.at(-3)?.text)
        scope.declare(tokens.at(-1)?.text ?? '', index + 1, entity);
    } else if (first?.text === 'namespace') {
      scope.declare(name.text, index + 1, target(rest));
    } else {
      const make = (inside: Site): Type =>
        at(site.place, () =>
          this.aliased({ type: resolver.grammar.type(respelt(rest)), attributes }, inside, defined),
        );
      if (statement.parameters) {
        this.template(name.text, site).declarations.push({
          parameters: statement.parameters,
          site,
          make,
        });
      } else {
        const type = resolver.once(name.text, () => make(site));
        scope.declareFrom(name, name.text, index + 1, { kind: 'type', type });
        if (defined instanceof ClassType) defined.title ||= name.text;
        this.noteAlias(name.text, type, site);
      }
    }
  }

  private noteAlias(name: string, type: () => Type, { scope, place }: Site): void {
    if (!scope.isLibrary && this.namespaces.has(scope))
      this.aliases.push({ name: scope.prefix + name, place, type });
  }

  private aliased(
    { type, attributes }: Pick<Declared, 'type' | 'attributes'>,
    site: Site,
    defined?: Type,
  ): Type {
    const { resolver } = this;
    const plain = resolver.vectorised(resolver.type(type, site, defined), attributes, site);
    const align = resolver.alignment(attributes, site);
    if (align === undefined) return plain;
    return { ...plain, row: () => resolver.rows.add('aligned', site.place, plain.row(), align) };
  }

  /** Typedefs, constants, variables and fields. Each is parsed only if it is ever asked for. */
  private declareNames(declaration: Declaration, site: Site, defined?: Type): void {
    const { resolver } = this;
    const isTypedef = hasWord(declaration, 'typedef');
    const names = declaration.tokens.length > 1 ? likelyNames(declaration) : [];
    const parsed = resolver.once('this declaration', () =>
      at(site.place, () => {
        if (declaration.definition?.fault) throw declaration.definition.fault;
        return declaredIn(resolver.grammar, declaration);
      }),
    );
    if (isTypedef && defined instanceof ClassType) defined.title ||= names[0] ?? '';
    for (const [i, name] of names.entries()) {
      const declared = (): Declared => {
        const found = parsed().find((each) => each.name === name);
        if (!found) throw new Refusal(`the declaration of ${name} cannot be read`, site.place);
        return found;
      };
      const type = resolver.once(name, () =>
        at(site.place, () =>
          isTypedef
            ? this.aliased(declared(), site, defined)
            : resolver.type(declared().type, site, defined),
        ),
      );
      const row = resolver.once(name, () => {
        const { value, type: syntax } = declared();
        const isMember = !this.namespaces.has(site.scope) && !hasWord(declaration, 'static');
        if (!value || isMember || !hasWord(declaration, 'const', 'constexpr')) {
          throw new Refusal(`${name} is not a constant whose value is given here`);
        }
        // An earlier constant of the same declaration may be used.
        const number = resolver.constant(value, { ...site, index: site.index + Math.min(i, 1) });
        const isAuto = syntax.kind === 'named' && syntax.text.endsWith('_auto');
        return isAuto ? number : resolver.rows.add('cast', site.place, type().row(), number);
      });
      if (isTypedef) this.noteAlias(name, type, site);
      const entity: Entity = isTypedef ? { kind: 'type', type } : { kind: 'value', row, type };
      site.scope.declareFrom(site.place, name, site.index + 1, entity);
    }
  }
}
