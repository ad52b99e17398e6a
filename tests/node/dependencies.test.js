// The linter's check of includes and imports, on small trees with one fault each.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { backwardRules, dependencyFaults } from '../../scripts/linting/dependencies.ts';
import { folder } from './work-folder.js';

const HEADERS = ['draw/canvas.hpp', 'memory/arena.hpp', 'scenes/kahn/ops.hpp'];

function faultsOf(file, text) {
  const root = mkdtempSync(join(folder, 'tree-'));
  for (const [path, content] of [...HEADERS.map((name) => [`native/${name}`, '']), [file, text]]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return dependencyFaults(root, [file]);
}

function assertFault(file, text, message) {
  const faults = faultsOf(file, text);
  assert.equal(faults.length, 1, `${text}: ${faults}`);
  assert.match(faults[0], message);
}

test('includes and imports that follow the arrows pass', () => {
  const includes = ['"memory/arena.hpp"', '"ops.hpp"', '<memory>', '<emscripten/bind.h>'];
  const cpp = includes.map((name) => `#include ${name}\n`).join('');
  assert.deepEqual(faultsOf('native/scenes/kahn/scene.cpp', cpp), []);
  const imports = ['node:fs', 'nanotar', './options.ts', '../node/host.ts'];
  assert.deepEqual(
    faultsOf('web/cli/run.ts', imports.map((name) => `import '${name}';`).join('')),
    [],
  );
});

test('an include against the arrows fails, however it is written', () => {
  for (const name of [
    '"draw/canvas.hpp"',
    '"../draw/canvas.hpp"',
    '<draw/canvas.hpp>',
    '"memory/../draw/canvas.hpp"',
  ])
    assertFault(
      'native/engine/run.cpp',
      `\n#  include ${name}`,
      /run\.cpp:2: engine may not use draw/,
    );
  assertFault('native/scenes/ecs/scene.cpp', '#include "scenes/kahn/ops.hpp"', /use scenes\/kahn/);
});

test('an import against the arrows fails, however it is written', () => {
  for (const code of [
    "import { Player } from '../player/player.ts';",
    "import type { Player } from '../player/player.ts';",
    "export * from '../player/player.ts';",
    "import '../player/player.css?inline';",
    "await import(\n  '../player/player.ts'\n);",
    `await import(\`../player/\${name}.ts\`);`,
    "import.meta.glob<Plan>(['../player/*.ts']);",
    "new Worker(new URL('../player/worker.ts', import.meta.url));",
    "import '/web/player/player.ts';",
  ])
    assertFault('web/render/svg.ts', code, /svg\.ts:1: render may not use player/);
});

test('a page’s code may not import Node’s, nor anything the scripts or the tests', () => {
  for (const name of ['node:fs', 'fs', 'playwright-core', '../node/server.ts', '../node/host.ts'])
    assertFault('web/lab/lab.ts', `import '${name}';`, /lab may not use node/i);
  assertFault('web/cli/run.ts', "import '../../scripts/shell.ts';", /cli may not use \/scripts/);
  assertFault('web/cli/run.ts', "import '../../tests/node/support.js';", /may not use \/tests/);
});

test('a new folder needs a row, and a row may not close a cycle', () => {
  assertFault('native/sound/tone.hpp', '', /has no row/);
  assertFault('web/sound/tone.ts', '', /has no row/);
  assert.deepEqual(backwardRules({ engine: ['render'], render: ['engine'] }), [
    'engine may not use render, which is not above it in layers.ts',
  ]);
});
