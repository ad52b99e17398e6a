// Reads what address.ts writes. A figure only writes addresses, and so does without this.
import { InputError, unknownWord } from '../engine/errors.ts';
import { checkScenario, checkVersion, SCENARIO_KEYS } from '../engine/scenario.ts';
import type { Scenario } from '../engine/types.ts';
import { type Fields, MOST_INFLATED } from './address.ts';

export function scenarioIn(fields: Fields): Scenario {
  return checkScenario(Object.fromEntries(SCENARIO_KEYS.map((key) => [key, fields[key]])));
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
