import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { Flag } from '../../web/engine/display-list.ts';
import {
  accessibilityFaults,
  brightness,
  button,
  changedPixels,
  dist,
  enter,
  expect,
  expectPainted,
  keysOf,
  paneOf,
  pixelsOf,
  placeOf,
  snapshot,
  stepOf,
  test,
} from './support.js';

const EMPTY = 'scene=robin-hood&params=buckets=8+hash=identity&ops=';
const FILLED = `${EMPTY}insert+1+9;+mark+ready;+insert+0+8`;
const SCENARIO = {
  scene: 'robin-hood',
  params: 'buckets=8 hash=identity',
  ops: 'insert 1 9; mark ready; insert 0 8',
};

test('a scene opens on its tour, and that plays', async ({ page, openLab }) => {
  await openLab('scene=particles');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/Particles/);
  await expect.poll(() => stepOf(page)).toBeGreaterThan(2);
  await button(page, 'Pause').click();
  await expectPainted(paneOf(page, 'structure'));
});

test('typed keys go into the table, and every pane follows the steps both ways', async ({
  page,
  openLab,
}) => {
  await openLab(EMPTY);
  await enter(page, 'insert 1 9 0 8');
  await expect
    .poll(async () => keysOf(await snapshot(page)))
    .toEqual([0, 8, 9, 1, null, null, null, null]);
  await page.evaluate(() => window.cachewalk.seek('end'));
  const { steps } = await snapshot(page);
  for (const name of ['structure', 'memory', 'cache']) await expectPainted(paneOf(page, name));
  const atEnd = await pixelsOf(paneOf(page, 'structure'));

  await button(page, 'Step back').click();
  await page.keyboard.press('ArrowLeft');
  await expect.poll(() => stepOf(page)).toBe(steps - 2);
  const { caption, source } = await snapshot(page);
  await expect(page.locator('[data-pane=caption]')).toHaveText(caption);
  const { text, plain } = JSON.parse(readFileSync(`${dist}source/${source.file}.json`, 'utf8'));
  const line = text.split('\n')[plain.marks[source.line][0] - 1];
  await expect(page.locator('.listing [aria-current]')).toHaveText(line);
  await expect(page.locator('.listing [aria-current]')).toBeInViewport();
  expect(changedPixels(atEnd, await pixelsOf(paneOf(page, 'structure')))).toBeGreaterThan(200);

  await page.keyboard.press('Home');
  await expect.poll(() => stepOf(page)).toBe(0);
  await page.keyboard.press('Shift+ArrowRight');
  await expect.poll(() => stepOf(page)).toBe(steps);
  const timeline = page.getByRole('slider', { name: 'Timeline' });
  await timeline.click({ position: { x: (await timeline.boundingBox()).width / 2, y: 14 } });
  await expect.poll(async () => Math.abs((await stepOf(page)) - steps / 2)).toBeLessThanOrEqual(1);
});

test('a moved key travels, unless motion is reduced', async ({ page, openLab }) => {
  const picturesDuringStep = () =>
    page.evaluate(async () => {
      const canvas = document.querySelector('[data-pane=structure] canvas');
      await window.cachewalk.seek('ready:swap');
      await window.cachewalk.seek(window.cachewalk.snapshot().step + 1, { animate: true });
      const first = canvas.toDataURL();
      await new Promise((resolve) => setTimeout(resolve, 900));
      await new Promise(requestAnimationFrame);
      return new Set([first, canvas.toDataURL()]).size;
    });
  await openLab(FILLED);
  await page.evaluate(() => document.fonts.ready);
  expect(await picturesDuringStep()).toBe(2);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  expect(await picturesDuringStep()).toBe(1);
});

test('the op box completes ops and explains them', async ({ page, openLab }) => {
  await openLab(EMPTY);
  await page.keyboard.press('/');
  await page.keyboard.type('er');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText([
    /erase KEY/,
    /erase random/,
  ]);
  await page.keyboard.press('Tab');
  await expect(page.getByRole('combobox', { name: 'Ops' })).toHaveValue('erase ');
});

test('the op box reads quotes and comments as the engine does', async ({ page, openLab }) => {
  await openLab(EMPTY);
  const box = page.getByRole('combobox', { name: 'Ops' });
  const options = page.getByRole('listbox').getByRole('option');
  await box.fill('say "one; er');
  await expect(options).toHaveText([/^\s*say/]);
  await box.fill('insert 1; # then; er');
  await expect(options).toHaveCount(0);
  await box.fill('say "a;b"; era');
  await page.keyboard.press('Tab');
  await expect(box).toHaveValue('say "a;b"; erase ');

  await box.fill('');
  await box.evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', '# keys\r\ninsert 1; # the first\r\ninsert "#2"\r\n');
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
  });
  await expect(box).toHaveValue('insert 1; insert "#2"');
});

test('an op in the past replaces the future, and Undo brings that back', async ({
  page,
  openLab,
}) => {
  await openLab(`${FILLED}&at=ready`);
  await page.evaluate(() => window.cachewalk.run('insert 5'));
  expect(keysOf(await snapshot(page))).toEqual([null, 1, 9, null, null, 5, null, null]);
  await button(page, 'Undo').click();
  await page.evaluate(() => window.cachewalk.seek('end'));
  expect(keysOf(await snapshot(page)).slice(0, 4)).toEqual([0, 8, 9, 1]);
});

test('reload, Back and Forward all restore the run', async ({ page, openLab }) => {
  await openLab(FILLED);
  await page.keyboard.press('ArrowLeft');
  await expect(page).toHaveURL(/ops=insert\+1\+9;.*&at=3:\d+$/);
  const before = await snapshot(page);
  await page.reload();
  await page.evaluate(() => window.cachewalk.ready);
  expect(await snapshot(page)).toEqual(before);

  await page.getByRole('spinbutton', { name: 'buckets' }).fill('16');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/buckets=16/);
  await page.goBack();
  await expect.poll(async () => (await snapshot(page)).hash).toBe(before.hash);
  await page.goForward();
  await expect.poll(async () => (await snapshot(page)).state.slots.length).toBe(16);
});

test('long data is packed into the link, and data beyond any link survives a reload', async ({
  page,
  openLab,
}) => {
  await openLab(EMPTY);
  for (const [count, address] of [
    [1000, /&z=/],
    [40_000, /local=1/],
  ]) {
    const data = Array.from({ length: count }, (_, index) => (index * 2654435761) % 1e9).join('\n');
    await page.evaluate((text) => window.cachewalk.load({ scene: 'robin-hood', data: text }), data);
    await expect(page).toHaveURL(address);
    await page.reload();
    await page.evaluate(() => window.cachewalk.ready);
    expect((await snapshot(page)).state.size).toBe(count);
  }
  await button(page, 'Share').click();
  await expect(page.getByRole('dialog')).toContainText('too large for a link');
});

test('bad input is named, and leaves the run as it was', async ({ page, openLab }) => {
  await openLab(FILLED);
  const before = await snapshot(page);
  await enter(page, 'insret 4');
  await expect(page.getByRole('alert')).toContainText('Did you mean "insert"');
  await expect(page.getByRole('combobox', { name: 'Ops' })).toHaveValue('insret 4');
  const bomb = deflateSync(Buffer.alloc(40e6, 'a')).toString('base64url');
  for (const [hash, message] of [
    ['scene=robin-hod', 'Did you mean "robin-hood"'],
    ['scene=robin-hood&params=bukets=3', 'Did you mean "buckets"'],
    ['scene=robin-hood&params=buckets=1e12', 'uckets must be'],
    ['scene=robin-hood&cache=100,3,64', '100,3,64'],
    ['scene=robin-hood&at=nowhere', '"nowhere"'],
    ['scene=robin-hood&z=eJzz', 'link is broken'],
    [`scene=robin-hood&z=${bomb}`, 'limit of 8 MB'],
    ['scene=robin-hood&version=2', 'newer Cachewalk'],
    ['scen=robin-hood', 'Did you mean "scene"'],
  ]) {
    await page.evaluate((text) => Object.assign(location, { hash: text }) && 0, hash);
    await expect(page.getByRole('alert')).toContainText(message);
    expect(await snapshot(page)).toEqual(before);
  }
});

test('a slot lights up its bytes, which lead to their last write and their line’s fetch', async ({
  page,
  openLab,
}) => {
  await openLab(FILLED);
  await page.evaluate(() => document.fonts.ready);
  const [structure, memory, cache] = ['structure', 'memory', 'cache'].map((name) =>
    paneOf(page, name),
  );
  const unlit = [await pixelsOf(memory), await pixelsOf(cache)];
  const position = await placeOf(
    structure,
    'structure',
    SCENARIO,
    (shape) => shape.text === '0' && shape.bytes > 0,
  );
  await structure.hover({ position });
  await expect(page.locator('.readout')).toContainText('[0]');
  expect(changedPixels(unlit[0], await pixelsOf(memory))).toBeGreaterThan(100);
  expect(changedPixels(unlit[1], await pixelsOf(cache))).toBeGreaterThan(50);

  await structure.click({ position });
  await button(page, 'Last write').click();
  await expect.poll(async () => keysOf(await snapshot(page)).slice(0, 3)).toEqual([0, 1, 9]);
  await expect(page.locator('.readout')).toContainText('written at this step');
  await button(page, 'Fetch').click();
  await expect.poll(async () => (await snapshot(page)).cache.levels[0].misses).toBe(1);
  await page.keyboard.press('ArrowLeft');
  await expect.poll(async () => (await snapshot(page)).cache.levels[0].misses).toBe(0);
});

test('a cache line leads to the step that evicts it', async ({ page, openLab }) => {
  const scenario = {
    scene: 'robin-hood',
    cache: '64,1,64',
    ops: 'insert 1; mark one; insert 9',
    at: 'one',
  };
  await openLab(new URLSearchParams(scenario).toString());
  const cache = paneOf(page, 'cache');
  await cache.click({
    position: await placeOf(cache, 'cache', scenario, (shape) => shape.bytes === 64),
  });
  await button(page, 'Eviction').click();
  await expect.poll(async () => (await snapshot(page)).cache.levels[0].evictions).toBe(1);
});

test('the ImGui inspector draws, links to the panes and changes params', async ({
  page,
  openLab,
}) => {
  await openLab(FILLED);
  const [inspector, canvas] = [page.locator('.inspector'), page.locator('.inspector canvas')];
  const openTab = async (name, x) => {
    await canvas.click({ position: { x, y: 16 }, delay: 60 });
    await expect(inspector).toHaveAttribute('data-tab', name);
  };
  await expect(inspector).toHaveAttribute('data-tab', 'Bytes');
  await expectPainted(canvas);
  await expect(page).toHaveTitle(/Robin Hood/);

  await openTab('Sets', 80);
  await expectPainted(canvas);
  await openTab('Plots', 178);
  const { steps } = await snapshot(page);
  await canvas.click({ position: { x: 40, y: 80 }, delay: 300 });
  await expect.poll(() => stepOf(page)).toBeLessThan(steps / 3);

  await openTab('Params', 230);
  // The first param is a menu, whose second entry then lies here.
  await canvas.click({ position: { x: 60, y: 46 }, delay: 300 });
  await canvas.click({ position: { x: 60, y: 88 }, delay: 300 });
  await expect(page).toHaveURL(/probing=linear/);
  await openTab('Bytes', 36);
  await canvas.click({ position: { x: 120, y: 90 }, delay: 60 });
  await expect(button(page, 'Last write')).toBeVisible();
});

test('the inspector draws the same again when its lost context is restored', async ({
  page,
  openLab,
}) => {
  await openLab(FILLED);
  const canvas = page.locator('.inspector canvas');
  await expectPainted(canvas);
  const switcher = await canvas.evaluateHandle((each) =>
    each.getContext('webgl2').getExtension('WEBGL_lose_context'),
  );
  const before = await pixelsOf(canvas);
  await switcher.evaluate((each) => each.loseContext());
  await expect(page.locator('.inspector')).toContainText('waiting for its WebGL context');
  await switcher.evaluate((each) => each.restoreContext());
  await expect.poll(async () => changedPixels(before, await pixelsOf(canvas))).toBe(0);
});

test('Compare runs five tables in lockstep, with their figures', async ({ page, openLab }) => {
  await openLab(FILLED);
  await page.getByRole('combobox', { name: 'Compare' }).selectOption({ index: 1 });
  await expect(page.locator('[data-pane=structure]')).toHaveCount(5);
  await expect(page.getByRole('rowheader')).toHaveText([
    'robin-hood',
    'linear',
    'quadratic',
    'double',
    'chained',
  ]);
  const { variants } = await snapshot(page);
  await expect(page.getByRole('row').nth(2).getByRole('cell').first()).toHaveText(
    `${variants[1].state.probes}`,
  );
});

test('data arrives by the picker, by paste and by drop, and finds its scene', async ({
  page,
  openLab,
}) => {
  await openLab(EMPTY);
  await button(page, 'Open data…').click();
  const buffer = Buffer.from('\ufeffælf\r\n<b>orc</b>\r\n竜\r\n', 'utf16le');
  await page
    .getByLabel('A file')
    .setInputFiles({ name: 'keys.txt', mimeType: 'text/plain', buffer });
  await expect
    .poll(async () =>
      keysOf(await snapshot(page))
        .filter(Boolean)
        .sort(),
    )
    .toEqual(['<b>orc</b>', 'ælf', '竜']);
  await expect(page.locator('main b')).toHaveCount(0);

  await button(page, 'Open data…').click();
  await page.getByRole('textbox', { name: 'Data' }).fill('digraph { a -> b -> c }');
  await button(page, 'Open').click();
  await expect.poll(async () => (await snapshot(page)).state.order).toEqual(['a', 'b', 'c']);

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['struct A { char c; double d; };'], 'a.h'));
    return transfer;
  });
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await expect.poll(async () => (await snapshot(page)).state.size).toBe(16);
});

test('long work shows progress and can be cancelled', async ({ page, openLab }) => {
  await openLab('scene=boids&ops=tick+3');
  const before = await snapshot(page);
  await enter(page, 'tick 900000');
  await expect(page.getByRole('progressbar')).toBeVisible();
  await expect(page.getByRole('listbox')).toBeHidden();
  await button(page, 'Cancel').click();
  await expect(page.getByRole('progressbar')).toBeHidden();
  expect(await snapshot(page)).toEqual(before);
});

test('a simulation plays on past its end, by lengthening its last tick', async ({
  page,
  openLab,
}) => {
  await openLab('scene=boids&params=count=200&ops=tick+3');
  await page.keyboard.press('Space');
  await expect(page.locator('.count')).toHaveText(/^\d\d+ \//);
  await page.keyboard.press('Space');
  await expect(page).toHaveURL(/ops=tick\+\d\d+&at=end$/);
});

test('the predator follows the pointer, and a click on a particle finds its bytes', async ({
  page,
  openLab,
}) => {
  await openLab('scene=boids&params=count=200&ops=tick+3');
  await page.keyboard.press('Space');
  await paneOf(page, 'structure').hover({ position: { x: 200, y: 100 } });
  await expect.poll(async () => (await snapshot(page)).state.predator).toHaveLength(2);
  await page.mouse.move(0, 0);
  await expect.poll(async () => (await snapshot(page)).state.predator).toBeNull();

  await page.evaluate(() =>
    window.cachewalk.load({ scene: 'particles', params: 'count=8000 layout=aos', ops: 'tick 2' }),
  );
  await paneOf(page, 'structure').click({ position: { x: 380, y: 110 } });
  await expect(page.locator('.readout')).toContainText('particles[');
  await expect(button(page, 'Last write')).toBeVisible();
});

test('a param changed while another is loading keeps both', async ({ page, openLab }) => {
  await openLab('scene=particles&ops=tick+20');
  await page.getByRole('spinbutton', { name: 'count' }).fill('200000');
  await page.keyboard.press('Enter');
  await page.getByRole('combobox', { name: 'layout' }).selectOption('soa');
  await expect(page).toHaveURL(/params=count=200000\+layout=soa/);
});

test('the pointer works in the picture: a drag moves the camera, a click adds a point', async ({
  page,
  openLab,
}) => {
  const scenario = { scene: 'quadtree', ops: 'scatter 40; cull 20 20 45 40 60' };
  await openLab(new URLSearchParams(scenario).toString());
  const canvas = paneOf(page, 'structure');
  const eye = await placeOf(canvas, 'structure', scenario, ({ flags }) => flags & Flag.grabs);
  await canvas.dragTo(canvas, {
    sourcePosition: eye,
    targetPosition: { x: eye.x + 30, y: eye.y - 20 },
    steps: 4,
  });
  await expect(page).toHaveURL(/cull\+20\+20\+45\+40\+60;\+cull[^;]*$/);
  await canvas.click({ position: { x: 30, y: 40 } });
  await expect(page).toHaveURL(/insert/);
});

test('a drag from one node to another adds an edge', async ({ page, openLab }) => {
  const scenario = { scene: 'kahn', ops: 'edge a b; edge c d; sort' };
  await openLab(new URLSearchParams(scenario).toString());
  const canvas = paneOf(page, 'structure');
  const [sourcePosition, targetPosition] = await Promise.all(
    ['b', 'c'].map((name) =>
      placeOf(canvas, 'structure', scenario, ({ text, w }) => text === name && w > 0),
    ),
  );
  await canvas.dragTo(canvas, { sourcePosition, targetPosition, steps: 4 });
  await expect.poll(async () => (await snapshot(page)).state.order).toEqual(['a', 'b', 'c', 'd']);
});

test('the scene list is searchable, and presets play', async ({ page, openLab }) => {
  await openLab(FILLED);
  await page.getByLabel('Search scenes').fill('skip');
  await page.getByRole('link', { name: 'Colony', exact: true }).click();
  await expect(page).toHaveURL(/scene=colony/);
  await page.getByLabel('Example').selectOption({ index: 1 });
  await expect(page).toHaveURL(/scene=colony.*&ops=/);
  await expect(button(page, 'Pause')).toBeVisible();
});

for (const [colorScheme, width] of [
  ['light', 1440],
  ['dark', 360],
]) {
  test(`it fits and passes axe at ${width} px in the ${colorScheme} theme`, async ({
    page,
    openLab,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await openLab(`${FILLED}&at=ready:swap`);
    await button(page, 'More settings').click();
    expect(brightness(await pixelsOf(paneOf(page, 'structure'))) > 128).toBe(
      colorScheme === 'light',
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Fewer settings').click();
    if (width < 640) await button(page, 'Tools').click();
    for (const name of ['Open data…', 'Share', 'Embed', 'Export', 'Present', 'Help']) {
      await button(page, name).click();
      await expect(page.getByRole('dialog')).toBeVisible();
      expect(await accessibilityFaults(page), name).toEqual([]);
      await button(page, 'Close').click();
    }
  });
}
