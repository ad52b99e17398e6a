// Names and what they stand for. Nothing is worked out until the chosen type needs it.
import { type Place, Refusal } from './refusal.ts';

export interface Type {
  /** The same for the same type, however it is spelt. */
  key: string;
  /** Its row. Throws a Refusal if it has no size. */
  row(): number;
  members?(): Scope;
  /** A class's name to show. */
  title?: string;
  /** Of a class's opening brace. */
  place?: Place | undefined;
  isFunction?: boolean;
  isClass?: boolean;
  isFinal?: boolean;
  /** Why it cannot be a base class, or be overlapped, if too little is known of its inside. */
  sealed?: string;
}

/** Where a name is used: it means the nearest declaration that comes before. */
export interface Site {
  scope: Scope;
  index: number;
  place: Place;
}

export type Entity =
  | { kind: 'namespace'; scope: Scope }
  | { kind: 'type'; type(): Type }
  | { kind: 'template'; instance(args: string[], site: Site): Type }
  | { kind: 'value'; row(): number; type?(): Type };

interface Entry {
  index: number;
  /** Put off for a name that stands for another. */
  entity(): Entity | undefined;
  file?: string | undefined;
}

/** What a name stands for that two files declare: they must agree. */
function agreed(name: string, first: Entry, second: Entry): Entity | undefined {
  const [a, b] = [first.entity(), second.entity()];
  if (a?.kind === 'type' && b?.kind === 'type' && a.type().key === b.type().key) return a;
  throw new Refusal(`${name} is declared both in ${first.file} and in ${second.file}`);
}

export class Scope {
  /** Classes and enums, which `struct X` finds even where X also names something else. */
  readonly tags = new Map<string, Entry>();
  readonly names = new Map<string, Entry>();
  /** Namespaces that it uses, or its bases. Those that depend on a template's parameters are
   *  searched only for a qualified name. */
  readonly others: { scope(): Scope | undefined; dependent?: boolean }[] = [];

  constructor(
    readonly parent: Scope | undefined,
    /** Such as `gfx::Mesh::`. */
    readonly prefix: string,
    readonly isLibrary: boolean = parent?.isLibrary ?? false,
  ) {}

  /** The first declaration of a name stands. */
  declare(name: string, index: number, entity: Entry['entity'], isTag = false): void {
    const table = isTag ? this.tags : this.names;
    if (!table.has(name)) table.set(name, { index: this.isLibrary ? -1 : index, entity });
  }

  /** For a typedef or a constant, which files that know nothing of each other may both declare. */
  declareFrom({ file = 'data' }: Place, name: string, index: number, entity: Entity): void {
    const first = this.names.get(name);
    const entry = { index: this.isLibrary ? -1 : index, entity: () => entity, file };
    if (!first) this.names.set(name, entry);
    else if (first.file && first.file !== file)
      this.names.set(name, { ...first, entity: () => agreed(name, first, entry) });
  }

  /** In this scope itself. With `before`, as an unqualified name is looked up. */
  member(
    name: string,
    tagged: boolean,
    before?: number,
    seen = new Set<Scope>(),
  ): Entity | undefined {
    if (seen.has(this)) return undefined;
    seen.add(this);
    for (const entry of tagged
      ? [this.tags.get(name)]
      : [this.names.get(name), this.tags.get(name)]) {
      const entity = entry && entry.index <= (before ?? Infinity) ? entry.entity() : undefined;
      if (entity) return entity;
    }
    for (const other of this.others) {
      if (other.dependent && before !== undefined) continue;
      const entity = other.scope()?.member(name, tagged, before, seen);
      if (entity) return entity;
    }
    return undefined;
  }

  /** Declarations may be pasted in any order, so a later one does if there is no earlier. */
  find(name: string, tagged: boolean, index: number): Entity | undefined {
    for (const before of [index, Infinity]) {
      for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
        const entity = scope.member(name, tagged, before);
        if (entity) return entity;
      }
    }
    return undefined;
  }
}
