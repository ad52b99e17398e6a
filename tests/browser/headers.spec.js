// Several headers in the lab: picking and dropping them, their language, their link and Embed.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { button, drop, expect, figureSnapshot, settled, test } from './support.js';

const FILES = {
  'door.h': '#include "flag.h"\nstruct Door { bool open; char key; };',
  'flag.h': 'typedef int bool;\nstruct Wasteful { char a; double b; char c; };',
};
const picked = (files) =>
  Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: 'text/plain',
    buffer: Buffer.from(text),
  }));

const expectType = (page, type, size) =>
  expect.poll(async () => (await settled(page)).state).toMatchObject({ type, size });
const typeButton = (page, name) =>
  page.getByRole('dialog', { name: 'Types' }).getByRole('button', { name });

test('dropped headers open together, through a change of language, a reload and Embed', async ({
  page,
  openLab,
  post,
}) => {
  await openLab('scene=kahn');
  await drop(page, FILES);
  await expect(page.getByRole('dialog').getByRole('rowheader')).toHaveText([
    'Wasteful flag.h:2',
    'Door door.h:2',
  ]);
  await typeButton(page, 'Door').click();
  await expectType(page, 'Door', 2);
  await expect(page.locator('.reader-notes')).toContainText('Door (8 bytes, not 2)');
  await button(page, 'More settings').click();
  await page.getByRole('combobox', { name: 'language' }).selectOption('c');
  await expectType(page, 'Door', 8);
  await expect(page).toHaveURL(/language/);
  await page.reload();
  await expectType(page, 'Door', 8);

  await button(page, 'Embed').click();
  await page.getByLabel('served from').fill('cw/');
  const code = page.getByRole('dialog').getByLabel('Element', { exact: true });
  await expect(code).toHaveValue(/"cw\/cachewalk.js"/);
  await post(await code.inputValue(), { script: '' });
  expect((await figureSnapshot(page.locator('cachewalk-figure'))).state.size).toBe(8);
});

test('headers that were dropped together can be compared', async ({ page, openLab }) => {
  await openLab('scene=struct');
  await drop(page, { 'a.h': 'struct S { char c; };', 'b.h': 'struct S { int n; };' });
  await expect(typeButton(page, 'S [b.h]')).toBeVisible();
  await page.keyboard.press('Escape');
  await page.getByRole('combobox', { name: 'Compare' }).selectOption({ label: 'data: a.h, b.h' });
  await expect
    .poll(async () => (await settled(page)).variants?.map(({ state }) => state.size))
    .toEqual([1, 4]);
});

test('headers that are refused stay together in the dialog', async ({ page, openLab }) => {
  await openLab('scene=struct');
  await button(page, 'Open data…').click();
  const files = {
    'row.h': '#include "cell.h"\nstruct Row { Cell c[N]; };',
    'cell.h': 'typedef short Cell;',
  };
  await page.getByLabel('A file').setInputFiles(picked(files));
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('alert')).toContainText('row.h, line 2');
  await dialog.getByLabel('defines').fill('N=3');
  await button(dialog, 'Open').click();
  await expectType(page, 'Row', 6);
});

test('headers are read as the dialog says', async ({ page, openLab }) => {
  await openLab('scene=struct');
  await button(page, 'Open data…').click();
  await page.getByRole('dialog').getByLabel('language').selectOption('c');
  await page.getByLabel('A file').setInputFiles(picked(FILES));
  await expectType(page, 'Door', 8);
});

test('a folder of C opens on a phone, and the next file starts afresh', async ({
  page,
  openLab,
}, info) => {
  const all = { ...FILES, 'src/door.c': '#include "../door.h"\nvoid shut(void) {}', README: '' };
  for (const [name, text] of Object.entries(all)) {
    const path = info.outputPath('game', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  await page.setViewportSize({ width: 360, height: 720 });
  await openLab('scene=struct');
  await button(page, 'Tools').click();
  await button(page, 'Open data…').click();
  await page.getByLabel('A folder').setInputFiles(info.outputPath('game'));
  await typeButton(page, 'Door').click();
  await expectType(page, 'Door', 8);
  await drop(page, { 'next.h': 'struct Next { std::string name; };' });
  await expectType(page, 'Next', 32);
});
