// A figure must never harm the page around it, wherever that is hosted.
import {
  changedPixels,
  expect,
  expectPainted,
  figureSnapshot,
  paneOf,
  pixelsOf,
  TABLE,
  test,
} from './support.js';

const FIGURE = `<cachewalk-figure ${TABLE}></cachewalk-figure>`;

/** Counts what figures ask of the browser, and keeps weak hold of what they should let go. */
function spy() {
  const seen = { contexts: [], instances: [], frames: 0, timers: 0, shift: 0 };
  window.seen = seen;
  const after = (owner, name, note) => {
    const original = owner[name];
    owner[name] = function (...args) {
      const result = original.apply(this, args);
      note(result, args);
      return result;
    };
  };
  after(
    HTMLCanvasElement.prototype,
    'getContext',
    (context, [kind]) => kind.startsWith('webgl') && seen.contexts.push(context),
  );
  after(WebAssembly, 'instantiate', async (made) =>
    seen.instances.push(new WeakRef((await made).exports.memory)),
  );
  after(window, 'requestAnimationFrame', () => seen.frames++);
  after(window, 'setTimeout', () => seen.timers++);
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) seen.shift += entry.value;
  }).observe({ type: 'layout-shift', buffered: true });
}

const rendererCame = (page) => page.waitForFunction(() => window.seen.contexts.length > 0);

/** Frames and timers asked for during half a second. */
async function busyness(page) {
  const count = () => page.evaluate(() => window.seen.frames + window.seen.timers);
  const before = await count();
  await page.waitForTimeout(500);
  return (await count()) - before;
}

test('twenty figures share one context, load near the viewport, rest, and shift nothing', async ({
  page,
  post,
}) => {
  await page.addInitScript(spy);
  await post(`${FIGURE}<p>Prose.</p>`.repeat(20));
  const figures = page.locator('cachewalk-figure');
  const height = await page.evaluate(() => document.body.scrollHeight);
  await expectPainted(paneOf(figures.first(), 'structure'));
  expect(await page.evaluate(() => window.seen.instances.length)).toBeLessThan(4);
  for (const figure of await figures.all()) {
    await figure.evaluate((each) => each.scrollIntoView());
    await expect(figure.locator('.live')).toHaveCount(1);
  }
  await expectPainted(paneOf(figures.last(), 'structure'));
  expect(
    await page.evaluate(() => [
      window.seen.contexts.length,
      window.seen.shift,
      document.body.scrollHeight,
    ]),
  ).toEqual([1, 0, height]);
  expect(await busyness(page)).toBe(0);
});

test('a playing figure does no work while it is off screen', async ({ page, post }) => {
  await page.addInitScript(spy);
  await post(
    '<cachewalk-figure scene="boids" params="count=200" ops="tick 1" autoplay></cachewalk-figure><p style="height: 4000px"></p>',
  );
  await expect.poll(() => busyness(page)).toBeGreaterThan(0);
  await page.evaluate(() => scrollTo(0, 3000));
  await expect.poll(() => busyness(page)).toBe(0);
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(() => busyness(page)).toBeGreaterThan(0);
});

test('adding and removing 200 leaks nothing', async ({ page, post }) => {
  await page.addInitScript(spy);
  await post('');
  await page.evaluate(async (markup) => {
    window.removed = [];
    for (let round = 0; round < 200; round++) {
      document.body.insertAdjacentHTML('afterbegin', markup);
      const figure = document.body.firstElementChild;
      await figure.ready;
      figure.remove();
      window.removed.push(new WeakRef(figure));
    }
  }, `<cachewalk-figure ${TABLE} panes="structure" height="140" style="width: 300px"></cachewalk-figure>`);
  const alive = async () => {
    await page.requestGC();
    return page.evaluate(() =>
      [window.removed, window.seen.instances].map(
        (all) => all.filter((each) => each.deref()).length,
      ),
    );
  };
  // Lit holds on to the last node that it walked over.
  await expect.poll(async () => Math.max(...(await alive()))).toBeLessThanOrEqual(1);
  expect(
    await page.evaluate(() => [window.seen.instances.length, window.seen.contexts.length]),
  ).toEqual([200, 1]);
});

test('more figures than a page may have instances all work, and keep their place', async ({
  page,
  post,
}) => {
  await post(
    `<cachewalk-figure ${TABLE} panes="caption" compare="buckets=8,9,10,11,12,13"></cachewalk-figure>`.repeat(
      30,
    ),
  );
  const steps = await page.evaluate(async () => {
    const figures = [...document.querySelectorAll('cachewalk-figure')];
    for (const [index, figure] of figures.entries()) await figure.seek(index % 5);
    const found = [];
    for (const figure of figures) found.push(await figure.ready.then(() => figure.snapshot().step));
    return found;
  });
  expect(steps).toEqual(Array.from({ length: 30 }, (_, index) => index % 5));
});

test('the host’s fields, Tab order, title and wheel work as before', async ({ page, post }) => {
  const still = `<cachewalk-figure ${TABLE} controls="none" panes="structure"></cachewalk-figure>`;
  await post(
    `<input aria-label="first">${still}<input aria-label="second">${FIGURE}${FIGURE}<p style="height: 3000px"></p>`,
  );
  const figures = await page.locator('cachewalk-figure').all();
  const steps = () =>
    Promise.all(figures.map(async (figure) => (await figureSnapshot(figure)).step));
  const [end] = await steps();
  await page.getByLabel('first').click();
  await page.keyboard.type('a b');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Tab');
  await expect(page.getByLabel('second')).toBeFocused();
  await expect(page.getByLabel('first')).toHaveValue('a b');
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowLeft');
  await expect.poll(steps).toEqual([end, end - 1, end]);
  await expect(page).toHaveTitle('A post');

  await paneOf(figures[1], 'memory').hover();
  const before = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(before + 200);
});

test('it runs under a strict policy, and contacts nothing else', async ({ page, post }) => {
  const requests = [];
  page.on('request', (request) => requests.push(new URL(request.url()).origin));
  const headers = {
    'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
  };
  const graph =
    '<cachewalk-figure scene="kahn" data="digraph { a -> b }" panes="structure source" sliders="algorithm"></cachewalk-figure>';
  const origin = await post(graph + FIGURE, { headers });
  for (const figure of await page.locator('cachewalk-figure').all()) {
    await figureSnapshot(figure);
    await expectPainted(paneOf(figure, 'structure'));
  }
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  await page.goto(`${origin}/blog/cw/index.html#scene=struct&data=struct+A{char+c;int+i;};`);
  await expectPainted(page.locator('.inspector canvas'));
  expect([...new Set(requests)]).toEqual([origin]);
});

test('it runs from a second origin', async ({ page, post, host }) => {
  const other = await host({}, { 'Access-Control-Allow-Origin': '*' });
  await post(FIGURE, { script: `${other}/blog/cw/cachewalk.js` });
  await expectPainted(paneOf(page, 'structure'));
});

test('it recovers from a lost context', async ({ page, post }) => {
  await page.addInitScript(spy);
  await post(FIGURE);
  const [figure, canvas] = [page.locator('cachewalk-figure'), paneOf(page, 'structure')];
  await rendererCame(page);
  const before = await pixelsOf(canvas);
  await figure.evaluate(async (each) => {
    await each.seek('start');
    window.seen.contexts[0].getExtension('WEBGL_lose_context').loseContext();
    await each.seek('end');
  });
  expect(changedPixels(before, await pixelsOf(canvas))).toBe(0);
  expect(await page.evaluate(() => window.seen.contexts.length)).toBe(2);
});

test('where WebGL is missing it draws the same picture without', async ({ page, post }) => {
  await page.addInitScript(spy);
  await post(FIGURE);
  const figure = page.locator('cachewalk-figure');
  await rendererCame(page);
  const withWebGl = await pixelsOf(paneOf(page, 'structure'));
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.startsWith('webgl') ? null : getContext.call(this, kind, ...rest);
    };
  });
  await page.reload();
  await figureSnapshot(figure);
  await expectPainted(paneOf(page, 'structure'));
  const differing = changedPixels(withWebGl, await pixelsOf(paneOf(page, 'structure')));
  expect(differing / (withWebGl.width * withWebGl.height)).toBeLessThan(0.02);
});
