// The compiler's files, from the site or from what an earlier visit kept of them.
import { InputError } from '../engine/errors.ts';
import { COMPILER_VERSION, type CompilerFile } from './release.ts';
import type { Load } from './service.ts';
import { fetchCompilerFile } from './site-file.ts';

const CACHE_PREFIX = 'cachewalk-compiler-';

/** Undefined where storage is refused, as in a private window or without HTTPS. */
async function openCache(): Promise<Cache | undefined> {
  try {
    const current = CACHE_PREFIX + COMPILER_VERSION;
    for (const name of await caches.keys()) {
      if (name.startsWith(CACHE_PREFIX) && name !== current) await caches.delete(name);
    }
    return await caches.open(current);
  } catch {
    return undefined;
  }
}

async function unpack(
  response: Response,
  { served, size }: CompilerFile,
  onBytes: (count: number) => void,
): ReturnType<Load> {
  const damaged = new InputError(`could not load the compiler: ${served} is damaged or cut short`);
  if (!response.body) throw damaged;
  const [peeked, body] = response.body.tee();
  const peek = peeked.getReader();
  const bytes = new Uint8Array(size);
  let count = 0;
  try {
    // A host may declare a .gz file to be encoded, and then the browser has unpacked it.
    const packed = (await peek.read()).value?.[0] === 0x1f;
    peek.cancel().catch(() => {});
    const reader = (packed ? body.pipeThrough(new DecompressionStream('gzip')) : body).getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      bytes.set(part.value, count);
      count += part.value.length;
      onBytes(count);
    }
  } catch {
    throw damaged;
  }
  if (count !== size) throw damaged;
  return bytes;
}

export const download: Load = async (folder, file, onBytes) => {
  const address = folder + file.served;
  const cache = await openCache();
  const kept = await cache?.match(address).catch(() => undefined);
  const known = kept && (await unpack(kept, file, onBytes).catch(() => undefined));
  if (known) return known;

  const response = await fetchCompilerFile(address);
  const copy = response.clone();
  const bytes = await unpack(response, file, onBytes);
  await cache?.put(address, copy).catch(() => {});
  return bytes;
};
