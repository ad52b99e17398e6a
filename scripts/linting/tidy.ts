// clang-tidy, with each file read as its own build reads it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { buildNative, buildWasm } from '../building/cmake.ts';
import { capture, root, run, SetupError } from '../shell.ts';
import { emscripten } from '../toolchain/emscripten.ts';

interface Reading {
  /** Those that decide what the code means. */
  flags: string[];
  /** The header that the build precompiles for it. */
  header?: string | undefined;
}

function compiledFiles(tree: string, target: string[]): [string, Reading][] {
  const path = join(root, 'build', tree, 'compile_commands.json');
  const commands = JSON.parse(readFileSync(path, 'utf8')) as { file: string; command: string }[];
  const meaningful = /(?<= )(-[DI]\S+|-std=\S+|-isystem \S+|-msimd128|-pthread|-fno-exceptions)/g;
  return commands.map(({ file, command }) => [
    // A folder that CMake compiles as one file is listed under the folder's name.
    relative(root, file).replace(/^build\/wasm\/(native\/\w+)\/.*\/Unity\/.*/, '$1'),
    {
      flags: [...target, ...(command.match(meaningful) ?? []).flatMap((flag) => flag.split(' '))],
      header: /\S+cmake_pch\.hxx(?= )/.exec(command)?.[0],
    },
  ]);
}

/** conda's clang looks for the standard library in a system of its own, unless told otherwise. */
function hostFlags(): string[] {
  const machine = process.platform === 'linux' && capture('c++', ['-dumpmachine'])?.trim();
  return machine ? [`--target=${machine}`, '--gcc-toolchain=/usr', '--sysroot=/'] : [];
}

async function wasmFlags(): Promise<string[]> {
  const { home, env } = await emscripten();
  const flags = capture(join(home, 'em++'), ['--cflags', '-Wno-version-check'], env) ?? '';
  return flags.trim().split(/\s+/);
}

/** A folder of the engine, or a scene, is read as one file, as the native build reads it. */
function batchesOf(sources: string[]): string[][] {
  const batches = new Map<string, string[]>();
  for (const file of sources) {
    const key = /^native\/(scenes|objects|machine|debug_info|panes|draw|engine|memory)\//.test(file)
      ? dirname(file)
      : file;
    batches.set(key, [...(batches.get(key) ?? []), file]);
  }
  return [...batches.values()];
}

function oneFileOf(batch: string[], folder: string): string {
  const [first = ''] = batch;
  if (batch.length === 1) return first;
  const path = join(folder, `${dirname(first).replaceAll('/', '-')}.cpp`);
  const include = (file: string): string => `#include "${join(root, file)}" // NOLINT\n`;
  writeFileSync(path, batch.map(include).join(''));
  return path;
}

/** `tools` is the folder of clang and clang-tidy. */
export async function tidy(tools: string, sources: string[]): Promise<void> {
  // Configuring writes the list of commands, and building ImGui puts SDL's headers in place.
  await buildWasm(['imgui']);
  await buildNative(['build.ninja']);
  const host = hostFlags();
  const readings = new Map([
    ...compiledFiles('native', host),
    ...compiledFiles('wasm', await wasmFlags()),
  ]);

  // The build's precompiled headers are another compiler's, so this clang makes its own.
  const folder = join(root, 'build/tidy');
  mkdirSync(folder, { recursive: true });
  const precompiled = new Map<string, Promise<string>>();
  const flagsOf = async ({ flags, header }: Reading): Promise<string[]> => {
    if (!header) return flags;
    const key = [header, ...flags].join(' ');
    const path = join(folder, `${precompiled.size}.pch`);
    const args = ['-w', '-fpch-instantiate-templates', '-xc++-header', header, '-o', path];
    const made =
      precompiled.get(key) ?? run(join(tools, 'clang'), [...flags, ...args]).then(() => path);
    precompiled.set(key, made);
    return [...flags, '-include-pch', await made];
  };

  const queue = batchesOf(sources);
  const failures: string[] = [];
  const worker = async (): Promise<void> => {
    for (let batch = queue.shift(); batch !== undefined; batch = queue.shift()) {
      const plain = { flags: [...host, '-std=c++20', '-Inative'] };
      const [first = ''] = batch;
      const flags = await flagsOf(readings.get(first) ?? readings.get(dirname(first)) ?? plain);
      const args = ['--quiet', oneFileOf(batch, folder), '--', ...flags];
      await run(join(tools, 'clang-tidy'), args, { quiet: true }).catch((error: Error) =>
        failures.push(error.message),
      );
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  if (failures.length > 0) throw new SetupError(failures.join('\n'));
}
