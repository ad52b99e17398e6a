// The packed package, installed in a project outside the checkout.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

// A nested Playwright must not take itself for a worker of this one.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(PW|TEST_|FORCE_COLOR|npm_(?!config_(registry|cache)))/.test(name),
  ),
);

export function writeIn(folder, path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** Returns the project's folder, which the caller removes. */
export function installPackage() {
  const project = mkdtempSync(join(tmpdir(), 'cachewalk-'));
  const pack = ['pack', '--silent', '--ignore-scripts', '--pack-destination', project];
  const tarball = execFileSync('npm', pack, { encoding: 'utf8', stdio: 'pipe' })
    .trim()
    .split('\n')
    .at(-1);
  const { version } = createRequire(import.meta.url)('@playwright/test/package.json');
  writeIn(project, 'package.json', '{"private": true, "type": "module"}');
  const packages = [`./${tarball}`, `@playwright/test@${version}`];
  execFileSync('npm', ['install', '--prefer-offline', '--no-audit', ...packages], {
    cwd: project,
    env,
    stdio: 'pipe',
  });
  return project;
}
