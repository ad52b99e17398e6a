// Which of the files' types to show.
import { unknownWord } from '../../engine/errors.ts';
import { asWritten, markNames } from './c-names.ts';
import type { File } from './file.ts';
import { attempt, type Place, placeText, Refusal } from './refusal.ts';
import { ALL_TYPES, someOf } from './remarks.ts';
import { respelt } from './respell.ts';
import type { Scope, Type } from './scope.ts';
import { matchBrackets, tokenise } from './tokens.ts';
import { orRefusal, readUnit, type Setup, type Sliced, type Unit } from './unit.ts';

export interface Choice {
  /** Absent if no file can be read. */
  unit?: Unit | undefined;
  type?: Type;
  row: number | Refusal;
}

export const fullName = ({ type, scope }: File['classes'][number]): string =>
  asWritten(scope.prefix + type.title);

export function typeNames(file: File): string[] {
  return file.classes.filter(({ type, topLevel }) => topLevel && type.title).map(fullName);
}

/** The last that has data. The types of an included file count only if there are no others. */
function lastType({ file, roots }: Unit): Type | undefined {
  const all = file.classes.filter(({ type, topLevel }) => topLevel && type.title);
  const lastOf = (isWanted: (place: Place) => boolean): Type | undefined => {
    const named = all.map(({ type }) => type).filter(({ place }) => isWanted(place));
    const instance = (): Type | undefined =>
      file.aliases
        .findLast(({ place, type }) => isWanted(place) && attempt(() => type().isClass) === true)
        ?.type();
    return named.findLast((type) => type.hasData) ?? named.at(-1) ?? instance();
  };
  return lastOf((place) => place.file === roots[0]?.name) ?? lastOf(() => true);
}

/** `wanted` may leave out namespaces and outer classes. */
export function typeNamed({ file, global }: Unit, wanted: string): Type | undefined {
  const { resolver } = file;
  const syntax = attempt(() => {
    const tokens = tokenise(wanted, false);
    if (resolver.language === 'c') markNames(tokens);
    return resolver.grammar.type(respelt(matchBrackets(tokens)));
  });
  if (syntax instanceof Refusal || syntax.kind !== 'named') return undefined;
  const foundIn = (scope: Scope): Type | undefined => {
    const site = { scope, index: Infinity, place: { line: 0, column: 0 } };
    return resolver.lookUp(syntax.name, syntax.tagged, site) && resolver.type(syntax, site);
  };
  const direct = foundIn(global);
  if (direct) return direct;
  const matches = new Map(
    file
      .allScopes()
      .flatMap((scope) => foundIn(scope) ?? [])
      .map((type) => [type.key, type]),
  );
  if (matches.size > 1)
    throw new Refusal(`the type ${wanted} could be any of ${someOf([...matches.keys()])}`);
  return [...matches.values()][0];
}

function notFound(wanted: string, units: Unit[]): Refusal {
  const names = [...new Set(units.flatMap(({ file }) => typeNames(file)))];
  if (wanted) {
    // Of a long list, those that could be meant come first.
    const isLike = (name: string): number => +name.toLowerCase().includes(wanted.toLowerCase());
    if (names.length > 24) names.sort((a, b) => isLike(b) - isLike(a));
    const { message } = unknownWord('type', wanted, names);
    return new Refusal(message.endsWith('…') ? `${message} ${ALL_TYPES}.` : message);
  }
  const template = units.flatMap(({ file }) => file.templates).at(-1);
  const advice = template
    ? `, only templates. Name an instance in the param "type", as in ${template}<int>`
    : '';
  return new Refusal(`it defines no struct, class or union${advice}`);
}

/**
 * From the first unit that can lay it out. `wanted` is as the param has it: `Node`, or
 * `Node [tree.c]` where two files each define one. `known` is where it is defined.
 */
export function* chooseType(setup: Setup, wanted: string, known?: Place): Sliced<Choice> {
  const { headers } = setup;
  const [, name = '', inFile] = /^(.*?)(?: \[(\D.*)\])?$/s.exec(wanted) ?? [];
  const word = /\w+/.exec(name)?.[0] ?? '';
  const [groups, units] = [headers.groups, [] as Unit[]];
  let [place, refused, unread]: [Place?, Choice?, Refusal?] = [known];
  const isMeant = ({ place: its }: Type): boolean =>
    place ? placeText(its) === placeText(place) : !inFile || its?.file === inFile;

  for (const [i, roots] of groups.entries()) {
    const mayHave =
      i === 0 || [...headers.reachedFrom(roots)].some(({ text }) => text.includes(word));
    if (!mayHave && roots.length === 1) continue;
    yield i / groups.length;
    const unit = readUnit(setup, roots);
    if (unit instanceof Refusal) {
      if (i === 0 && !wanted) return { row: unit };
      if (roots.length === 1) unread ??= unit;
      continue;
    }
    unread ??= unit.withoutIncludes;
    units.push(unit);
    const type = orRefusal(() => {
      if (name) return typeNamed(unit, name);
      return (
        (place && unit.file.classes.find((each) => isMeant(each.type))?.type) ?? lastType(unit)
      );
    });
    if (type instanceof Refusal && !refused) return { unit, row: type };
    if (!type || type instanceof Refusal || !isMeant(type)) continue;
    unit.file.chosen = type.key;
    const row = orRefusal(() => type.row());
    if (typeof row === 'number' && !type.isClass)
      return { unit, row: new Refusal(`${wanted} is not a struct, class or union`) };
    if (typeof row === 'number') return { unit, type, row };
    refused ??= { unit, type, row: unit.withoutIncludes ?? row };
    place ??= type.place;
  }
  return refused ?? { unit: units[0], row: unread ?? notFound(wanted, units) };
}
