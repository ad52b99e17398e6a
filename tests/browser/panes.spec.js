// Resizing and enlarging the lab's panes, and the order of the scene list.
import {
  accessibilityFaults,
  button,
  expect,
  expectPainted,
  paneOf,
  snapshot,
  test,
} from './support.js';

const TABLE = 'scene=robin-hood&params=buckets=8+hash=identity&ops=insert+1+9+0+8&at=5';

const divider = (page, name) =>
  page.getByRole('separator', { name: `Resize ${name}`, exact: true });
const boxOf = (page, card) => page.locator(`.${card}-card`).boundingBox();
const widthOf = async (page, card) => (await boxOf(page, card)).width;
const heightOf = async (page, card) => (await boxOf(page, card)).height;
const expectNear = (actual, wanted) => expect(Math.abs(actual - wanted)).toBeLessThan(2);

async function middleOf(locator) {
  await locator.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function drag(page, name, dx, dy) {
  const { x, y } = await middleOf(divider(page, name));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 2 });
  await page.mouse.up();
}

test('a drag resizes two panes, for every scene and visit, until a double-click', async ({
  page,
  openLab,
}) => {
  await openLab(TABLE);
  const [memory, inspector] = [await widthOf(page, 'memory'), await widthOf(page, 'inspector')];
  await drag(page, 'memory and cache', -150, 0);
  expectNear(await widthOf(page, 'memory'), memory - 150);
  expectNear(await widthOf(page, 'inspector'), inspector);
  const drawnWidth = async () => (await paneOf(page, 'memory').boundingBox()).width;
  await expect.poll(drawnWidth).toBeLessThan(memory - 148);
  await page.keyboard.press('ArrowRight');
  await expect.poll(async () => (await snapshot(page)).step).toBe(6);

  await page.reload();
  expectNear(await widthOf(page, 'memory'), memory - 150);
  await page.evaluate(() => window.cachewalk.load({ scene: 'boids', params: 'count=20' }));
  expectNear(await widthOf(page, 'memory'), memory - 150);
  await divider(page, 'memory and cache').dblclick();
  expectNear(await widthOf(page, 'memory'), memory);
});

test('keys move a divider and not the run, and panes keep their least sizes', async ({
  page,
  openLab,
}) => {
  await page.addInitScript(() => localStorage.setItem('cachewalk-pane-sizes', '{"rows'));
  await openLab(TABLE);
  const usual = await widthOf(page, 'structure');
  const handle = divider(page, 'structure and code');
  await handle.press('ArrowLeft');
  expectNear(await widthOf(page, 'structure'), usual - 16);
  await handle.press('Enter');
  expectNear(await widthOf(page, 'structure'), usual);
  await handle.press('Home');
  expectNear(await widthOf(page, 'structure'), 320);
  await expect(handle).toHaveAttribute('aria-valuenow', '26');
  await divider(page, 'the upper row and the lower row').press('End');
  expectNear(await heightOf(page, 'cache'), 160);
  expect((await snapshot(page)).step).toBe(5);

  await page.setViewportSize({ width: 1100, height: 720 });
  expectNear(await widthOf(page, 'structure'), 320);
  expectNear(await heightOf(page, 'cache'), 160);
  await button(page, 'More settings').click();
  await page.getByRole('checkbox', { name: 'source pane' }).uncheck();
  await expect(handle).toHaveCount(0);
  expectNear(await widthOf(page, 'structure'), (await page.locator('.panes').boundingBox()).width);
});

test('any pane fills the stage, over the caption, until its button or Escape', async ({
  page,
  openLab,
}) => {
  await openLab(TABLE);
  const stage = await page.locator('.panes').boundingBox();
  for (const name of ['structure', 'source', 'memory', 'cache', 'inspector']) {
    const usual = await boxOf(page, name);
    await button(page, `Enlarge ${name}`).click();
    const { width, height } = await boxOf(page, name);
    expectNear(width, stage.width);
    expect(height).toBeGreaterThan(stage.height - 70);
    await expect(page.locator('.caption')).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole('button', { name: /^Enlarge/ })).toHaveCount(0);
    if (name === 'memory') await button(page, 'Restore memory').click();
    else await page.keyboard.press('Escape');
    expect(await boxOf(page, name)).toEqual(usual);
    await expect(button(page, `Enlarge ${name}`)).toBeFocused();
  }
  await expectPainted(paneOf(page, 'structure'));
});

test('the transport’s keys and Present leave an enlarged pane as it is', async ({
  page,
  openLab,
}) => {
  await openLab(TABLE);
  await button(page, 'Enlarge memory').click();
  await page.keyboard.press('ArrowRight');
  await expect.poll(async () => (await snapshot(page)).step).toBe(6);
  await page.keyboard.press('Space');
  await expect.poll(async () => (await snapshot(page)).step).toBeGreaterThan(6);

  await button(page, 'Present').click();
  await button(page, 'Start').click();
  const talk = page.getByRole('dialog', { name: 'Presentation' });
  await expectPainted(paneOf(talk, 'structure'));
  await page.keyboard.press('Escape');
  await expect(talk).toHaveCount(0);
  await expect(button(page, 'Restore memory')).toBeVisible();
});

test('under Compare a pane changes height, and an enlarged table ends with it', async ({
  page,
  openLab,
}) => {
  await openLab(`${TABLE}&compare=probing=robin-hood,linear`);
  const usual = await heightOf(page, 'structure');
  await drag(page, 'structure', 0, 60);
  expectNear(await heightOf(page, 'structure'), usual + 60);
  await button(page, 'Enlarge table').click();
  await expect(paneOf(page, 'memory')).toBeHidden();
  await page.getByRole('combobox', { name: 'Compare' }).selectOption('');
  await expectPainted(paneOf(page, 'memory'));
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test('a finger sets a pane’s height, and an enlarged pane fills the screen', async ({
    page,
    openLab,
  }) => {
    await openLab(TABLE);
    const usual = await heightOf(page, 'memory');
    const { x, y } = await middleOf(divider(page, 'memory'));
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      screen.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { x, y });
    await touch('touchMove', { x, y: y + 70 });
    await touch('touchEnd');
    await expect.poll(() => heightOf(page, 'memory')).toBe(usual + 70);

    await button(page, 'Enlarge cache').click();
    for (const part of ['.cache-card', '.caption', '.console'])
      await expect(page.locator(part)).toBeInViewport({ ratio: 1 });
    expect(await heightOf(page, 'cache')).toBeGreaterThan(380);
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Restore cache').click();
    await expect(paneOf(page, 'cache')).toBeInViewport({ ratio: 1 });
  });
});

test('the scene list is numbered from top to bottom, and Next follows it', async ({
  page,
  openLab,
}) => {
  await openLab('scene=struct&at=0');
  const numbers = await page.locator('nav .order').allTextContents();
  expect(numbers.map(Number)).toEqual(numbers.map((_, index) => index + 1));
  const below = await page.locator('nav li:has([aria-current]) + li a').getAttribute('href');
  await expect(page.getByRole('link', { name: /^Next:/ })).toHaveAttribute('href', below);
});
