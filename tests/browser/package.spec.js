// The packed package, installed outside the checkout, and used by the snippets in the docs.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, createServer } from 'vite';
import { which } from '../../scripts/shell.ts';
import { serveFolder } from '../../web/node/server.ts';
import { snippets } from '../node/manual.js';
import { env, installPackage, writeIn } from './installed.js';
import { expect, expectPainted, figureSnapshot, paneOf, test } from './support.js';

let project;

const inProject = (program, ...args) =>
  execFileSync(program, args, { cwd: project, env, encoding: 'utf8', stdio: 'pipe' });
const cachewalk = (...args) => inProject('node_modules/.bin/cachewalk', ...args);
const write = (path, text) => writeIn(project, path, text);

async function showing(page, url) {
  await page.goto(url);
  await expectPainted(paneOf(page, 'structure'));
  return figureSnapshot(page.locator('cachewalk-figure'));
}

const PAGE = '<!doctype html><title>A post</title><link rel="icon" href="data:,">';

test.beforeAll(() => {
  test.setTimeout(400_000);
  project = installPackage();
});

test.afterAll(() => rmSync(project, { recursive: true }));

test('the Node API runs, has types, and the element can be imported on a server', () => {
  write(
    'check.mjs',
    `${snippets('checks', 'js')[0]}
    await import('cachewalk/element');
    await import('cachewalk/dist/cachewalk.js');
    console.log(String(state.size));`,
  );
  expect(inProject('node', 'check.mjs')).toBe('2\n');

  write(
    'typed.ts',
    `import { run } from 'cachewalk';
    import 'cachewalk/element';
    export const steps: number = (await run({ scene: 'kahn' })).steps;
    await document.querySelector('cachewalk-figure')?.seek('end');
    // @ts-expect-error: a scenario needs a scene
    await run({});`,
  );
  const options = [
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--skipLibCheck',
  ];
  expect(inProject(resolve('node_modules/.bin/tsc'), ...options, 'typed.ts')).toBe('');
});

// manual.spec.js follows both pages as they stand. This is what following them does not show.
test("an author's check fails when its claim is wrong", () => {
  cachewalk('copy', 'public/cachewalk');
  write('public/post.html', snippets('checks', 'html')[0]);
  const check = snippets('checks', 'js').find((code) => code.includes('cachewalk/playwright'));
  write('post.spec.mjs', check.replace("'slots[2].key': 9", "'slots[2].key': 8"));
  expect(() => inProject('node_modules/.bin/playwright', 'test', 'post.spec')).toThrow(
    expect.objectContaining({
      stdout: expect.stringContaining('but it has {"size": 2, "slots[2].key": 9}'),
    }),
  );
});

test("an author's program is published with no compiler, and its check follows the slider", () => {
  test.setTimeout(400_000);
  write('search.cpp', snippets('publishing', 'cpp')[0]);
  write('public/post.html', snippets('publishing', 'html')[0]);
  const compiling = snippets('publishing', 'sh').find((code) => code.includes('cachewalk compile'));
  inProject('sh', '-ec', compiling);
  expect(existsSync(join(project, 'public/cachewalk/compiler'))).toBe(false);
  write('search.spec.mjs', snippets('publishing', 'js')[0].replace("fill('90')", "fill('91')"));
  expect(() => inProject('node_modules/.bin/playwright', 'test', 'search.spec')).toThrow(
    expect.objectContaining({ stdout: expect.stringContaining('but it has {"exit": 90}') }),
  );
});

test('the compiler comes as a dependency, and serve and copy --compiler offer it', async ({
  page,
}) => {
  test.setTimeout(180_000);
  const large = (folder) => readdirSync(join(project, folder)).filter((name) => /gz$/.test(name));
  expect(large('node_modules/cachewalk/dist/compiler')).toEqual([]);
  write('six.cpp', 'int main() { return 6; }');
  expect(JSON.parse(cachewalk('run', 'program', '--data', 'six.cpp')).state.exit).toBe(6);

  cachewalk('copy', 'site');
  expect(existsSync(join(project, 'site/compiler'))).toBe(false);
  cachewalk('copy', 'site', '--compiler');
  expect(large('site/compiler')).toHaveLength(2);
  const notices = readFileSync(join(project, 'site/compiler/THIRD-PARTY-NOTICES.md'), 'utf8');
  expect(notices).toMatch(/browser_wasi_shim.*LLVM Exceptions.*musl/s);

  const site = await serveFolder(join(project, 'site'));
  const lab = spawn('node_modules/.bin/cachewalk', ['serve', '--port', '0'], { cwd: project, env });
  try {
    const [served] = /http:\S+/.exec(await once(lab.stdout, 'data'));
    for (const url of [site.url, served]) {
      await page.goto(`${url}embed.html#scene=program&data=int+main()+{+return+7;+}`);
      expect((await figureSnapshot(page.locator('cachewalk-figure'))).state.exit).toBe(7);
    }
  } finally {
    lab.kill();
    await site.close();
  }
});

test('the element works through a Vite import, built and in development', async ({ page }) => {
  write(
    'index.html',
    `${PAGE}<script type="module">import 'cachewalk/element';</script>
    <cachewalk-figure scene="kahn" data="digraph { a -> b }"></cachewalk-figure>`,
  );
  const config = { root: project, configFile: false, publicDir: false, logLevel: 'silent' };
  await build({ ...config, base: './' });
  const built = await serveFolder(join(project, 'dist'));
  expect((await showing(page, built.url)).state.order).toEqual(['a', 'b']);
  await built.close();

  const development = await (
    await createServer({ ...config, server: { host: '127.0.0.1', port: 0 } })
  ).listen();
  try {
    expect((await showing(page, development.resolvedUrls.local[0])).state.order).toEqual([
      'a',
      'b',
    ]);
  } finally {
    await page.goto('about:blank');
    await development.close();
  }
});

test('the Hugo shortcode works under a sub-path', async ({ page }) => {
  test.skip(!which('hugo') && !process.env.CI, 'install hugo');
  write(
    'hugo/config.toml',
    'baseURL = "http://127.0.0.1/blog/"\ndisableKinds = ["taxonomy", "term"]',
  );
  write('hugo/layouts/shortcodes/cachewalk.html', snippets('embedding', 'go-html-template')[0]);
  write('hugo/layouts/_default/single.html', `${PAGE}{{ .Content }}`);
  write('hugo/content/post.md', `---\ntitle: A post\n---\n\n${snippets('embedding', 'md')[0]}`);
  cachewalk('copy', 'hugo/static/cachewalk');
  inProject('hugo', '--source', 'hugo', '--destination', join(project, 'served/blog'));
  const server = await serveFolder(join(project, 'served'));
  expect((await showing(page, `${server.url}blog/post/`)).state.size).toBe(3);
  await server.close();
});
