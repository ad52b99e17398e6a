// Finds or installs Emscripten, by the first route that works: an emcc on the PATH, conda-forge's,
// or the emsdk.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { capture, need, run, SetupError, say, which } from '../shell.ts';
import { condaClient, condaPrefix } from './conda.ts';
import { isStored, stored } from './store.ts';

const VERSION = '4.0.9';
const [CONDA, EMSDK] = [`emscripten-${VERSION}`, `emsdk-${VERSION}`];

export const TOOLCHAIN_FILE = 'cmake/Modules/Platform/Emscripten.cmake';

export interface Emscripten {
  /** The folder that holds emcc. */
  home: string;
  /** For the compiler's processes only: a conda prefix has its own node and python. */
  env: NodeJS.ProcessEnv;
}

/** Fails unless it is whole, runs on this machine and is recent enough. */
function versionOf({ home, env }: Emscripten): string {
  if (!existsSync(join(home, TOOLCHAIN_FILE)))
    throw new SetupError(`${home} lacks ${TOOLCHAIN_FILE}.`);
  const version = capture(join(home, 'emcc'), ['-dumpversion'], env)?.trim();
  if (!version) throw new SetupError(`${join(home, 'emcc')} does not run.`);
  if (Number.parseInt(version, 10) >= 4) return version;
  throw new SetupError(`Its version is ${version}, and 4 or later is needed.`);
}

/** Homebrew's emcc is a script that names a Python, and runs the real one in ../libexec. */
function behind(emcc: string): Emscripten {
  const folder = dirname(emcc);
  const isTree = (path: string): boolean => existsSync(join(path, TOOLCHAIN_FILE));
  if (isTree(folder)) return { home: folder, env: process.env };
  const told = capture(join(folder, 'em-config'), ['EMSCRIPTEN_ROOT'])?.trim();
  const home = [join(folder, '../libexec'), ...(told ? [told] : [])].find(isTree) ?? folder;
  // CMake calls the real one, which would otherwise get the system's Python, too old on a Mac.
  const settings = readFileSync(emcc, 'utf8').matchAll(
    /\b(\w*PYTHON|EM_\w+)=(["']?)([^"'$\s]+)\2\s/g,
  );
  const own = Object.fromEntries([...settings].map(([, name, , value]) => [name, value]));
  return { home, env: { ...process.env, ...own } };
}

async function fromPath(): Promise<Emscripten> {
  const found = behind(realpathSync(need('emcc', '')));
  // A version says nothing of the linker and optimiser beside it, so each emcc is tried once.
  const id = createHash('sha256').update(found.home + versionOf(found));
  const trial = `emcc-trial-${id.digest('hex').slice(0, 12)}`;
  await stored(trial, `a trial of the emcc in ${found.home}`, async (cwd) => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'trial.c'), 'int main(void) { return 0; }\n');
    const args = ['-Os', '-Wno-version-check', 'trial.c', '-o', 'trial.wasm'];
    await run(join(found.home, 'emcc'), args, { cwd, env: found.env, quiet: true });
  });
  return found;
}

async function fromConda(): Promise<Emscripten> {
  if (!isStored(CONDA) && !condaClient())
    throw new SetupError('None of micromamba, mamba and conda is on the PATH.');
  if (process.platform === 'linux' && process.arch !== 'x64')
    throw new SetupError(`It has no Emscripten ${VERSION} for Linux on ${process.arch}.`);
  const prefix = await condaPrefix(CONDA, [`emscripten=${VERSION}`]);
  // The package pins Binaryen 117, with which every optimised link fails.
  const binaryen = await condaPrefix('binaryen-121', ['binaryen=121']);
  const emcc = join(prefix, 'bin', 'emcc');
  const found = {
    home: dirname(existsSync(emcc) ? realpathSync(emcc) : emcc),
    env: {
      ...process.env,
      PATH: [join(prefix, 'bin'), process.env.PATH].join(delimiter),
      EM_BINARYEN_ROOT: binaryen,
    },
  };
  versionOf(found);
  return found;
}

async function fromEmsdk(): Promise<Emscripten> {
  const sdk = await stored(EMSDK, `Emscripten ${VERSION} (emsdk)`, async (folder) => {
    const advice = 'Install git and Python 3.';
    const git = need('git', advice);
    need('python3', advice);
    const repository = 'https://github.com/emscripten-core/emsdk.git';
    await run(git, ['clone', '--depth', '1', '--branch', VERSION, repository, folder]);
    await run(join(folder, 'emsdk'), ['install', VERSION]);
    await run(join(folder, 'emsdk'), ['activate', VERSION], { quiet: true });
  });
  const env = { ...process.env, EM_CONFIG: join(sdk, '.emscripten') };
  const found = { home: join(sdk, 'upstream', 'emscripten'), env };
  versionOf(found);
  return found;
}

async function firstThatWorks(): Promise<Emscripten> {
  const downloads: [string, () => Promise<Emscripten>][] = [
    ['conda-forge', fromConda],
    ['The emsdk', fromEmsdk],
  ];
  // If the emsdk was needed once, conda is not tried first again.
  if (isStored(EMSDK)) downloads.reverse();
  const routes: typeof downloads = which('emcc') ? [['The emcc on the PATH', fromPath]] : [];
  const failures: string[] = [];
  for (const [name, route] of [...routes, ...downloads]) {
    try {
      const found = await route();
      for (const failure of failures) say(`Passed over. ${failure}`);
      return found;
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      failures.push(`${name}: ${error.message}`);
    }
  }
  const reasons = failures.map((failure) => `\n- ${failure}`).join('');
  throw new SetupError(
    `Cachewalk needs Emscripten 4 or later, and no route to it worked.${reasons}`,
  );
}

let chosen: Promise<Emscripten> | undefined;

export function emscripten(): Promise<Emscripten> {
  chosen ??= firstThatWorks();
  return chosen;
}
