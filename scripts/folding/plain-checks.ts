// The structures' own tests, folded like the structures, as one file to compile.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readSource, root, SetupError } from '../shell.ts';
import { foldedFile, structureFiles } from './cache.ts';

const TESTS = 'tests/native/structures';
const INCLUDE_FOLDERS = ['native', 'tests/native', TESTS];

/** The file's plain text, with each of the project's headers in the place of its first include. */
async function expand(path: string, included: Set<string>): Promise<string> {
  if (included.has(path)) return '';
  included.add(path);
  const folds = path.startsWith('native/structures/') || path.startsWith(TESTS);
  const text = folds ? (await foldedFile(path)).text : readSource(path);
  const lines = [`#line 1 "plain/${path}"`];
  for (const [index, line] of text.split('\n').entries()) {
    const name = /^#include "(.*)"/.exec(line)?.[1];
    if (name === undefined) {
      lines.push(line === '#pragma once' ? '' : line);
      continue;
    }
    const header = INCLUDE_FOLDERS.map((folder) => `${folder}/${name}`).find((each) => {
      return existsSync(join(root, each));
    });
    if (!header) throw new SetupError(`${path} includes "${name}", which does not exist.`);
    lines.push(await expand(header, included), `#line ${index + 2} "plain/${path}"`);
  }
  return lines.join('\n');
}

/**
 * Each test has a namespace of its own, since names need not differ between subjects. The headers
 * that no test reaches follow, so that they are at least compiled.
 */
export async function plainChecks(): Promise<string> {
  const tests = readdirSync(join(root, TESTS)).filter((name) => name.endsWith('_test.cpp'));
  const reached = new Set<string>();
  const sections: string[] = [];
  for (const path of [...tests.sort().map((name) => `${TESTS}/${name}`), ...structureFiles()]) {
    if (reached.has(path)) continue;
    const included = new Set<string>();
    const namespace = `plain_${sections.length}_${basename(path).replace(/\..*/, '')}`;
    const text = await expand(path, included);
    sections.push(`#define cachewalk ${namespace}\n${text}\n#undef cachewalk\n`);
    for (const each of included) reached.add(each);
  }
  return sections.join('');
}
