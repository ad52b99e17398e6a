// A scenario in the part of an address after `#`: readable where it is short, else deflated.
import { withoutRepeatedData } from '../engine/compared-data.ts';
import { InputError, unknownWord } from '../engine/errors.ts';
import {
  checkScenario,
  checkVersion,
  formatParams,
  SCENARIO_KEYS,
  VERSION,
} from '../engine/scenario.ts';
import type { Scenario } from '../engine/types.ts';

export type Fields = Record<string, string>;

const LONGEST_READABLE = 1800;
/** Browsers take more, but little else that a link passes through does. */
export const LONGEST_LINK = 60_000;
const MOST_INFLATED = 8_000_000;

export function fieldsOf(scenario: Scenario): Fields {
  const { version: _version, params, files, at, ...rest } = withoutRepeatedData(scenario);
  const { scene, ...parts } = rest;
  const texts = files && JSON.stringify(files);
  const all = { scene, params: formatParams(params) || undefined, ...parts, files: texts, at };
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, String(value)]],
    ),
  );
}

export function scenarioIn(fields: Fields): Scenario {
  return checkScenario(Object.fromEntries(SCENARIO_KEYS.map((key) => [key, fields[key]])));
}

function readable(fields: Fields): string {
  const written = (value: string): string => {
    let text = encodeURIComponent(value.replace(/\p{Surrogate}/gu, '\ufffd'));
    for (const mark of "()'!*") text = text.replaceAll(mark, `%${mark.charCodeAt(0).toString(16)}`);
    for (const mark of '=,:;/') text = text.replaceAll(encodeURIComponent(mark), mark);
    return text.replaceAll('%20', '+');
  };
  return Object.entries(fields)
    .map(([name, value]) => `${name}=${written(value)}`)
    .join('&');
}

async function deflate(text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const binary = Array.from(bytes.subarray(0, LONGEST_LINK), (byte) => String.fromCharCode(byte));
  return btoa(binary.join('')).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function inflate(packed: string): Promise<string> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  try {
    const binary = atob(packed.replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
    const reader = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream('deflate'))
      .getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      size += part.value.length;
      parts.push(part.value);
      if (size > MOST_INFLATED) await reader.cancel();
    }
  } catch {
    throw new InputError('this link is broken: its packed part is damaged or cut short');
  }
  if (size > MOST_INFLATED)
    throw new InputError('this link unpacks to more than the limit of 8 MB');
  return new Blob(parts).text();
}

/** The long fields that were packed last. Stepping changes only the short ones. */
let latest: { long: string[]; packed: Promise<string | undefined> } | undefined;

async function pack(fields: Fields): Promise<string | undefined> {
  const text = readable(fields);
  return text.length <= MOST_INFLATED ? deflate(text) : undefined;
}

/** Undefined if it is too long for a link. */
export async function writeAddress(fields: Fields): Promise<string | undefined> {
  const all = Object.entries(fields);
  const longest = Math.max(...all.map(([, value]) => value.length));
  if (longest > MOST_INFLATED / 4) return undefined;
  const plain = longest <= LONGEST_READABLE && readable(fields);
  if (plain !== false && plain.length <= LONGEST_READABLE) return plain;
  const isLong = ([name, value]: [string, string]): boolean =>
    ['data', 'files', 'ops', 'layout'].includes(name) || value.length > LONGEST_READABLE;
  const short = Object.fromEntries(all.filter((field) => !isLong(field)));
  const long = all.filter(isLong).flat();
  if (latest?.long.length !== long.length || latest.long.some((each, at) => each !== long[at]))
    latest = { long, packed: pack(Object.fromEntries(all.filter(isLong))) };
  const z = await latest.packed;
  const link = z && readable({ version: String(VERSION), ...short, z });
  return link && link.length <= LONGEST_LINK ? link : undefined;
}

/** `known` are the names that it may hold besides a scenario's. */
export async function readAddress(hash: string, known: readonly string[]): Promise<Fields> {
  const { z, ...plain } = Object.fromEntries(new URLSearchParams(hash.replace(/^#/, '')));
  checkVersion(plain.version, 'link');
  const packed = z === undefined ? {} : Object.fromEntries(new URLSearchParams(await inflate(z)));
  const fields = { ...packed, ...plain };
  const names = [...new Set([...SCENARIO_KEYS, ...known])];
  for (const name of Object.keys(fields)) {
    if (!names.includes(name)) throw unknownWord('part of the link', name, names);
  }
  return fields;
}
