// From the lab to an article, a file or a talk.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import {
  colourfulness,
  expect,
  expectPainted,
  figureSnapshot,
  paneOf,
  pixelsOf,
  snapshot,
  test,
} from './support.js';

const HOSTILE = '</script><img src=x onerror=alert(1)>"&\'{{x}}';
const GRAPH = `digraph { a -> b; b -> c; b [label=${JSON.stringify(HOSTILE)}] }`;
const RUN =
  'scene=robin-hood&params=buckets=8&ops=insert+1+9;+mark+ready;+insert+0+8&at=ready:swap';

const button = (page, name) => page.getByRole('button', { name });

async function saved(page, name, info) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  const path = info.outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

test('Embed’s element and iframe show the same run, without a parser', async ({
  page,
  openLab,
  post,
}) => {
  await openLab(new URLSearchParams({ scene: 'kahn', data: GRAPH, at: 4 }).toString());
  const shown = await snapshot(page);
  await button(page, 'Embed').click();
  await page.getByRole('dialog').getByLabel('served from').fill('cw');
  await page.getByRole('dialog').getByRole('checkbox', { name: 'memory' }).click();
  await expect(page.getByRole('textbox', { name: 'Element' })).toHaveValue(
    /src="cw\/cachewalk.js".*panes="structure caption"/s,
  );
  await expectPainted(paneOf(page.getByRole('dialog'), 'structure'));
  const code = (name) => page.getByRole('textbox', { name }).inputValue();
  const [element, iframe, markdown] = [
    await code('Element'),
    await code('Iframe'),
    await code('Markdown'),
  ];
  expect(markdown).toMatch(/^\[!\[.+\]\(kahn\.png\)\]\(cw\/index\.html#scene=kahn[^\s()]+\)$/);

  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await post(element + iframe, { script: '' });
  expect(await figureSnapshot(page.locator('cachewalk-figure'))).toEqual(shown);
  await page.locator('iframe').scrollIntoViewIfNeeded();
  expect(await figureSnapshot(page.frameLocator('iframe').locator('cachewalk-figure'))).toEqual(
    shown,
  );
  await expect(page.locator('img:not(cachewalk-figure > img)')).toHaveCount(0);
  expect(requests.filter((url) => /graph|dagre|dot/i.test(new URL(url).pathname))).toEqual([]);
});

for (const [hash, type] of [
  [RUN, 'svg+xml'],
  ['scene=particles&at=end', 'webp'],
]) {
  test(`without script, Embed's element shows its picture as ${type}`, async ({
    page,
    openLab,
    host,
    browser,
  }) => {
    await openLab(hash);
    const { caption } = await snapshot(page);
    await button(page, 'Embed').click();
    await page.getByRole('dialog').getByLabel('served from').fill('cw');
    const code = page.getByRole('textbox', { name: 'Element' });
    await expect(code).toHaveValue(/src="cw\//);
    const element = await code.inputValue();
    expect(element).toContain(`src="data:image/${type}`);
    expect(element.length).toBeLessThan(65_000);

    const reader = await browser.newPage({ javaScriptEnabled: false });
    await reader.goto(
      `${await host({ '/post.html': `<meta charset="utf-8">${element}` })}/post.html`,
    );
    const picture = reader.getByRole('img', { name: caption });
    expect(colourfulness(await pixelsOf(picture))).toBeGreaterThan(0.003);
    await reader.close();

    await page.getByRole('dialog').getByLabel('without script').selectOption('picture file');
    await expect(code).toHaveValue(/<img [^>]* src="[\w-]+\.png"/);
    await page.getByRole('dialog').getByLabel('without script').selectOption('text');
    await expect(code).toHaveValue(/<p>.+<\/p>/);
  });
}

test('pictures carry their alt text, and a saved scenario opens again', async ({
  page,
  openLab,
}, info) => {
  await openLab(RUN);
  const shown = await snapshot(page);
  await button(page, 'Export').click();
  expect(readFileSync(await saved(page, 'SVG of this step', info), 'utf8')).toContain(
    `${shown.caption}</title>`,
  );
  const png = readFileSync(await saved(page, 'PNG of this step', info));
  expect(png.includes(shown.caption)).toBe(true);
  expect(colourfulness(PNG.sync.read(png))).toBeGreaterThan(0.01);
  await page.getByLabel('from').fill('ready');
  await page.getByLabel('to', { exact: true }).fill('ready:swap');
  expect(readFileSync(await saved(page, 'GIF of the range', info), 'latin1')).toMatch(/^GIF89a/);

  const file = await saved(page, 'Scenario file', info);
  await openLab('scene=colony&at=start');
  await page.reload();
  await button(page, 'Open data…').click();
  await page.getByLabel('A file').setInputFiles(file);
  await expect.poll(() => snapshot(page)).toEqual(shown);
});

test('an exported page runs from a file, offline', async ({ page, openLab }, info) => {
  await openLab(new URLSearchParams({ scene: 'kahn', data: GRAPH, at: 4 }).toString());
  const shown = await snapshot(page);
  await button(page, 'Export').click();
  await page.getByRole('dialog').getByRole('checkbox', { name: 'source' }).click();
  const file = await saved(page, 'HTML that runs offline', info);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(file).href);
  const figure = page.locator('cachewalk-figure');
  expect(await figureSnapshot(figure)).toEqual(shown);
  await button(page, 'Step forward').click();
  await expect.poll(async () => (await figureSnapshot(figure)).step).toBe(shown.step + 1);
  await expectPainted(paneOf(figure, 'structure'));
  await expect(figure.locator('.listing [aria-current]')).toContainText('level_ends.push_back');
});
