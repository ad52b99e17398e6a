// The page answers during long work. How long its tasks take is the benchmark's to say.
import { snapshotOf } from '../node/support.js';
import { button, enter, expect, snapshot, test } from './support.js';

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
