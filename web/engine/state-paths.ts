// Paths into a snapshot's state. One that names nothing is an error, so that a claim about it can
// be neither true nor false.
import { InputError, quoted, unknownWord } from './errors.ts';

const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** A value, and those that stand in the same place in the other entries of the lists above it. */
interface Place {
  value: unknown;
  peers: unknown[];
}

/** An empty entry, such as a vacant slot, has whatever keys its peers have, each undefined. */
function enter({ value, peers }: Place, key: string, path: string): Place {
  const containers = peers.filter(isContainer);
  const isIndex = /^\d+$/.test(key);
  if (Array.isArray(value) && isIndex && Number(key) >= value.length) {
    throw new InputError(`${quoted(path)} is past the end of a list of ${value.length}`);
  }
  if (value != null && !isContainer(value)) {
    if (typeof value === 'string' && (isIndex || key === 'length')) {
      return { value: Object(value)[key], peers: [] };
    }
    throw new InputError(`${quoted(path)} leads into ${JSON.stringify(value)}, which has no parts`);
  }
  if (containers.length > 0 && !containers.some((each) => Object.hasOwn(each, key))) {
    const keys = containers.flatMap((each) => (Array.isArray(each) ? 'length' : Object.keys(each)));
    const { message } = unknownWord('key', key, [...new Set(keys)]);
    throw new InputError(`in the path ${quoted(path)}: ${message}`);
  }
  // A program's frames are of different functions, so one lacks the variables of another.
  const alike = key === 'variables' && value ? [value] : containers;
  return {
    value: value?.[key],
    peers: alike.flatMap((each) => (isIndex ? Object.values(each) : [each[key]])),
  };
}

/** The keys of an expected object are paths too. Lists are compared whole, so may be longer. */
function checkKeys(place: Place, expected: unknown, path: string): void {
  if (!isContainer(expected) || 'asymmetricMatch' in expected) return;
  for (const [key, part] of Object.entries(expected)) {
    const held = isContainer(place.value) && key in place.value;
    if (Array.isArray(expected) && !held) continue;
    checkKeys(enter(place, key, `${path}.${key}`), part, `${path}.${key}`);
  }
}

/** What `state` holds at a path such as `slots[3].key`, to be compared with `expected`. */
export function valueAt(state: unknown, path: string, expected: unknown): unknown {
  let place: Place = { value: state, peers: [state] };
  for (const key of path.split(/[.[\]]+/).filter(Boolean)) place = enter(place, key, path);
  checkKeys(place, expected, path);
  return place.value;
}
