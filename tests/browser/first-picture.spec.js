// A first picture comes early, and what a reader does before the rest has come is not lost.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CORE_SCENES } from '../../scripts/building/first-pictures.ts';
import { snapshotOf } from '../node/support.js';
import {
  button,
  changedPixels,
  dist,
  expect,
  expectPainted,
  figureSnapshot,
  holdBack,
  paneOf,
  pixelsOf,
  placeOf,
  TABLE,
  test,
} from './support.js';

const LATER = /\/wasm\/(rest\/|trace)|\/gpu-/;
const figureOf = (page) => page.locator('cachewalk-figure');

/** The files that were asked for before `ready`, and the sum of their gzipped sizes. */
async function fetchedUntil(page, ready) {
  const paths = await page.evaluate(async (selector) => {
    await (selector ? document.querySelector(selector) : window.cachewalk).ready;
    return performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname);
  }, ready);
  const ours = paths.filter((path) => path !== '/blog/icon.svg');
  const sizes = ours.map((path) =>
    gzipSync(readFileSync(join(dist, path.replace('/blog/cw', '')))),
  );
  return sizes.reduce((sum, { length }) => sum + length, 0);
}

for (const scene of CORE_SCENES) {
  test(`a figure of ${scene} shows its picture after 170 KB, and costs 350 KB in all`, async ({
    page,
    post,
  }) => {
    const release = await holdBack(page, LATER);
    await post(`<cachewalk-figure scene="${scene}"></cachewalk-figure>`);
    const first = await fetchedUntil(page, 'cachewalk-figure');
    expect(first).toBeGreaterThan(100_000);
    expect(first).toBeLessThanOrEqual(170_000);
    expect(await figureSnapshot(figureOf(page))).toEqual(await snapshotOf({ scene }));
    await expectPainted(paneOf(page, 'structure'));
    await expectPainted(paneOf(page, 'memory'));
    const early = await pixelsOf(paneOf(page, 'structure'));

    release();
    const pixels = async () => (await pixelsOf(paneOf(page, 'structure'))).data;
    await expect.poll(async () => early.data.equals(await pixels())).toBe(false);
    const changed = changedPixels(early, await pixelsOf(paneOf(page, 'structure')));
    expect(changed / (early.width * early.height)).toBeLessThan(0.04);
    await figureOf(page).evaluate((each) => each.setAttribute('panes', 'structure cache source'));
    expect(await fetchedUntil(page, 'cachewalk-figure')).toBeLessThanOrEqual(350_000);
  });
}

test('the first lesson shows its picture after 250 KB, its font included', async ({
  page,
  labUrl,
}) => {
  await holdBack(page, LATER);
  await page.goto(`${labUrl}index.html`);
  await expectPainted(paneOf(page, 'structure'));
  await page.evaluate(() => document.fonts.ready);
  const own = gzipSync(readFileSync(join(dist, 'index.html'))).length;
  expect(own + (await fetchedUntil(page))).toBeLessThanOrEqual(250_000);
});

test('nothing that can wait is asked for before the picture is there', async ({ page, post }) => {
  const release = await holdBack(page, /wasm\/colony/);
  const asked = [];
  page.on('request', (request) => asked.push(request.url()));
  await post('<cachewalk-figure scene="colony"></cachewalk-figure>');
  await page.waitForTimeout(500);
  expect(asked.filter((url) => LATER.test(url))).toEqual([]);
  release();
  await expect.poll(() => asked.filter((url) => LATER.test(url)).length).toBe(2);
});

for (const [element, scene] of [
  ['<cachewalk-figure scene="colony"></cachewalk-figure>', 'colony'],
  ['<cachewalk-lesson lesson="cache"></cachewalk-lesson>', 'particles'],
]) {
  test(`${scene} is fetched beside the scripts that show it`, async ({ page, post }) => {
    await holdBack(page, /assets\/(view|embedded|player)-/);
    const module = page.waitForResponse(`**/wasm/${scene}.wasm`);
    await post(element);
    expect((await module).ok()).toBe(true);
  });
}

test('a step and a slider that come before the rest take effect after it', async ({
  page,
  post,
}) => {
  const release = await holdBack(page, LATER);
  await post(`<cachewalk-figure ${TABLE} sliders="hash"></cachewalk-figure>`);
  const before = await figureSnapshot(figureOf(page));
  await button(page, 'Step back').click();
  await page.getByRole('combobox', { name: 'hash' }).selectOption('mixed');
  await paneOf(page, 'memory').hover();
  await page.setViewportSize({ width: 380, height: 700 });
  expect(await figureOf(page).evaluate((each) => each.snapshot())).toEqual(before);
  release();
  const hash = async () => (await figureSnapshot(figureOf(page))).hash;
  await expect.poll(hash).not.toBe(before.hash);
  await expect(page.getByRole('combobox', { name: 'hash' })).toHaveValue('mixed');
  await expect(button(page, 'Reset')).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a click in the picture that comes before the rest is not lost', async ({ page, post }) => {
  const release = await holdBack(page, LATER);
  await post('<cachewalk-figure scene="quadtree"></cachewalk-figure>');
  const before = await figureSnapshot(figureOf(page));
  const canvas = paneOf(page, 'structure');
  const position = await placeOf(canvas, 'structure', { scene: 'quadtree' }, ({ op }) => op);
  await canvas.click({ position });
  release();
  const steps = async () => (await figureSnapshot(figureOf(page))).steps;
  await expect.poll(steps).toBeGreaterThan(before.steps);
});

test('a pane that needs the rest is waited for, also off screen', async ({ page, post }) => {
  const figure = `<cachewalk-figure scene="colony" panes="structure cache"></cachewalk-figure>`;
  await post(`<div style="height: 3000px"></div>${figure}`);
  const painted = await figureOf(page).evaluate(async (each) => {
    await each.ready;
    return each.shadowRoot.querySelector('.cache canvas').style.width;
  });
  expect(painted).not.toBe('');
});

test('if the rest fails to come, the figure says so and tries again', async ({
  page,
  post,
  errors,
}) => {
  let isOffline = true;
  await page.route(/wasm\/rest/, (route) => (isOffline ? route.abort() : route.continue()));
  await post(`<cachewalk-figure scene="colony" panes="structure cache"></cachewalk-figure>`);
  await expect(page.getByRole('alert')).toContainText('wasm/rest/colony.wasm');
  await expectPainted(paneOf(page, 'structure'));
  isOffline = false;
  await button(page, 'Try again').click();
  await figureSnapshot(figureOf(page));
  await expectPainted(paneOf(page, 'cache'));
  await expect(page.getByRole('alert')).toHaveCount(0);
  errors.length = 0;
});
