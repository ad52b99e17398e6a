// The two CMake trees: build/wasm for the product, build/native for tests and benchmarks.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type RunOptions, root, run, which } from '../shell.ts';
import { program } from '../toolchain/conda.ts';
import { emscripten, TOOLCHAIN_FILE } from '../toolchain/emscripten.ts';
import { inspectorSources } from '../toolchain/inspector-sources.ts';
import { libdwarfSource } from '../toolchain/libdwarf.ts';
import { googleTestPrefix } from '../toolchain/test-tools.ts';

async function build(
  tree: string,
  options: string[],
  targets: string[],
  { env = process.env, quiet = false }: RunOptions,
): Promise<void> {
  const cmake = await program('cmake', 'Install CMake 3.20 or later.');
  const ninja = await program('ninja', 'Install it; the package is often called ninja-build.');
  const folder = join(root, 'build', tree);
  const args = ['-S', root, '-B', folder, '-GNinja', `-DCMAKE_MAKE_PROGRAM=${ninja}`, ...options];
  // With ccache, a branch that was built before compiles nothing again.
  const ccache = which('ccache');
  if (ccache) args.push(`-DCMAKE_CXX_COMPILER_LAUNCHER=${ccache}`);
  const cached = { CCACHE_SLOPPINESS: 'pch_defines,time_macros', CCACHE_DEPEND: '1', ...env };
  // CMake cannot change a tree's compiler or source folder, so other options mean a new tree.
  const stamp = join(folder, 'configured-with.txt');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== args.join('\n')) {
    rmSync(folder, { recursive: true, force: true });
    await run(cmake, args, { env, quiet: true });
    writeFileSync(stamp, args.join('\n'));
  }
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  await run(ninja, ['-C', folder, '-j', jobs, ...targets], { env: cached, quiet });
}

/** With no targets, builds all that ships. */
export async function buildWasm(targets: string[], how: RunOptions = {}): Promise<void> {
  const { home, env } = await emscripten();
  const sources = await inspectorSources();
  const toolchain = join(home, TOOLCHAIN_FILE);
  const options = [
    `-DCMAKE_TOOLCHAIN_FILE=${toolchain}`,
    `-DIMGUI_DIR=${sources.imgui}`,
    `-DLIBDWARF_DIR=${await libdwarfSource()}`,
  ];
  await build('wasm', options, targets, { ...how, env: { ...env, ...sources.env } });
}

export async function buildNative(targets: string[]): Promise<void> {
  const prefix = await googleTestPrefix();
  await build('native', prefix ? [`-DCMAKE_PREFIX_PATH=${prefix}`] : [], targets, {});
}
