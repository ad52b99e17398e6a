// What can be checked in the manual without following it. tests/browser/manual.spec.js follows it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { referencePages, withParts } from '../../scripts/docs/reference.ts';
import { sceneDescriptions } from '../../web/node/host.ts';
import { blocksOf, codeSpansOf, isForContributors, linksOf, PAGES } from './manual.js';
import { printed } from './work-folder.js';

const unaligned = (text) => text.replace(/ +/g, ' ').replace(/-{3,}/g, '---');

for (const [path, parts] of referencePages(sceneDescriptions())) {
  test(`the tables in ${path} say what the scenes say`, () => {
    const page = readFileSync(path, 'utf8');
    assert.ok(unaligned(page) === unaligned(withParts(page, parts)), 'run "npm run docs"');
  });
}

const codeOf = (page) => [
  ...codeSpansOf(page),
  ...blocksOf(page).flatMap(({ language, code }) => (language === 'sh' ? code.split('\n') : [])),
];

test('every command, flag and script that the manual names exists', () => {
  const help = printed('help');
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  const isKnown = (code) => {
    const [, script] = /^npm run (?:-s )?(\S+)/.exec(code) ?? [];
    if (script) return script in scripts;
    const [, command, rest] = /^(?:npx )?cachewalk (\S+)([^|]*)/.exec(code) ?? [];
    const words = command ? [`cachewalk ${command}`, ...(rest.match(/(?<= )--[a-z]+/g) ?? [])] : [];
    return words.every((word) => new RegExp(`${word}\\b`).test(help));
  };
  assert.ok(!isKnown('npx cachewalk run kahn --fast') && !isKnown('npm run deploy'));
  const unknown = PAGES.flatMap((page) => codeOf(page).filter((code) => !isKnown(code)));
  assert.deepEqual(unknown, []);
});

test("a user's page asks for no checkout, other than to build and to run the benchmark", () => {
  const pages = PAGES.filter((page) => !isForContributors(page));
  const needy = pages.flatMap((page) =>
    codeOf(page).filter((code) => /^npm run (?!bench)|^(native|web|scripts|tests)\//.test(code)),
  );
  assert.deepEqual(needy, []);
});

test('links lead from the README to every page', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) {
    for (const link of linksOf(page).filter((each) => /^[^:#]+\.md/.test(each)))
      reached.add(join(dirname(page), link.split('#')[0]));
  }
  assert.deepEqual([...reached].sort(), [...PAGES].sort());
});
