// On a phone, either way up: the picture, its caption and the step buttons are in view together.
import {
  button,
  changedPixels,
  expect,
  expectInView,
  figureSnapshot,
  paneOf,
  pixelsOf,
  TABLE,
  test,
} from './support.js';

/** Nothing lies over its corners, and none of it is scrolled away. */
async function expectUncovered(locator) {
  await expectInView(locator);
  const covered = (all) =>
    all.flatMap((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const corners = [
        [left + 12, top + 2],
        [right - 12, bottom - 2],
      ];
      const seen = corners.every(([x, y]) =>
        element.contains(element.getRootNode().elementFromPoint(x, y)),
      );
      const whole =
        !element.matches('.caption') || element.scrollHeight <= element.clientHeight + 1;
      return seen && whole ? [] : element.className;
    });
  await expect.poll(() => locator.evaluateAll(covered), { timeout: 5000 }).toEqual([]);
}

async function expectTogether(within, picture) {
  await expectInView(within.locator(`${picture} .frame:visible`), 90);
  await expectUncovered(within.locator(`${picture} .frame:visible, [data-pane=caption], .buttons`));
}

for (const [width, height] of [
  [360, 640],
  [640, 360],
  [844, 390],
]) {
  test.describe(`at ${width} × ${height}`, () => {
    test.use({ viewport: { width, height }, hasTouch: true, reducedMotion: 'reduce' });

    test('the lab shows them without scrolling, under Compare too', async ({ page, openLab }) => {
      for (const run of [
        'scene=robin-hood&at=crowded:swap',
        'scene=robin-hood&compare=probing=robin-hood,linear&at=crowded:swap',
        'scene=program&at=30',
        'scene=program&compare=cache=tiny,l1&at=30',
        'scene=robin-hood&compare=probing=robin-hood,linear,quadratic,double,chained&at=crowded:probe',
      ]) {
        await openLab(run);
        await test.step(run, () => expectTogether(page, '.structure-card'));
      }
      await button(page, 'chained').tap();
      await expect(page.locator('[data-pane=structure]:visible .variant')).toHaveText(
        'probing=chained',
      );
      await expect(page.locator('[data-pane=caption] p:visible')).toContainText('chained');
    });

    test('a slider of the lab moves while its effect is seen', async ({ page, openLab }) => {
      await openLab('scene=boids&params=count=200&ops=tick+5&at=end');
      await button(page, 'More settings').tap();
      const slider = page.getByRole('slider', { name: 'cohesion' });
      await slider.scrollIntoViewIfNeeded();
      const before = await pixelsOf(paneOf(page, 'structure'));
      await slider.fill('200');
      for (let tick = 0; tick < 8; tick++) await button(page, 'Step forward').tap();
      await expectInView(slider);
      await expectTogether(page, '.structure-card');
      expect(changedPixels(before, await pixelsOf(paneOf(page, 'structure')))).toBeGreaterThan(50);
      await button(page, 'Fewer settings').tap();
      await expectTogether(page, '.structure-card');
    });

    for (const article of ['article.html', 'eytzinger.html']) {
      test(`every figure of ${article} does, with its sliders`, async ({ page, labUrl }) => {
        await page.goto(`${labUrl}${article}`);
        for (const figure of await page.locator('cachewalk-figure').all()) {
          await figure.evaluate((element) => {
            element.scrollIntoView({ behavior: 'instant' });
            return element.ready;
          });
          await test.step(await figure.getAttribute('id'), async () => {
            await expectTogether(figure, '.lead');
            await expectUncovered(figure.locator('.dock'));
          });
        }
      });
    }
  });
}

test.describe('no field has text under 16 px, on which an iPhone would zoom in', () => {
  test.use({ hasTouch: true, isMobile: true, reducedMotion: 'reduce' });
  test.use({ viewport: { width: 360, height: 640 } });

  const FIELDS =
    'select, textarea, [contenteditable=true], input:not([type=range], [type=checkbox], [type=radio], [type=file])';

  /** Hidden fields count too. Each is measured with the phone either way up. */
  async function expectLargeFields(page, within = page) {
    const small = (all) =>
      all.flatMap((field) => {
        const size = Number.parseFloat(getComputedStyle(field).fontSize);
        return size < 16 ? `${size} px: ${field.outerHTML.slice(0, 100)}` : [];
      });
    const fields = within.locator(FIELDS);
    await expect(fields.first()).toBeAttached();
    for (const [width, height] of [
      [844, 390],
      [360, 640],
    ]) {
      await page.setViewportSize({ width, height });
      expect.soft(await fields.evaluateAll(small)).toEqual([]);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }

  async function expectInDialogs(page, names) {
    for (const name of names) {
      await test.step(name, async () => {
        await page.locator('button', { hasText: name }).first().dispatchEvent('click');
        const dialog = page.getByRole('dialog');
        await expectLargeFields(page, dialog);
        expect.soft(await dialog.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);
        await button(dialog, 'Close').tap();
      });
    }
  }

  test('in the lab and its dialogs', async ({ page, openLab }) => {
    await openLab('scene=robin-hood&compare=probing=robin-hood,linear&at=crowded:swap');
    await expectLargeFields(page);
    await button(page, 'More settings').tap();
    await expectLargeFields(page);
    await button(page, 'Fewer settings').tap();
    await expectInDialogs(page, [
      'Open data',
      'Edit all',
      'Share',
      'Embed',
      'Export',
      'Present',
      'Measure',
    ]);
  });

  test('in Your code and its dialogs', async ({ page, openLab }) => {
    await openLab('scene=program');
    await expectLargeFields(page);
    await button(page, 'Input').tap();
    await page.getByRole('textbox', { name: /^Source of/ }).press('ControlOrMeta+f');
    await expect(page.getByRole('textbox', { name: 'Find' })).toBeVisible();
    await page.keyboard.press('Escape');
    await button(page, 'Input').focus();
    await expectLargeFields(page);
    await expectInDialogs(page, ['Compare']);
    await button(page, 'Settings').tap();
    await expectLargeFields(page);
    await expectInDialogs(page, ['Types']);
  });

  test('in lessons and figures', async ({ page, openLab, post }) => {
    await openLab('lesson=robin-hood&beat=1');
    await expectLargeFields(page);
    await post(`<cachewalk-figure ${TABLE} sliders="hash buckets"></cachewalk-figure>
      <cachewalk-figure scene="program" sliders="args stdin" panes="structure source"></cachewalk-figure>`);
    for (const figure of await page.locator('cachewalk-figure').all()) {
      await figure.scrollIntoViewIfNeeded();
      await figureSnapshot(figure);
      await expectLargeFields(page, figure);
    }
  });
});
