// A compiled program in an article: what it costs, where it runs, and the reader's own input.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { compile, render } from '../../dist/node/index.js';
import { expect, Figure } from '../../dist/node/playwright.js';
import { which } from '../../scripts/shell.ts';
import {
  accessibilityFaults,
  button,
  expectInView,
  expectPainted,
  paneOf,
  pixelsOf,
  STRICT_POLICY,
  test,
} from './support.js';

const INVENTORY = readFileSync('tests/node/fixtures/inventory.cpp', 'utf8');
const SOURCE = `int atoi(const char*);
int getchar(void);
int puts(const char*);
_Alignas(64) int cells[4096];
int main(int argc, char** argv) {
  int count = atoi(argv[1]), sum = 0, letters = 0;
  for (int i = 0; i < count; i++)
    sum += 1 + cells[i * STRIDE];
  while (getchar() >= 0) letters++;
  if (argc > 2) puts(argv[2]);
  return sum + 100 * letters;
}`;
const COMPARE = 'defines=STRIDE=1|STRIDE=16';
const SCENARIO = { scene: 'program', data: SOURCE, params: { language: 'c' }, compare: COMPARE };
const FIGURE = `<cachewalk-figure scene="program" input="sum.cwp" compare="${COMPARE}" at="@8:3"
  params="args=5" sliders="'how many':args=1..40 word:argv[2] text:stdin"></cachewalk-figure>`;

let files;
test.beforeAll(async () => {
  files = { '/blog/sum.cwp': await compile(SCENARIO) };
});

const figureIn = (page) => new Figure(page.locator('cachewalk-figure'));
const slider = (page) => page.getByRole('slider', { name: 'how many' });
const variables = (wanted) => ({ 'stack[0].variables': wanted });

function requestsOf(page) {
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  return urls;
}

/** The reader chooses another count, and both builds run with it. */
async function expectToRunWithNine(page) {
  const figure = figureIn(page);
  await expect(figure).toHaveState(variables({ count: 5, sum: 3 }));
  await expectPainted(paneOf(page, 'structure'));
  await slider(page).fill('9');
  await expect(figure).toHaveState(variables({ count: 9, sum: 3 }), { variant: 'STRIDE=16' });
  await expect(figure).toHaveState({ exit: 9 }, { at: 'end' });
  await expect(figure).toMissLess('STRIDE=1', 'STRIDE=16', { at: 'end' });
}

for (const [name, defines, budget] of [
  ['printf', '', 500],
  ['<iostream>', 'STREAMS', 650],
]) {
  test(`a figure of 60 lines with std:: containers and ${name} costs at most ${budget} KB`, async ({
    page,
    post,
  }) => {
    expect(INVENTORY.trimEnd().split('\n')).toHaveLength(60);
    const compiled = await compile({ scene: 'program', data: INVENTORY, params: { defines } });
    const bodies = [];
    page.on('response', (response) => bodies.push(response.body()));
    await post(
      `<cachewalk-figure scene="program" input="inventory.cwp" params="args=21"
         sliders="key:args=0..35" panes="structure memory cache source caption"></cachewalk-figure>`,
      { files: { '/blog/inventory.cwp': compiled } },
    );
    await figureIn(page).snapshot();
    await page.getByRole('slider', { name: 'key' }).fill('14');
    const ways = ['scan', 'tree', 'table'].map((way) => `the ${way} finds part 2\n`);
    await expect(figureIn(page)).toHaveState({ exit: 0, output: ways.join('') });
    const total = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
    console.log(`a program with ${name}: ${Math.round(total / 1000)} KB gzipped`);
    expect(total).toBeGreaterThan(gzipSync(compiled).length + 100_000);
    expect(total).toBeLessThanOrEqual(budget * 1000);
  });
}

test('several builds run under the documented policy, and nothing else is fetched', async ({
  page,
  post,
}) => {
  const requested = requestsOf(page);
  const origin = await post(FIGURE, { files, headers: STRICT_POLICY });
  await expectToRunWithNine(page);
  expect(requested.filter((url) => !url.startsWith(origin) || /compiler/.test(url))).toEqual([]);
});

test('the script and the program may come from a second origin', async ({ page, post, host }) => {
  const other = await host(files, { 'Access-Control-Allow-Origin': '*' });
  const policy = `default-src 'self' ${other}; script-src ${other} 'wasm-unsafe-eval'`;
  await post(FIGURE.replace('sum.cwp', `${other}/blog/sum.cwp`), {
    script: `${other}/blog/cw/cachewalk.js`,
    headers: { 'Content-Security-Policy': policy },
  });
  await expectToRunWithNine(page);
});

const published = () => ({
  ...{ scene: 'program', data: files['/blog/sum.cwp'], compare: COMPARE },
  ...{ params: { args: '5' }, at: '@8:3' },
});

test('one file runs offline, with its slider', async ({ page }, info) => {
  const html = await render(published(), 'html', { sliders: "'how many':args=1..40" });
  writeFileSync(info.outputPath('page.html'), html);
  await page.context().setOffline(true);
  const requested = requestsOf(page);
  await page.goto(pathToFileURL(info.outputPath('page.html')).href);
  await expectToRunWithNine(page);
  expect(requested.filter((url) => !/^(data|file):/.test(url))).toEqual([]);
});

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a test's needs from it
test('it exports as an SVG of both builds, and as a GIF that moves', async ({}, info) => {
  const panes = 'structure caption source';
  const svg = Buffer.from(await render(published(), 'svg', { panes })).toString();
  for (const text of ['STRIDE=1<', 'STRIDE=16<', '>cells', 'getchar']) expect(svg).toContain(text);
  const path = info.outputPath('sum.gif');
  writeFileSync(path, await render(published(), 'gif', { from: '@8:1', to: '@8:3', width: 480 }));
  test.skip(!which('ffmpeg') && !process.env.CI, 'ffmpeg is not installed');
  const frames = execFileSync('ffmpeg', ['-v', 'error', '-i', path, '-f', 'framecrc', '-'])
    .toString()
    .match(/0x\w+$/gm);
  expect(new Set(frames).size).toBeGreaterThan(4);
});

/** Red less blue in each square of 8 pixels, which fonts and half a pixel's shift leave alone. */
function tintsOf({ data, width }) {
  const tints = [];
  for (let at = 0; at < data.length; at += 4) {
    const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
    const square = (y >> 3) * Math.ceil(width / 8) + (x >> 3);
    tints[square] = (tints[square] ?? 0) + (data[at] - data[at + 2]) / 64;
  }
  return tints;
}

test('its picture, drawn without WebGL, has the shapes of the SVG', async ({ page }) => {
  const scenario = { scene: 'program', data: INVENTORY, cache: 'l1', at: '@52' };
  const options = { panes: 'structure memory cache', width: 900, scale: 1 };
  const png = PNG.sync.read(Buffer.from(await render(scenario, 'png', options)));
  await page.setViewportSize({ width: png.width, height: png.height });
  const svg = Buffer.from(await render(scenario, 'svg', options));
  await page.setContent(`<body style="margin: 0">${svg}`);
  const expected = await pixelsOf(page.locator('svg'));
  const [ours, theirs] = [png, expected].map(tintsOf);
  const coloured = theirs.filter((tint) => Math.abs(tint) > 20).length;
  const differing = theirs.filter((tint, at) => Math.abs(tint - ours[at]) > 20).length;
  expect(coloured).toBeGreaterThan(100);
  expect(differing / coloured).toBeLessThan(0.02);
});

test('the reader types into fields, keeps their place, and can go back', async ({ page, post }) => {
  await post(FIGURE, { files });
  const figure = figureIn(page);
  const state = async () => (await figure.snapshot()).state;
  await figure.seek('@8:4');
  const typed = page.getByRole('spinbutton', { name: 'how many' });
  await typed.fill('12');
  await typed.press('Enter');
  await expect(figure).toHaveState(variables({ count: 12, sum: 4 }));
  await expect(slider(page)).toHaveValue('12');
  await slider(page).fill('2');
  await expect(figure).toHaveState(variables({ count: 2, sum: 2 }));
  await typed.fill('999');
  await typed.press('Enter');
  await expect(figure).toHaveState(variables({ count: 40, sum: 4 }));

  await figure.seek('end');
  await page.getByRole('textbox', { name: 'word' }).pressSequentially('<b>a "b');
  await expect.poll(async () => (await state()).output).toBe('<b>a "b\n');
  await page.getByRole('textbox', { name: 'text' }).pressSequentially('a\nb');
  await expect.poll(async () => (await state()).exit).toBe(340);
  await expect(page.getByRole('textbox', { name: 'text' })).toBeFocused();

  await button(page, 'Reset').click();
  await expect(figure).toHaveState(variables({ count: 5 }), { at: '@8:3' });
  await expect(slider(page)).toHaveValue('5');
  await expect(page.getByRole('textbox', { name: 'word' })).toHaveValue('');
});

test('on a phone the controls are whole, and in view with the step buttons', async ({
  page,
  post,
}) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await post(FIGURE, { files });
  await figureIn(page).snapshot();
  const controls = page.locator('.sliders :is(input, textarea)');
  await expect(controls).toHaveCount(4);
  await expectInView(controls, 16);
  await expectInView(page.locator('.transport'));
  expect((await slider(page).boundingBox()).width).toBeGreaterThan(120);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('two files are compared by their names, and a bad one is named', async ({ page, post }) => {
  const built = (defines) =>
    compile({ scene: 'program', data: SOURCE, params: { language: 'c', defines } });
  const [near, far] = [await built('STRIDE=1'), await built('STRIDE=16')];
  const figure = (id, second) =>
    `<cachewalk-figure id="${id}" scene="program" input="near.cwp|lib/${second}" params="args=9"
       compare="data=near.cwp|${second}" panes="caption table"></cachewalk-figure>`;
  await post(figure('good', 'far.cwp') + figure('cut', 'cut.cwp') + figure('bad', 'bad.cwp'), {
    files: {
      '/blog/near.cwp': near,
      '/blog/lib/far.cwp': far,
      '/blog/lib/cut.cwp': far.slice(0, 3000),
      '/blog/lib/bad.cwp': far.replace('letters++', 'letters--'),
    },
  });
  await expect(new Figure(page.locator('#good'))).toMissLess('near.cwp', 'far.cwp');
  await expect(page.locator('#cut').getByRole('alert')).toContainText(/cut\.cwp: .*cut short/);
  await expect(page.locator('#bad').getByRole('alert')).toContainText(/bad\.cwp: .*checksum/);
});

test('Embed stores each build, and writes the slider that was asked for', async ({
  page,
  openLab,
  post,
}) => {
  await openLab('scene=program');
  await page.evaluate((scenario) => window.cachewalk.load(scenario), published());
  await button(page, 'Embed').click();
  const args = page.getByRole('group', { name: 'Readers change args' });
  await args.getByRole('checkbox').check();
  await args.getByLabel('label').fill('how many');
  await page.getByLabel('served from').fill('cw/');
  const code = page.getByRole('dialog').getByLabel('Element', { exact: true });
  await expect(code).toHaveValue(/"cw\/cachewalk.js".*how many.*:args=1\.\.99/s);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save program.json' }).click(),
  ]);
  const markup = await code.inputValue();
  const requested = requestsOf(page);
  await post(markup, {
    script: '',
    files: { '/blog/program.json': readFileSync(await download.path()) },
  });
  await expectToRunWithNine(page);
  expect(requested.filter((url) => /compiler/.test(url))).toEqual([]);
});
