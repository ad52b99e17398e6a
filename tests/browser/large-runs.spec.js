// The page answers during long work. How long its tasks take is the benchmark's to say.

import { allTypes } from '../../web/input/all-types.ts';
import { nodeHost } from '../../web/node/host.ts';
import { snapshotOf } from '../node/support.js';
import { button, enter, expect, figureSnapshot, snapshot, test } from './support.js';

const KEYS = Array.from({ length: 30_000 }, (_, index) => `${index * 7}`).join('\n');
const load = (page, scenario) => page.evaluate((each) => window.cachewalk.load(each), scenario);

test('Cancel answers in the middle of one long tick, and the run is as it was', async ({
  page,
  openLab,
}) => {
  const params = 'count=10000 search=brute simd=false';
  await openLab(
    new URLSearchParams({ scene: 'boids', params, ops: '', cache: '1K,2,16' }).toString(),
  );
  const before = await snapshot(page);
  await enter(page, 'trace');
  await button(page, 'Cancel').click();
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await page.evaluate(() => window.cachewalk.ready);
  expect(await snapshot(page)).toEqual(before);
});

test('a run that has paused inside its units ends as it does in Node', async ({
  page,
  openLab,
}) => {
  const scenario = { scene: 'particles', params: 'count=300000 layout=oop', ops: 'walk; tick 1' };
  await openLab('scene=colony');
  await load(page, scenario);
  await page.evaluate(() => window.cachewalk.seek(250_000));
  expect(await snapshot(page)).toEqual(await snapshotOf(scenario, 250_000));
});

test('a long text is read in a worker, and a fault in it keeps its line', async ({
  page,
  openLab,
}) => {
  await openLab('scene=colony');
  const started = page.waitForEvent('worker');
  const scenario = { scene: 'colony', data: KEYS.replaceAll('\n', '\r\n') };
  await load(page, scenario);
  expect((await started).url()).toContain('readers/worker.js');
  expect((await snapshot(page)).hash).toBe((await snapshotOf(scenario)).hash);
  const faulty = { scene: 'colony', data: `${KEYS}\n${'x'.repeat(300)}` };
  const { message } = await snapshotOf(faulty).catch((error) => error);
  expect(message).toContain('30001');
  await expect(load(page, faulty)).rejects.toThrow(message);
});

test('where its worker cannot start, the page reads the text itself', async ({
  page,
  openLab,
  errors,
}) => {
  await page.route('**/readers/worker.js', (route) => route.abort());
  await openLab('scene=colony');
  const scenario = { scene: 'colony', data: KEYS };
  await load(page, scenario);
  expect((await snapshot(page)).hash).toBe((await snapshotOf(scenario)).hash);
  errors.length = 0;
});

/** Counts the readers' workers that the page starts. */
function watchReaders(page) {
  const readers = [];
  page.on(
    'worker',
    (worker) => /readers\/worker|^blob:/.test(worker.url()) && readers.push(worker),
  );
  return readers;
}

test('a figure from a second origin reads a long text in a worker too, if its page lets it', async ({
  page,
  post,
  host,
  errors,
}) => {
  const other = await host({}, { 'Access-Control-Allow-Origin': '*' });
  const { hash } = await snapshotOf({ scene: 'colony', data: KEYS });
  const readers = watchReaders(page);
  const open = async (headers) => {
    await post('<cachewalk-figure scene="colony" input="keys.txt" at="end"></cachewalk-figure>', {
      files: { '/blog/keys.txt': KEYS },
      script: `${other}/blog/cw/cachewalk.js`,
      headers,
    });
    expect((await figureSnapshot(page.locator('cachewalk-figure'))).hash).toBe(hash);
  };
  await open({});
  expect(readers).toHaveLength(1);
  expect(errors).toEqual([]);
  await open({ 'Content-Security-Policy': "worker-src 'none'" });
  expect(errors.splice(0).join()).toContain('worker-src');
});

test('a long header is read and listed in a worker', async ({ page, openLab }) => {
  const remarks = Array.from({ length: 25_000 }, (_, index) => `// remark ${index + 1}`);
  const types = 'struct Tight { int a; };\nstruct Loose { char a; double b; char c; };';
  const scenario = { scene: 'struct', data: `${remarks.join('\n')}\n${types}` };
  await openLab('scene=colony');
  const readers = watchReaders(page);
  await load(page, scenario);
  expect(await snapshot(page)).toEqual(await snapshotOf(scenario));
  expect(readers).toHaveLength(1);

  await button(page, 'Types…').click();
  const { layouts } = await allTypes(nodeHost, scenario, false);
  await expect(page.getByRole('dialog').locator('th code')).toHaveText(
    layouts.map(({ name }) => name),
  );
  expect(readers).toHaveLength(2);
  const faulty = { scene: 'struct', data: `${scenario.data}\nstruct Bad { Unknown u; };` };
  const { message } = await snapshotOf(faulty).catch((error) => error);
  expect(message).toContain('25003');
  await expect(load(page, faulty)).rejects.toThrow(message);
});

test('a large file is decoded in a worker, as a trace or as a saved run', async ({
  page,
  openLab,
}) => {
  await openLab('scene=colony');
  const readers = watchReaders(page);
  const drop = (kind) =>
    page.evaluate((kind) => {
      const data = `${'R 0x1000\n'.repeat(2000)}${`# é${'x'.repeat(999_996)}\n`.repeat(70)}W 0x2040\n`;
      const saved = JSON.stringify({ scene: 'trace', cache: '1K,1,16', data });
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([{ data, saved, binary: `${data}\0` }[kind]], 'big.txt'));
      dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }));
    }, kind);
  const shown = async () => {
    const { state, cache } = await snapshot(page);
    return [state.loads, state.stores, cache.lineSize];
  };
  await drop('data');
  await expect.poll(shown, { timeout: 30_000 }).toEqual([2000, 1, 64]);
  expect(readers).toHaveLength(1);
  await drop('saved');
  await expect.poll(shown, { timeout: 30_000 }).toEqual([2000, 1, 16]);
  expect(readers).toHaveLength(3);
  await drop('binary');
  await expect(page.getByRole('alert')).toContainText('big.txt is not a text file');
});

test('during run, snapshot() gives the step on screen however large the run is', async ({
  page,
  openLab,
}) => {
  const scenario = { scene: 'robin-hood', ops: 'insert random 300000' };
  await openLab('scene=colony');
  await load(page, scenario);
  const seen = await page.evaluate(async () => {
    const { cachewalk } = window;
    const running = cachewalk.run('find random 300000; find random 300000; find random 300000');
    while (!document.querySelector('progress, [role=progressbar]'))
      await new Promise((resolve) => setTimeout(resolve));
    await new Promise((resolve) => setTimeout(resolve, 100));
    const { hash, step } = cachewalk.snapshot();
    await running;
    return { hash, step };
  });
  const { hash, step } = await snapshotOf(scenario);
  expect(seen).toEqual({ hash, step });
});

test('the most ops run as in Node while the reader types, and their dialog keeps them', async ({
  page,
  openLab,
}) => {
  const scenario = { scene: 'colony', ops: 'insert 1; insert 2; erase 1; erase 2;'.repeat(49_000) };
  await openLab('scene=colony');
  await load(page, scenario);
  const running = page.evaluate(() => window.cachewalk.run('insert 7'));
  await page
    .getByRole('combobox', { name: 'Ops' })
    .pressSequentially('insert 9 8 7 6', { delay: 40 });
  await running;
  const expected = await snapshotOf({ ...scenario, ops: `${scenario.ops} insert 7` });
  expect(await snapshot(page)).toEqual(expected);
  await page.keyboard.press('Escape');
  await button(page, 'Edit all…').click();
  await expect(page.getByRole('textbox', { name: 'All ops' })).toHaveAttribute(
    'placeholder',
    /too many/,
  );
  await button(page, 'Run them').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect(await snapshot(page)).toEqual(expected);
});

test('a long standard input is kept out of its field, whether it is loaded or pasted', async ({
  page,
  openLab,
}) => {
  const data = `#include <stdio.h>
int main() { int n = 0; while (getchar() != EOF) ++n; printf("%d", n); }`;
  await openLab('scene=colony');
  await load(page, { scene: 'program', data, params: { stdin: 'a\n'.repeat(9000) } });
  const field = page.getByLabel('Standard input');
  const printed = async () => {
    await page.evaluate(() => window.cachewalk.seek('end'));
    return page.getByRole('log').textContent();
  };
  await expect(field).toHaveAttribute('placeholder', /^18,000 characters kept/);
  expect(await printed()).toBe('18000');
  await field.fill('abc');
  await expect.poll(printed).toBe('3');
  await field.evaluate((each) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'b\r\n'.repeat(10_000));
    each.dispatchEvent(
      new ClipboardEvent('paste', { clipboardData, cancelable: true, bubbles: true }),
    );
  });
  await expect(field).toHaveValue('');
  await expect.poll(printed).toBe('20003');
});

test('the source pane makes the lines of a long file as they are needed', async ({
  page,
  openLab,
}) => {
  const data = Array.from({ length: 25_000 }, (_, index) => `R 0x${index.toString(16)}\n`).join('');
  await openLab('scene=colony');
  await load(page, { scene: 'trace', data, at: 24_000 });
  const listing = page.locator('.listing');
  await expect(listing.locator('[aria-current]')).toHaveText(`R 0x${(23_999).toString(16)}`);
  await expect(listing.locator('[aria-current]')).toBeInViewport();
  expect(await listing.locator('[data-line]').count()).toBeLessThan(2000);
  await listing.evaluate((each) => each.scrollTo(0, each.scrollHeight * 0.504));
  await expect(listing.locator('[data-line="12603"]')).toHaveText(`R 0x${(12_602).toString(16)}`);
  await expect(listing.locator('[data-line="12603"]')).toBeInViewport();
});
