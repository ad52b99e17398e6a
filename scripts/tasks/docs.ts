// npm run docs [SCENE…]: rewrites the scenes' tables in the manual, and its pictures.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { nodeHost, sceneDescriptions } from '../../web/engine/node-host.ts';
import { Session } from '../../web/engine/session.ts';
import { CHROMIUM_FLAGS, findChromium } from '../../web/node/chromium.ts';
import { serveFolder } from '../../web/node/server.ts';
import { distFolder } from '../building/bundle.ts';
import { referencePages, withParts } from '../docs/reference.ts';
import { root, run, say } from '../shell.ts';
import build from './build.ts';

const pictures = join(root, 'docs/pictures');

async function screenshots(): Promise<void> {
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
  await page.screenshot({ path: join(pictures, 'lab.png') });
  await page.getByRole('link', { name: 'Your code' }).first().click();
  await page.getByRole('combobox', { name: 'Example' }).selectOption('std-unordered-map');
  await page.evaluate("cachewalk.seek('@25')");
  await page.screenshot({ path: join(pictures, 'your-code.png') });
  await page.setViewportSize({ width: 1200, height: 720 });
  await page.emulateMedia({ colorScheme: 'light' });
  await page.goto(`${server.url}#lesson=cache&beat=3`);
  await page.getByRole('button', { name: 'Read 11' }).click();
  await page.getByText('No wait this time').waitFor();
  await page.screenshot({ path: join(pictures, 'learn.png') });
  await Promise.all([browser.close(), server.close()]);
}

export default async function docs(only: string[]): Promise<void> {
  await build();
  const scenes = sceneDescriptions();
  for (const [path, parts] of referencePages(scenes))
    writeFileSync(join(root, path), withParts(readFileSync(join(root, path), 'utf8'), parts));
  await run(join(root, 'node_modules/.bin/biome'), ['format', '--write', 'docs']);
  mkdirSync(pictures, { recursive: true });
  for (const { id } of scenes.filter((scene) => only.length === 0 || only.includes(scene.id))) {
    say(`Rendering ${id}`);
    const { steps } = await Session.open(nodeHost, { scene: id });
    const look = [
      '--panes',
      'structure caption',
      '--width',
      '860',
      '--height',
      '400',
      '--scale',
      '1',
    ];
    const render = ['render', id, '--at', `${Math.floor(steps * 0.8)}`, ...look];
    await run(process.execPath, [
      join(distFolder, 'node/cli.js'),
      ...render,
      '-o',
      join(pictures, `${id}.png`),
    ]);
  }
  if (only.length === 0) await screenshots();
}
