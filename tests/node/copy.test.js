// `cachewalk copy`, on small stand-ins for the package and the site.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { copyFiles, hasCompiler } from '../../web/cli/copy.ts';
import { Options } from '../../web/cli/options.ts';

const root = fs.mkdtempSync(join(tmpdir(), 'cachewalk-'));
after(() => fs.rmSync(root, { recursive: true }));

function folderWith(files, folder = fs.mkdtempSync(join(root, 'folder-'))) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  }
  return folder;
}

function contents(folder) {
  const entries = fs.readdirSync(folder, { recursive: true }).map((name) => {
    const path = join(folder, name);
    return [name, fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8') : 'folder'];
  });
  return Object.fromEntries(entries);
}

const NAMES = ['LICENSE', 'cachewalk.js', 'index.html', 'scenes.json', 'wasm/kahn.wasm'];
const release = (version) =>
  folderWith(Object.fromEntries([...NAMES, 'node/cli.js'].map((name) => [name, name + version])));

function assertHolds(site, version) {
  const found = contents(site);
  for (const name of NAMES) assert.equal(found[name], name + version);
  assert.deepEqual(
    Object.keys(found).filter((name) => /^node|\.cachewalk-/.test(name)),
    [],
  );
}

function assertRefused(site, force, pattern) {
  const before = contents(site);
  assert.throws(() => copyFiles(release(3), site, force), pattern);
  assert.deepEqual(contents(site), before);
}

test("a site's own files are replaced only with --force", () => {
  const site = folderWith({ 'index.html': 'mine', LICENSE: 'mine', wasm: 'mine', 'a.txt': 'mine' });
  assertRefused(site, false, /: LICENSE, index\.html, wasm\. Nothing was copied.*--force/);
  copyFiles(release(2), site, true);
  assertHolds(site, 2);
  assert.equal(contents(site)['a.txt'], 'mine');
});

test('an earlier copy is updated, unless one of its files has been changed', () => {
  const site = join(folderWith({}), 'public/cachewalk');
  copyFiles(release(1), site, false);
  copyFiles(release(2), site, false);
  assertHolds(site, 2);
  assertRefused(folderWith({ 'index.html': 'mine' }, site), false, /since: index\.html\./);
});

test("a copy by version 1.0.0 is updated, but not a page or licence of the site's beside it", () => {
  const page = fs.readFileSync('tests/fixtures/index-1.0.0.txt', 'utf8');
  const old = {
    'index.html': page.replace(/index-[\w-]{8}\.js/, 'index-An0ther_.js'),
    LICENSE: fs.readFileSync('LICENSE', 'utf8'),
    'cachewalk.js':
      'import{a as e}from"./assets/attributes-DrJeBzOe.js";define(`cachewalk-figure`)',
    'scenes.json': '[{"id":"particles","title":"Particles","lesson":""}]',
    'wasm/kahn.wasm': 'old',
  };
  const site = folderWith(old);
  copyFiles(release(2), site, false);
  assertHolds(site, 2);
  const own = {
    'index.html': page.replace('<body>', '<body><h1>My blog</h1>'),
    LICENSE: old.LICENSE.replace('The Cachewalk authors', 'Ada'),
    'scenes.json': '[]',
  };
  assertRefused(folderWith({ ...old, ...own }), false, /: LICENSE, index\.html, scenes\.json\./);
  assertRefused(folderWith({ 'wasm/kahn.wasm': 'mine' }), false, /: wasm\/kahn\.wasm\./);
});

test('a folder in the way of a file, or a file for a site, is refused even with --force', () => {
  const site = folderWith({ 'scenes.json/mine.txt': 'mine' });
  assertRefused(site, true, /scenes\.json: it is a folder/);
  const file = join(site, 'scenes.json/mine.txt');
  assert.throws(() => copyFiles(release(2), file, true), /it is not a folder/);
});

test('a failure at any point leaves the site as it was', (t) => {
  const source = release(2);
  for (const [call, count] of [
    ['writeFileSync', 6],
    ['renameSync', 9],
  ]) {
    for (let failing = 0; failing < count; failing++) {
      const site = folderWith({ 'index.html': 'mine', LICENSE: 'mine', wasm: 'mine' });
      const before = contents(site);
      const { mock } = t.mock.method(fs, call);
      mock.mockImplementationOnce(() => assert.fail('the disk is full'), failing);
      syncBuiltinESMExports();
      assert.throws(() => copyFiles(source, site, true), /disk is full\. Nothing was copied/);
      mock.restore();
      syncBuiltinESMExports();
      assert.deepEqual(contents(site), before);
    }
  }
});

test('the compiler goes along only when it is given', () => {
  const source = folderWith({ 'compiler/worker.js': 'worker', 'compiler/old.gz': '' }, release(1));
  const site = folderWith({});
  const compiler = () => Object.entries(contents(site)).filter(([name]) => /^compiler./.test(name));
  copyFiles(source, site, false);
  assert.deepEqual([compiler(), hasCompiler(site)], [[], false]);
  copyFiles(source, site, false, [['compiler/llvm.gz', Buffer.from('llvm')]]);
  assert.deepEqual(Object.fromEntries(compiler()), {
    'compiler/llvm.gz': 'llvm',
    'compiler/worker.js': 'worker',
  });
  assert.equal(hasCompiler(site), true);
});

test('--force takes no value', () => {
  const parse = (...args) => new Options(args, ['force'], ['force']);
  assert.equal(parse('--force', 'site').only('a folder'), 'site');
  assert.throws(() => parse('--force=no', 'site'), /--force takes no value/);
});
