// Debian's binary and source packages.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { capture, run, SetupError, say } from '../shell.ts';

export function isDebian(): boolean {
  return existsSync('/etc/os-release') && /^ID=debian$/m.test(read('/etc/os-release'));
}

function read(path: string): string {
  return readFileSync(path, 'utf8');
}

/** Installs what is missing when run as root; anyone else is told the command. */
export async function debianPackages(names: string[]): Promise<void> {
  const installed = (name: string): boolean =>
    /^Status: .* installed$/m.test(capture('dpkg-query', ['--status', name]) ?? '');
  const missing = names.filter((name) => !installed(name));
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0) {
    say(`Some tests will be skipped. To run them: sudo apt-get install ${missing.join(' ')}`);
    return;
  }
  say(`Installing ${missing.join(', ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update'], { quiet: true });
  const install = ['install', '-y', '--no-install-recommends', ...missing];
  await run('apt-get', install, { env, quiet: true });
}

/** The address of the mirror that this machine takes Debian's main archive from. */
function mirror(): string {
  const parts = '/etc/apt/sources.list.d';
  const files = existsSync(parts) ? readdirSync(parts).map((name) => join(parts, name)) : [];
  const entry = /^(?:URIs:|deb)\s+(?:\[.*?\]\s+)?(\S+\/debian)\/?(?:\s|$)/m;
  for (const file of [join(parts, 'debian.sources'), '/etc/apt/sources.list', ...files]) {
    const found = existsSync(file) ? entry.exec(read(file))?.[1] : undefined;
    if (found) return found;
  }
  throw new SetupError('Found no Debian mirror under /etc/apt to take source packages from.');
}

/** Makes `work` anew, and returns the options with which apt keeps its lists and cache there. */
function aptStateIn(work: string): string[] {
  rmSync(work, { recursive: true, force: true });
  for (const part of ['parts', 'lists/partial', 'cache/archives/partial']) {
    mkdirSync(join(work, part), { recursive: true });
  }
  return ['-o', `Dir::State::Lists=${work}/lists`, '-o', `Dir::Cache=${work}/cache`];
}

/** Unpacks one of this Debian's binary packages into `folder`, without installing anything. */
export async function debianFiles(name: string, folder: string): Promise<void> {
  const work = `${folder}.apt`;
  const options = aptStateIn(work);
  const inWork = { cwd: work, quiet: true };
  await run('apt-get', [...options, 'update'], inWork);
  await run('apt-get', [...options, 'download', name], inWork);
  const archives = readdirSync(work).filter((file) => file.endsWith('.deb'));
  await run('dpkg-deb', ['--extract', ...archives, folder], inWork);
  rmSync(work, { recursive: true });
}

/** Unpacks a Debian 13 source package into `folder`, leaving the machine's apt set-up alone. */
export async function debianSource(name: string, folder: string): Promise<void> {
  const work = `${folder}.apt`;
  const state = aptStateIn(work);
  const keyring = '/usr/share/keyrings/debian-archive-keyring.gpg';
  writeFileSync(
    join(work, 'parts', 'source.list'),
    `deb-src [signed-by=${keyring}] ${mirror()} trixie main\n`,
  );
  const sources = ['Dir::Etc::SourceList=/dev/null', `Dir::Etc::SourceParts=${work}/parts`];
  const options = [...state, ...sources.flatMap((option) => ['-o', option])];
  const inWork = { cwd: work, quiet: true };
  await run('apt-get', [...options, 'update'], inWork);
  await run('apt-get', [...options, 'source', '--download-only', name], inWork);
  const tarball = readdirSync(work).find((file) => /\.orig\.tar\.[a-z0-9]+$/.test(file));
  if (!tarball) throw new SetupError(`The source package ${name} came without its tarball.`);
  mkdirSync(folder);
  await run('tar', ['-xf', tarball, '-C', folder, '--strip-components=1'], inWork);
  rmSync(work, { recursive: true });
}
