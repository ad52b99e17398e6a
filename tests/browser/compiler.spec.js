// The compiler on a plain static site: loading it, keeping it, and doing without it.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { LLVM, SYSROOT } from '../../web/program/release.ts';
import { button, dist, expect, figureSnapshot, STRICT_POLICY, test } from './support.js';

const EXAMPLE = '<cachewalk-figure scene="program"></cachewalk-figure>';

/** The exit code of `return code`, or else what went wrong. */
const run = (figure, code) =>
  figure.evaluate(
    (element, data) =>
      element.load({ scene: 'program', data }).then(
        () => element.snapshot().state.exit,
        ({ name, message }) => `${name}: ${message}`,
      ),
    `int main() { return ${code}; }`,
  );

test('it loads at the first compile, with progress and Cancel, and is kept', async ({
  page,
  context,
  post,
}) => {
  test.setTimeout(180_000);
  const asked = [];
  let held = true;
  await context.route('**/compiler/*', (route) => {
    asked.push(route.request().url().split('/').at(-1));
    if (!held || !route.request().url().endsWith('.gz')) return route.continue();
  });
  await post(EXAMPLE, { headers: STRICT_POLICY });
  const figure = page.locator('cachewalk-figure');
  const example = await figureSnapshot(figure);
  expect(asked).toEqual([]);
  await page.evaluate(() => caches.open('cachewalk-compiler-1.0.0'));

  const cancelled = run(figure, 1);
  await expect(figure.getByText('Loading the compiler, 26 MB')).toBeVisible();
  await expect.poll(() => asked).toContain(LLVM.served);
  const closed = new Promise((resolve) => page.workers()[0].on('close', resolve));
  await button(figure, 'Cancel').click();
  expect(await cancelled).toMatch(/^AbortError/);
  await closed;
  expect(await figure.evaluate((each) => each.snapshot().hash)).toBe(example.hash);

  held = false;
  expect(await run(figure, 2)).toBe(2);
  expect(await run(figure, 'x')).toMatch(/main\.cpp:1:21: error: use of undeclared identifier/);
  await expect(figure.getByRole('alert')).toContainText('main.cpp:1:21');
  expect(await page.evaluate(() => caches.keys())).toHaveLength(1);

  asked.length = 0;
  await page.reload();
  expect(await run(figure, 3)).toBe(3);
  expect([...new Set(asked)]).toEqual(['worker.js']);
});

test('it works from a second origin whose host unpacks .gz files', async ({ page, host, post }) => {
  test.setTimeout(120_000);
  const cors = { 'Access-Control-Allow-Origin': '*' };
  const origin = await host({}, cors);
  const body = gunzipSync(await readFile(join(dist, 'compiler', SYSROOT.served)));
  await page
    .context()
    .route(`**/${SYSROOT.served}`, (route) => route.fulfill({ body, headers: cors }));
  await post(EXAMPLE, { script: `${origin}/blog/cw/cachewalk.js` });
  expect(await run(page.locator('cachewalk-figure'), 4)).toBe(4);
});

test('a site without it runs the examples, and says how to get it', async ({
  page,
  context,
  post,
  errors,
}) => {
  await context.route('**/compiler/*', (route) => route.fulfill({ status: 404 }));
  await post(EXAMPLE);
  const figure = page.locator('cachewalk-figure');
  expect((await figureSnapshot(figure)).state.status).toBe('exited');
  expect(await run(figure, 5)).toMatch(/no compiler.*cachewalk copy FOLDER --compiler/);
  await expect(figure.getByRole('alert')).toContainText('npx cachewalk serve');
  expect(errors.splice(0)).toEqual([expect.stringContaining('404')]);
});
