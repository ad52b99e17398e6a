// Programs through the built command and the built Node API. Each start of clang takes seconds, so
// most cases run one compiled program, which chooses what to do by its argument.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { programFiles } from '../../web/cli/program-files.ts';
import { nodeHost } from '../../web/node/host.ts';
import { sendEvents } from '../../web/player/events.ts';
import { Player } from '../../web/player/player.ts';
import { cachewalk, folder, json, node, printed, write } from './work-folder.js';

const GAME = `#include <stdio.h>
#include <game/unit.h>
#include "../shared/rules.h"
_Alignas(64) struct Unit units[COUNT];
int main(int argc, char** argv) {
  int class = 0;
  for (int i = 0; i < COUNT; i++)
\tclass += units[i].health + i;
  if (argc > 1 && argv[1][0] == 'n') *(volatile int*)0 = 1;
  while (argc > 1) class++;
  scanf("%d", &class);
  printf("%d\\n", twice(class));
  return 3;
}
`;
let compiled;

before(() => {
  write({
    'src/game.c': GAME,
    'src/twice.c': '#include "../shared/rules.h"\nint twice(int n) { n == 1; return 2 * n; }\n',
    'shared/rules.h': 'int twice(int n);\n',
    'include/game/unit.h': '#include "name.h"\nstruct Unit { int health; Name name; };\n',
    'include/game/name.h': 'typedef char Name[60];\n',
    'include/stdio.h': '#error the host’s C library\n',
  });
  const settings = ['--set', 'defines=COUNT=100', '--set', 'args=x', '-o', 'game.cwp'];
  compiled = cachewalk('compile', 'src/twice.c', 'src/game.c', '-Iinclude', ...settings);
});

test('compile takes C from its ending, follows includes, and warns at the real file', () => {
  assert.deepEqual([compiled.status, compiled.stdout], [0, ''], compiled.stderr);
  assert.match(compiled.stderr, /^src\/twice\.c:2:22: warning: equality comparison result unused/);
  assert.match(compiled.stderr, /note: a compiled program does not hold args/);
  const { scene, state } = json('run', 'game.cwp', '--set', 'stdin=21');
  assert.deepEqual(
    [scene, state.status, state.exit, state.output],
    ['program', 'exited', 3, '42\n'],
  );
});

test('run stands at a run of a line, and a fault or a limit is a result', () => {
  const { state } = json('run', 'program', '--data', 'game.cwp', '--at', '@8:4');
  assert.deepEqual(state.stack[0].variables.class, 0 + 1 + 2 + 3);
  const { variants } = json('run', 'game.cwp', '--compare', 'args=null,spin', '--set', 'limit=1');
  assert.deepEqual(
    variants.map(({ state }) => [state.status, state.fault?.kind, state.fault?.line]),
    [
      ['fault', 'null', 9],
      ['limit', undefined, undefined],
    ],
  );
});

test('profile ranks lines and objects, and says what was simulated and how the run ended', () => {
  // Each unit fills a 64-byte line, of which only the 4 bytes of its health are read.
  const text = printed('profile', 'game.cwp', '--cache', 'l1');
  assert.match(
    text,
    /^The program exited with code 3 after \d+ steps\.\nSimulated with the cache l1 /,
  );
  assert.match(text, /line\n +100 +\d+ % +100 +main\.c:8 +class \+= units\[i\]\.health \+ i;\n/);
  assert.match(
    text,
    /object\n +100 +\d+ % +100 +6 % +units +Unit\[100\]\n.* 6 % +Unit\.health +field/,
  );
  assert.match(printed('profile', 'game.cwp', '--at', '@8:7'), /up to step.*\n +7 .*main\.c:8/s);

  const both = printed('profile', 'game.cwp', '--compare', 'args=null,spin', '--set', 'limit=1');
  assert.match(both, /^== args=null ==\nThe run ended in a fault, null, at main\.c:9 /);
  assert.match(both, /\n== args=spin ==\nThe run was stopped by a limit at main\.c:10 /);
});

test('a compile error exits with 2, and names the file as its user does', () => {
  write({ 'bad/my game.cpp': '#include "part.h"\nint main() { return y; }\n', 'bad/part.h': 'x;' });
  const { status, stdout, stderr } = cachewalk('profile', 'bad/my game.cpp');
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /^cachewalk: bad\/part\.h:1:1: error: a type specifier is required/);
  assert.match(stderr, /\nbad\/my game\.cpp:2:21: error: use of undeclared identifier 'y'\n$/);
});

test('what cannot be done with these files is refused by name', () => {
  write({ 'plain.cpp': 'int main() {}', 'types.cpp': 'struct A { int a; };\nint main() {}' });
  write({ 'empty.cwp': '' });
  for (const [args, message] of [
    [['run', 'casts', '--data', 'types.cpp', '--data', 'plain.cpp'], /casts takes one --data/],
    [['run', 'kahn', '-I', 'include'], /-I is for a program/],
    [['run', 'program', '--data', 'plain.cpp', '-I', 'absent'], /absent: there is no such folder/],
    [['run', 'plain.cpp'], /cachewalk run program --data plain\.cpp/],
    [['run', 'program', '--data', 'empty.cwp'], /empty\.cwp is not a compiled program/],
    [['profile', 'robin-hood'], /robin-hood has no profile/],
    [['compile', 'plain.cpp', '-o', 'plain.cpp'], /-o NAME\.cwp/],
    [['compile', 'plain.cpp', '--set', 'optimize=2', '-o', 'a.cwp'], /Did you mean "optimise"/],
  ]) {
    const { status, stdout, stderr } = cachewalk(...args);
    assert.deepEqual([status, stdout], [2, ''], stderr);
    assert.match(stderr, message);
  }
  assert.equal(json('run', 'types.cpp').scene, 'struct');
});

async function namesOf(paths, folders = []) {
  const named = paths
    .map((path) => join(folder, path))
    .map((path) => ({ path, text: readFileSync(path, 'utf8') }));
  const { files } = await programFiles(
    named,
    folders.map((each) => resolve(folder, each)),
  );
  return files;
}

test('a file is named as it is included, and two of one name stay apart', async () => {
  write({
    'a/main.cpp': '#include <lib/map.h>\n#include "config.h"\n#include <cmath>\nint main() {}',
    'a/config.h': '// the program’s',
    'b/map.h': '#include "config.h"\n#define MORE "more.h"\n#include MORE',
    'b/config.h': '// the library’s',
    'b/more.h': '',
    'a/flat.cpp': '#include <map.h>\n#include "config.h"\nint main() {}',
  });
  const names = Object.keys(await namesOf(['a/main.cpp', 'b/map.h']));
  assert.deepEqual(names.sort(), ['config.h', 'lib/config.h', 'lib/map.h', 'lib/more.h']);
  const flat = await namesOf(['a/flat.cpp'], ['b']);
  const library = dirname(Object.keys(flat).find((name) => name.endsWith('map.h')));
  assert.deepEqual(
    [flat['config.h'], flat[`${library}/config.h`]],
    ['// the program’s', '// the library’s'],
  );
});

const skip = !existsSync('/usr/include/tsl') && !process.env.CI && 'install robin-map-dev';
test('-I /usr/include gives a library, and none of the host’s C library', { skip }, async () => {
  write({ 'robin.cpp': '#include "stdio.h"\n#include <math.h>\n#include <tsl/robin_map.h>\n' });
  assert.deepEqual(
    Object.keys(await namesOf(['robin.cpp'], ['/usr/include'])).sort(),
    ['growth_policy', 'hash', 'map'].map((name) => `tsl/robin_${name}.h`),
  );
});

test('render shows the user’s source, and an offline page holds the compiled program', () => {
  const step = ['game.cwp', '--at', '@8:4', '--panes', 'structure source'];
  for (const name of ['a.svg', 'a.png', 'a.html']) printed('render', ...step, '-o', name);
  const read = (name) => readFileSync(join(folder, name));
  assert.match(read('a.svg').toString().replaceAll('\u00a0', ' '), /8 {6}class \+= units\[i\]/);
  assert.ok(new Set(new Uint32Array(PNG.sync.read(read('a.png')).data.buffer)).size > 100);
  const [, files] = /id="cachewalk-files">(.*?)<\/script>/.exec(read('a.html'));
  assert.deepEqual(Object.keys(JSON.parse(files)), ['wasm/program.wasm']);
});

test('the Node API compiles and runs several files, and its process ends by itself', () => {
  const script = `
    import { compile, CompileError, open, render } from '${pathToFileURL('dist/node/index.js')}';
    const data = '#include "n.h"\\nint cells[N];\\nint main() {\\n  cells[1] = N;\\n  1;\\n}';
    const scenario = { scene: 'program', data, files: { 'n.h': '#define N 7' } };
    const walk = await open(scenario);
    const { state, profile } = await walk.seek('@4');
    const again = await open({ scene: 'program', data: await compile(scenario) });
    const error = await open({ scene: 'program', data }).catch((thrown) => thrown);
    const png = await render({ ...scenario, compare: 'optimise=0,2' }, 'png', { width: 200 });
    console.log(JSON.stringify([
      state.globals.cells[1], profile.objects[0].name, walk.diagnostics[0].line,
      again.steps === walk.steps, error instanceof CompileError, error.diagnostics[0].file, png[1],
    ]));`;
  const { status, stdout, stderr } = node('--input-type=module', '-e', script);
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout), [7, 'cells', 5, true, true, 'main.cpp', 'P'.charCodeAt(0)]);
});

test('a player works out neither the state nor the profile until it is asked', async (t) => {
  const [player, target, steps] = [new Player(nodeHost), new EventTarget(), []];
  sendEvents(player, target);
  await player.load({ scene: 'program', data: readFileSync(join(folder, 'game.cwp'), 'utf8') });
  target.addEventListener('cachewalk-step', ({ detail }) => steps.push(detail.step));
  const spies = ['state', 'profile'].map((name) => t.mock.method(player.session.engine, name));
  const calls = () => spies.map((spy) => spy.mock.callCount());
  for (const step of [1, 2, 3]) await player.seek(step);
  assert.deepEqual(
    [steps, calls()],
    [
      [1, 2, 3],
      [0, 0],
    ],
  );
  player.snapshot();
  assert.deepEqual(calls(), [1, 1]);
});
