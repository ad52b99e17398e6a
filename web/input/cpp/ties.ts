// Which of a class's fields must stay after which, for its code to compile and to mean the same.
import { initialisersOf, mayVary, methodNames } from './initialisers.ts';
import type { Mentions } from './mentions.ts';
import type { Statement } from './statements.ts';

/** A field, or fields that are joined. */
export interface Tied<Item> {
  item: Item;
  index: number;
  /** Other members, which travel behind it. */
  followers: Item[];
  after: Set<Tied<Item>>;
  /** No field may pass it. */
  pinned: boolean;
  /** Its initialiser may affect, or be affected by, another's. */
  acts: boolean;
}

type Index<Item> = Map<string, Set<Tied<Item>>>;

/** Takes the members in their declared order. Two keep it if one declares what the other uses. */
export class Ties<Item> {
  readonly units: Tied<Item>[] = [];
  /** Those that the fields declare. */
  readonly names = new Set<string>();
  private readonly declaring: Index<Item> = new Map();
  private readonly using: Index<Item> = new Map();

  addUnit(item: Item, mentions: Mentions, pinned: boolean): void {
    const [index, after] = [this.units.length, this.related(mentions)];
    const unit = { item, index, followers: [], after, pinned, acts: false };
    this.units.push(unit);
    this.enter(unit, mentions);
    for (const name of mentions.declares) this.names.add(name);
  }

  /** False if it can go above all the fields. One that `stays` follows the field before it. */
  addMember(item: Item, mentions: Mentions, stays: boolean): boolean {
    const related = [...this.related(mentions)].sort((a, b) => a.index - b.index);
    const host = stays ? this.units.at(-1) : related.at(-1);
    if (!host) return false;
    host.followers.push(item);
    for (const other of related) this.keepOrder(other, host);
    this.enter(host, mentions);
    return true;
  }

  addInitialisers(members: Statement[], className: string): void {
    const methods = methodNames(members, className);
    const all = members.flatMap((member) => initialisersOf(member, className));
    const acting = all.filter(({ acts }) => acts);
    const shared = new Set(acting.flatMap(({ parameters }) => parameters));
    for (const { field, names, parameters, acts } of all) {
      const own = names.map((name) => name.replace(`${className}::`, ''));
      const named = own.flatMap((name) => [...(this.declaring.get(name) ?? [])]);
      const isAffected =
        acting.length > 0 && (own.some(mayVary) || parameters.some((name) => shared.has(name)));
      for (const unit of this.declaring.get(field) ?? []) {
        for (const other of named) this.keepOrder(unit, other);
        unit.pinned ||= own.some((name) => methods.has(name));
        unit.acts ||= acts || isAffected;
      }
    }
  }

  private keepOrder(a: Tied<Item>, b: Tied<Item>): void {
    if (a.index < b.index) b.after.add(a);
    if (b.index < a.index) a.after.add(b);
  }

  private related({ declares, uses }: Mentions): Set<Tied<Item>> {
    const look = (index: Index<Item>, names: string[]): Tied<Item>[] =>
      [...new Set(names)].flatMap((name) => [...(index.get(name) ?? [])]);
    return new Set([...look(this.declaring, uses), ...look(this.using, declares)]);
  }

  private enter(unit: Tied<Item>, { declares, uses }: Mentions): void {
    const note = (index: Index<Item>, name: string): unknown =>
      index.set(name, (index.get(name) ?? new Set()).add(unit));
    for (const name of declares) note(this.declaring, name);
    for (const name of uses) note(this.using, name);
  }
}
