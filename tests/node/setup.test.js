// Set-up, against mock layouts of other machines. Their PATH holds only the mocks.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { which } from '../../scripts/shell.ts';
import { TOOLCHAIN_FILE } from '../../scripts/toolchain/emscripten.ts';

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'cachewalk-')));
after(() => fs.rmSync(root, { recursive: true }));

/** Node's options, to make it look like another's. */
function posingAs({ node = process.versions.node, platform = 'linux' }) {
  const set = (object, key, value) =>
    `Object.defineProperty(${object}, '${key}', { value: '${value}' });`;
  const code = set('process', 'platform', platform) + set('process.versions', 'node', node);
  return ['--import', `data:text/javascript,${encodeURIComponent(code)}`];
}

class Machine {
  folder = fs.mkdtempSync(join(root, 'machine-'));

  path = (name) => join(this.folder, name);

  script(name, text) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
    return this;
  }

  tree(name, { version = '4.0.9', first = '', links = true } = {}) {
    const answer = `[ "$1" = -dumpversion ] && echo ${version} && exit 0`;
    const link = links ? 'exit 0' : 'echo wasm-opt failed; exit 1';
    return this.script(`${name}/emcc`, [first, answer, link].join('\n')).script(
      `${name}/${TOOLCHAIN_FILE}`,
      '',
    );
  }

  link(name, target) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.symlinkSync(this.path(target), this.path(name));
    return this;
  }

  conda({ solves = true, first } = {}) {
    this.tree('package/bin', { first });
    const create = solves ? `${which('cp')} -R ${this.path('package')} "$5"` : 'exit 1';
    return this.script('bin/micromamba', `echo >> ${this.path('conda.log')}\n${create}`);
  }

  emsdk() {
    this.tree('clone/upstream/emscripten').script('clone/emsdk', '').script('bin/python3', '');
    return this.script('bin/git', `${which('cp')} -R ${this.path('clone')} "$7"`);
  }

  /** The home that set-up chooses, from the machine's own folder on; and what it says. */
  setUp({ platform = 'linux', arch = 'x64' } = {}) {
    const program = `
      const { emscripten } = await import('./scripts/toolchain/emscripten.ts');
      Object.defineProperties(process, { platform: { value: '${platform}' }, arch: { value: '${arch}' } });
      await emscripten().then(({ home }) => console.log(home), (error) => console.error(error.message));`;
    const { stdout, stderr } = spawnSync(
      process.execPath,
      ['--import', 'tsx', '--input-type=module', '-e', program],
      { env: { PATH: this.path('bin'), CACHEWALK_CACHE: this.path('store') }, encoding: 'utf8' },
    );
    return { home: stdout.trim().replace(`${this.folder}/`, ''), said: stderr };
  }
}

const FROM_CONDA = 'store/emscripten-4.0.9/bin';
const FROM_EMSDK = 'store/emsdk-4.0.9/upstream/emscripten';

test("Homebrew's wrapper leads to its tree in libexec, and to its Python", () => {
  for (const variable of ['PYTHON', 'EMSDK_PYTHON']) {
    const keg = 'Cellar/emscripten/6.0.2';
    const mac = new Machine();
    const python = '/opt/homebrew/opt/python@3.13/bin/python3.13';
    const first = `[ "$${variable}" = ${python} ] || exit 1`;
    mac.tree(`${keg}/libexec`, { version: '6.0.2', first });
    mac.script(
      `${keg}/bin/emcc`,
      `${variable}="${python}" exec "${mac.path(keg)}/libexec/emcc"  "$@"`,
    );
    mac.link('bin/emcc', `${keg}/bin/emcc`);
    assert.equal(mac.setUp({ platform: 'darwin', arch: 'arm64' }).home, `${keg}/libexec`);
  }
});

test('an emcc is found in its tree, or through the em-config beside its wrapper', () => {
  assert.equal(new Machine().tree('sdk').link('bin/emcc', 'sdk/emcc').setUp().home, 'sdk');
  const wrapped = new Machine().tree('share/emscripten').script('bin/emcc', '');
  wrapped.script('bin/em-config', `echo ${wrapped.path('share/emscripten')}`);
  assert.equal(wrapped.setUp().home, 'share/emscripten');
});

test('an emcc that is old, has no tree or cannot link is passed over, with the reason', () => {
  for (const [machine, reason] of [
    [new Machine().tree('bin', { version: '3.1.6' }), /version is 3\.1\.6/],
    [new Machine().script('bin/emcc', 'echo 4.0.9'), /lacks cmake/],
    [new Machine().tree('bin', { links: false }), /wasm-opt failed/],
  ]) {
    const { home, said } = machine.conda().setUp();
    assert.equal(home, FROM_CONDA, said);
    assert.match(said, reason);
  }
});

test('the emsdk takes over where conda cannot work, and conda is not asked again', () => {
  const arm = new Machine().conda().emsdk();
  assert.equal(arm.setUp({ arch: 'arm64' }).home, FROM_EMSDK);
  assert.ok(!fs.existsSync(arm.path('conda.log')));
  assert.equal(new Machine().conda({ first: 'exit 126' }).emsdk().setUp().home, FROM_EMSDK);
  const unsolved = new Machine().conda({ solves: false }).emsdk();
  assert.deepEqual([unsolved.setUp().home, unsolved.setUp().home], [FROM_EMSDK, FROM_EMSDK]);
  assert.equal(fs.readFileSync(unsolved.path('conda.log'), 'utf8'), '\n');
});

test('if no route works, the message says why for each', () => {
  const { home, said } = new Machine().tree('bin', { version: '3.1.6' }).setUp();
  assert.equal(home, '');
  assert.match(
    said,
    /PATH: Its version is 3\.1\.6.*\n- conda-forge: None of.*\n- The emsdk: .*git/,
  );
});

/** What run.mjs says in a checkout without packages, on a machine without npm. */
function start(pose) {
  const { folder, path } = new Machine().script('package-lock.json', '');
  fs.cpSync('scripts/run.mjs', path('scripts/run.mjs'));
  const { status, stderr } = spawnSync(
    process.execPath,
    [...posingAs(pose), 'scripts/run.mjs', 'build'],
    { cwd: folder, env: { PATH: path('bin') }, encoding: 'utf8' },
  );
  assert.equal(status, 1);
  return stderr;
}

test("Node's version must be one that Vite takes, and every place says the same", () => {
  const engines = (path) => JSON.parse(fs.readFileSync(path, 'utf8')).engines.node;
  assert.equal(engines('package.json'), engines('node_modules/vite/package.json'));
  const wording = 'Node.js 20.19 or a later 20, or 22.12 or later';
  assert.ok(fs.readFileSync('README.md', 'utf8').includes(wording));
  for (const node of ['18.20.0', '20.18.3', '21.7.3', '22.11.0'])
    assert.ok(start({ node }).includes(`${wording}, and this is ${node}`), node);
  for (const node of ['20.19.0', '22.12.0', '23.0.0', '24.1.0'])
    assert.match(start({ node }), /npm could not be run/);
});

test('native Windows is told to use WSL', () => {
  assert.match(start({ platform: 'win32' }), /WSL/);
});

test('every module with a script of its own is linked to accept wasmBinary', () => {
  const rules = fs.readFileSync('build/wasm/build.ninja', 'utf8').split('\n\n');
  const links = rules.filter((rule) => /^build \S+\.m?js: CXX_EXECUTABLE/m.test(rule));
  assert.ok(links.length > 1);
  for (const rule of links) assert.match(rule, /-sINCOMING_MODULE_JS_API=\S*\bwasmBinary\b/);
});

test("the recording manual's include folder is in the package", () => {
  const [, folder] = /-I node_modules\/cachewalk\/(\S+)/.exec(
    fs.readFileSync('docs/recording.md', 'utf8'),
  );
  const { files } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  assert.ok(files.includes(folder.split('/')[0]));
  assert.ok(fs.existsSync(resolve(folder, 'cachewalk.hpp')));
});
