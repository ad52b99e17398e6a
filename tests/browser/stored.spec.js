// What users stored with the second release, in tests/fixtures/v2: links, figures, and all that the
// lab keeps in the browser. Never write those files again.
import { readFileSync } from 'node:fs';
import {
  button,
  expect,
  expectPainted,
  figureSnapshot,
  paneOf,
  snapshot,
  test,
} from './support.js';

const read = (name) => readFileSync(`tests/fixtures/v2/${name}`, 'utf8');
const LINKS = JSON.parse(read('links.json'));
const compiled = expect.configure({ timeout: 150_000 });

const title = (page) => page.getByRole('heading', { level: 1 });
const editor = (page) => page.getByRole('textbox', { name: /^Source of/ });
const divider = (page, names) => page.getByRole('separator', { name: `Resize ${names}` });

test('a program’s link opens at its line, with its files, arguments and input', async ({
  page,
  labUrl,
}) => {
  await page.goto(labUrl + LINKS['program at a line']);
  await compiled(page.locator('.listing [aria-current=step]')).toHaveText('sums[i] = total;');
  expect((await snapshot(page)).state.globals.sums).toEqual([10, 30, 60, 0]);
  await expect(page.getByRole('log', { name: 'Output' })).toHaveText('größe');
  await button(page, 'scale.c').click();
  await expect(editor(page)).toContainText('return SCALE * digit;');
});

test('figures and an iframe, as Embed wrote them, open with no compiler', async ({
  page,
  post,
}) => {
  await page.route('**/compiler/**', (route) => route.abort());
  const files = { '/blog/program.json': read('program.json') };
  const origin = await post(read('figures.html'), { files, script: '' });
  const [builds, binary, headers] = await page.locator('cachewalk-figure').all();
  expect((await figureSnapshot(builds)).variants.map(({ state }) => state.exit)).toEqual([13, 103]);
  expect((await figureSnapshot(binary)).state.size).toBe(32);
  expect((await figureSnapshot(headers)).state.size).toBe(24);

  await page.goto(`${origin}/blog/cw/${LINKS['compiled program']}`);
  const figure = page.locator('cachewalk-figure');
  await figureSnapshot(figure);
  await expectPainted(paneOf(figure, 'structure'));
  await figure.evaluate((each) => each.seek('end'));
  expect((await figureSnapshot(figure)).state).toMatchObject({ exit: 103, output: 'größe' });
});

test('a lesson’s link opens at its beat', async ({ page, labUrl }) => {
  await page.goto(labUrl + LINKS.lesson);
  await page.evaluate(() => window.cachewalk.ready);
  expect((await snapshot(page)).scene).toBe('colony');
  await expect(page).toHaveURL(/#lesson=colony&beat=3$/);
});

test.describe('in a browser that has been here before', () => {
  test.beforeEach(({ page }) =>
    page.addInitScript(
      (stored) => {
        if (location.protocol === 'http:' && localStorage.length === 0)
          Object.assign(localStorage, stored);
      },
      JSON.parse(read('storage.json')),
    ),
  );

  test('Learn has the place, the progress and one’s own lesson', async ({
    page,
    labUrl,
    openLab,
  }) => {
    await openLab();
    await expect(page).toHaveURL(/#lesson=colony&beat=3$/);
    await openLab('learn');
    const onward = page.getByRole('link', { name: /^Continue: / });
    await expect(onward).toHaveAttribute('href', '#lesson=colony&beat=3');
    await expect(page.locator('li a[href^="#lesson=colony"] progress')).toHaveAttribute(
      'value',
      '4',
    );
    await page.goto(labUrl + LINKS['own lesson']);
    await expect(title(page)).toHaveText('Watch');
  });

  test('the lab has its theme, its pane sizes and its settings', async ({ page, openLab }) => {
    await openLab('scene=robin-hood');
    await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
    await expect(divider(page, 'structure and code')).toHaveAttribute('aria-valuenow', '61');
    await expect(divider(page, 'the upper row and')).toHaveAttribute('aria-valuenow', '69');
    await expect(page.getByRole('switch', { name: 'probes' })).toBeChecked();
    await button(page, 'Embed').click();
    await expect(page.getByLabel('served from')).toHaveValue('/blog/cw/');
  });

  test('Your code has its pane sizes, and a draft that runs', async ({ page, openLab }) => {
    await openLab('scene=program');
    await expect(divider(page, 'the code and the run')).toHaveAttribute('aria-valuenow', '48');
    await expect(divider(page, 'cache and inspector')).toHaveAttribute('aria-valuenow', '52');
    await button(page, 'Back to it').click();
    await expect(editor(page)).toContainText('// my draft');
    await compiled(page.getByRole('log', { name: 'Output' })).toHaveText('größe');
    await page.evaluate(() => window.cachewalk.seek('end'));
    expect((await snapshot(page)).state.exit).toBe(103);
  });
});
