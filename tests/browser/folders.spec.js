// Folders that are dropped on the lab from the disk.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { compiled, GAME, pathOf, tool } from '../node/binaries.js';
import { needs } from '../node/support.js';
import { expect, test } from './support.js';

/** Only a drop that the browser itself makes leads into folders. */
async function drop(page, ...names) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: names.map(pathOf), dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
}

const folder = (path) => mkdirSync(pathOf(path), { recursive: true });
const typesIn = (page) => page.getByRole('dialog', { name: 'Types' });

test('a .dSYM folder opens the binary inside it', async ({ page, openLab }) => {
  folder('app.dSYM/Contents/Resources/DWARF');
  writeFileSync(pathOf('app.dSYM/Contents/Info.plist'), '<plist/>');
  renameSync(
    pathOf(compiled('g++', 'app.cpp', GAME, '-g')),
    pathOf('app.dSYM/Contents/Resources/DWARF/app'),
  );
  await openLab('scene=colony');
  await drop(page, 'app.dSYM');
  await expect(typesIn(page)).toContainText('Diamond');
});

test('a folder of headers lists its types, and not those of hidden folders', async ({
  page,
  openLab,
}) => {
  folder('library/maths');
  folder('library/.git');
  writeFileSync(pathOf('library/maths/vec.h'), 'struct Vec { float x, y; };');
  writeFileSync(pathOf('library/ship.h'), '#include "maths/vec.h"\nstruct Ship { Vec at; };');
  writeFileSync(pathOf('library/.git/old.h'), 'struct Old { int a; };');
  await openLab('scene=colony');
  await drop(page, 'library');
  await expect(typesIn(page).locator('tbody code')).toHaveText(['Ship', 'Vec']);
});

test('a trace finds its source in a folder', async ({ page, openLab }) => {
  test.skip(Boolean(needs('valgrind').skip), 'install valgrind to run this test');
  folder('project/src');
  const source =
    'int cells[9000];\nint main() {\n  for (int i = 0; i < 9000; i += 16) cells[i] = i; // fills\n}\n';
  const program = compiled('gcc', 'project/src/fill.c', source, '-g');
  tool('valgrind', '--tool=lackey', '--trace-mem=yes', '--log-file=fill.log', program);
  await openLab('scene=colony');
  await drop(page, 'fill.log', program, 'project');
  await expect(page.locator('[aria-current="step"]')).toContainText('fills');
});
