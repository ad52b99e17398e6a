// Folded files, kept in build/plain under a hash of their text and of the folding's own code.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { readSource, root } from '../shell.ts';
import type { Folded } from './fold.ts';

const folder = join(root, 'build/plain');

const rules = createHash('sha256').update(readSource('package-lock.json'));
for (const name of readdirSync(join(root, 'scripts/folding')).sort()) {
  rules.update(readSource(`scripts/folding/${name}`));
}

/** Every header of native/structures, by its path from the project's root. */
export function structureFiles(): string[] {
  return readdirSync(join(root, 'native/structures'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.hpp'))
    .map((name) => `native/structures/${name}`)
    .sort();
}

export async function foldedFile(path: string): Promise<Folded> {
  const source = readSource(path);
  const key = rules.copy().update(source).digest('hex');
  const entry = join(folder, `${path.replaceAll('/', '-')}.json`);
  const kept = existsSync(entry) && JSON.parse(readFileSync(entry, 'utf8'));
  if (kept.key === key) return kept.folded;
  const { fold } = await import('./fold.ts');
  const folded = await fold(path, source);
  // Tests fold side by side, and must not read half an entry.
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${entry}.${process.pid}`, JSON.stringify({ key, folded }));
  renameSync(`${entry}.${process.pid}`, entry);
  return folded;
}
