// Learn as people use it: arriving, coming back, their own lessons, practice, articles and talks.
import { readFileSync } from 'node:fs';
import {
  accessibilityFaults,
  button,
  changedPixels,
  expect,
  expectPainted,
  holdBack,
  paneOf,
  pixelsOf,
  placeOf,
  snapshot,
  test,
} from './support.js';

const OWN = readFileSync('tests/fixtures/lesson-1.md', 'utf8');
const title = (page) => page.getByRole('heading', { level: 1 });
const link = (page, name) => page.getByRole('link', { name, exact: true });
const fileOf = (text, name = 'own.md') => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(text),
});

test('a first visit opens the lesson on the cache, whose rockets fly while it waits for Next', async ({
  page,
  openLab,
}) => {
  await openLab();
  await expect(title(page)).toHaveText('Same rockets, different cost');
  const { step } = await snapshot(page);
  await expect.poll(async () => (await snapshot(page)).step).toBeGreaterThan(step + 30);
  await button(page, 'Pause').click();
  await expectPainted(paneOf(page, 'structure'));
  await expect(page).toHaveURL(/#lesson=cache&beat=1$/);
  for (const name of ['Lab', 'Your code', 'Article']) await expect(link(page, name)).toBeVisible();
});

test('a click on a number makes the processor wait, and then its whole line arrives', async ({
  page,
  openLab,
}) => {
  await openLab('lesson=cache&beat=2');
  await page.evaluate(() => {
    window.events = [];
    addEventListener('cachewalk-step', ({ detail }) => window.events.push(detail.event));
  });
  const canvas = paneOf(page, 'structure');
  const scenario = { scene: 'trace', cache: '256,4,64', ops: 'array 40' };
  await canvas.click({
    position: await placeOf(canvas, 'structure', scenario, ({ text }) => text === '21'),
  });
  await expect(page.locator('.outcome')).toContainText('got eight');
  expect(await page.evaluate(() => window.events)).toEqual(['wait', 'get']);
  await expect(page.locator('[data-pane=caption]')).toContainText('21 arrives');

  await button(page, 'cache line').click();
  await expect(page.getByRole('note')).toContainText('usually 64 bytes');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('note')).toHaveCount(0);
});

test('nothing gives an answer away, and the verdict comes after the run has played', async ({
  page,
  openLab,
}) => {
  await openLab('lesson=cache&beat=7');
  await page.keyboard.press('PageUp');
  await expect(title(page)).toHaveText('The order matters');
  const { step, steps } = await snapshot(page);
  for (const key of ['End', 'ArrowRight', ' ']) await page.keyboard.press(key);
  await expect(page.locator('.amount')).toHaveText(['5 misses', '?']);
  expect((await snapshot(page)).step).toBe(step);
  await button(page, '10').click();
  await expect(page.locator('.verdict')).toHaveCount(0);
  await expect(page.locator('.verdict')).toContainText('Not quite.');
  expect((await snapshot(page)).step).toBe(steps);

  await button(page, 'Next').click();
  await expect(title(page)).toHaveText('Regroup the bytes');
  await page.goBack();
  await expect(page.locator('.verdict')).toContainText('Not quite.');
});

test('a returning visitor finds their place, and the course shows their progress', async ({
  page,
  openLab,
  labUrl,
}) => {
  await openLab('lesson=colony&beat=2');
  await button(page, 'Next').click();
  await expect(page).toHaveURL(/beat=3/);
  await page.goto(labUrl);
  await expect(title(page)).toHaveText('Two runs meet');

  await link(page, 'Learn').click();
  const card = page.getByRole('link', { name: /4\. The colony/ });
  await expect(card).toContainText('3 of 6');
  await expect
    .poll(() => card.locator('img').evaluate((image) => image.naturalWidth))
    .toBeGreaterThan(0);
  expect(await accessibilityFaults(page)).toEqual([]);
  await link(page, 'Continue: The colony').click();
  await expect(title(page)).toHaveText('Two runs meet');

  await link(page, 'Lab').click();
  await expect(page).toHaveURL(/#scene=particles/);
  await page.goto(labUrl);
  await expect(title(page)).toHaveText('Particles');
});

test('the three doors keep what was behind them, and Back goes through them in turn', async ({
  page,
  openLab,
}) => {
  await openLab('scene=robin-hood&ops=insert+1+9&at=end');
  await link(page, 'Learn').click();
  await expect(title(page)).toHaveText(/Learn how/);
  await link(page, 'Lab').click();
  await expect(page).toHaveURL(/ops=insert\+1\+9/);
  await expectPainted(paneOf(page, 'structure'));
  await link(page, 'Learn').click();
  await expect(title(page)).toHaveText(/Learn how/);
  await link(page, 'Your code').click();
  await expect(page).toHaveURL(/#scene=program/);
  await page.goBack();
  await expect(title(page)).toHaveText(/Learn how/);
  await page.goBack();
  await expect(title(page)).toHaveText('Robin Hood hashing');
});

for (const [door, slow, asked] of [
  ['Lab', /\/gpu-/, /\/wasm\/rest\/particles/],
  ['Your code', /\/scenes\.json/, /\/scenes\.json/],
]) {
  test(`what ${door} was waiting for does not close Learn when it comes`, async ({
    page,
    openLab,
  }) => {
    const release = await holdBack(page, slow);
    await openLab('lesson=robin-hood&beat=1');
    await Promise.all([page.waitForRequest(asked), link(page, door).click()]);
    // By then the run is past the slices between which it would notice that it is cancelled.
    await page.waitForTimeout(1000);
    await page.evaluate(() => {
      location.hash = 'learn';
    });
    await expect(title(page)).toHaveText(/Learn how/);
    release();
    await page.evaluate(() => cachewalk.ready);
    await expect(title(page)).toHaveText(/Learn how/);
    await expect(page).toHaveURL(/#learn$/);
  });
}

test('window.cachewalk works in a lesson, and its load opens the lab', async ({
  page,
  openLab,
}) => {
  await openLab('lesson=robin-hood');
  await page.evaluate(() => window.cachewalk.run('insert 17'));
  expect((await snapshot(page)).state.size).toBe(3);
  await page.evaluate(() => window.cachewalk.load({ scene: 'nothing' }).catch(() => {}));
  await expect(title(page)).toHaveText('Find an enemy by its id');
  await page.evaluate(() => window.cachewalk.load({ scene: 'colony', ops: 'insert 5' }));
  await expect(page).toHaveURL(/#scene=colony&ops=insert\+5/);
  await expectPainted(paneOf(page, 'memory'));
});

test('Measure times both layouts, and says that those figures are measured', async ({
  page,
  openLab,
}) => {
  await openLab('lesson=cache&beat=8');
  await button(page, 'Measure on this machine').click();
  await expect(page.locator('.kind')).toHaveText(
    ['simulated', /^Measured on this machine: time per particle[^.]*\.$/],
    { timeout: 90_000 },
  );
  await expect(page.locator('.bars').last().locator('.bar-row')).toHaveText([
    /structs\s+[\d.]+ ns/,
    /field arrays\s+[\d.]+ ns/,
  ]);
});

test('a lecturer’s file opens, stays text and survives a reload; a mistake is named first', async ({
  page,
  openLab,
}) => {
  const choose = async (text) => {
    await link(page, 'Learn').click();
    await page.getByLabel('Open a lesson file').setInputFiles(fileOf(text));
  };
  await openLab('learn');
  await choose(
    OWN.replace('This stays', '').replace('<b>This</b>', '<img src=x> [a](javascript:alert(1))'),
  );
  await expect(page.locator('.before')).toContainText(
    '<img src=x> [a](javascript:alert(1)) stays {text}.',
  );
  await page.getByRole('button', { name: '3. Type' }).click();
  await page.reload();
  await page.getByLabel('Your answer').fill('2');
  await page.keyboard.press('Enter');
  await expect(page.locator('.verdict')).toHaveText('Right.');
  await button(page, 'Next').click();
  await page.getByLabel('Key', { exact: true }).fill('17');
  await page.keyboard.press('Enter');
  await expect(page.locator('.outcome')).toHaveText('There are 2 keys.');

  await choose(OWN.replace('scene: kahn', 'scene: khan'));
  await expect(page.locator('.message li')).toHaveText(/^Line \d+: unknown scene "khan"/);
  await expect(button(page, 'Start anyway')).toHaveCount(0);
  await choose(OWN.replace('= eight', '= nine'));
  await expect(page.locator('.message li')).toContainText('Line 23: the text says nine');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Start anyway').click();
  await expect(page.locator('.before')).toContainText('has 8 slots');
  await page.goBack();
  await page.goBack();
  await expect(page.locator('.message li')).toContainText('khan');
});

test('a lesson that is dropped on the lab opens, and so does one in an iframe’s address', async ({
  page,
  openLab,
  labUrl,
}) => {
  await openLab('scene=colony&at=end');
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'week-1.md'));
    return transfer;
  }, OWN);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await expect(title(page)).toHaveText('Watch');
  await page.goBack();
  await expect(title(page)).toHaveText('Colony');

  await page.goto(`${labUrl}embed.html#lesson=colony&beat=3`);
  await expect(page.getByRole('heading')).toHaveText('Two runs meet');
  await expectPainted(paneOf(page, 'structure'));
});

test('a wrong address says what is wrong, and a lost connection can be tried again', async ({
  page,
  openLab,
  errors,
}) => {
  await openLab('lesson=cash');
  await expect(page.getByRole('alert')).toContainText('Did you mean "cache"');
  await page.route('**/lessons/kahn.json', (route) => route.abort(), { times: 1 });
  await page.route('**/wasm/kahn.wasm', (route) => route.abort(), { times: 1 });
  await openLab('lesson=kahn&beat=99');
  for (const lost of ['kahn.json', 'kahn.wasm']) {
    await expect(page.getByRole('alert')).toContainText(lost);
    await button(page, 'Try again').click();
  }
  await expect(page.locator('.amount')).toHaveCount(2);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await page.evaluate(() => window.cachewalk.ready);
  errors.length = 0;
});

test('practice keeps its seed over a reload, counts the right answers, and offers more', async ({
  page,
  openLab,
}) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await openLab('practice=cache');
  const [ask, address] = [await page.locator('.ask').textContent(), page.url()];
  expect(address).toMatch(/#practice=cache&seed=\d+&beat=1$/);
  await page.reload();
  await expect(page.locator('.ask')).toHaveText(ask);
  let right = 0;
  for (let beat = 1; beat <= 6; beat++) {
    await page.locator('.choice[aria-disabled=false]').first().click();
    right += (await page.locator('.verdict').textContent()) === 'Right.' ? 1 : 0;
    if (beat < 6) await button(page, 'Next').click();
  }
  await expect(page.locator('.score')).toHaveText(`You got ${right} of 6.`);
  await link(page, 'More questions').click();
  await expect(page).toHaveURL(/seed=\d+&beat=1$/);
  await expect(page.locator('.verdict')).toHaveCount(0);
});

test('a lesson in an article plays from its file or its id, under a strict policy', async ({
  page,
  post,
}) => {
  const headers = {
    'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
  };
  const body =
    '<cachewalk-lesson id="own" src="own.md" beat="2">Fallback</cachewalk-lesson><cachewalk-lesson id="ours" lesson="cache" beat="3"></cachewalk-lesson>';
  await post(body, { files: { '/blog/own.md': OWN }, headers });
  const [own, ours] = [page.locator('#own'), page.locator('#ours')];
  await button(own, 'Plain').click();
  await button(own, 'Skip to the end').click();
  await expect(own.locator('.verdict')).toContainText('9 is 3 slots from home there.');
  await expect(link(own, 'Open in the lab')).toHaveAttribute(
    'href',
    /\/blog\/cw\/index\.html#scene=robin-hood/,
  );
  await ours.scrollIntoViewIfNeeded();
  await expectPainted(paneOf(ours, 'structure'));
  await ours.evaluate((element) => element.setAttribute('beat', '1'));
  expect(await ours.evaluate((element) => element.ready.then(() => element.snapshot().scene))).toBe(
    'particles',
  );
  await expect(own.getByRole('heading')).toHaveText('Ask');
  expect(page.url()).toMatch(/post\.html$/);
});

test.describe('in a talk', () => {
  test.use({ reducedMotion: 'reduce' });

  async function present(page, openLab, choose) {
    await openLab('scene=colony&at=end');
    await button(page, 'Present').click();
    await choose();
    await button(page, 'Start').click();
    return page.getByRole('dialog', { name: 'Presentation' });
  }

  test('a clicker moves through a list of scenarios by op, and the screen says where it is', async ({
    page,
    openLab,
  }) => {
    const list = [
      { scene: 'particles', params: { count: 50 }, ops: 'tick 555; mark m; say two' },
      { scene: 'robin-hood', ops: 'insert 1 9' },
    ];
    const talk = await present(page, openLab, async () => {
      await page
        .getByLabel('Your own files')
        .setInputFiles(fileOf(JSON.stringify(list), 'talk.json'));
      await expect(page.getByRole('dialog')).toContainText('Your 2 scenarios');
    });
    await expect(talk.locator('.where')).toHaveText('1 of 2 · 2 ops to come');
    expect((await talk.locator('.slide').boundingBox()).width).toBeCloseTo(
      await page.evaluate(() => innerWidth),
      0,
    );
    for (const [key, place] of [
      ['PageDown', '1 of 2 · op 1 of 2: tick 555'],
      ['PageDown', '1 of 2 · op 2 of 2: say two'],
      ['PageDown', '2 of 2 · 1 op to come'],
      ['PageUp', '1 of 2 · op 2 of 2: say two'],
      ['PageUp', '1 of 2 · op 1 of 2: tick 555'],
    ]) {
      await page.keyboard.press(key);
      await expect(talk.locator('.where')).toHaveText(place);
    }
    await button(page, 'Stop presenting').click();
    await expect(talk).toHaveCount(0);
  });

  test('the same two keys play a whole lesson, its exercises and answers too', async ({
    page,
    openLab,
  }) => {
    const talk = await present(page, openLab, () =>
      page.getByLabel('What to present').selectOption('cache'),
    );
    await expect(talk.locator('.where')).toHaveText('1 of 9');
    const outcomes = new Set();
    for (let presses = 0; (await talk.locator('.where').textContent()) !== '9 of 9'; presses++) {
      expect(presses).toBeLessThan(45);
      await page.keyboard.press('PageDown');
      await page.waitForTimeout(250);
      outcomes.add((await talk.locator('.outcome').textContent()).trim().slice(0, 14));
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(['You asked for ', 'Answer: all 40']));
  });
});

test('in the lab, the cache’s terms explain themselves, and its table is a click away', async ({
  page,
  openLab,
}) => {
  await openLab('scene=trace&ops=transpose&at=40&panes=cache');
  for (const [term, meaning] of [
    ['tag', /upper bits/],
    ['set', /decides its set/],
    ['compulsory', /first use/],
    ['written back', /changed/],
    ['model cycles', /not a running time/],
  ]) {
    await button(page, `What “${term}” means`).press('Enter');
    await expect(page.getByRole('note')).toHaveText(meaning);
  }
  await page.keyboard.press('Escape');
  const picture = await pixelsOf(paneOf(page, 'cache'));
  await button(page, 'Show the cache as a table').click();
  await expect(button(page, 'What “dirty” means')).toBeVisible();
  expect(changedPixels(picture, await pixelsOf(paneOf(page, 'cache')))).toBeGreaterThan(1000);
});
