// What the lab publishes or presents is what was on screen, whole.
import { changedPixels, expect, expectPainted, pixelsOf, test } from './support.js';

const RUN = 'scene=robin-hood&params=buckets=8&ops=insert+1+9;+mark+ready;+insert+0+8&at=end';
const COMPARED = `${RUN}&compare=probing=robin-hood,linear,chained`;

const button = (page, name) => page.getByRole('button', { name });
const field = (page, name) => page.getByRole('dialog').getByLabel(name, { exact: true });
const hiddenPart = (caption) => caption.evaluate((box) => box.scrollHeight - box.clientHeight);

test('the first Copy after typing copies the new code, and the address is remembered', async ({
  page,
  context,
  openLab,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openLab(RUN);
  await button(page, 'Embed').click();
  await field(page, 'served from').fill('/figures/');
  await button(page, 'Copy: Element').click({ delay: 200 });
  await expect(button(page, 'Copy: Element')).toHaveText('Copied');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    'src="/figures/cachewalk.js"',
  );
  await page.reload();
  await button(page, 'Embed').click();
  await expect(field(page, 'served from')).toHaveValue('/figures/');
});

test('Embed carries the lab’s panes and the chosen theme into every form', async ({
  page,
  openLab,
}) => {
  await openLab(`${RUN}&panes=structure+cache+inspector`);
  await button(page, 'Embed').click();
  await page.getByRole('combobox', { name: 'theme' }).selectOption('dark');
  await expect(field(page, 'Element')).toHaveValue(/panes="structure cache caption" theme="dark"/);
  await expect(field(page, 'Iframe')).toHaveValue(/panes=structure\+cache\+caption.*theme=dark/);
  await expect(field(page, 'Markdown')).toHaveValue(/panes=structure\+cache/);
  await expect(page.locator('dialog cachewalk-figure')).toHaveAttribute('theme', 'dark');
  for (const pane of ['structure', 'cache', 'caption']) await field(page, pane).uncheck();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('at least one pane');
});

test('a reversed range gives no code and no file, and says why', async ({ page, openLab }) => {
  await openLab(RUN);
  const reverse = async (name) => {
    await button(page, name).click();
    await field(page, 'from').fill('end');
    await field(page, 'to').fill('ready');
  };
  const alert = page.getByRole('dialog').getByRole('alert');
  await reverse('Embed');
  await expect(alert).toContainText('"from" comes after "to"');
  await expect(field(page, 'Element')).toHaveValue('');
  await expect(button(page, 'Copy: Iframe')).toBeDisabled();
  await field(page, 'from').fill('start');
  await expect(field(page, 'Element')).toHaveValue(/from="start" to="ready"/);
  await page.keyboard.press('Escape');

  await reverse('Export');
  await button(page, 'HTML that runs offline').click();
  await expect(alert).toContainText('"from" comes after "to"');
});

test('a talk shows three variants’ captions whole at every step', async ({ page, openLab }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const ops = 'tick 2; select at 115 57; mark chosen; look';
  const compare = 'search=brute,grid,quadtree';
  await openLab(
    new URLSearchParams({ scene: 'boids', params: 'count=60', ops, compare, at: 'end' }),
  );
  await button(page, 'Present').click();
  await button(page, /^Start$/).click();
  const talk = page.getByRole('dialog', { name: 'Presentation' });
  const caption = talk.locator('[data-pane=caption]');
  await expect(caption).toBeVisible();
  const steps = Number(await talk.getByLabel('Timeline').getAttribute('max'));
  let most = 0;
  for (let step = 0; step <= steps; step++) {
    await talk.getByLabel('Timeline').fill(`${step}`);
    await expect(talk.getByLabel('Timeline')).toHaveAttribute(
      'aria-valuetext',
      new RegExp(`^step ${step} `),
    );
    expect(await hiddenPart(caption)).toBe(0);
    most = Math.max(most, await caption.locator('p').count());
  }
  expect(most).toBe(3);
});

test('a long caption is whole in the lab and in a figure on a phone', async ({
  page,
  openLab,
  post,
}) => {
  const ops = `say '${'A sentence that goes on. '.repeat(14)}'`.replaceAll("'", '"');
  await page.setViewportSize({ width: 360, height: 640 });
  const caption = page.locator('[data-pane=caption]');
  await openLab(new URLSearchParams({ scene: 'colony', ops, at: 'end' }));
  expect(await hiddenPart(caption)).toBe(0);
  await post(`<cachewalk-figure scene="colony" ops='${ops}'></cachewalk-figure>`);
  await expect(caption).toContainText('goes on');
  expect(await hiddenPart(caption)).toBe(0);
});

test('under Compare the inspector names its variant, and shows another on request', async ({
  page,
  openLab,
}) => {
  await openLab(COMPARED);
  const [menu, canvas] = [page.getByLabel('Inspected variant'), page.locator('.inspector canvas')];
  await expect(menu).toHaveValue('probing=robin-hood');
  await expectPainted(canvas);
  const before = await pixelsOf(canvas);
  await menu.selectOption('probing=chained');
  await expect.poll(async () => changedPixels(before, await pixelsOf(canvas))).toBeGreaterThan(100);
  await openLab(RUN);
  await expect(menu).toHaveCount(0);
});

test('Measure times the variants on screen, and says what differs', async ({ page, openLab }) => {
  await openLab(COMPARED);
  await button(page, 'Measure').click();
  const panel = page.locator('cachewalk-measure');
  await expect(panel.locator('.legend li')).toHaveText([
    'probing=robin-hood',
    'probing=linear',
    'probing=chained',
  ]);
  await expect(panel).toContainText(
    'The screen has hash=identity, but this is timed with hash=mixed',
  );
  await expect(panel.locator('figure.measured .series-2 .marker').first()).toContainText('chained');
});
