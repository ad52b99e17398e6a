// Focus and notes made by pointing in the lab, and figures that hide and frame.
import { readFileSync } from 'node:fs';
import {
  accessibilityFaults,
  button,
  changedPixels,
  colourfulness,
  expect,
  figureSnapshot,
  paneOf,
  pixelsOf,
  placeOf,
  snapshot,
  test,
} from './support.js';

const TABLE = {
  scene: 'robin-hood',
  params: 'buckets=8 hash=identity',
  ops: 'insert 1 9 17; insert 2',
};
const LINK = String(new URLSearchParams({ ...TABLE, at: 'end' }));

const field = (page, name) => page.getByLabel(name, { exact: true });
const opsOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get('ops');
const nine = (page) =>
  placeOf(paneOf(page, 'structure'), 'structure', TABLE, ({ text }) => text === '9');

test('a click becomes a focus and a note, which a reload keeps and Undo takes back', async ({
  page,
  openLab,
}) => {
  await openLab(LINK);
  const { state } = await snapshot(page);
  await button(page, 'Point').click();
  const colour = async (pane) => colourfulness(await pixelsOf(paneOf(page, pane)));
  const before = [await colour('structure'), await colour('memory')];
  await paneOf(page, 'structure').click({ position: await nine(page) });
  await expect(field(page, 'Target')).toHaveValue(/^buckets\[2\]/);
  await button(page, 'Focus').click();
  await expect.poll(() => colour('structure')).toBeLessThan(before[0] / 2);
  await expect.poll(() => colour('memory')).toBeLessThan(before[1] / 2);
  await field(page, 'Text of the note').fill('"9"; <b>moved</b>');
  await page.keyboard.press('Enter');
  await expect(paneOf(page, 'structure')).toHaveAccessibleName(/note: "9"; <b>moved<\/b>/);
  expect((await snapshot(page)).state).toEqual(state);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Undo the last change').click();
  await expect(paneOf(page, 'structure')).not.toHaveAccessibleName(/note:/);
  await expect.poll(() => opsOf(page)).toMatch(/insert 2; focus buckets\[2\]\S*$/);
  await page.reload();
  await expect(page.locator('[data-pane=caption]')).toContainText('Look at buckets[2]');
});

test('the keyboard alone can point, in the middle of an op', async ({ page, openLab }) => {
  await openLab(LINK.replace('at=end', 'at=5'));
  const { caption } = await snapshot(page);
  await button(page, 'Point').focus();
  for (const key of ['Enter', 'ArrowDown']) await page.keyboard.press(key);
  await expect(field(page, 'Target')).toHaveValue('buckets[0]');
  await page.keyboard.press('Enter');
  await expect.poll(() => opsOf(page)).toBe(`focus buckets[0]; ${TABLE.ops}`);
  expect(await snapshot(page)).toMatchObject({ caption, step: 6 });
  await field(page, 'Target').fill('bukets');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Did you mean "buckets"');
  await page.keyboard.press('Escape');
  await expect(button(page, 'Point')).toBeFocused();
  await expect(field(page, 'Target')).toHaveCount(0);
});

test('a note on a program holds at its step, and is in the link', async ({ page, openLab }) => {
  await openLab('scene=program&at=20');
  const { caption } = await snapshot(page);
  await button(page, 'Point').click();
  await button(page, 'Next shape').click();
  await field(page, 'Text of the note').fill('a node');
  await button(page, 'Add note').click();
  await expect.poll(() => opsOf(page)).toMatch(/^note \S+ "a node"/);
  await page.reload();
  await expect(paneOf(page, 'structure')).toHaveAccessibleName(/note: a node/);
  expect(await snapshot(page)).toMatchObject({ caption, step: 20 });
  await button(page, 'Point').click();
  await button(page, 'Unfocus').click();
  await expect.poll(() => opsOf(page) ?? '').not.toContain('note');
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test('a tap chooses a shape whose click is otherwise an op', async ({ page, openLab }) => {
    await openLab(LINK);
    const { steps } = await snapshot(page);
    await button(page, 'Point').tap();
    await paneOf(page, 'structure').tap({ position: await nine(page) });
    await field(page, 'Text of the note').fill('nine');
    await button(page, 'Add note').tap();
    await expect(paneOf(page, 'structure')).toHaveAccessibleName(/note: nine/);
    expect((await snapshot(page)).steps).toBe(steps + 1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

test('Embed and Export keep the zoom and the memory scale on screen', async ({ page, openLab }) => {
  await openLab('scene=quadtree&at=end');
  const exported = async () => {
    await button(page, 'Export').click();
    const download = page.waitForEvent('download');
    await page.getByRole('dialog').getByRole('button', { name: /^SVG/ }).click();
    const text = readFileSync(await (await download).path(), 'utf8');
    await page.keyboard.press('Escape');
    return text;
  };
  const plain = await exported();
  await button(page, 'Zoom the structure in').click();
  await button(page, 'Zoom the memory in').click();
  expect(await exported()).not.toBe(plain);
  await button(page, 'Embed').click();
  await page.getByRole('group', { name: 'Hide' }).getByLabel('legend').check();
  await expect(field(page, 'Element')).toHaveValue(
    /hide="legend"\s+view="zoom=1\.5 centre=\S+ memory=\w+"/,
  );
  await expect(field(page, 'Iframe')).toHaveValue(/hide=legend.*view=zoom/);
});

test('a figure hides and frames as its attributes say, and names a mistake in them', async ({
  page,
  post,
  errors,
}) => {
  await post('<cachewalk-figure scene="quadtree"></cachewalk-figure>');
  const figure = page.locator('cachewalk-figure');
  const set = (name, value) =>
    figure.evaluate((each, pair) => each.setAttribute(...pair), [name, value]);
  await figureSnapshot(figure);
  const picture = () => pixelsOf(paneOf(figure, 'structure'));
  const whole = await picture();
  await set('view', 'zoom=4 centre=0.3,0.3');
  await expect.poll(async () => changedPixels(whole, await picture())).toBeGreaterThan(1000);
  const framed = await picture();
  await button(figure, 'Zoom the structure out').click();
  await button(figure, 'Reset the structure view').click();
  expect(changedPixels(framed, await picture())).toBe(0);
  await expect(figure.locator('.readout')).toBeVisible();
  await set('hide', 'headings readout');
  await expect(figure.locator('.readout')).toHaveCount(0);
  await expect(figure.locator('.title').first()).toBeHidden();
  await set('hide', 'legends');
  await expect(figure.getByRole('alert')).toContainText('Did you mean "legend"');
  errors.length = 0;
});

test('embed.html takes hide and view from its address', async ({ page, labUrl }) => {
  await page.goto(`${labUrl}embed.html#${LINK}&panes=memory+cache&hide=readout&view=cache%3Dtable`);
  await expect(button(page, 'Show the cache as a table')).toHaveAttribute('aria-pressed', 'true');
  await expect(page.locator('.readout')).toHaveCount(0);
});
