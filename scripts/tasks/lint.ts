// npm run lint [-- --fix] [PATH…]: the folders' dependencies, clang-format, clang-tidy and Biome on
// all code, and tsc on the source.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dependencyFaults } from '../linting/dependencies.ts';
import { tidy } from '../linting/tidy.ts';
import { capture, root, run, SetupError, say } from '../shell.ts';
import { clangTools } from '../toolchain/conda.ts';

export default async function lint(args: string[]): Promise<void> {
  const fix = args.includes('--fix');
  const paths = args.filter((arg) => arg !== '--fix');
  const listed = capture('git', ['ls-files', '-co', '--exclude-standard', '--', ...paths]) ?? '';
  const files = listed.split('\n').filter((file) => file && existsSync(join(root, file)));
  say('Includes and imports');
  const faults = dependencyFaults(root, files);
  if (faults.length > 0) throw new SetupError(faults.join('\n'));

  // Fixtures are the tests' input: their mistakes and their line breaks are what is tested.
  const cpp = files.filter(
    (file) => /\.[ch]pp$/.test(file) && !file.startsWith('tests/node/fixtures/'),
  );
  const clang = await clangTools();
  const bin = (name: string): string => join(root, 'node_modules/.bin', name);

  say('clang-format');
  const mode = fix ? ['-i'] : ['--dry-run', '--Werror'];
  if (cpp.length > 0) await run(join(clang, 'clang-format'), [...mode, ...cpp]);
  say('Biome');
  const biome = ['check', '--error-on-warnings', '--no-errors-on-unmatched'];
  await run(bin('biome'), [...biome, ...(fix ? ['--write'] : []), ...paths]);
  say('tsc');
  await run(bin('tsc'), []);
  if (fix) return;
  say('clang-tidy');
  await tidy(
    clang,
    cpp.filter((file) => file.endsWith('.cpp')),
  );
}
