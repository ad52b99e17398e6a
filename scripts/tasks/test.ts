// npm test [-- native|node|browser|SCENE…]: sets up, builds what those tests need, and runs them.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { unknownWord } from '../../web/engine/errors.ts';
import { buildNative, buildWasm } from '../building/cmake.ts';
import { folderOf, sceneIds, wasmTargetsOf } from '../building/scenes.ts';
import { root, run, SetupError, say, which } from '../shell.ts';
import { clangTools, program } from '../toolchain/conda.ts';
import { testTools } from '../toolchain/test-tools.ts';
import build from './build.ts';
import wasm from './wasm.ts';

const JOBS = `${availableParallelism()}`;

let built: Promise<void> | undefined;

function buildOnce(): Promise<void> {
  built ??= build();
  return built;
}

function testFiles(folder: string, pattern: RegExp): string[] {
  return readdirSync(join(root, 'tests', folder), { recursive: true, encoding: 'utf8' })
    .map((path) => basename(path))
    .filter((name) => pattern.test(name));
}

async function runNative(pattern: string): Promise<void> {
  const ctest = join(dirname(await program('cmake', '')), 'ctest');
  const options = ['--output-on-failure', '--no-tests=error', '-j', JOBS, '-R', pattern];
  await run(ctest, ['--test-dir', 'build/native', ...options], { stdout: true });
}

async function runNode(files: string[], scenes?: string): Promise<void> {
  const clang = await clangTools().then(
    (folder) => join(folder, 'clang'),
    () => which('clang'),
  );
  const env = { CACHEWALK_CLANG: clang, ...process.env, ...(scenes && { SCENES: scenes }) };
  const options = ['--import', 'tsx', '--test', '--test-reporter=spec'];
  const paths = files.map((name) => `tests/node/${name}`);
  await run(process.execPath, [...options, `--test-concurrency=${JOBS}`, ...paths], {
    env,
    stdout: true,
  });
}

const SUITES: Record<string, () => Promise<void>> = {
  async native() {
    await buildNative(['native-tests']);
    await runNative('.');
  },
  async node() {
    await buildOnce();
    await buildWasm(['example-scene']);
    await buildNative(['twins']);
    await runNode(testFiles('node', /\.test\.js$/));
  },
  async browser() {
    await buildOnce();
    await run(join(root, 'node_modules/.bin/playwright'), ['test'], { stdout: true });
  },
};

/** The native and Node tests that bear the scene's name, and those that every scene has to pass. */
async function testScene(scene: string): Promise<void> {
  const programs = testFiles('native', new RegExp(`^${folderOf(scene)}_.*test\\.cpp$`)).map(
    (name) => basename(name, '.cpp'),
  );
  await Promise.all([wasm(wasmTargetsOf(scene)), buildNative([`play-${scene}`, ...programs])]);
  if (programs.length > 0) await runNative(`^(${programs.join('|')})$`);
  const own = testFiles('node', new RegExp(`^${scene}(-.*)?\\.test\\.js$`));
  await runNode(['all-scenes.test.js', ...own], scene);
}

export default async function test(args: string[]): Promise<void> {
  const names = args.length > 0 ? args : Object.keys(SUITES);
  const known = [...Object.keys(SUITES), ...sceneIds()];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new SetupError(unknownWord('suite or scene', unknown, known).message);
  await testTools();
  // The shell has no window of its own to draw, so the same tests take less time in it.
  const shell = which('chromium-headless-shell');
  if (shell) process.env.CACHEWALK_CHROMIUM ??= shell;
  const failed: string[] = [];
  for (const name of names) {
    say(`Running the ${name} tests`);
    await (SUITES[name]?.() ?? testScene(name)).catch((error: unknown) => {
      if (!(error instanceof SetupError)) throw error;
      failed.push(name);
      say(error.message);
    });
  }
  if (failed.length > 0) throw new SetupError(`These failed: ${failed.join(', ')}.`);
  say(`All passed: ${names.join(', ')}`);
}
