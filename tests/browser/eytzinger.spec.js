// The second article's claims, about a program of its own.
import { expect, test, variantOf } from '../../dist/node/playwright.js';
import { accessibilityFaults, dist } from './support.js';

test.use({ site: dist, reducedMotion: 'reduce' });
test.beforeEach(({ page }) => page.goto('/eytzinger.html'));

const missesIn = ({ cache }) => cache.levels[0].misses;

async function missesOfBoth(figure, at) {
  const snapshot = await figure.snapshot(at);
  return ['SORTED', 'EYTZINGER'].map((name) => missesIn(variantOf(snapshot, name)));
}

async function probesOf(figure) {
  const probes = [];
  for (let probe = 1; probe <= 7; probe++) {
    const snapshot = await figure.snapshot(`probe:${probe}`);
    probes.push([snapshot.state.stack.at(-1).variables.seen, missesIn(snapshot)]);
  }
  return { keys: probes.map(([key]) => key), misses: probes.map(([, misses]) => misses) };
}

test('both orders take one path: sorted order misses first, and Eytzinger’s last', async ({
  figure,
}) => {
  const keys = [64, 32, 48, 40, 44, 42, 43];
  expect(await probesOf(figure('#sorted'))).toEqual({ keys, misses: [1, 2, 3, 3, 3, 3, 3] });
  expect(await probesOf(figure('#tree'))).toEqual({ keys, misses: [1, 1, 1, 1, 2, 3, 4] });
});

test('the reader’s key is the one that is searched for', async ({ page, figure }) => {
  await page.locator('#tree').scrollIntoViewIfNeeded();
  await page.locator('#tree').getByRole('slider', { name: 'key' }).fill('96');
  await expect(figure('#tree')).toHaveState({ 'stack[0].variables.at': 3 }, { at: 'found' });
  await expect(figure('#tree')).toHaveCaption('96 is found, after 1 line was fetched.');
});

test('43 favours sorted order by a line, 8 Eytzinger’s by two, and 127 neither', async ({
  figure,
}) => {
  const both = figure('#both');
  expect(await missesOfBoth(both, 'found')).toEqual([3, 4]);
  const key = both.locator.getByRole('slider', { name: 'key' });
  await key.fill('8');
  await expect(both).toMissLess('EYTZINGER', 'SORTED', { at: 'found' });
  expect(await missesOfBoth(both, 'found')).toEqual([3, 1]);
  await key.fill('127');
  expect(await missesOfBoth(both, 'found')).toEqual([4, 4]);
});

test('four levels below 32, the search reads the line that was pointed at', async ({ figure }) => {
  await expect(figure('#ahead')).toHaveCaption('keys[2] is 32', { at: 'probe:2' });
  const { k } = (await figure('#ahead').snapshot('probe:6')).state.stack.at(-1).variables;
  expect(Math.floor(k / 16)).toBe(2);
});

test('Eytzinger’s misses under half as often at 16,383 keys, but not at 12,000', async ({
  figure,
}) => {
  const many = figure('#many');
  const [sorted, eytzinger] = await missesOfBoth(many, 'many');
  expect(eytzinger).toBeLessThan(sorted / 2);
  await many.locator.getByRole('slider', { name: 'keys' }).fill('12000');
  const [lucky, even] = await missesOfBoth(many, 'many');
  expect(lucky - even).toBeLessThan((sorted - eytzinger) / 4);
});

test('every figure opens without the compiler, every link leads to a step, and axe passes', async ({
  page,
  figure,
}) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  await page.reload();
  for (const each of await page.locator('cachewalk-figure').all())
    expect((await figure(each).snapshot()).caption).not.toBe('');
  for (const link of await page.locator('[data-cachewalk-at]').all()) {
    const [id, at] = [
      await link.getAttribute('href'),
      await link.getAttribute('data-cachewalk-at'),
    ];
    await expect(figure(id)).toHaveCaption(/\d/, { at });
  }
  expect(fetched.filter((url) => url.endsWith('eytzinger.cwp'))).not.toEqual([]);
  expect(fetched.filter((url) => url.includes('compiler/'))).toEqual([]);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('link', { name: 'a B-tree’s order' }).click();
  await expect(page.getByText('In B-tree order')).toBeVisible();
});
