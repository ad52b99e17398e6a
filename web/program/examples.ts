// The examples, which the build has compiled so that they open without the compiler.
import type { Host } from '../engine/host.ts';
import { textFrom } from '../engine/host.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import { keyOf, type Order } from './order.ts';

/** A JSON list of their fingerprints. It saves asking the site about every edit. */
export const EXAMPLES_INDEX = 'programs/index.json';
export const examplePath = (fingerprint: string): string => `programs/${fingerprint}.cwp`;

/** A longer text is none of them, and its fingerprint would take a while. */
const LONGEST_EXAMPLE = 100_000;

const fetched = new WeakMap<Host, Map<string, string>>();

async function textAt(host: Host, path: string): Promise<string> {
  const texts = fetched.get(host) ?? new Map<string, string>();
  fetched.set(host, texts);
  const text = texts.get(path) ?? (await textFrom(host, path));
  texts.set(path, text);
  return text;
}

export async function compiledExample(host: Host, order: Order): Promise<string | undefined> {
  if (order.sources.some(([, text]) => text.length > LONGEST_EXAMPLE)) return undefined;
  const fingerprint = fingerprintOf(order);
  const index = await textAt(host, EXAMPLES_INDEX).catch(() => '');
  if (!index.includes(`"${fingerprint}"`)) return undefined;
  const text = await textAt(host, examplePath(fingerprint));
  return isCompiled(text) ? text : undefined;
}

/** A name for an order's result: 64-bit FNV-1a, since a page without HTTPS has no SHA. */
export function fingerprintOf(order: Order): string {
  const key = keyOf(order);
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (let i = 0; i < key.length; i++) {
    low = (low ^ key.charCodeAt(i)) >>> 0;
    const product = low * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return [high, low].map((half) => half.toString(16).padStart(8, '0')).join('');
}
