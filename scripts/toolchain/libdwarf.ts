// The source of libdwarf, which only the reader of debug information is built from.
import { need, run } from '../shell.ts';
import { debianSource, isDebian } from './debian.ts';
import { stored } from './store.ts';

export const LIBDWARF = '0.11.1';
export const LIBDWARF_HOME = 'https://github.com/davea42/libdwarf-code';

export function libdwarfSource(): Promise<string> {
  return stored(`libdwarf-${LIBDWARF}`, `libdwarf ${LIBDWARF}`, async (folder) => {
    if (isDebian()) return debianSource('dwarfutils', folder);
    const git = need('git', 'Install it, to fetch libdwarf.');
    await run(git, ['clone', '--depth', '1', '--branch', `v${LIBDWARF}`, LIBDWARF_HOME, folder]);
  });
}
