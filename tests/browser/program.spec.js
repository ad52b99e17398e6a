// The screen Your code, by real keys and clicks, under a strict content security policy. Each test
// that compiles loads clang, so each of those covers several things.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readAddress } from '../../web/player/read-address.ts';
import {
  accessibilityFaults,
  test as base,
  button,
  drop,
  expect,
  paneOf,
  placeOf,
  STRICT_POLICY,
  settled,
  snapshot,
} from './support.js';

const SQUARES = `#include <stdio.h>
int table[64];
int square(int n) {
  int result = n * n;
  return result;
}
int main() {
  for (int i = 0; i < 4; ++i) {
    table[i * 16] = square(i);
    printf("%d\\n", table[i * 16]);
  }
  return 0;
}`;

const test = base.extend({
  openCode: async ({ page, host }, use) => {
    const origin = await host({}, STRICT_POLICY);
    await use(async (fields = {}, tab = page) => {
      const hash = new URLSearchParams({ scene: 'program', ...fields });
      await tab.goto(`${origin}/blog/cw/index.html#${hash}`);
      await tab.evaluate(() => window.cachewalk.ready.catch(() => {}));
    });
  },
});
test.use({ reducedMotion: 'reduce', actionTimeout: 60_000 });
const compiled = expect.configure({ timeout: 150_000 });

const editor = (page) => page.getByRole('textbox', { name: /^Source of/ });
const marked = (page) => page.locator('.listing [aria-current=step]');
const output = (page) => page.getByRole('log', { name: 'Output' });
const stale = (page) => page.getByText('Out of date');
const examples = (page) => page.getByRole('combobox', { name: 'Example' });
const lineNumber = (page, line) =>
  page.locator('.cm-lineNumbers').getByText(String(line), { exact: true }).last();
const addressed = (page) => readAddress(new URL(page.url()).hash, []);

async function replaceText(page, text) {
  await editor(page).click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

async function typeAfter(page, line, text) {
  await page.locator('.cm-line', { hasText: line }).first().click();
  await page.keyboard.press('End');
  await page.keyboard.type(text);
}

test('a program is typed, compiled, stepped and corrected', async ({ page, openCode }) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  await openCode();
  const press = async (key, line) => {
    await page.keyboard.press(key);
    expect((await settled(page)).source.line).toBe(line);
    await expect(marked(page)).toHaveText(SQUARES.split('\n')[line - 1]);
  };
  const counter = async () => (await settled(page)).state.stack[0].variables.i;

  await test.step('typing moves no step, and fetches no compiler', async () => {
    const { step } = await snapshot(page);
    await editor(page).click();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type(SQUARES.replace(/^ +/gm, ''));
    for (const key of ['ArrowLeft', 'Home', 'End']) await page.keyboard.press(key);
    await expect(stale(page)).toBeVisible();
    await expect(marked(page)).toHaveCount(0);
    await expect(page.getByText('26 MB')).toBeVisible();
    expect((await snapshot(page)).step).toBe(step);
    expect(fetched.filter((url) => url.includes('/compiler/'))).toEqual([]);
  });

  await test.step('Ctrl Enter runs it, and it opens where there is something to see', async () => {
    await page.keyboard.press('ControlOrMeta+Enter');
    await compiled(stale(page)).toBeHidden();
    expect((await snapshot(page)).state.stack[0].function).toBe('main');
    await expect.poll(async () => (await addressed(page)).data).toBe(SQUARES);
  });

  await test.step('keys step into, over and out, both ways', async () => {
    await page.keyboard.press('Escape');
    await page.keyboard.press('Home');
    await press('ArrowRight', 7);
    await press('ArrowRight', 8);
    await press('Shift+ArrowRight', 9);
    await press('Shift+ArrowLeft', 8);
    await press('ArrowRight', 3);
    await press('ArrowRight', 4);
    await expect(page.locator('.cm-line.caller')).toContainText('square(i)');
    await press('Shift+ArrowUp', 8);
    await press('ArrowRight', 3);
    await press('Shift+ArrowDown', 9);
    await button(page, 'Step over').click();
    await expect(marked(page)).toContainText('printf');
    await expect(output(page)).toHaveText('0');
  });

  await test.step('a line’s number leads to its runs, and its text does not', async () => {
    const seen = [];
    for (const modifiers of [[], [], [], [], ['Shift'], ['Shift']]) {
      await lineNumber(page, 10).click({ modifiers });
      seen.push(await counter());
    }
    expect(seen).toEqual([1, 2, 3, 0, 3, 2]);
    await page.locator('.cm-line', { hasText: 'int result' }).click();
    expect((await settled(page)).source.line).toBe(10);
  });

  await test.step('each store to a new line of the table is a miss', async () => {
    const row = page.getByRole('row', { name: /^table/ }).getByRole('cell');
    await expect(row).toHaveText(['3', '6', '6%']);
    await expect(page.getByTitle('3 of 3 accesses missed')).toBeVisible();
    await button(page, 'whole run').click();
    await expect(row).toHaveText(['4', '8', '6%']);
    await button(page, 'so far').click();
  });

  await test.step('an edit runs by itself, and keeps to the same run of the line', async () => {
    await typeAfter(page, 'int result', '\nresult += 100;');
    await compiled(output(page)).toHaveText('100 101 104');
    await expect(marked(page)).toContainText('printf');
    expect(await counter()).toBe(2);
  });

  await test.step('an error is shown at its line, over the last good run', async () => {
    await typeAfter(page, 'return result', '\noops;');
    const problem = page.getByRole('alert').getByRole('button');
    await compiled(problem).toHaveText(
      /main.cpp:7:3:\s+error: use of undeclared identifier 'oops'/,
    );
    await expect(page.locator('.cm-line.error-line')).toHaveText('oops;');
    await expect(stale(page)).toBeVisible();
    await expect(page.locator('.listing').locator('[aria-current], .counts')).toHaveCount(0);
    expect(await counter()).toBe(2);
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.keyboard.press('ControlOrMeta+Home');
    await problem.click();
    await page.keyboard.type('// ');
    await compiled(stale(page)).toBeHidden();
    await expect(page.getByRole('alert')).toHaveCount(0);
  });

  await test.step('a fault opens at its line', async () => {
    await typeAfter(page, 'int result', '\nint* none = 0; *none = 1;');
    await compiled(page.locator('.cm-line.fault[aria-current=step]')).toContainText('*none = 1');
  });
});

test('an edit outlasts another example, another scene, Back and a second tab', async ({
  page,
  context,
  openCode,
}) => {
  await openCode();
  const holds = async (tab, text) => {
    await editor(tab).press('ControlOrMeta+Home');
    await expect(editor(tab)).toContainText(text);
  };
  const append = async (tab, text) => {
    await editor(tab).press('ControlOrMeta+Home');
    await tab.keyboard.type(text);
  };
  await append(page, '// mine\n');
  await expect.poll(async () => (await addressed(page)).data).toMatch(/^\/\/ mine/);

  await page.getByRole('link', { name: 'Lab', exact: true }).click();
  await expect(button(page, 'Open data…')).toBeVisible();
  await page.getByRole('banner').getByRole('link', { name: 'Your code' }).click();
  await holds(page, '// mine');

  await examples(page).selectOption('linked-list');
  await expect(page.getByText('Your edit is kept as a draft.')).toBeVisible();
  await expect(examples(page)).toHaveValue('linked-list');
  await button(page, 'Back to it').click();
  await holds(page, '// mine');
  await compiled(stale(page)).toBeHidden();

  await append(page, 'broken\n');
  await expect.poll(async () => (await addressed(page)).data).toMatch(/^broken\n/);
  await page.goBack();
  await expect(page.getByText('Your edit is kept as a draft.')).toBeVisible();
  await page.goForward();
  await holds(page, 'broken');
  await compiled(page.getByRole('alert')).toContainText('broken');

  await append(page, '// last words\n');
  await page.reload();
  await holds(page, '// last words');
  await compiled(page.getByRole('alert')).toContainText('main.cpp:2:1');

  const second = await context.newPage();
  await openCode({}, second);
  await expect(second.getByText('You have a draft')).toContainText('last words');
  await button(second, 'Back to it').click();
  await append(second, '// second tab\n');
  await append(page, '// first tab\n');
  await expect(examples(page)).toContainText('second tab');
  await expect(examples(second)).toContainText('first tab');
});

test('a program has several files, arguments and input, and its text stays text', async ({
  page,
  openCode,
}, { outputDir }) => {
  const main = `#include <stdio.h>
#include <lib/twice.h>
// <img src=x onerror=alert(1)>
int main(int argc, char** argv) {
  int class = 0;
  while (scanf("%d", &class) == 1)
    printf("<b>%s %d</b>\\n", argv[argc - 1], twice(class));
}
`;
  await openCode({ scene: 'colony', at: 'end' });
  await drop(page, { 'sums.c': main });
  await compiled(page.getByRole('alert')).toContainText("'lib/twice.h' file not found");

  const header = join(outputDir, 'lib/twice.h');
  mkdirSync(dirname(header), { recursive: true });
  writeFileSync(header, 'static int twice(int n) {\n  return n + n;\n}\n');
  await button(page, 'Add files').click();
  await page.getByLabel('A folder').setInputFiles(dirname(header));
  await page.getByLabel('Arguments').fill('"<i>a b</i>"');
  await page.getByLabel('Standard input').pressSequentially('1\n 20 300');
  await compiled(page.locator('.behind')).toHaveCount(0);
  await page.evaluate(() => window.cachewalk.seek('end'));
  const lines = [2, 40, 600].map((sum) => `<b><i>a b</i> ${sum}</b>`);
  await expect(output(page)).toHaveText(lines.join('\n'));
  await expect(editor(page)).toContainText('<img src=x');
  await expect(page.locator('main').locator('b, img')).toHaveCount(0);

  await lineNumber(page, 7).click();
  await button(page, 'Step back').click();
  await expect(button(page, 'lib/twice.h')).toHaveAttribute('aria-pressed', 'true');
  await expect(marked(page)).toHaveText('return n + n;');

  await button(page, 'Rename lib/twice.h').click();
  await page.getByLabel('Name', { exact: true }).fill('../twice.h');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('relative path');
  await page.getByLabel('Name', { exact: true }).fill('twice.h');
  await page.keyboard.press('Enter');
  await button(page, 'Remove twice.h').click();
  await expect(button(page, 'twice.h')).toHaveCount(0);
  await button(page, 'Undo').click();
  await expect
    .poll(async () => Object.keys(JSON.parse((await addressed(page)).files ?? '{}')))
    .toEqual(['twice.h']);

  await button(page, 'Compare').click();
  await page.getByLabel('What differs').selectOption('args');
  await page.getByLabel('Values', { exact: true }).fill('left\nright');
  await button(page, 'Run side by side').click();
  await compiled(page.locator('[data-pane=table]')).toContainText('right');
  await page.evaluate(() => window.cachewalk.seek('end'));
  await page.getByLabel('Variant for the editor').selectOption('args=right');
  await expect(output(page)).toContainText('<b>right 600</b>');
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('Cancel keeps what an endless loop ran, and its limit goes with the next edit', async ({
  page,
  openCode,
}) => {
  await openCode();
  await replaceText(page, 'unsigned turns;\nint main() {\n  for (;;)\n    ++turns;\n}\n');
  await button(page, 'Run').click();
  await compiled(page.locator('.notice', { hasText: 'Running…' })).toBeVisible();
  await button(page, 'Cancel').click();
  await expect(page.getByText(/Stopped at [\d,]+ million instructions/)).toBeVisible();
  const { state } = await snapshot(page);
  expect(state.status).toBe('limit');
  expect(state.globals.turns).toBeGreaterThan(1000);
  await expect.poll(async () => (await addressed(page)).params).toMatch(/limit=\d+/);
  await page.getByRole('slider', { name: 'Timeline' }).click();
  expect((await settled(page)).state.globals.turns / state.globals.turns).toBeCloseTo(0.5, 1);

  await typeAfter(page, '++turns', '\nreturn 0;');
  await compiled(page.locator('.notice', { hasText: 'Running…' })).toBeVisible();
  await replaceText(page, 'int main() {\n  return 7;\n}\n');
  await compiled(stale(page)).toBeHidden();
  await page.evaluate(() => window.cachewalk.seek('end'));
  expect((await snapshot(page)).state.exit).toBe(7);
  expect((await addressed(page)).params).toBeUndefined();
});

test('a pinned variable and a pinned node lead to the lines that wrote them', async ({
  page,
  openCode,
}) => {
  const data = `struct Node { int value; };
int main() {
  Node* node = new Node;
  int local = 111;
  node->value = 222;
  int other = local + node->value;
  delete node;
  return other;
}`;
  const scenario = { scene: 'program', data, at: '@6' };
  await openCode(scenario);
  for (const [value, line] of [
    ['111', 'int local'],
    ['222', 'node->value = 222'],
  ]) {
    await page.evaluate(() => window.cachewalk.seek('@6'));
    const canvas = paneOf(page, 'structure');
    const position = await placeOf(canvas, 'structure', scenario, ({ text }) =>
      text?.includes(value),
    );
    await canvas.click({ position });
    await button(page, 'Last write').click();
    await expect(marked(page)).toContainText(line);
    await button(page, 'Unpin').click();
  }
});

test('the picture, its caption and the step buttons are in view together', async ({
  page,
  openCode,
}) => {
  await openCode();
  for (const [width, height, colorScheme] of [
    [1440, 860, 'light'],
    [1280, 720, 'dark'],
    [360, 640, 'light'],
  ]) {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    const caption = page.locator('[data-pane=caption]');
    for (const part of [paneOf(page, 'structure'), caption, button(page, 'Step out')])
      await expect(part).toBeInViewport({ ratio: 0.99 });
    const [words, transport] = [
      await caption.boundingBox(),
      await page.locator('.console').boundingBox(),
    ];
    expect(words.y + words.height).toBeLessThanOrEqual(transport.y);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await button(page, 'Settings').click();
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Settings').click();
  }
  const { source } = await snapshot(page);
  await expect(page.locator('.running-line')).toHaveText(
    `${source.line} ${await marked(page).textContent()}`,
  );

  await page.setViewportSize({ width: 1280, height: 720 });
  await examples(page).selectOption('matrix-multiply');
  await expect(page.getByRole('cell', { name: '4,160' }).first()).toBeVisible();
  await expect(page.locator('[data-pane=caption]')).toBeInViewport({ ratio: 0.99 });
});

test('Tab passes through the editor, and indents once one is typing', async ({
  page,
  openCode,
}) => {
  await openCode();
  await button(page, 'Run').focus();
  await page.keyboard.press('Tab');
  await expect(editor(page)).toBeFocused();
  await page.keyboard.press('Tab');
  await expect(button(page, 'Input')).toBeFocused();
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.type('// x');
  await page.keyboard.press('Tab');
  await expect.poll(async () => (await addressed(page)).data).toMatch(/^ {2}\/\/ x/);
  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  await expect(button(page, 'Input')).toBeFocused();
});

test('directions fold in the editor, open at the caret, and show a mistake at its line', async ({
  page,
  openCode,
}) => {
  test.slow();
  await openCode();
  await examples(page).selectOption('binary-heap');
  const direction = 'goes into the first free place';
  const folded = page.locator(`.directions[title*="${direction}"]`);
  await folded.click();
  await expect(folded).toHaveCount(0);
  await typeAfter(page, direction, ' {sise}');
  await button(page, 'Run').click();
  await compiled(page.getByText(/there is no variable "sise"/).first()).toBeVisible();
  await page.locator('.cm-line', { hasText: 'int i = size++' }).click();
  await expect(page.locator('.cm-line.error-line')).toContainText('{sise}');

  await typeAfter(page, direction, '');
  // The line wraps, and the first End stops there.
  await page.keyboard.press('End');
  for (const _ of 'ise}') await page.keyboard.press('Backspace');
  await page.keyboard.type('ize} so far.');
  await button(page, 'Run').click();
  await compiled(page.locator('.cm-line.error-line')).toHaveCount(0);
  await compiled(stale(page)).toBeHidden();
  await page.evaluate(() => window.cachewalk.ready.then(() => window.cachewalk.seek('push:2')));
  expect((await snapshot(page)).caption).toBe(`30 ${direction}. 2 so far.`);
});
