// A struct, class or union: its bases and fields, as rows.
import { type Attribute, hasAttribute } from './attributes.ts';
import { checkC } from './c-members.ts';
import {
  type Declaration,
  type Declared,
  type Definition,
  declaredIn,
  hasWord,
  isData,
} from './declaration.ts';
import type { TypeSyntax } from './grammar.ts';
import { ACTING_CLASSES, OPEN_CLASSES } from './library.ts';
import { type ListedField, Listing, type Text } from './listing.ts';
import { Methods } from './methods.ts';
import { at, attempt, OverLimit, type Place, Refusal, undefinedMacro } from './refusal.ts';
import type { Resolver } from './resolver.ts';
import { readable, respelt } from './respell.ts';
import { Scope, type Site, type Type } from './scope.ts';
import { type Statement, statementsOf } from './statements.ts';
import { splitAtCommas, type Token, textOf } from './tokens.ts';
import { HARMLESS_MACRO, isCapitals } from './words.ts';

/** Embeds store the rows, so of a longer text the source pane gets only the chosen class. */
const LONGEST_SHOWN = 50_000;

/** What a class needs of the file that it stands in. */
export interface Surroundings {
  resolver: Resolver;
  textAt(place: Place): Text;
  /** The key of the type that is shown. Without one, all are listed, and none with its source. */
  chosen?: string;
  passOver(macro: string): void;
  /** Enters the names that a member declares, and gives the type that it defines, if any. */
  declare(statement: Statement, scope: Scope): { declaration: Declaration; defined?: Type };
}

/** A field, with the cells of its row up to CODE. */
interface Field extends ListedField {
  cells: (string | number | undefined)[];
}

function spelling(type: TypeSyntax, defined: string): string {
  if (type.kind === 'named') return type.qualifiers + (defined || readable(type.text));
  if (type.kind === 'decltype') return `decltype(${readable(type.text)})`;
  const inner = spelling(type.of, defined);
  if (type.kind === 'array')
    return inner.replace(/(\[.*\])?$/, (rest) => `[${readable(type.length ?? '')}]${rest}`);
  if (type.kind === 'function') return `${inner}()`;
  const mark = { pointer: '*', reference: '&', member: ' ::*' }[type.kind];
  return inner.endsWith('()') ? `${inner.slice(0, -2)}(${mark.trim()})(…)` : inner + mark;
}

export class ClassType implements Type {
  readonly isClass = true;
  readonly isFinal: boolean;
  readonly sealed: string | undefined;
  readonly row: () => number;
  readonly members: () => Scope;
  /** The name to show, which a typedef may give. */
  title: string;
  /** Its own, if it has one. */
  readonly name: string;
  readonly place: Place;
  private readonly body: Token;
  private readonly declared = new Map<Statement, ReturnType<Surroundings['declare']>>();
  private statements: Statement[] = [];

  constructor(
    private readonly file: Surroundings,
    private readonly definition: Definition & { body: Token },
    private readonly statement: Statement,
    private readonly site: Site,
    readonly key: string,
  ) {
    const angle = definition.name.findIndex(({ text }) => text === '<');
    this.name = definition.name.at(angle < 0 ? -1 : angle - 1)?.text ?? '';
    this.place = this.body = definition.body;
    this.isFinal = definition.isFinal;
    this.title =
      this.name && !key.includes('#') ? key.slice(site.scope.prefix.length) || key : this.name;
    if (site.scope.isLibrary && !OPEN_CLASSES.includes(this.name)) {
      this.sealed = `how ${key.replace(/<.*/, '')} ends is not known, so it cannot be a base or be overlapped`;
    }
    this.members = file.resolver.once(key, () => this.enterMembers());
    this.row = file.resolver.once(`the size of ${this.title}`, () =>
      at(site.place, () => this.writeRow()),
    );
  }

  private get isC(): boolean {
    return this.file.resolver.language === 'c';
  }

  /** Whether it could be what the user wants to see, rather than a tag or a function object. */
  get hasData(): boolean {
    if (this.definition.parents.length > 0 || attempt(this.members) instanceof Refusal) return true;
    return [...this.declared.values()].some(({ declaration }) => isData(declaration));
  }

  private bases(): { tokens: Token[]; text: string; type: () => Type }[] {
    const parents = splitAtCommas(this.definition.parents);
    if (parents.length > 1000) throw new OverLimit('a class is limited to 1,000 bases');
    return parents.map((tokens) => {
      const name = tokens.filter(({ text }) => !/^(public|protected|private|virtual)$/.test(text));
      const text = respelt(name);
      return {
        tokens,
        text: readable(text),
        type: () => this.file.resolver.typeOf(text, this.site),
      };
    });
  }

  private enterMembers(): Scope {
    const scope = new Scope(this.site.scope, `${this.key}::`);
    if (!this.isC) scope.declare(this.name, -1, () => ({ kind: 'type', type: () => this }), true);
    const parameters = this.statement.parameters?.map(({ text }) => text) ?? [];
    // Inside a template, its own name with arguments still means the template.
    if (this.statement.parameters) {
      const own = this.site.scope.find(this.name, true, Infinity);
      if (own?.kind === 'template') {
        const instance = (args: string[], site: Site): Type =>
          args.length > 0 ? own.instance(args, site) : this;
        scope.declare(this.name, -1, () => ({ kind: 'template', instance }));
      }
    }
    for (const base of this.bases()) {
      const dependent = base.tokens.some(
        ({ kind, text }) => kind === 'word' && parameters.includes(text),
      );
      scope.others.push({ scope: () => base.type().members?.(), dependent });
    }
    this.statements = statementsOf(this.body.inner ?? [], this.name);
    if (this.statements.length > 20_000)
      throw new OverLimit('a class is limited to 20,000 declarations', this.body);
    for (const statement of this.statements) {
      if (statement.kind === 'declaration')
        this.declared.set(statement, this.file.declare(statement, scope));
    }
    return scope;
  }

  private writeRow(): number {
    const { file, definition, site, body } = this;
    const { rows } = file.resolver;
    if (definition.fault) throw definition.fault;
    if (body.packing?.obstacle) throw new Refusal(`${body.packing.obstacle} is not supported`);
    if (this.isC && definition.parents.length > 0) throw new Refusal('C has no base classes');
    for (const macro of definition.passedOver) file.passOver(macro);
    const scope = this.members();
    const isChosen = file.chosen === this.key && !scope.isLibrary;
    const methods = new Methods(this.name, (macro) => file.passOver(macro));
    const firstAccess = definition.key === 'class' ? 'private' : 'public';

    let access = firstAccess;
    const bases = this.bases();
    let count = bases.length;
    const results: ((number | Field)[] | Refusal)[] = bases.map((base) =>
      attempt(() => at(base.tokens[0] ?? body, () => [this.baseRow(base)])),
    );
    for (const statement of this.statements) {
      if (statement.kind === 'access') access = statement.first.text;
      const result = attempt(() =>
        at(statement.first, () => this.memberRows(statement, access, methods)),
      );
      results.push(result);
      count += Array.isArray(result) ? result.length : 1;
      if (count > 2000) throw new OverLimit('a class is limited to 2,000 members');
    }
    // Every unknown type is named at once, so that they can be given at once.
    const refusals = results.filter((result) => result instanceof Refusal);
    const [first] = refusals;
    if (first instanceof OverLimit) throw first;
    if (first) {
      const unknown =
        first.unknown.length > 0 ? new Set(refusals.flatMap((each) => each.unknown)) : [];
      throw new Refusal(first.message, first.place, [...unknown]);
    }
    const members = results.flatMap((result) => (result instanceof Refusal ? [] : result));

    const pack = body.packing?.pack ?? 0;
    const flags = [
      ...methods.flags,
      ...['packed', 'empty_bases'].filter((name) => hasAttribute(definition.attributes, name)),
      ...(definition.key === 'union' ? ['union'] : []),
      ...(this.isC ? ['c'] : []),
      ...(scope.isLibrary ? ['library'] : []),
      ...((scope.isLibrary ? ACTING_CLASSES.includes(this.name) : methods.acts) ? ['acts'] : []),
    ];
    const align = file.resolver.alignment(definition.attributes, site);
    const { statement: whole, statements } = this;
    const fields = members.filter((member) => typeof member !== 'number');
    const names: [string, string] = [this.name, this.title];
    const listed = { names, whole, body, members: statements, firstAccess, pack, fields };
    const isListed = isChosen || (file.chosen === undefined && !scope.isLibrary);
    const listing = isListed ? new Listing(file.textAt(body), listed) : undefined;
    const frame = listing?.frame ?? [this.key, '', '', ''];
    const memberRows = members.map((member) => {
      if (typeof member === 'number') return member;
      const code = listing?.cells.get(member) ?? [''];
      return rows.add('field', member.declaration.statement.first, ...member.cells, ...code);
    });
    if (listing && isChosen) {
      const [cautions, { source }] = [listing.cautions(), file.textAt(body)];
      if (cautions.length > 0) memberRows.push(rows.add('cautions', undefined, ...cautions));
      if (source.length <= LONGEST_SHOWN && listing.isInOneFile)
        memberRows.push(rows.add('source', whole.first, (body.close ?? body).line, source));
    }
    return rows.add(
      'record',
      site.place,
      this.title,
      flags.join(' '),
      pack,
      align,
      ...frame,
      ...memberRows,
    );
  }

  private baseRow({ tokens, text, type }: ReturnType<ClassType['bases']>[number]): number {
    if (hasWord({ tokens }, 'virtual'))
      throw new Refusal(`virtual inheritance, from ${text}, is not supported`);
    const base = type();
    const row = base.row();
    if (base.sealed) throw new Refusal(base.sealed);
    return this.file.resolver.rows.add('base', tokens[0], row, text);
  }

  private memberRows(statement: Statement, access: string, methods: Methods): (number | Field)[] {
    const { resolver } = this.file;
    const { first, kind } = statement;
    if (kind === 'include')
      throw new Refusal('an #include inside a class may add fields. Paste what it holds');
    if (kind === 'macro' && !HARMLESS_MACRO.test(first.text)) throw undefinedMacro(first.text);
    if (kind === 'macro') this.file.passOver(first.text);
    if (kind === 'function') methods.add(statement);
    const { declaration, defined } = this.declared.get(statement) ?? {};
    if (this.isC) checkC(statement, declaration, resolver.target);
    if (!declaration) return [];
    const site = { scope: this.members(), index: first.index - 1, place: first };
    if (first.text === 'static_assert' && site.scope.isLibrary)
      return [this.checkRow(statement, site)];
    if (!isData(declaration)) return [];
    if (
      first.packing?.pack !== this.body.packing?.pack ||
      this.body.close?.packing?.pack !== first.packing?.pack
    ) {
      throw new Refusal(
        '#pragma pack changes inside this class, and compilers differ on what that means',
      );
    }
    if (declaration.definition?.fault) throw declaration.definition.fault;

    // Two macros in a row read as a type and a name.
    const [, second] = statement.tokens;
    const standsAlone = statement.last.text !== ';' || (second?.startsLine && isCapitals(second));
    if (isCapitals(first) && standsAlone && !resolver.knows(first.text, site))
      throw undefinedMacro(first.text);

    // A method with its name in brackets may have had a body.
    const all = declaredIn(resolver.grammar, declaration);
    if (all.length === 0)
      return [{ declaration, access, cells: [defined?.row(), '', '', '', '', access, ''] }];
    return all.flatMap((declared) => {
      if (hasAttribute(declared.attributes, 'property')) return [];
      const type = resolver.vectorised(
        resolver.type(declared.type, site, defined),
        declared.attributes,
        site,
      );
      if (type.isFunction) {
        // STDMETHOD(Name)(…) reads as a method too, and that macro makes it virtual.
        if (isCapitals(first) && !site.scope.find(first.text, false, first.index))
          throw undefinedMacro(first.text);
        methods.noteVirtual(statement.tokens);
        return [];
      }
      const { definition } = declaration;
      const shown = spelling(
        declared.type,
        definition ? textOf(definition.name) || definition.key : '',
      );
      const own = this.isC ? shown.replace(/std::atomic<(.*)>/, '_Atomic($1)') : shown;
      const cells = [...this.fieldCells(declared, type, site), access, own];
      return [{ declaration, declared, access, cells }];
    });
  }

  private fieldCells(declared: Declared, type: Type, site: Site): Field['cells'] {
    const { resolver } = this.file;
    const { name, attributes, width, value } = declared;
    const row = type.row();
    const overlaps = this.overlaps(attributes);
    if (overlaps && type.sealed) throw new Refusal(type.sealed);
    const flags = {
      packed: hasAttribute(attributes, 'packed'),
      overlaps,
      initialised: value !== undefined,
    };
    const words = Object.entries(flags).flatMap(([flag, holds]) => (holds ? [flag] : []));
    const bits = width && resolver.constant(width, site);
    const align = resolver.alignment(attributes, site);
    return [row, name, bits, align, words.join(' ')];
  }

  /** MSVC passes over the standard attribute, and has its own. */
  private overlaps(attributes: readonly Attribute[]): boolean {
    if (this.file.resolver.target !== 'windows-x64')
      return hasAttribute(attributes, 'no_unique_address');
    if (!hasAttribute(attributes, 'msvc::no_unique_address')) return false;
    throw new Refusal('msvc::no_unique_address is not supported');
  }

  /** The library's stand-ins say with static_assert what they cannot stand in for. */
  private checkRow({ tokens }: Statement, site: Site): number {
    const [test = [], message = []] = splitAtCommas(tokens[1]?.inner ?? []);
    const what = message.map(({ text }) => text.slice(1, -1)).join('');
    const why = `${what}, in ${this.key.replace(/<.*/, '')}, is not supported. Give the size in the param "sizes"`;
    return this.file.resolver.rows.add(
      'check',
      undefined,
      this.file.resolver.constant(test, site),
      why,
    );
  }
}
