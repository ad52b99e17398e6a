// The built command, run in a folder of its own that lasts as long as a file of tests.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { after } from 'node:test';

export const CLI = resolve('dist/node/cli.js');
export const folder = mkdtempSync(join(tmpdir(), 'cachewalk-'));
after(() => rmSync(folder, { recursive: true }));

export function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export const node = (...args) =>
  spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8', timeout: 300_000 });
export const cachewalk = (...args) => node(CLI, ...args);

export function printed(...args) {
  const { status, stdout, stderr } = cachewalk(...args);
  assert.equal(status, 0, stderr);
  return stdout;
}
export const json = (...args) => JSON.parse(printed(...args));
