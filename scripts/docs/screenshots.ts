// The manual's pictures of the page itself.
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { CHROMIUM_FLAGS, findChromium } from '../../web/node/chromium.ts';
import { serveFolder } from '../../web/node/server.ts';
import { distFolder } from '../building/bundle.ts';

export async function takeScreenshots(folder: string): Promise<void> {
  const server = await serveFolder(distFolder);
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    colorScheme: 'dark',
    reducedMotion: 'reduce',
  });
  await page.goto(`${server.url}#scene=robin-hood&at=crowded:swap`);
  await page.waitForSelector('.inspector[data-tab]');
  await page.waitForLoadState('networkidle');
  await page.screenshot({ path: join(folder, 'lab.png') });
  await page.getByRole('link', { name: 'Your code' }).first().click();
  await page.getByRole('combobox', { name: 'Example' }).selectOption('std-unordered-map');
  await page.evaluate("cachewalk.seek('@25')");
  await page.screenshot({ path: join(folder, 'your-code.png') });
  await page.setViewportSize({ width: 1200, height: 720 });
  await page.emulateMedia({ colorScheme: 'light' });
  await page.goto(`${server.url}#lesson=cache&beat=3`);
  await page.getByRole('button', { name: 'Read 11' }).click();
  await page.getByText('No wait this time').waitFor();
  await page.screenshot({ path: join(folder, 'learn.png') });
  await Promise.all([browser.close(), server.close()]);
}
