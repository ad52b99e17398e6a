// Every named class of the files on one target, under the name that the param `type` takes.
import { InputError } from '../../engine/errors.ts';
import { asWritten } from './c-names.ts';
import { fullName, typeNamed } from './choice.ts';
import { attempt, type Place, placeText, Refusal } from './refusal.ts';
import type { Remarks } from './remarks.ts';
import type { Type } from './scope.ts';
import { orRefusal, readUnit, type Setup, type Sliced, type Unit } from './unit.ts';

export interface Listed {
  name: string;
  row: number | Refusal;
  place?: Place;
}

interface Candidate {
  /** Ways to name it, the best first. */
  names: string[];
  key: string;
  place: Place;
}

function candidatesIn({ file }: Unit): Candidate[] {
  file.allScopes();
  const classes = file.classes.filter(({ type }) => type.name !== '');
  const keys = new Set(classes.map(({ type }) => type.key));
  const named = classes.map((each) => {
    const { key, place, title } = each.type;
    return { names: [fullName(each), `struct ${fullName(each)}`, asWritten(title)], key, place };
  });
  // These have no name of their own, or are instances of templates.
  const unnamed = file.classes.filter(({ type }) => !type.name && type.title);
  const members = unnamed.filter(({ topLevel }) => !topLevel);
  const aliases = [
    ...members.map((each) => ({ name: fullName(each), type: (): Type => each.type })),
    ...file.aliases,
  ].flatMap(({ name, type }) => {
    const found = attempt(type);
    if (found instanceof Refusal || !found.place?.line || keys.has(found.key)) return [];
    keys.add(found.key);
    return { names: [asWritten(name)], key: found.key, place: found.place };
  });
  return [...named, ...aliases];
}

function listed(unit: Unit, { names, key, place }: Candidate): Listed {
  unit.file.resolver.beginType();
  for (const name of names) {
    const type = attempt(() => typeNamed(unit, name));
    if (!type || type instanceof Refusal || type.key !== key) continue;
    try {
      return { name, row: orRefusal(() => type.row()) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { name, row: new Refusal(error.message.replace(/^data: /, ''), place) };
    }
  }
  return { name: names[0] ?? '', row: new Refusal('its name stands for something else', place) };
}

/** By name and place; or the first refusal, if no file can be read. */
export function* everyType(setup: Setup, remarks: Remarks): Sliced<Map<string, Listed> | Refusal> {
  const { groups, all } = setup.headers;
  const [found, taken] = [new Map<string, Listed>(), new Set<string>()];
  const [unread, left] = [[] as Refusal[], new Set(all)];
  for (const [i, roots] of groups.entries()) {
    const isJoined = roots.length > 1;
    if (isJoined && [...found.values()].every(({ row }) => typeof row === 'number')) break;
    yield i / groups.length;
    const unit = readUnit(setup, roots);
    if (unit instanceof Refusal) {
      if (isJoined) break;
      unread.push(unit);
      remarks.addUnread(roots, unit);
      for (const header of setup.headers.reachedFrom(roots)) left.delete(header);
      continue;
    }
    const candidates = candidatesIn(unit);
    let isUsed = !isJoined;
    for (const [done, candidate] of candidates.entries()) {
      const id = `${candidate.names[0]} ${placeText(candidate.place)}`;
      const earlier = found.get(id);
      if (typeof earlier?.row === 'number' || (isJoined && !earlier)) continue;
      yield (i + done / candidates.length) / groups.length;
      const { name, row } = listed(unit, candidate);
      if (earlier && row instanceof Refusal) continue;
      const { file } = candidate.place;
      const own = earlier?.name ?? (taken.has(name) && file ? `${name} [${file}]` : name);
      if (!earlier && taken.has(own)) continue;
      found.set(id, { name: own, row, place: candidate.place });
      taken.add(own);
      isUsed = true;
    }
    if (isUsed) remarks.add(unit);
    const read = unit.withoutIncludes ? setup.headers.reachedFrom(roots) : unit.preprocessor.read;
    for (const header of read) left.delete(header);
  }
  if (found.size === 0 && unread[0]) return unread[0];
  remarks.addSkipped([...left]);
  return found;
}
