import { readFile } from 'node:fs/promises';
import { accessibilityFaults, expect, expectPainted, test } from './support.js';

async function openMeasure(page) {
  if (page.viewportSize().width < 640) await page.getByRole('button', { name: 'Tools' }).click();
  await page.getByRole('button', { name: 'Measure' }).click();
  return page.locator('cachewalk-measure');
}

const markers = (panel, kind) => panel.locator(`figure.${kind} .marker`);

test('Measure times the kernels up to a million, beside simulated misses, and saves CSV', async ({
  page,
  openLab,
}) => {
  await openLab('scene=colony&at=end');
  const panel = await openMeasure(page);
  await expect(panel.getByRole('progressbar')).toBeVisible();
  await expect(panel.getByRole('status')).toHaveText(/^At 1,048,576 .* ns per element/, {
    timeout: 150_000,
  });
  await expect(panel.locator('figure.measured')).toContainText('Measured on this machine');
  await expect(panel.locator('figure.simulated')).toContainText(
    'Simulated with the cache 32K,8,64',
  );
  await expect(markers(panel, 'measured')).toHaveCount(2 * 7);
  await expect(markers(panel, 'simulated')).toHaveCount(2 * 6);
  await expectPainted(panel.locator('figure.measured svg'));

  await panel.getByText('The numbers as a table').click();
  await expect(panel.getByRole('row')).toHaveCount(1 + 2 * 7);
  expect(await accessibilityFaults(page)).toEqual([]);

  const download = page.waitForEvent('download');
  await panel.getByRole('button', { name: 'Save CSV' }).click();
  const text = await readFile(await (await download).path(), 'utf8');
  const rows = [...text.matchAll(/skip field,(\d+),element,([\d.]+),([\d.]+),([\d.]+),/g)];
  expect(rows).toHaveLength(2 * 7);
  for (const [median, least, most] of rows.map((row) => row.slice(2).map(Number))) {
    expect(least > 0 && least <= median && median <= most).toBe(true);
  }
});

test('Cancel and closing the dialog each end the worker', async ({ page, openLab }) => {
  await openLab('scene=robin-hood&at=end');
  const panel = await openMeasure(page);
  await expect(markers(panel, 'measured').first()).toBeVisible();
  expect(page.workers()).toHaveLength(1);
  await panel.getByRole('button', { name: 'Cancel' }).click();
  await expect(panel.getByRole('status')).toContainText('Cancelled');
  await expect(markers(panel, 'measured').first()).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(0);

  await panel.getByLabel('Work').selectOption('Keys that are present');
  await expect(panel).toContainText('Looks up every key');
  await expect.poll(() => page.workers().length).toBe(1);
  await page.keyboard.press('Escape');
  await expect.poll(() => page.workers().length).toBe(0);
});

test('on plain hosting under a strict policy, threads are left out with a note, and it fits a phone', async ({
  page,
  host,
}) => {
  const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
  const origin = await host({}, { 'Content-Security-Policy': policy });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(`${origin}/blog/cw/index.html#scene=boids&params=count%3D50&ops=tick+1&at=end`);
  const panel = await openMeasure(page);
  await expect(markers(panel, 'measured').first()).toBeVisible();
  for (const part of await panel.locator('svg.plot, select, button').all()) {
    const { x, width } = await part.boundingBox();
    expect(x >= 0 && x + width <= 360).toBe(true);
  }
  await panel.getByLabel('Work').selectOption('Threads');
  await expect(panel).toContainText(/left out\..*cross-origin isolated/);
});

test('in the isolated lab, threads are timed too', async ({ page, openLab }) => {
  await openLab('scene=boids&params=count%3D50&ops=tick+1&at=end');
  const panel = await openMeasure(page);
  await panel.getByLabel('Work').selectOption('Threads');
  await expect(panel.locator('figure.measured .series-1 .marker').first()).toContainText(
    '2 threads',
  );
  await expect(panel).not.toContainText(/left out|failed/);
});
