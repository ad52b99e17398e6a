// A scenario in the part of an address after `#`: readable where it is short, else deflated.
import { withoutRepeatedData } from '../engine/compared-data.ts';
import { formatParams, VERSION } from '../engine/scenario.ts';
import type { Scenario } from '../engine/types.ts';

export type Fields = Record<string, string>;

const LONGEST_READABLE = 1800;
/** Browsers take more, but little else that a link passes through does. */
const LONGEST_LINK = 60_000;
export const MOST_INFLATED = 8_000_000;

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
