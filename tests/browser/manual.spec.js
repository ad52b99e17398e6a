// Follows each page of the manual in an empty folder beside the installed package, as a reader would.
// docs/contributing/writing-docs.md says what a page has to do for that.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { serveFolder } from '../../web/node/server.ts';
import {
  anchorsOf,
  blocksOf,
  codeSpansOf,
  isForContributors,
  linksOf,
  PAGES,
} from '../node/manual.js';
import { env, installPackage, writeIn } from './installed.js';
import { expect, test } from './support.js';

/** A project that has the package already, which saves time while you work on one page. */
const given = process.env.CACHEWALK_INSTALLED;
let project;

test.beforeAll(() => {
  test.setTimeout(400_000);
  project = given ?? installPackage();
});

test.afterAll(() => given || rmSync(project, { recursive: true }));

test('every link leads to a page, a heading or a picture in the package', () => {
  const installed = join(project, 'node_modules/cachewalk');
  const broken = PAGES.flatMap((page) =>
    linksOf(join(installed, page))
      .filter((link) => !/^https?:/.test(link))
      .filter((link) => {
        const [path, anchor] = link.split('#');
        const target = join(installed, path ? join(dirname(page), path) : page);
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

/** A server never ends by itself. It has worked if its address gives the page. */
async function serving(commands, cwd) {
  const shell = spawn('sh', ['-ec', commands], { cwd, env, detached: true });
  let printed = '';
  for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (text) => (printed += text));
  try {
    await expect.poll(() => printed, { timeout: 120_000 }).toMatch(/http:\S+\s/);
    expect(await (await fetch(/http:\S+/.exec(printed)[0])).text()).toContain('Cachewalk');
  } finally {
    if (shell.exitCode === null) {
      process.kill(-shell.pid);
      await once(shell, 'exit');
    }
  }
  return printed;
}

function running(block, cwd) {
  // These are for a checkout, or have been done already.
  const commands = block.replace(/^npm (start|test|run|pack|install)\b.*/gm, '');
  if (/cachewalk serve/.test(commands)) return serving(commands, cwd);
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', commands], {
    ...{ cwd, env, encoding: 'utf8' },
    maxBuffer: 1 << 28,
  });
  expect(status, `${block}\n${stdout.slice(-2000)}\n${stderr}`).toBe(
    Number(/# exits with (\d)/.exec(block)?.[1] ?? 0),
  );
  return stdout + stderr;
}

/** Its lines are there in that order, whatever the spaces. An ellipsis stands for anything. */
function expectPrinted(printed, shown) {
  let rest = printed.replace(/\s+/g, '');
  for (const piece of shown.split(/[\n…]/)) {
    const bare = piece.replace(/\s+/g, '');
    const at = rest.indexOf(bare);
    expect(at, `"${piece}" should be in:\n${printed.slice(0, 4000)}`).not.toBe(-1);
    rest = rest.slice(at + bare.length);
  }
}

const ELEMENTS = 'cachewalk-figure, cachewalk-lesson';
const HEAD = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
  <script type="module" src="/cachewalk/cachewalk.js"></script>`;

async function expectOpening(page, url) {
  await page.goto(url);
  for (const element of await page.locator(ELEMENTS).all()) {
    await element.scrollIntoViewIfNeeded();
    expect(
      (await element.evaluate((each) => each.ready.then(() => each.snapshot()))).scene,
    ).toMatch(/^[a-z-]+$/);
  }
}

for (const name of PAGES.filter((page) => !isForContributors(page))) {
  const blocks = blocksOf(name);
  const examples = blocks.filter(
    ({ language, code }) => language === 'html' && /<cachewalk-/.test(code),
  );
  const addresses = codeSpansOf(name).filter((span) => /^(index|embed)\.html#[^\s…]+$/.test(span));
  if (!blocks.some(({ language }) => language === 'sh') && !examples.length && !addresses.length)
    continue;

  test(`a reader can follow ${name}`, async ({ page }) => {
    test.setTimeout(400_000);
    const folder = mkdtempSync(join(project, 'page-'));
    symlinkSync(join(project, 'node_modules'), join(folder, 'node_modules'));
    writeIn(folder, 'package.json', readFileSync(join(project, 'package.json')));
    let printed = '';
    for (const { language, code, file } of blocks) {
      if (file) writeIn(folder, file, code);
      else if (language === 'sh') printed = await running(code, folder);
      else if (language === 'output') expectPrinted(printed, code);
    }
    if (examples.length + addresses.length === 0) return;

    if (!existsSync(join(folder, 'public/cachewalk')))
      running('node_modules/.bin/cachewalk copy public/cachewalk', folder);
    const site = await serveFolder(join(folder, 'public'));
    try {
      for (const [index, { code }] of examples.entries()) {
        writeIn(folder, `public/example-${index}.html`, HEAD + code);
        await test.step(code, () => expectOpening(page, `${site.url}example-${index}.html`));
      }
      for (const address of addresses) {
        await page.goto('about:blank');
        await test.step(address, async () => {
          await expectOpening(page, `${site.url}cachewalk/${address}`);
          await page.evaluate(() => window.cachewalk?.ready.then(() => {}));
          await expect(page.getByRole('alert')).toHaveCount(0);
        });
      }
    } finally {
      await page.goto('about:blank');
      await site.close();
    }
  });
}
