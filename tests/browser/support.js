// What the browser tests share: a site of their own on loopback, and ways to look at pixels.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { extname, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test as base, expect } from '@playwright/test';
import { PNG } from 'pngjs';
import { Kind } from '../../web/engine/display-list.ts';
import { Session } from '../../web/engine/session.ts';
import { nodeHost } from '../../web/node/host.ts';
import { LAB_HEADERS, serveFolder } from '../../web/node/server.ts';

export { expect };
export const dist = fileURLToPath(new URL('../../dist/', import.meta.url));
export const TABLE =
  'scene="robin-hood" params="buckets=8 hash=identity" ops="insert 1 9; mark ready; insert 0 8"';

export const STRICT_POLICY = {
  'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};

const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/**
 * Plain static hosting: no special headers, and no idea what a .wasm is. dist/ is at /blog/cw/.
 * A page that is given as a promise is kept back until that resolves.
 */
async function staticHost(pages, headers) {
  const server = createServer(async ({ url }, response) => {
    const path = normalize(url.split('?')[0]);
    const inDist = path.startsWith('/blog/cw/') && join(dist, path.slice('/blog/cw/'.length));
    const body = await (pages[path] ?? (inDist && readFile(inDist).catch(() => undefined)));
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(body ? 200 : 404, { 'Content-Type': type, ...headers }).end(body || '');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { origin: `http://127.0.0.1:${server.address().port}`, server };
}

export const test = base.extend({
  labUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
    async ({}, use) => {
      const server = await serveFolder(dist, [0], LAB_HEADERS);
      await use(server.url);
      await server.close();
    },
    { scope: 'worker' },
  ],

  /** Errors in the console. A test that expects some takes them out. */
  errors: [
    async ({ page }, use) => {
      const errors = [];
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      page.on('pageerror', (error) => errors.push(error.stack));
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],

  openLab: ({ page, labUrl }, use) =>
    use(async (hash = '') => {
      await page.goto(`${labUrl}index.html#${hash}`);
      await page.evaluate(() => window.cachewalk.ready.catch(() => {}));
    }),

  // biome-ignore lint/correctness/noEmptyPattern: as above
  host: async ({}, use) => {
    const servers = [];
    await use(async (pages = {}, headers = {}) => {
      const { origin, server } = await staticHost(pages, headers);
      servers.push(server);
      return origin;
    });
    for (const server of servers) server.close().closeAllConnections();
  },

  /** Opens a blog post with this body. */
  post: ({ page, host }, use) =>
    use(async (body, { files = {}, headers = {}, script = 'cw/cachewalk.js' } = {}) => {
      const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>A post</title>
        <meta name="viewport" content="width=device-width"><link rel="icon" href="icon.svg">
        ${script && `<script type="module" blocking="render" src="${script}"></script>`}
        <main><h1>A post</h1>${body}</main>`;
      const icon = '<svg xmlns="http://www.w3.org/2000/svg"/>';
      const origin = await host(
        { '/blog/post.html': html, '/blog/icon.svg': icon, ...files },
        headers,
      );
      await page.goto(`${origin}/blog/post.html`);
      return origin;
    }),
});

export const snapshot = (page) => page.evaluate(() => window.cachewalk.snapshot());
export const settled = (page) =>
  page.evaluate(() => window.cachewalk.ready.then(() => window.cachewalk.snapshot()));
export const stepOf = async (page) => (await snapshot(page)).step;
export const figureSnapshot = (figure) =>
  figure.evaluate((each) => each.ready.then(() => each.snapshot()));
export const keysOf = ({ state }) => state.slots.map((slot) => slot?.key ?? null);
export const paneOf = (within, name) => within.locator(`[data-pane=${name}] canvas`).first();

export const button = (within, name) => within.getByRole('button', { name, exact: true });

/** Keeps these files back. Returns a way to let them through. */
export async function holdBack(page, pattern) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

export async function enter(page, ops) {
  await page.getByRole('combobox', { name: 'Ops' }).fill(ops);
  await page.keyboard.press('Enter');
}

/** `files` are texts by name. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((all) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(all)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

export async function pixelsOf(locator) {
  return PNG.sync.read(await locator.screenshot());
}

/** The share of pixels that have a clear hue. Text and a blank canvas have none. */
export function colourfulness({ data }) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    const [red, green, blue] = data.subarray(at, at + 3);
    if (Math.max(red, green, blue) - Math.min(red, green, blue) > 45) count++;
  }
  return count / (data.length / 4);
}

export function changedPixels(one, other) {
  let count = 0;
  for (let at = 0; at < one.data.length; at += 4) {
    if (Math.abs(one.data[at + 1] - other.data[at + 1]) > 24) count++;
  }
  return count;
}

export function brightness({ data }) {
  return data.reduce((sum, value, at) => sum + (at % 4 === 1 ? value : 0), 0) / (data.length / 4);
}

/** It also tries again if the canvas is replaced during the screenshot, as when Compare ends. */
export async function expectPainted(locator) {
  await expect(async () => {
    expect(colourfulness(await pixelsOf(locator))).toBeGreaterThan(0.0005);
  }).toPass({ timeout: 30_000 });
}

/** The middle of a shape in a pane, found by drawing the same step at the same size in Node. */
export async function placeOf(canvas, pane, scenario, wanted) {
  const { width, height } = await canvas.evaluate(({ parentElement }) => ({
    width: parentElement.offsetWidth,
    height: parentElement.offsetHeight,
  }));
  const session = await Session.open(nodeHost, scenario);
  await session.seek(scenario.at ?? 'end');
  const shape = session.variants[0].instance.draw(pane, { width, height }).shapes.find(wanted);
  if (shape.kind === Kind.text) return { x: shape.x, y: shape.y };
  return { x: shape.x + shape.w / 2, y: shape.y + shape.h / 2 };
}

export async function accessibilityFaults(page) {
  await page.evaluate(createRequire(import.meta.url)('axe-core').source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120))}`);
}

/** Each of them lies wholly in the window, and is at least so high. */
export async function expectInView(locator, least = 0) {
  const outside = (all, least) =>
    all.flatMap((element) => {
      const { left, top, right, bottom, height } = element.getBoundingClientRect();
      const inside =
        left >= -1 && top >= -1 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
      return inside && height >= least ? [] : `${element.className}: ${top} to ${bottom}`;
    });
  expect(await locator.count()).toBeGreaterThan(0);
  await expect.poll(() => locator.evaluateAll(outside, least), { timeout: 5000 }).toEqual([]);
}
