import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** The folder for what is downloaded or made once, and then serves every project of this user. */
export const userCache =
  process.env.CACHEWALK_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'cachewalk');

/** A file of that cache, made if it is not there. A cache that cannot be written only costs time. */
export async function cachedFile(name: string, make: () => Promise<Buffer>): Promise<Buffer> {
  const path = join(userCache, name);
  const kept = await readFile(path).catch(() => undefined);
  if (kept) return kept;
  const bytes = await make();
  // No other process may see half of it.
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(draft, bytes))
    .then(() => rename(draft, path))
    .catch(() => rm(draft, { force: true }).catch(() => {}));
  return bytes;
}
