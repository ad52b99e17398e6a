// The prepared form of a declaration, which native/scenes/struct/declarations.cpp reads. A row
// names earlier rows by their number from 0. Its second cell is its place in the user's text.
//
//   scalar NAME | array TYPE [LENGTH] | vector TYPE BYTES | aligned TYPE ALIGN | enum FLAGS VALUE…
//   either VALUE TYPE TYPE
//   record NAME FLAGS PACK [ALIGN] OPENING CLOSING ACCESS ACCESS MEMBER…
//   base TYPE NAME | check VALUE WHY | cautions TEXT… | source CLOSING-LINE TEXT
//   field TYPE NAME [WIDTH] [ALIGN] FLAGS ACCESS SPELLING CODE [POSITION TIES AFTER…]
//   number HIGH LOW FLAGS | unary OP A | binary OP A B | choice A B C | cast TYPE A | enumerator A
//   sizeof TYPE | alignof TYPE | empty TYPE | fault WHY
//
// AFTER counts the record's fields from 0.
// Last come `type TARGET ROW` for each target, and `assume TEXT`; or, for a list of all types
// on one target, `listed NAME ROW [PLACE]` for each.
import type { Row } from '../../engine/table.ts';
import { withCommas } from '../../engine/wording.ts';
import { asWritten } from './c-names.ts';
import type { IntegerLiteral } from './literals.ts';
import { OverLimit, type Place, placeText } from './refusal.ts';

const written = (cell: string | number = ''): string | number =>
  typeof cell === 'string' ? asWritten(cell) : cell;

/** What the targets have in common is written once. */
export class Rows {
  readonly all: Row[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(readonly most = 150_000) {}

  add(kind: string, place: Place | undefined, ...cells: (string | number | undefined)[]): number {
    const row = [kind, placeText(place), ...cells.map(written)];
    const key = JSON.stringify(row);
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    if (this.all.length >= this.most && kind !== 'fault') {
      const most = withCommas(this.most);
      throw new OverLimit(`a type is limited to ${most} parts, counting those of the types in it`);
    }
    this.numbers.set(key, this.all.length);
    return this.all.push(row) - 1;
  }

  scalar(name: string): number {
    return this.add('scalar', undefined, name);
  }

  literal({ value, flags }: IntegerLiteral): number {
    return this.add(
      'number',
      undefined,
      Number(value >> 32n),
      Number(value & 0xffffffffn),
      flags.join(' '),
    );
  }

  number(value: number): number {
    return this.literal({ value: BigInt(value), flags: ['decimal'] });
  }

  larger(a: number, b: number): number {
    return this.add('choice', undefined, this.add('binary', undefined, '<', a, b), b, a);
  }
}
