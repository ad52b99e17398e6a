// The per-user cache that holds everything set-up downloads.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { userCache } from '../../web/node/user-cache.ts';
import { say } from '../shell.ts';

const store = userCache;

const stampOf = (name: string): string => join(store, `${name}.done`);

export function isStored(name: string): boolean {
  return existsSync(stampOf(name)) && existsSync(join(store, name));
}

/**
 * Fills the folder `name` once. The stamp is written last, so an interrupted install is thrown
 * away and redone. (Conda prefixes hold their own path, so they cannot be renamed into place.)
 */
export async function stored(
  name: string,
  title: string,
  install: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = join(store, name);
  if (isStored(name)) return folder;
  say(`Setting up ${title}`);
  rmSync(stampOf(name), { force: true });
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(store, { recursive: true });
  await install(folder);
  writeFileSync(stampOf(name), '');
  return folder;
}
