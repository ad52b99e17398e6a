// One walk through a lesson, the lab, Your code and the article, in stock Firefox and WebKitGTK.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { which } from '../../scripts/shell.ts';
import { LAB_HEADERS } from '../../web/node/server.ts';
import { snapshotOf } from '../node/support.js';
import { BROWSERS, virtualDisplay } from './drivers.js';
import { colourfulness, dist, expect as hasty, test } from './support.js';

const PROGRAM = `#include <stdio.h>
int main() { printf("%d", 6 * 7); return 3; }`;

const expect = hasty.configure({ timeout: 150_000 });
const poll = (read) => expect.poll(read, { intervals: [100, 250, 500] });

/** Runs before each page's own scripts. WebKit's driver can neither do that nor report errors. */
function watchPage() {
  const errors = [];
  addEventListener('error', ({ message }) => errors.push(message));
  addEventListener('unhandledrejection', ({ reason }) => errors.push(String(reason)));
  console.error = (...parts) => errors.push(parts.join(' '));

  // For each canvas, whether its latest text was drawn before its font had come.
  const inFallback = new Map();
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    const { fillText } = prototype;
    prototype.fillText = function (...args) {
      const isLoaded = ({ family, status }) =>
        status === 'loaded' && this.font.includes(family.replaceAll('"', ''));
      inFallback.set(this.canvas, ![...document.fonts].some(isLoaded));
      fillText.apply(this, args);
    };
  }
  // Only the inspector draws text off screen.
  const nameOf = (canvas) =>
    canvas.closest ? canvas.closest('[data-pane]')?.dataset.pane : 'inspector';

  const within = (root) =>
    [...root.querySelectorAll('*')].flatMap((each) => [
      each,
      ...(each.shadowRoot ? within(each.shadowRoot) : []),
    ]);
  window.watched = {
    errors,
    panesInFallback: () =>
      [...inFallback].flatMap(([canvas, isIn]) => (isIn && nameOf(canvas)) || []),
    /** The first that is shown, in shadow roots too. */
    find: (selector, text, root = document) =>
      within(root).find(
        (each) =>
          each.matches(selector) && each.offsetWidth && (!text || each.textContent.trim() === text),
      ),
  };
}

/** What the host serves in place of dist/'s own pages and fonts. */
function filesWith(fontsReleased) {
  const read = (path) => readFileSync(join(dist, path));
  const watcher = '<head><script src="/watch.js"></script>';
  const pages = ['index.html', 'article.html'].map((name) => [
    `/blog/cw/${name}`,
    String(read(name)).replace('<head>', watcher),
  ]);
  const fonts = readdirSync(join(dist, 'assets'))
    .filter((name) => name.endsWith('.woff2'))
    .map((name) => [`/blog/cw/assets/${name}`, fontsReleased.then(() => read(`assets/${name}`))]);
  return Object.fromEntries([['/watch.js', `(${watchPage})();`], ...pages, ...fonts]);
}

/** A driver's few actions, as those of a reader who waits for what they need. */
class Reader {
  constructor(driver) {
    this.driver = driver;
  }

  snapshot() {
    return this.driver.evaluate(() => window.cachewalk.ready.then(window.cachewalk.snapshot));
  }

  async expectText(selector, text) {
    const read = (selector) => window.watched.find(selector)?.textContent ?? '';
    await poll(() => this.driver.evaluate(read, selector)).toContain(text);
  }

  /** Where it is in the window, once it is there and has stopped moving. */
  async placeOf(selector, text = '', figure = '') {
    const read = async (selector, text, figure) => {
      const root = figure ? document.getElementById(figure).shadowRoot : document;
      const element = window.watched.find(selector, text, root);
      element?.scrollIntoView({ behavior: 'instant', block: 'nearest' });
      const place = () => JSON.stringify(element?.getBoundingClientRect() ?? null);
      const before = place();
      await new Promise(requestAnimationFrame);
      return place() === before ? JSON.parse(before) : null;
    };
    let place;
    await poll(async () => {
      place = await this.driver.evaluate(read, selector, text, figure);
      return place?.width ?? 0;
    }).toBeGreaterThan(0);
    return place;
  }

  async click(selector, text) {
    const { x, y, width, height } = await this.placeOf(selector, text);
    await this.driver.click(Math.round(x + width / 2), Math.round(y + height / 2));
  }

  async expectPainted(selector, figure) {
    await poll(async () => {
      const { x, y, width, height } = await this.placeOf(selector, '', figure);
      const screen = PNG.sync.read(await this.driver.screenshot());
      const part = new PNG({ width: Math.floor(width) - 2, height: Math.floor(height) - 2 });
      PNG.bitblt(screen, part, Math.ceil(x), Math.ceil(y), part.width, part.height, 0, 0);
      return colourfulness(part);
    }).toBeGreaterThan(0.001);
  }
}

async function takeLesson(reader) {
  await reader.expectText('h1', 'Same rockets, different cost');
  await reader.click('[aria-label=Pause]');
  await reader.expectPainted('[data-pane=structure] canvas');
  await reader.driver.evaluate(() => {
    location.hash = 'lesson=cache&beat=4';
  });
  await reader.click('button', 'one');
  await reader.expectText('.verdict', 'Right.');
  await reader.click('button', 'Next');
  await reader.expectText('h1', 'Make the cache forget');
}

async function stepInLab(reader, releaseFonts) {
  const { hash, steps } = await reader.snapshot();
  expect(hash).toBe((await snapshotOf({ scene: 'robin-hood' })).hash);
  await reader.click('[aria-label="Step back"]');
  await poll(async () => (await reader.snapshot()).step).toBe(steps - 1);
  for (const pane of ['.structure', '.memory', '.inspector[data-tab]'])
    await reader.expectPainted(`${pane} canvas`);

  await test.step('canvases take up a font that comes late', async () => {
    const inFallback = () => reader.driver.evaluate(() => window.watched.panesInFallback());
    expect(await inFallback()).toEqual(expect.arrayContaining(['structure', 'inspector']));
    releaseFonts();
    await poll(inFallback).toEqual([]);
  });
}

async function compileOwnCode(reader) {
  await reader.click('a', 'Your code');
  await reader.click('.cm-scroller');
  await reader.driver.typeOver(PROGRAM);
  await reader.click('button.run.primary');
  await reader.placeOf('.code:not(.stale) .output');
  await reader.driver.evaluate(() => window.cachewalk.seek('end'));
  await reader.expectText('[aria-label=Output]', '42');
  await poll(async () => (await reader.snapshot()).state.exit).toBe(3);
}

/** Software WebGL is slow, so two figures stand for all: a population that plays, and the last. */
async function readArticle(reader) {
  const figures = await reader.driver.evaluate(() =>
    [...document.querySelectorAll('cachewalk-figure')].map(({ id }) => id),
  );
  for (const figure of [figures[0], figures.at(-1)]) {
    await reader.driver.evaluate((id) => document.getElementById(id).ready, figure);
    await reader.expectPainted('.frame canvas', figure);
  }
}

for (const { name, program, start } of BROWSERS) {
  test(`a lesson, the lab, Your code and the article work in ${name}`, async ({ host }) => {
    test.skip(!(program && which('Xvfb')) && !process.env.CI, `install ${name} and Xvfb`);
    test.setTimeout(480_000);
    let releaseFonts;
    const files = filesWith(
      new Promise((resolve) => {
        releaseFonts = resolve;
      }),
    );
    const site = `${await host(files, LAB_HEADERS)}/blog/cw/`;
    const display = await virtualDisplay();
    let driver;
    try {
      driver = await start(program, display.env);
      const visit = (title, path, walk) =>
        test.step(title, async () => {
          if (path) await driver.goto(site + path);
          await walk(new Reader(driver), releaseFonts);
          expect(await driver.evaluate(() => window.watched.errors)).toEqual([]);
        });
      await visit('a lesson', 'index.html', takeLesson);
      // The query makes it a new page, and not a move within the lesson's.
      await visit('the lab', 'index.html?lab#scene=robin-hood&at=end', stepInLab);
      await visit('Your code', undefined, compileOwnCode);
      await visit('the article', 'article.html', readArticle);
    } catch (error) {
      const screen = await driver?.screenshot().catch(() => undefined);
      if (screen) writeFileSync(test.info().outputPath('failure.png'), screen);
      throw error;
    } finally {
      await driver?.close().catch(() => {});
      display.close();
    }
  });
}
