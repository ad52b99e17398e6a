// The C++ folders' includes point one way, as docs/architecture.md draws them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

const MAY_INCLUDE = {
  memory: [],
  structures: ['memory'],
  engine: ['memory'],
  draw: ['engine', 'memory'],
  panes: ['draw', 'engine', 'memory'],
  machine: ['engine', 'memory'],
  debug_info: ['machine', 'engine', 'memory'],
  objects: ['draw', 'engine', 'memory'],
  scenes: ['content', 'objects', 'machine', 'panes', 'draw', 'engine', 'memory', 'structures'],
};

/** "draw", or "scenes/kahn": each scene is a room of its own. */
const roomOf = (path) => /^scenes\/[^/]+|^[^/]+/.exec(path)[0];

for (const [folder, allowed] of Object.entries(MAY_INCLUDE)) {
  test(`native/${folder} includes only ${['itself', ...allowed].join(', ')}`, () => {
    const files = readdirSync(`native/${folder}`, { recursive: true })
      .filter((name) => /\.[ch]pp$/.test(name))
      .map((name) => `${folder}/${name}`);
    assert.ok(files.length > 0);
    const stray = files.flatMap((file) =>
      [...readFileSync(`native/${file}`, 'utf8').matchAll(/^#include "(.*)"/gm)]
        .filter(([, header]) => ![roomOf(file), ...allowed].includes(roomOf(header)))
        .map(([, header]) => `${file} includes ${header}`),
    );
    assert.deepEqual(stray, []);
  });
}
