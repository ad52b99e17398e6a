import { join } from 'node:path';
import { run, SetupError, which } from '../shell.ts';
import { isStored, stored } from './store.ts';

export function condaClient(): string | undefined {
  return which('micromamba') ?? which('mamba') ?? which('conda');
}

/** A prefix in the store with the given conda-forge packages. */
export function condaPrefix(name: string, packages: string[]): Promise<string> {
  return stored(name, `${packages.join(', ')} from conda-forge`, async (folder) => {
    const client = condaClient();
    if (!client) throw new SetupError(`Install micromamba, or ${packages.join(' and ')}.`);
    const channel = ['--override-channels', '-c', 'conda-forge'];
    await run(client, ['create', '-y', '-q', '-p', folder, ...channel, ...packages]);
  });
}

/** A program from the PATH, or else from conda-forge. */
export async function program(name: string, advice: string): Promise<string> {
  const found = which(name);
  if (found) return found;
  if (!condaClient() && !isStored(name)) {
    throw new SetupError(`Cachewalk needs ${name}, which is not on the PATH. ${advice}`);
  }
  return join(await condaPrefix(name, [name]), 'bin', name);
}

/** The folder of clang, clang-format and clang-tidy. Their verdicts differ between versions. */
export async function clangTools(): Promise<string> {
  const packages = ['clang-tools=22', 'clang-format=22', 'clang=22'];
  return join(await condaPrefix('clang-tools-22', packages), 'bin');
}
