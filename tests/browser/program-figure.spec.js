// Programs outside the editor: in an article's figure, in an exported page, and under Measure.

import { writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { compile, render } from '../../dist/node/index.js';
import { expect, Figure } from '../../dist/node/playwright.js';
import {
  accessibilityFaults,
  button,
  expectPainted,
  paneOf,
  STRICT_POLICY,
  test,
} from './support.js';

const SOURCE = `_Alignas(64) int cells[4096];
int add(int total, int x) {
  return total + x;
}
int main(void) {
  int sum = 0;
  for (int i = 0; i < 16; i++)
    sum = add(sum, i + cells[i * STRIDE]);
  return sum;
}`;
const SCENARIO = { scene: 'program', data: SOURCE, params: { language: 'c' } };
const built = (defines) => compile({ ...SCENARIO, params: { language: 'c', defines } });

test('a figure runs a compiled program with no compiler, and the matchers check it', async ({
  page,
  post,
}) => {
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await post(
    `<cachewalk-figure id="own" scene="program" input="sum.cwp" at="@8:3" compare="cache=l1|64,1,16"
       panes="structure memory source"></cachewalk-figure>
     <cachewalk-figure id="tour" scene="program"></cachewalk-figure>`,
    { files: { '/blog/sum.cwp': await built('STRIDE=1') }, headers: STRICT_POLICY },
  );
  const figure = new Figure(page.locator('#own'));
  await expect(figure).toHaveState({ 'stack[0].variables.sum': 0 + 1 + 2, status: 'running' });
  await expect(figure.locator.locator('[aria-current=step]')).toContainText('sum = add(sum, i');
  await expectPainted(paneOf(figure.locator, 'memory'));
  await expect(figure).toHaveState({ 'stack[1].variables': { total: 6, x: 4 } }, { at: '@3:5' });
  const stray = expect(figure).not.toHaveState({ 'stack[0].variables.x': 1 });
  await expect(stray).rejects.toThrow(/unknown key "x"/);
  await expect(figure.seek('@8:17')).rejects.toThrow(/does not run 17 times/);
  await expect(figure).toMissLess('l1', '64,1,16', { at: 'end' });
  expect((await figure.snapshot()).profile.lines[0]).toMatchObject({ line: 8, misses: 1 });

  await expect(new Figure(page.locator('#tour'))).toHaveState({ status: 'exited' }, { at: 'end' });
  expect(requested.filter((url) => url.includes('/compiler/'))).toEqual([]);
});

test('an exported page runs each variant of a program offline', async ({ page }, info) => {
  const compared = { ...SCENARIO, compare: 'defines=STRIDE=1|STRIDE=16', at: '@8:2' };
  await writeFile(info.outputPath('page.html'), await render(compared, 'html'));
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(info.outputPath('page.html')).href);
  const figure = new Figure(page.locator('cachewalk-figure'));
  await expect(figure).toHaveState({ 'stack[0].variables.i': 1 });
  await expect(figure).toMissLess('STRIDE=1', 'STRIDE=16', { at: 'end' });
});

// Optimised, each pass reads 4,096 lines of 64 bytes once, and they do not fit in the first level.
const TIMED = `_Alignas(64) volatile int cells[65536];
int main(int argc, char** argv) {
  unsigned sum = 0;
  if (argv[1][0] == 't') __builtin_trap();
  for (int pass = 0; pass < (argv[1][0] == 'l' ? 500 : 0); pass++)
    for (int i = 0; i < 65536; i += 16) sum = (sum * 31 + cells[i]) % (argc + 999);
  return sum;
}`;

test('Measure builds each variant at -O2, and shows its time beside its misses', async ({
  page,
  host,
}) => {
  const origin = await host({}, STRICT_POLICY);
  await page.goto(`${origin}/blog/cw/index.html#scene=program`);
  const scenario = { ...SCENARIO, data: TIMED, compare: 'args=long,short,trap' };
  await page.evaluate((given) => window.cachewalk.load(given), scenario);
  await button(page, 'Measure').click();
  const panel = page.locator('cachewalk-measure');
  await expect(panel.getByRole('status')).toHaveText(/^args=long took [\d.]+ ms\.$/, {
    timeout: 150_000,
  });
  await expect(panel.locator('figure.measured')).toContainText('Measured on this machine');
  await expect(panel.locator('figure.measured li').first()).toContainText(/ms .* to .* in \d runs/);
  await expect(panel.locator('figure.simulated')).toContainText('Simulated with the cache l1');
  await expect(panel.locator('figure.simulated li').first()).toContainText(/2,048,0\d\d misses/);
  await expect(panel).toContainText(/args=short ran in under .* too short to time/);
  await expect(panel).toContainText('args=trap ended in a trap');
  expect(await accessibilityFaults(page)).toEqual([]);

  const measuring = () => page.workers().filter((each) => !each.url().includes('/compiler/'));
  await button(panel, 'Run again').click();
  await button(panel, 'Cancel').click();
  await expect(panel.getByRole('status')).toContainText('Cancelled');
  await expect.poll(() => measuring().length).toBe(0);
});
