// Entry point of every npm script. It is plain JavaScript because it runs before anything is
// installed: it fetches the npm packages if need be, then hands over to scripts/tasks/NAME.ts.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function stop(message) {
  console.error(message);
  process.exit(1);
}

if (process.platform === 'win32') {
  stop(
    'Building Cachewalk on Windows needs WSL. Run "wsl --install", and clone it inside WSL.\n' +
      'The prebuilt package needs no build.',
  );
}
// These are the versions that Vite takes.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  const { node } = process.versions;
  stop(`Cachewalk needs Node.js 20.19 or a later 20, or 22.12 or later, and this is ${node}.`);
}

const wanted = createHash('sha256')
  .update(readFileSync(`${root}package-lock.json`))
  .digest('hex');
const stamp = `${root}node_modules/.cachewalk-lock`;
const stale = existsSync(stamp) && readFileSync(stamp, 'utf8') !== wanted;
if (stale || !existsSync(`${root}node_modules/.package-lock.json`)) {
  console.error('• Installing npm packages');
  const flags = ['install', '--no-save', '--ignore-scripts', '--include=dev', '--global=false'];
  const { status, error } = spawnSync('npm', flags, { cwd: root, stdio: ['ignore', 2, 2] });
  if (error) stop(`npm could not be run: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
writeFileSync(stamp, wanted);

const { register } = await import('tsx/esm/api');
register();
const { SetupError } = await import('./shell.ts');
const [task, ...args] = process.argv.slice(2);
try {
  await (await import(`./tasks/${task}.ts`)).default(args);
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  stop(`\n${error.message}`);
}
