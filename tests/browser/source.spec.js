// The source pane: plain code, its mark, and the switch that shows the probes.
import { accessibilityFaults, expect, figureSnapshot, snapshot, TABLE, test } from './support.js';

const LAB = 'scene=robin-hood&params=buckets=8+hash=identity&ops=insert+1+9+0+8;say+"That+is+all."';
const listing = (page) => page.locator('.listing');
const mark = (page) => page.locator('.listing [aria-current=step]');
const probes = (page) => page.getByRole('switch', { name: 'probes' });
const seek = (page, position) => page.evaluate((to) => window.cachewalk.seek(to), position);

test('it marks the statement that did the work, and a remark keeps the mark', async ({
  page,
  openLab,
}) => {
  await openLab(LAB);
  await seek(page, 'start');
  await expect(page.getByText('class RobinHood {')).toBeInViewport();
  await expect(mark(page)).toHaveCount(0);

  await seek(page, 'start:swap');
  await expect(mark(page)).toHaveText('const Entry displaced = resident;');
  await expect(page.locator('.listing .marked')).toHaveCount(5);
  await expect(page.locator('.listing .marked').last()).toBeInViewport();
  await expect(listing(page)).not.toContainText('probe.');

  await seek(page, 'end');
  expect((await snapshot(page)).event).toBe('say');
  await expect(mark(page)).toHaveText('buckets_[at.slot] = {key, value, at.distance};');
});

test('the switch works by keyboard, and the lab remembers it', async ({ page, openLab }) => {
  await openLab(LAB);
  await seek(page, 'end');
  const { step } = await snapshot(page);
  await listing(page).focus();
  await page.keyboard.press('Shift+Tab');
  await expect(probes(page)).toBeFocused();
  await page.keyboard.press('Space');
  await expect(mark(page)).toHaveText('probe.store(buckets_[at.slot], {key, value, at.distance});');
  await expect(mark(page)).toBeInViewport();
  expect((await snapshot(page)).step).toBe(step);
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.reload();
  await expect(probes(page)).toBeChecked();
  await expect(listing(page)).toContainText('probe.step("place"');
  await probes(page).click();
  await page.reload();
  await expect(listing(page)).toContainText('class RobinHood {');
  await expect(listing(page)).not.toContainText('probe.');
});

test('80 columns fit the pane in a window of 1440 px', async ({ page, openLab }) => {
  await openLab(LAB);
  await page.evaluate(() => document.fonts.ready);
  const heights = await listing(page).evaluate((pane) => {
    // Headless browsers hide the scrollbar that a reader has.
    pane.style.paddingRight = '11px';
    const [full, short] = pane.querySelectorAll('code div');
    full.textContent = 'x '.repeat(39).padEnd(80, 'x');
    short.textContent = 'x';
    return [...pane.querySelectorAll('code div')].map((line) =>
      Math.round(line.getBoundingClientRect().height),
    );
  });
  expect(new Set(heights).size).toBe(1);
});

test("a scene's own document is shown as it is, with no switch", async ({ page, openLab }) => {
  await openLab('scene=trace&data=+L+10,4%0A+S+22,1%0A');
  await seek(page, 'start:store');
  await expect(mark(page)).toHaveText('S 22,1');
  await expect(probes(page)).toBeHidden();
});

test('a figure downloads only the form that it shows', async ({ page, post }) => {
  const files = [];
  page.on('request', (request) =>
    files.push(...(/\/source\/.*\/(.*)/.exec(request.url())?.slice(1) ?? [])),
  );
  await post(`<cachewalk-figure ${TABLE}></cachewalk-figure>`);
  await figureSnapshot(page.locator('cachewalk-figure'));
  expect(files).toEqual([]);

  await post(`<cachewalk-figure ${TABLE} at="end" panes="source"></cachewalk-figure>`);
  await expect(mark(page)).toHaveText('buckets_[at.slot] = {key, value, at.distance};');
  expect(files).toEqual(['robin_hood.hpp.json']);
  await probes(page).click();
  await expect(mark(page)).toContainText('probe.store(');
  expect(files).toEqual(['robin_hood.hpp.json', 'robin_hood.hpp.txt']);
});
