// A trace with its binary and sources in the lab.
import { readFileSync } from 'node:fs';
import { needs } from '../node/support.js';
import { GRID, workshop } from '../node/traced-program.js';
import { button, expect, settled, test } from './support.js';

test.skip(Boolean(needs('valgrind').skip), 'install valgrind to run these tests');

let shop;
let clear;
test.beforeAll(() => {
  shop = workshop((remove) => {
    clear = remove;
  }, GRID);
  shop.trace('grid', 'cc -g -O1 -fno-inline src/grid.c');
  shop.trace('other', 'cc -g -O0 src/grid.c');
});
test.afterAll(() => clear?.());

const binaryOf = async (page) => (await settled(page)).state.binary?.name;
const marked = (page) => page.locator('[aria-current="step"]');

async function drop(page, ...names) {
  const files = names.map((name) => [
    name.split('/').at(-1),
    readFileSync(shop.path(name), 'base64'),
  ]);
  await page.evaluate((all) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of all)
      dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, files);
}

test('a log, its binary and its sources are dropped together, and stay through changes', async ({
  page,
  openLab,
}) => {
  await openLab('scene=colony');
  await drop(page, 'src/grid.c', 'grid', 'src/walks.h', 'grid.log');
  await expect(marked(page)).toContainText(/strides|hops/);
  await page.getByLabel('only').fill('fill');
  await page.getByLabel('only').press('Enter');
  await expect(marked(page)).toContainText('fills');
  await expect(page.getByRole('combobox', { name: 'Compare' })).not.toContainText('grid.c');

  await drop(page, 'other');
  await expect(page.getByRole('alert')).toContainText('another build');
  expect(await binaryOf(page)).toBe('grid');
  await drop(page, 'grid.log');
  await expect(marked(page)).toContainText(/strides|hops/);
  await drop(page, 'other.log');
  await expect.poll(() => binaryOf(page)).toBeUndefined();
  await drop(page, 'other');
  await expect(page.getByRole('status').filter({ hasText: 'without the source' })).toBeVisible();
  await drop(page, 'src/grid.c', 'src/walks.h');
  await expect(marked(page)).toContainText(/strides|hops/);
  expect(await binaryOf(page)).toBe('other');

  await drop(page, 'grid.log', 'other.log', 'grid', 'other');
  const names = async () => (await settled(page)).variants?.map(({ state }) => state.binary?.name);
  await expect.poll(names).toEqual(['grid', 'other']);
});

test('a binary that was dropped first is there for its log', async ({ page, openLab }) => {
  await openLab('scene=colony');
  await drop(page, 'grid');
  await expect(page.getByRole('dialog').or(page.getByRole('alert'))).toBeVisible();
  await page.keyboard.press('Escape');
  await drop(page, 'grid.log');
  await expect.poll(() => binaryOf(page)).toBe('grid');
});

test('on a phone, a button adds the binary and then its sources, which survive a reload', async ({
  page,
  openLab,
}) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await openLab('scene=trace&cache=small');
  await drop(page, 'grid.log');
  await button(page, 'Binary…').click();
  const [dialog, picker] = [page.getByRole('dialog'), page.getByLabel('Binary or sources')];
  await picker.setInputFiles(shop.path('src/grid.c'));
  await expect(dialog.getByRole('alert')).toContainText('before its sources');
  await picker.setInputFiles(shop.path('grid'));
  await expect(dialog.getByRole('status')).toContainText('2 source files');
  await page.getByLabel('A folder of sources').setInputFiles(shop.path('src'));
  await expect(dialog).toBeHidden();
  await expect(marked(page)).toContainText(/strides|hops/);
  const { profile } = await settled(page);
  await expect
    .poll(() => page.evaluate(() => Object.keys(history.state?.files ?? {}).length))
    .toBe(3);
  await page.reload();
  expect((await settled(page)).profile).toEqual(profile);

  await button(page, 'Binary…').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Save the whole list').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('variable,grid,');
  await button(page, 'Remove the binary').click();
  await expect.poll(() => binaryOf(page)).toBeUndefined();
});
