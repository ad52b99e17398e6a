// Two files side by side in the lab: choosing them, their link, and what Embed and Export make.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { buildsIn } from '../../web/program/compiled.ts';
import { button, expect, expectPainted, figureSnapshot, paneOf, settled, test } from './support.js';

const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const trace = (count, stride) =>
  Array.from({ length: count }, (_, at) => ` L ${(0x400000 + at * stride).toString(16)},4\n`).join(
    '',
  );
const TRACES = [file('near.log', trace(32, 4)), file('far.log', trace(40, 64))];
const BOTH = [
  ['data=near.log', 32],
  ['data=far.log', 40],
];

const accessesIn = ({ variants = [] }) =>
  variants.map(({ variant, cache }) => [variant, cache.levels[0].accesses]);
const menu = (page) => page.getByRole('combobox', { name: 'Compare' });

async function compareTraces(page, openLab, files) {
  await openLab('scene=trace');
  await menu(page).selectOption({ label: 'Other files…' });
  await page.getByLabel('Add files').setInputFiles(files);
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveCount(files.length);
  await button(page, 'Run side by side').click();
}

test('two traces are compared, through a reload and through turning Compare off', async ({
  page,
  openLab,
}) => {
  await compareTraces(page, openLab, TRACES);
  await expect.poll(async () => accessesIn(await settled(page))).toEqual(BOTH);
  await expect(page).toHaveURL(/far\.log|#z=/);
  await page.reload();
  expect(accessesIn(await settled(page))).toEqual(BOTH);
  await menu(page).selectOption({ label: 'Off' });
  await expect.poll(async () => (await settled(page)).variants).toBeUndefined();
  expect((await settled(page)).cache.levels[0].accesses).toBe(32);
  await menu(page).selectOption({ label: 'data: near.log, far.log' });
  await expect.poll(async () => (await settled(page)).variants?.length).toBe(2);
});

test('a file that does not read is named, and the choice is kept', async ({ page, openLab }) => {
  await compareTraces(page, openLab, [TRACES[0], file('notes.log', 'no addresses here\n')]);
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('notes.log');
  await button(page, 'Remove notes.log').click();
  await page.getByLabel('Add files').setInputFiles(TRACES[1]);
  await expect(button(page, 'Remove far.log')).toBeVisible();
  await button(page, 'Run side by side').click();
  await expect.poll(async () => accessesIn(await settled(page))).toEqual(BOTH);
});

test('Embed and Export keep both files', async ({ page, openLab, post }, info) => {
  await compareTraces(page, openLab, TRACES);
  await expect.poll(async () => accessesIn(await settled(page))).toEqual(BOTH);
  await button(page, 'Export').click();
  const saved = async (name) => {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, name).click(),
    ]);
    const path = info.outputPath(download.suggestedFilename());
    await download.saveAs(path);
    return path;
  };
  expect(readFileSync(await saved('SVG of this step'), 'utf8')).toMatch(/near\.log.*far\.log/s);
  const offline = await saved('HTML that runs offline');
  await page.keyboard.press('Escape');
  await button(page, 'Embed').click();
  await page.getByLabel('served from').fill('cw/');
  const code = page.getByRole('dialog').getByLabel('Element', { exact: true });
  await expect(code).toHaveValue(/"cw\/cachewalk.js"/);

  const figure = page.locator('cachewalk-figure');
  await post(await code.inputValue(), { script: '' });
  expect(accessesIn(await figureSnapshot(figure))).toEqual(BOTH);
  await page.goto(pathToFileURL(offline).href);
  expect(accessesIn(await figureSnapshot(figure))).toEqual(BOTH);
  await expectPainted(paneOf(figure, 'memory'));
});

test('files that are dropped together run side by side, on any screen', async ({
  page,
  openLab,
}) => {
  const drop = (files) =>
    page.evaluate((all) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of all) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    }, Object.entries(files));
  const labels = async () => (await settled(page)).variants?.map(({ variant }) => variant);
  const fixture = (name) => readFileSync(`tests/fixtures/${name}`, 'utf8');
  const [near, far] = buildsIn(fixture('program-1.cwp'));
  await openLab('scene=colony');
  await drop({ 'one.cwp': near, 'ten.cwp': far });
  await expect.poll(labels).toEqual(['data=one.cwp', 'data=ten.cwp']);
  await page.getByLabel('Arguments').fill('3');
  const exits = async () => {
    await page.evaluate(() => cachewalk.ready.then(() => cachewalk.seek('end')));
    return (await settled(page)).variants.map(({ state }) => state.exit);
  };
  await expect.poll(exits).toEqual([6, 60]);
  await drop({ 'a.cwr': fixture('recording-1.cwr'), 'b.cwr': fixture('recording-1.cwr') });
  await expect.poll(labels).toEqual(['data=a.cwr', 'data=b.cwr']);
  expect((await settled(page)).scene).toBe('recording');
});

test('a copy of a program is edited in its own tab, and runs beside it', async ({
  page,
  openLab,
}) => {
  const exits = async () => (await settled(page)).variants?.map(({ state }) => state.exit);
  const ends = async () => {
    await page.evaluate(() => cachewalk.ready.then(() => cachewalk.seek('end')));
    return exits();
  };
  const patient = expect.configure({ timeout: 150_000 });
  await openLab(new URLSearchParams({ scene: 'program', data: 'int main() {\n  return 6;\n}' }));
  await page.getByRole('button', { name: /^Compare/ }).click();
  await page.getByRole('combobox', { name: 'What differs' }).selectOption('the program');
  await button(page, 'Add a copy of main.cpp to edit').click();
  await button(page, 'Run side by side').click();
  await patient.poll(ends).toEqual([6, 6]);
  await button(page, 'copy.cpp').click();
  await page.getByRole('textbox', { name: 'Source of copy.cpp' }).click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText('int main() { return 7; }');
  await page.keyboard.press('ControlOrMeta+Enter');
  await patient.poll(ends).toEqual([6, 7]);
  await page.reload();
  await patient.poll(ends).toEqual([6, 7]);
});
