// What holds behind all three doors: one header, Present, and a run that outlasts a reload.
import { readFileSync } from 'node:fs';
import {
  accessibilityFaults,
  button,
  drop,
  expect,
  expectInView,
  paneOf,
  settled,
  snapshot,
  test,
} from './support.js';

const DOORS = ['Learn', 'Lab', 'Your code'];
const door = (page, name) => page.getByRole('banner').getByRole('link', { name, exact: true });
test.use({ reducedMotion: 'reduce' });

for (const [width, height] of [
  [360, 640],
  [820, 640],
  [1100, 700],
]) {
  test(`at ${width} px the doors stay in their place, and say where the reader is`, async ({
    page,
    openLab,
  }) => {
    await page.setViewportSize({ width, height });
    await openLab();
    const places = [];
    for (const name of DOORS) {
      if (name !== 'Learn') await door(page, name).click();
      await expect(door(page, name)).toHaveAttribute('aria-current', 'true');
      await settled(page);
      await expectInView(page.locator('header :is(a, button, select):visible'));
      if (name !== 'Learn') await expectInView(page.locator('[data-pane=caption]'));
      const { x, y } = await door(page, 'Learn').boundingBox();
      places.push([x, y, (await button(page, 'Switch between light and dark').boundingBox()).x]);
    }
    expect(places).toEqual(DOORS.map(() => places[0]));
  });
}

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test('Tools unfolds the actions', async ({ page, openLab }) => {
    await openLab('scene=colony');
    await expect(button(page, 'Share')).toBeHidden();
    await button(page, 'Tools').tap();
    await expectInView(page.locator('.actions button'), 36);
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Share').tap();
    await expect(page.getByRole('dialog', { name: 'Share' })).toBeVisible();
  });

  test('a new program starts blank, and Run leads to its error and then to its picture', async ({
    page,
    openLab,
  }) => {
    test.slow();
    const compiled = expect.configure({ timeout: 150_000 });
    await openLab('scene=program');
    await page.getByRole('combobox', { name: 'Example' }).selectOption({ label: 'New program' });
    await expect(page.getByText('are drawn here when you press Run')).toBeVisible();
    await expect(page.locator('[data-pane=caption], [role=log]')).toHaveCount(0);
    const editor = page.getByRole('textbox', { name: /^Source of/ });
    await expect(editor.locator('.cm-line').nth(4)).toBeInViewport();

    await editor.fill('int main() {\n  int cells[3] = {4, 5, 6}\n  return cells[2];\n}');
    await button(page, 'Run').tap();
    await compiled(page.getByText("expected ';'")).toBeInViewport({ ratio: 1 });
    await editor.fill('int main() {\n  int cells[3] = {4, 5, 6};\n  return cells[2];\n}');
    // It runs by itself, and whoever is typing keeps the editor in view.
    await compiled(paneOf(page, 'structure')).toBeAttached();
    await expect(editor.locator('.cm-line').nth(3)).toBeInViewport({ ratio: 1 });
    await button(page, 'Run').tap();
    await compiled(paneOf(page, 'structure')).toBeInViewport({ ratio: 0.99 });
    expect((await snapshot(page)).state.stack[0].variables.cells).toEqual([4, 5, 6]);
  });
});

test('the lesson on screen is presented from its beat, and stays where the talk ends', async ({
  page,
  openLab,
}) => {
  await openLab('learn');
  await drop(page, { 'own.md': readFileSync('tests/fixtures/lesson-1.md', 'utf8') });
  await button(page, 'Next').click();
  await expect(page).toHaveURL(/lesson=own&beat=2/);
  await button(page, 'Present').click();
  const talk = page.getByRole('dialog', { name: 'Presentation' });
  await expect(talk.locator('.where')).toHaveText(/^2 of/);
  await button(talk, 'Back').click();
  await expect(talk.locator('.where')).toHaveText(/^1 of/);
  await button(page, 'Stop presenting').click();
  await expect(page).toHaveURL(/lesson=own&beat=1/);
});

test('a clicker takes a program line by line, with its source', async ({ page, openLab }) => {
  await openLab('scene=program');
  await button(page, 'Present').click();
  await button(page, 'Start').click();
  const talk = page.getByRole('dialog', { name: 'Presentation' });
  for (const [key, step] of [
    ['Shift', 0],
    ['PageDown', 1],
    ['PageDown', 2],
    ['PageUp', 1],
  ]) {
    await page.keyboard.press(key);
    await expect(talk.locator('.where')).toContainText(`step ${step} of`);
  }
  await expect(talk.locator('[data-pane=source] [aria-current=step]')).toBeInViewport();
});

test('a trace of many megabytes is there after Back and a reload, and else says what to do', async ({
  page,
  openLab,
}) => {
  // Valgrind's own lines make it long and not slow. A character of two halves ends the first slice.
  const loads = Array.from({ length: 500 }, (_, index) => ` L ${(index * 64).toString(16)},8\n`);
  const remarks = (length) => `==1== ${'.'.repeat(993)}\n`.repeat(length / 1000);
  const log = `${remarks(3_999_000)}==1== ${'.'.repeat(993)}😀\n${remarks(4e6)}${loads.join('')}`;
  const isKept = async () => {
    await expect.poll(async () => (await settled(page)).scene).toBe('trace');
    expect((await snapshot(page)).cache.levels[0]).toMatchObject({ accesses: 500, misses: 500 });
  };
  await openLab('scene=colony');
  await page.evaluate((data) => window.cachewalk.load({ scene: 'trace', data, cache: 'l1' }), log);
  await expect(page).toHaveURL(/local=1/);
  await page.getByRole('link', { name: /^Kahn/ }).click();
  await expect(page).toHaveURL(/scene=kahn/);
  await page.reload();
  await settled(page);
  await page.goBack();
  await isKept();
  await page.reload();
  await isKept();

  // Whoever is sent that address has no such data.
  await page.goto('about:blank');
  await openLab('scene=trace&local=1');
  await expect(page.getByRole('alert')).toContainText('Open its files again');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Cache traces');
});
