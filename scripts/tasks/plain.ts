// node scripts/run.mjs plain FILE…: prints each file folded, with the events that mark its lines.
// With --checks OUT instead, it writes the source of the native test plain_test.
import { existsSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { foldedFile } from '../folding/cache.ts';
import { COLUMNS } from '../folding/layout.ts';
import { plainChecks } from '../folding/plain-checks.ts';
import { root, SetupError } from '../shell.ts';

async function print(path: string): Promise<void> {
  if (!existsSync(path)) throw new SetupError(`There is no file ${path}.`);
  const { text, marks } = await foldedFile(relative(root, path));
  for (const [index, code] of text.trimEnd().split('\n').entries()) {
    const notes = marks
      .filter(({ plain: [first, last] }) => first <= index + 1 && index < last)
      .map(({ event, plain: [first] }) => (first === index + 1 ? event : `(${event})`));
    if (code.length > COLUMNS) notes.push('TOO LONG');
    console.log(notes.length > 0 ? `${code.padEnd(COLUMNS)} < ${notes.join(', ')}` : code);
  }
}

export default async function plain(args: string[]): Promise<void> {
  const [first, output] = args;
  if (first === undefined) throw new SetupError('Name a file under native/structures.');
  if (first === '--checks' && output) return writeFileSync(output, await plainChecks());
  for (const path of args) await print(path);
}
