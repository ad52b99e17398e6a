// clang-tidy, with each file read as its own build reads it.
import { mkdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative } from 'node:path';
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
    relative(root, file),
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

  const queue = [...sources];
  const failures: string[] = [];
  const worker = async (): Promise<void> => {
    for (let file = queue.shift(); file !== undefined; file = queue.shift()) {
      const reading = readings.get(file) ?? { flags: [...host, '-std=c++20', '-Inative'] };
      const args = ['--quiet', file, '--', ...(await flagsOf(reading))];
      await run(join(tools, 'clang-tidy'), args, { quiet: true }).catch((error: Error) =>
        failures.push(error.message),
      );
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  if (failures.length > 0) throw new SetupError(failures.join('\n'));
}
