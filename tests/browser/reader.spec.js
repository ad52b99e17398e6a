// What a reader does in the lab and in a figure loses nothing in silence, and leads to no dead end.
import { Flag } from '../../web/engine/display-list.ts';
import {
  accessibilityFaults,
  brightness,
  button,
  drop,
  enter,
  expect,
  expectPainted,
  figureSnapshot,
  keysOf,
  paneOf,
  pixelsOf,
  placeOf,
  snapshot,
  stepOf,
  TABLE,
  test,
} from './support.js';

const EMPTY = 'scene=robin-hood&params=buckets=8+hash=identity&ops=';
const FLOCK = 'scene=boids&params=count=100&ops=';

const placeIn = async (page) => {
  const { step, steps } = await snapshot(page);
  return [step, steps];
};
const notice = (within) => within.locator('.notice.loss');
const paste = (page, text) =>
  page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);

async function playOn(page, steps) {
  await page.keyboard.press('Space');
  await expect.poll(() => stepOf(page)).toBeGreaterThan(steps);
}

test.describe('in the lab', () => {
  test('the cache and Compare keep what was played on, and can be undone', async ({
    page,
    openLab,
  }) => {
    await openLab(`${FLOCK}tick+3`);
    await playOn(page, 30);
    await page.evaluate(() => window.cachewalk.seek(20));
    const before = await placeIn(page);
    await page.getByRole('combobox', { name: 'Cache' }).selectOption('l1');
    await expect(page).toHaveURL(/cache=l1/);
    await page.getByRole('combobox', { name: 'Compare' }).selectOption({ index: 1 });
    await expect(page).toHaveURL(/compare=/);
    expect(await placeIn(page)).toEqual(before);
    await button(page, 'Undo').click();
    await expect(page).not.toHaveURL(/compare=/);
    expect(await placeIn(page)).toEqual(before);
  });

  test('a reload during play, and Back after it, come to the last step played', async ({
    page,
    openLab,
  }) => {
    await openLab(`${FLOCK}tick+3`);
    await page.evaluate(() =>
      addEventListener('cachewalk-step', ({ detail }) => {
        if (detail.scene === 'boids') sessionStorage.seen = detail.step;
      }),
    );
    const seen = () => page.evaluate(() => Number(sessionStorage.seen));
    await playOn(page, 10);
    await expect(page).toHaveURL(/ops=tick\+\d\d+&/);
    await page.evaluate(() => window.cachewalk.load({ scene: 'colony' }));
    const last = await seen();
    await page.goBack();
    await expect.poll(() => placeIn(page)).toEqual([last, last]);

    await playOn(page, last + 10);
    await page.reload();
    await page.evaluate(() => window.cachewalk.ready);
    expect(await stepOf(page)).toBe(await seen());
  });

  test('ops typed while others play are added after them', async ({ page, openLab }) => {
    await openLab(EMPTY);
    await page.getByRole('combobox', { name: 'Speed' }).selectOption('0.25');
    await enter(page, 'insert 1 9 17; insert 2 10; erase 9');
    await expect(page).toHaveURL(/erase\+9/);
    await enter(page, 'insert 5');
    await expect(page).toHaveURL(/ops=insert\+1\+9\+17;\+insert\+2\+10;\+erase\+9;\+insert\+5&/);
    await expect(button(page, 'Pause')).toBeVisible();
  });

  test('pointing and clicking in a replay change nothing', async ({ page, openLab }) => {
    await openLab(`${FLOCK}tick+2000&at=5`);
    const entries = await page.evaluate(() => history.length);
    const canvas = paneOf(page, 'structure');
    await playOn(page, 6);
    for (const x of [150, 200, 250]) {
      await canvas.hover({ position: { x, y: 120 } });
      await expect.poll(() => stepOf(page)).toBeGreaterThan(x / 5);
    }
    await page.keyboard.press('Space');
    await canvas.click({ position: { x: 200, y: 120 } });
    await expect(button(page, 'Last write')).toBeVisible();
    expect(await snapshot(page)).toMatchObject({ steps: 2000, state: { predator: null } });

    await page.keyboard.press('End');
    await page.keyboard.press('Space');
    await canvas.hover({ position: { x: 220, y: 130 } });
    await expect.poll(async () => (await snapshot(page)).state.predator).toHaveLength(2);
    await page.mouse.move(0, 0);
    await expect(page).toHaveURL(/predator\+off/);
    expect(await page.evaluate(() => history.length)).toBe(entries);
    await expect(button(page, 'Undo')).toBeDisabled();
  });

  test('an op in the past says what it replaced, with Undo beside it', async ({
    page,
    openLab,
  }) => {
    await openLab(`${FLOCK}tick+40&at=15`);
    await enter(page, 'select 3');
    await expect(notice(page)).toContainText('replaced 25 later steps');
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(notice(page), 'Undo').click();
    await expect.poll(() => placeIn(page)).toEqual([15, 40]);
    await expect(notice(page)).toHaveCount(0);
  });

  test('a setting that a click’s op refuses offers to drop it', async ({ page, openLab }) => {
    await openLab(`${FLOCK}tick+3;+select+90;+tick+2`);
    await page.getByRole('spinbutton', { name: 'count' }).fill('50');
    await page.keyboard.press('Enter');
    await button(page.getByRole('alert'), 'Drop the ops that do not fit').click();
    await expect(page).toHaveURL(/count=50&ops=tick\+3;\+tick\+2&/);
    await expect(notice(page)).toContainText('select 90');
  });

  test('one file’s params do not stick to the next, and a refused file is kept', async ({
    page,
    openLab,
  }) => {
    await openLab('scene=quadtree&params=capacity=2&ops=');
    await drop(page, { 'towns.csv': 'height,area,people,age\n1,2,30,40\n5,6,70,80\n' });
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('alert')).toContainText('"columns"');
    await expect(dialog.getByRole('textbox', { name: 'Data' })).toHaveValue(/^height,area/);
    await dialog.getByRole('textbox', { name: 'columns' }).fill('people,age');
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(/params=capacity=2\+columns=people,age&/);

    await button(page, 'Open data…').click();
    await expect(dialog.getByRole('textbox', { name: 'columns' })).toHaveValue('people,age');
    await dialog.getByRole('textbox', { name: 'Data' }).fill('x,y\n1,2\n');
    await expect(dialog.getByRole('textbox', { name: 'columns' })).toHaveValue('');
    await button(dialog, 'Close').click();

    await drop(page, { 'points.csv': 'x,y\n1,2\n3,4\n5,6\n' });
    await expect.poll(async () => (await snapshot(page)).state.count).toBe(3);
    await expect(page).toHaveURL(/params=capacity=2&/);
  });

  test('a template is opened by naming an instance in the same dialog', async ({
    page,
    openLab,
  }) => {
    await openLab(EMPTY);
    await paste(page, 'template <class T>\nstruct Pair { char tag; T value; };');
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('alert')).toContainText('type');
    await dialog.getByRole('textbox', { name: 'type' }).fill('Pair<double>');
    await button(dialog, 'Open').click();
    await expect.poll(async () => (await snapshot(page)).state.size).toBe(16);
    await paste(page, 'struct Other { int a; };');
    await expect.poll(async () => (await snapshot(page)).state.size).toBe(4);
  });

  test('a pasted link opens its run, and Undo leads back', async ({ page, openLab }) => {
    await openLab(`${EMPTY}insert+1`);
    await paste(
      page,
      'https://example.org/cw/index.html#scene=colony&ops=insert+4+5&panes=structure\n',
    );
    await expect.poll(async () => (await snapshot(page)).state.order).toEqual([4, 5]);
    await expect(page).toHaveURL(/127\.0\.0\.1.*#scene=colony.*&panes=structure$/);
    await button(page, 'Undo').click();
    await expect.poll(async () => (await snapshot(page)).scene).toBe('robin-hood');
  });

  test('Space and the arrows work after any control has been used', async ({ page, openLab }) => {
    await openLab(`${FLOCK}tick+900&at=400`);
    await button(page, 'More settings').click();
    const uses = {
      'a button': () => button(page, 'Step back').click(),
      'a dialog': async () => {
        await button(page, 'Help').click();
        await button(page, 'Close').click();
      },
      'a box': () => page.getByRole('checkbox', { name: 'source pane' }).click(),
      'a menu': async () => {
        await page.getByRole('combobox', { name: 'Speed' }).focus();
        await page.keyboard.press('ArrowUp');
      },
      'a field': () => page.getByRole('textbox', { name: 'seed' }).press('Enter'),
      'the inspector': () =>
        page.locator('.inspector canvas').click({ position: { x: 80, y: 16 } }),
      'a slider': async () => {
        await page.getByRole('slider', { name: 'cohesion' }).click();
        await expect(page).toHaveURL(/set\+cohesion/);
      },
      'the op box': async () => {
        await enter(page, 'select 1');
        await expect(page).toHaveURL(/select\+1/);
      },
    };
    for (const [what, use] of Object.entries(uses)) {
      await use();
      await page.evaluate(() => window.cachewalk.ready);
      const before = await stepOf(page);
      await page.keyboard.press('ArrowLeft');
      await expect.poll(() => stepOf(page), what).toBe(before - 1);
      await page.keyboard.press('Space');
      await expect(button(page, 'Pause'), what).toBeVisible();
      await page.keyboard.press('Space');
      await expect(button(page, 'Play'), what).toBeVisible();
    }
    await page.keyboard.type('tick 2');
    await expect(page.getByRole('combobox', { name: 'Ops' })).toHaveValue('tick 2');
  });

  test('a control that is reached by Tab keeps its keys', async ({ page, openLab }) => {
    await openLab(`${FLOCK}tick+9&at=4`);
    await button(page, 'Play').click();
    await button(page, 'Pause').click();
    const before = await stepOf(page);
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Space');
    await expect.poll(() => stepOf(page)).toBe(before - 1);
    await expect(button(page, 'Play')).toBeVisible();
  });

  test('the theme is remembered', async ({ page, openLab }) => {
    await openLab(EMPTY);
    await button(page, 'Switch between light and dark').click();
    await page.reload();
    await page.evaluate(() => window.cachewalk.ready);
    expect(brightness(await pixelsOf(paneOf(page, 'structure')))).toBeLessThan(60);
  });
});

test.describe('in a figure', () => {
  const COLONY = {
    scene: 'colony',
    ops: 'insert 10 11 12 13; mark filled; erase 11; mark shifted; insert 17',
    at: 'filled',
  };
  const colony = (more = '') =>
    `<cachewalk-figure id="f" scene="colony" ops="${COLONY.ops}" at="filled" panes="structure caption" ${more}>
    </cachewalk-figure><a href="#f" data-cachewalk-at="shifted">one erase</a>`;
  const orderOf = async (figure) => (await figureSnapshot(figure)).state.order;

  test('a double click erases once, and a link restores the author’s run', async ({
    page,
    post,
  }) => {
    await post(colony());
    const figure = page.locator('#f');
    await figureSnapshot(figure);
    await expect(button(figure, 'Reset')).toHaveCount(0);
    const canvas = paneOf(figure, 'structure');
    const position = await placeOf(
      canvas,
      'structure',
      COLONY,
      ({ op, text }) => op && text === '12',
    );
    await canvas.dblclick({ position });
    await expect(notice(figure)).toContainText('replaced');
    await expect(figure.getByRole('link')).toHaveAttribute('href', /mark\+filled;\+erase[^;]*$/);

    await page.getByRole('link', { name: 'one erase' }).click();
    await expect.poll(() => orderOf(figure)).toEqual([10, 12, 13]);
    await expect(figure.getByRole('alert')).toHaveCount(0);
    await button(notice(figure), 'Undo').click();
    await button(figure, 'Reset').click();
    await expect.poll(() => orderOf(figure)).toEqual([10, 11, 12, 13]);
    await expect(button(figure, 'Reset')).toHaveCount(0);
  });

  test('a slider works with a numeric `to`, and Reset takes it back', async ({ page, post }) => {
    await post(
      `<cachewalk-figure id="f" ${TABLE} to="12" sliders="buckets=8..64" controls="none"></cachewalk-figure>`,
    );
    const figure = page.locator('#f');
    const before = await figureSnapshot(figure);
    await figure.getByRole('slider', { name: 'buckets' }).press('End');
    await expect.poll(async () => keysOf(await figureSnapshot(figure)).length).toBe(64);
    expect((await figureSnapshot(figure)).steps).toBeLessThan(12);
    await expect(figure.getByRole('alert')).toHaveCount(0);
    await button(figure, 'Reset').click();
    await expect.poll(() => figureSnapshot(figure)).toEqual(before);
  });

  for (const [what, pattern] of [
    ['script', '**/assets/view-*.js'],
    ['scene', '**/colony.wasm'],
  ]) {
    test(`it tries again when its ${what} failed to come`, async ({ page, post, errors }) => {
      await page.route(pattern, (route) => route.abort());
      await post(colony());
      const figure = page.locator('#f');
      await button(figure, 'Try again').click();
      await expect(figure.getByRole('alert')).toContainText('ould not load');
      await page.unroute(pattern);
      await expect(async () => {
        await page.evaluate(() => dispatchEvent(new Event('online')));
        await expect(figure.getByRole('alert')).toHaveCount(0, { timeout: 3000 });
      }).toPass();
      await expectPainted(paneOf(figure, 'structure'));
      expect(errors.splice(0).filter((error) => !error.includes('ERR_FAILED'))).toEqual([]);
    });
  }
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test('a swipe from a node scrolls the page, and a finger that rests first drags', async ({
    page,
    post,
  }) => {
    const scenario = { scene: 'kahn', ops: 'edge a b; edge c d; sort' };
    await post(`<p style="height: 200px"></p>
      <cachewalk-figure id="f" scene="kahn" ops="${scenario.ops}" panes="structure"></cachewalk-figure>
      <p style="height: 2000px"></p>`);
    const figure = page.locator('#f');
    const before = await figureSnapshot(figure);
    const canvas = paneOf(figure, 'structure');
    const node = await placeOf(canvas, 'structure', scenario, ({ flags }) => flags & Flag.grabs);
    const touch = await page.context().newCDPSession(page);
    const stroke = async (rest, way) => {
      const box = await canvas.boundingBox();
      const [x, y] = [box.x + node.x, box.y + node.y];
      let timestamp = Date.now() / 1000;
      const send = (type, ...touchPoints) =>
        touch.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp });
      await send('touchStart', { x, y });
      timestamp += rest;
      for (let step = 1; step <= 6; step++) await send('touchMove', { x, y: y + way * step });
      await send('touchEnd');
    };
    await stroke(0.5, 20);
    await expect(button(figure, 'Reset')).toBeVisible();
    expect(await page.evaluate(() => scrollY)).toBe(0);
    await button(figure, 'Reset').tap();
    await expect.poll(() => figureSnapshot(figure)).toEqual(before);
    await stroke(0.02, -25);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(80);
    expect(await figureSnapshot(figure)).toEqual(before);
  });

  test('no figure of Compare is cut, and the theme’s button covers no text', async ({
    page,
    openLab,
  }) => {
    for (const scene of ['particles&compare=layout=oop,aos,soa', 'colony&compare=cache=tiny,l1']) {
      await openLab(`scene=${scene}&at=end`);
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(
        new RegExp(scene.slice(0, 6), 'i'),
      );
      const table = page.getByRole('group', { name: 'Figures for each variant' });
      await expect(table.getByRole('columnheader', { name: 'model cycles' })).toBeAttached();
      await expect
        .poll(() => table.evaluate((each) => each.scrollWidth - each.clientWidth))
        .toBe(0);
      await button(page, 'Scenes').click();
      const theme = await button(page, 'Switch between light and dark').boundingBox();
      for (const text of await page.locator('h1, .lesson').all()) {
        const { x, y, width } = await text.boundingBox();
        expect(x + width <= theme.x || y >= theme.y + theme.height).toBe(true);
      }
    }
  });
});
