// Binaries in the lab and in a figure.
import { readFileSync, writeFileSync } from 'node:fs';
import { compiled, GAME, pathOf, tool } from '../node/binaries.js';
import { accessibilityFaults, button, enter, expect, test } from './support.js';

test.beforeAll(() => {
  compiled('g++', 'game.cpp', GAME, '-g', '-gz');
  compiled('g++', 'stripped.cpp', GAME, '-s');
});

const state = (page) => page.evaluate(() => cachewalk.ready.then(() => cachewalk.snapshot().state));
const typesIn = (page) => page.getByRole('dialog', { name: 'Types' });
const shows = (page, type) => expect.poll(async () => (await state(page)).type).toBe(type);

async function pick(page, name) {
  await button(page, 'Open data…').click();
  await page.locator('dialog input[type=file]').first().setInputFiles(pathOf(name));
}

test('a binary’s types are ranked and searched, and each opens, through Back and a reload', async ({
  page,
  openLab,
}) => {
  await openLab('scene=struct&params=target=windows-x64');
  await pick(page, 'game');
  const types = typesIn(page);
  await expect(types.getByRole('row').nth(1)).toContainText(
    /Diamond\s+game\.cpp:10\s+80\s+\d+\s+72\s+8/,
  );
  expect(await accessibilityFaults(page)).toEqual([]);
  await types.getByLabel('Find a type').fill('small');
  await types.getByRole('button', { name: 'Small<double, 3>' }).click();
  await shows(page, 'Small<double, 3>');
  await expect(page.getByLabel('target')).toHaveCount(0);
  await enter(page, 'reorder last');
  await page.evaluate(() => cachewalk.seek('end'));
  expect(await state(page)).toMatchObject({ size: 32, hot: { lines: 1 } });

  await button(page, 'Types…').click();
  await expect(types.getByLabel('Find a type')).toHaveValue('small');
  await types.getByLabel('Find a type').fill('cell');
  await page.keyboard.press('Enter');
  await shows(page, 'physics::World::Cell');
  await expect(page).toHaveURL(/Cell/);
  await page.goBack();
  await shows(page, 'Small<double, 3>');
  await page.reload();
  await shows(page, 'Small<double, 3>');

  await button(page, 'Share').click();
  const link = await page.getByLabel('Link to this step', { exact: true }).inputValue();
  await page.goto('about:blank');
  await page.goto(link);
  expect(await state(page)).toMatchObject({ type: 'Small<double, 3>', hot: { lines: 1 } });
});

test('a stripped binary is refused with the remedy, and the run stays', async ({
  page,
  openLab,
}) => {
  await openLab('scene=struct');
  await pick(page, 'stripped');
  await expect(page.getByRole('alert')).toContainText(/has no debug information.*-g/);
  expect((await state(page)).type).toBe('Enemy');
});

test('a long read shows its progress and can be cancelled, and a long list leads to its end', async ({
  page,
  openLab,
}) => {
  const structs = Array.from(
    { length: 450 },
    (_, i) => `struct S${i} { char a; long b; char c; } s${i};`,
  );
  const object = compiled('gcc', 'many.c', structs.join('\n'), '-g', '-c');
  writeFileSync(pathOf('members'), `${object} `.repeat(600));
  tool('ar', 'qcS', 'many.a', '@members');
  await openLab('scene=struct');
  await page.route('**/binaries/worker.js', () => {}, { times: 1 });
  await pick(page, 'many.a');
  await expect(page.getByText('Reading many.a…')).toBeVisible();
  await button(page, 'Cancel').click();
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await expect(page.getByRole('alert')).toHaveCount(0);

  await pick(page, 'many.a');
  const types = typesIn(page);
  await expect(types.getByRole('status')).toContainText('450 of 450 types');
  for (const left of [350, 250, 150, 50])
    await types.getByRole('button', { name: `Show more of the other ${left}` }).click();
  await expect(types.getByRole('row')).toHaveCount(451);
});

test('a program’s types open in struct, and Back leads to the program', async ({
  page,
  openLab,
}) => {
  await openLab('scene=program');
  await page.getByLabel('Example').selectOption('linked-list');
  await expect(page.locator('.cm-content')).toContainText('struct Node');
  await page.setViewportSize({ width: 360, height: 640 });
  await button(page, 'Settings').click();
  await button(page, 'Types').click();
  await typesIn(page).getByRole('button', { name: 'Close' }).click();
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.locator('header').getByRole('button', { name: 'Types' }).click();
  await typesIn(page).getByRole('button', { name: 'Node', exact: true }).click();
  await shows(page, 'Node');
  expect((await state(page)).target).toBe('wasm32');
  await page.goBack();
  await expect(page.locator('.cm-content')).toContainText('struct Node');
});

test('a figure takes a binary as its input, under a strict policy', async ({ page, post }) => {
  await post(
    '<cachewalk-figure scene="struct" input="game" params="type=Body"></cachewalk-figure>',
    {
      files: { '/blog/game': readFileSync(pathOf('game')) },
      headers: {
        'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
      },
    },
  );
  const size = (figure) => figure.ready.then(() => figure.snapshot().state.size);
  expect(await page.locator('cachewalk-figure').evaluate(size)).toBe(80);
});
