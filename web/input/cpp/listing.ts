// A class's own code, cut up so that it can be put together with its fields in another order.
//
// Members that are no fields go above the fields. One that has to follow a field, as
// `using T = decltype(items)` does, travels behind that field instead.
import { cautionsFor } from './cautions.ts';
import { type Declaration, type Declared, declarationOf, isData } from './declaration.ts';
import { isConstructor } from './initialisers.ts';
import {
  joinMentions,
  type Mentions,
  macrosSetBy,
  mentionsOf,
  ofDeclarators,
  ofDefinition,
  ofMacros,
} from './mentions.ts';
import { hasLabel, indexAt, type Piece, Pieces } from './pieces.ts';
import { commentsAmong, isBare, speller } from './spelling.ts';
import type { Statement } from './statements.ts';
import { isMarker } from './targets.ts';
import { type Tied, Ties } from './ties.ts';
import { splitAtCommas, type Token, textOf } from './tokens.ts';

/** The file that a class stands in, in the forms that a listing draws on. */
export interface Text {
  source: string;
  /** Before the preprocessor. */
  written: readonly Token[];
  /** Those outside classes, of all files. */
  statements: readonly Statement[];
}

export interface ListedClass {
  /** Its own name, and the one that a typedef gives it. */
  names: [string, string];
  whole: Statement;
  body: Token;
  members: Statement[];
  firstAccess: string;
  pack: number;
  fields: ListedField[];
}

export interface ListedField {
  declaration: Declaration;
  /** Absent from an anonymous struct or union. */
  declared?: Declared;
  access: string;
}

/** What moves as one: a field, fields that are joined, or another member. */
interface Item {
  piece: Piece;
  text: string;
  fields: ListedField[];
  mentions: Mentions;
}

const mayHoldFields = ({ branches }: Piece): boolean =>
  branches?.some(
    (each) => each.kind === 'macro' || (each.kind === 'declaration' && isData(declarationOf(each))),
  ) ?? true;

const changesAccess = ({ statements, branches = [] }: Piece): boolean =>
  hasLabel(statements) || hasLabel(branches);

export class Listing {
  /** The cells of each field's row from CODE on. */
  readonly cells = new Map<ListedField, (string | number)[]>();
  /** The code before and after the fields, and the access in force at each. */
  readonly frame: string[];
  /** Put off, since it searches all the text. */
  readonly cautions: () => string[];
  /** False if an #include gives some of the class. */
  readonly isInOneFile: boolean;
  private readonly pieces: Pieces;
  private readonly name: string;
  private readonly fieldsOf = new Map<Statement, ListedField[]>();

  constructor(
    private readonly text: Text,
    private readonly listed: ListedClass,
  ) {
    const { body, members, firstAccess, fields } = listed;
    this.name = listed.names[0];
    for (const field of fields) {
      const { statement } = field.declaration;
      this.fieldsOf.set(statement, [...(this.fieldsOf.get(statement) ?? []), field]);
    }
    const isField = (member: Statement): boolean => this.fieldsOf.has(member);
    this.isInOneFile = [listed.whole, ...members].every(
      ({ first, last }) => first.file === body.file && last.file === body.file,
    );
    const { source, written } = text;
    this.pieces = new Pieces(
      source,
      written,
      body,
      members,
      firstAccess,
      isField,
      this.isInOneFile,
    );
    const macros = new Set(this.pieces.all.flatMap(({ directives }) => macrosSetBy(directives)));
    const items = this.pieces.all.flatMap((piece) => this.itemsOf(piece, ofMacros(piece, macros)));
    const end = items.findLastIndex((item) => item.fields.length > 0) + 1;

    const ties = new Ties<Item>();
    const above: Item[] = [];
    for (const item of items.slice(0, end)) {
      const { piece, mentions } = item;
      if (item.fields.length > 0) ties.addUnit(item, mentions, piece.branches === undefined);
      else if (!ties.addMember(item, mentions, mayHoldFields(piece))) above.push(item);
    }
    const everyMember = [...members, ...this.pieces.all.flatMap(({ branches }) => branches ?? [])];
    const outside = text.statements.filter(
      (each) => isConstructor(each, this.name) && each.tokens[each.nameAt - 1]?.text === '::',
    );
    ties.addInitialisers([...everyMember, ...outside], this.name);
    this.writeCells(ties.units);
    this.frame = this.frameOf(above, items.slice(end));
    this.cautions = () => this.cautionsOf(ties, everyMember, outside);
  }

  /** A declaration of several fields is taken apart, unless that could change its meaning. */
  private itemsOf(piece: Piece, macros: Mentions): Item[] {
    const { name, pieces } = this;
    const { statements, branches = [], comments } = piece;
    const fields = statements.flatMap((each) => this.fieldsOf.get(each) ?? []);
    const declaration = fields[0]?.declaration;
    const definition = declaration?.definition;
    const isNamed = definition !== undefined && definition.name.length > 0;
    // As in `int n, f();`
    const isMixed = splitAtCommas(declaration?.tokens ?? []).length !== fields.length;
    if (
      !declaration ||
      !isBare(piece) ||
      isMixed ||
      (definition ? !isNamed : fields.length === 1)
    ) {
      const mentions = joinMentions([
        ...statements.map((each) => mentionsOf(each, name, !this.fieldsOf.has(each))),
        ...branches.map((each) => mentionsOf(each, name, true)),
        macros,
      ]);
      return [{ piece, text: piece.text, fields, mentions }];
    }
    const spell = speller(this.text.source, declaration);
    const part = (tokens: Token[], own: ListedField[], mentions: Mentions): Item => ({
      piece,
      text: pieces.line(spell(tokens)),
      fields: own,
      mentions: joinMentions([mentions, macros]),
    });
    const among = commentsAmong(this.text.source, declaration);
    const items = fields.map((field, i) => {
      const tokens = field.declared?.tokens ?? [];
      const mentions = ofDeclarators(tokens, name, false);
      mentions.uses.push(...(isNamed ? [`struct ${definition.name[0]?.text}`] : []));
      const item = part(tokens, [field], mentions);
      const { above = [], beside = [] } = among[i] ?? {};
      const lines = [...above.map((each) => pieces.line(each)), [item.text, ...beside].join('  ')];
      return { ...item, text: lines.join('\n') };
    });
    const [first, last] = [items[0], items.at(-1)] as [Item, Item];
    first.text = comments[0] + first.text;
    last.text += comments[1];
    if (!definition) return items;
    return [part(definition.tokens, [], ofDefinition(declaration, name)), ...items];
  }

  /** `items` as lines, starting under `access`. Also gives the access in force after them. */
  private linesOf(items: Item[], access: string): [string[], string] {
    const lines: string[] = [];
    let inForce = access;
    for (const { piece, text, fields } of items) {
      const wanted = (!changesAccess(piece) && fields[0]?.access) || piece.access;
      if (wanted !== inForce) lines.push(`${wanted}:`);
      lines.push(text);
      inForce = changesAccess(piece) ? '?' : wanted;
    }
    return [lines, inForce];
  }

  private writeCells(units: Tied<Item>[]): void {
    const numbers = new Map(this.listed.fields.map((field, i) => [field, i]));
    for (const { item, followers, after, pinned, acts } of units) {
      const access = item.fields[0]?.access ?? '';
      const [lines, inForce] = this.linesOf([item, ...followers], access);
      if (inForce !== access) lines.push(`${access}:`);
      const earlier = [...after].flatMap(
        ({ item }) => numbers.get(item.fields[0] as ListedField) ?? [],
      );
      const flags = `${pinned ? 'pinned ' : ''}${acts ? 'acts' : ''}`;
      for (const [i, field] of item.fields.entries()) {
        const { start } = item.piece;
        this.cells.set(
          field,
          i > 0 ? ['', start, 'joined'] : [lines.join('\n'), start, flags, ...earlier],
        );
      }
    }
  }

  /** Where the class's code begins, counting a marker such as UCLASS() above it. */
  private start(): number {
    const { written } = this.text;
    const { start } = this.listed.whole.first;
    let i = indexAt(written, start) - 1;
    for (let depth = 0; written[i] && (depth > 0 || written[i]?.text === ')'); i--) {
      depth += { ')': 1, '(': -1 }[written[i]?.text ?? ''] ?? 0;
    }
    const marker = written[i];
    return marker?.startsLine && isMarker(marker.text) ? marker.start : start;
  }

  private frameOf(above: Item[], below: Item[]): string[] {
    const { source } = this.text;
    const { whole, body, firstAccess, pack } = this.listed;
    const { direct } = this.pieces;
    const at = whole.tokens.indexOf(body);
    const parameters = whole.parameters ? `template <${textOf(whole.parameters)}>\n` : '';
    // With packing, a macro at either end may hold a pragma, which is written anew here.
    const head =
      direct && !(pack > 0 && whole.first.from)
        ? source.slice(this.start(), body.end)
        : `${parameters}${textOf(whole.tokens.slice(0, at))} {`;
    const tail =
      direct && pack === 0
        ? source.slice(body.close?.start, whole.last.end)
        : `} ${textOf(whole.tokens.slice(at + 1))}`;
    const [before, accessBefore] = this.linesOf(above, firstAccess);
    const accessAfter = below[0]?.piece.access ?? '';
    const [after] = this.linesOf(below, accessAfter);
    before.unshift(...(pack > 0 ? [`#pragma pack(push, ${pack})`] : []), head);
    if (!direct && /^[ \t]*#/m.test(source.slice(whole.first.start, whole.last.end)))
      before.unshift('// Check: directives are left out, and #if is settled for this target.');
    after.push(tail.trimEnd().replace(/;?$/, ';'), ...(pack > 0 ? ['#pragma pack(pop)'] : []));
    return [before.join('\n'), after.join('\n'), accessBefore, accessAfter];
  }

  private cautionsOf(ties: Ties<Item>, members: Statement[], outside: Statement[]): string[] {
    const { names, body, fields } = this.listed;
    const constructors = members.filter((each) => isConstructor(each, this.name));
    const isProvided = ({ tokens }: Statement): boolean =>
      !/^(default|delete)$/.test(tokens.at(-1)?.text ?? '');
    const cautions = cautionsFor({
      names,
      body,
      members,
      fields: ties.names,
      isAggregate:
        !constructors.some(isProvided) && fields.every(({ access }) => access === 'public'),
      elsewhere: this.text.statements,
      constructors: [...constructors, ...outside],
    });
    const { all, expanded } = this.pieces;
    if (expanded)
      cautions.push('macros that make fields are written out, as they expand on this target.');
    if (all.some((piece) => piece.directives.length > 0 && changesAccess(piece)))
      cautions.push(
        'what follows an access label inside #if has the access that it has on this target.',
      );
    return cautions;
  }
}
