// The built command, run as a user runs it.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { needs } from './support.js';
import { CLI, cachewalk, folder, json } from './work-folder.js';

const TABLE = ['robin-hood', '--set', 'buckets=8', '--ops', 'insert 1 9; mark ready; insert 0 8'];

function rendered(name, ...args) {
  const { status, stderr } = cachewalk('render', ...args, '-o', name);
  assert.equal(status, 0, stderr);
  return join(folder, name);
}

test('scenes lists every scene that is promised', () => {
  const ids = json('scenes').map(({ id }) => id);
  const promised =
    'robin-hood colony quadtree kahn particles boids struct trace false-sharing containers ' +
    'slot-map allocators ecs casts game-loop collisions';
  assert.deepEqual(
    promised.split(' ').filter((id) => !ids.includes(id)),
    [],
  );
});

test('run prints the snapshot at the end, or at any form of position', () => {
  const end = json('run', ...TABLE);
  assert.deepEqual(
    end.state.slots.slice(0, 4).map(({ key }) => key),
    [0, 8, 9, 1],
  );
  assert.equal(end.step, end.steps);
  const at = (position) => json('run', ...TABLE, '--at', position);
  assert.equal(at('start').state.size, 0);
  assert.equal(at('ready').state.size, 2);
  assert.equal(at('3:1').step, at('ready').step + 1);
  const swap = at('ready:swap');
  assert.equal(swap.event, 'swap');
  assert.deepEqual(at(String(swap.step)), swap);
});

test('run takes a scenario file with options over it, and a file of a known kind', () => {
  writeFileSync(join(folder, 'run.json'), '{"scene": "robin-hood", "ops": "insert 1 2"}');
  const { variants } = json('run', 'run.json', '--compare', 'buckets=4,32');
  assert.deepEqual(
    variants.map(({ state }) => state.slots.length),
    [4, 32],
  );
  writeFileSync(join(folder, 'loop.dot'), 'digraph { a -> b -> a }');
  assert.deepEqual(json('run', 'loop.dot').state.cycle.sort(), ['a', 'b']);
});

test('bad input exits with 2 and one message that names the cause', () => {
  writeFileSync(join(folder, 'broken.json'), '{\n "scene": "kahn",\n}');
  writeFileSync(
    join(folder, 'stray.json'),
    '{"scene": "kahn",\n "params": {"a": true},\n "seed": NaN}',
  );
  writeFileSync(join(folder, 'cut.json'), '{"scene":\n');
  writeFileSync(join(folder, 'newer.json'), '{"version": 2, "scene": "kahn"}');
  for (const [args, message] of [
    [['rnu'], /Did you mean "run"/],
    [['run', 'robin-hod'], /Did you mean "robin-hood"/],
    [['run', 'robin-hood', '--sed', '1'], /Did you mean "--se/],
    [['run', 'robin-hood', '--ops', 'insert 1; fnd 1'], /op 2.*Did you mean "find"/],
    [['run', 'robin-hood', '--data', 'absent.txt'], /absent.txt: there is no such file/],
    [['run', 'robin-hood', '--at', '9999'], /steps run from 0 to/],
    [['run', 'particles', '--set', 'count=1e12'], /count/],
    [['run', 'particles', '--ops', 'tick 1e15'], /op 1/],
    [['run', 'broken.json'], /line 3, column 1/],
    [['run', 'stray.json'], /line 3, column 10: Unexpected "N"/],
    [['run', 'cut.json'], /line 2, column 1: Unexpected end/],
    [['run', 'newer.json'], /newer Cachewalk/],
    [['render', 'robin-hood', '-o', 'a.bmp'], /"bmp"/],
    [['render', 'robin-hood', '-o', 'absent/a.svg'], /cannot write/],
  ]) {
    const { status, stdout, stderr } = cachewalk(...args);
    assert.deepEqual([status, stdout, stderr.trim().split('\n').length], [2, '', 1], stderr);
    assert.match(stderr, message);
  }
});

test('labels stay text in SVG and HTML, which need no browser', () => {
  const ops = ['robin-hood', '--ops', 'insert "<b>&"; say "</script><img src=x>"'];
  const svg = readFileSync(rendered('a.svg', ...ops), 'utf8');
  const page = readFileSync(rendered('a.html', ...ops), 'utf8');
  for (const markup of [svg, page]) {
    assert.ok(markup.includes('&#60;img src=x&#62;'));
    assert.ok(!markup.includes('<img src=x>'));
  }
});

test('a PNG is of the size asked for, and the same on every run', () => {
  const [one, other] = ['a.png', 'b.png'].map((name) =>
    readFileSync(rendered(name, ...TABLE, '--width', '500')),
  );
  const { width, data } = PNG.sync.read(one);
  assert.equal(width, 1000);
  assert.ok(new Set(new Uint32Array(data.buffer)).size > 100);
  assert.ok(one.equals(other));
});

for (const format of ['gif', 'mp4']) {
  test(
    `ffmpeg plays the ${format} of a range, and its frames differ`,
    needs('ffmpeg', '-version'),
    () => {
      const range = [
        '--from',
        'ready',
        '--to',
        'ready:swap',
        '--width',
        '401',
        '--panes',
        'structure caption',
      ];
      const file = rendered(`a.${format}`, ...TABLE, ...range);
      const { stdout, stderr } = spawnSync(
        'ffmpeg',
        ['-v', 'error', '-i', file, '-f', 'framemd5', '-'],
        { encoding: 'utf8' },
      );
      assert.equal(stderr, '');
      assert.ok(new Set(stdout.match(/[\da-f]{32}$/gm)).size > 8);
    },
  );
}

test('serve gives its own files on loopback, isolated, and nothing else', async () => {
  const server = spawn(process.execPath, [CLI, 'serve', '--port', '0']);
  try {
    const [, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(
      (await once(server.stdout, 'data')).toString(),
    );
    const ask = async (path) =>
      (await once(get({ host: '127.0.0.1', port, path }), 'response'))[0].resume();
    const { statusCode, headers } = await ask('/');
    assert.deepEqual([statusCode, headers['cross-origin-embedder-policy']], [200, 'require-corp']);
    for (const path of [
      '/../package.json',
      '/%2e%2e/package.json',
      '/..%2fpackage.json',
      '/%00',
      '/%',
      '/wasm',
    ]) {
      assert.equal((await ask(path)).statusCode, 404, path);
    }
  } finally {
    server.kill();
  }
});

test('copy puts the static files into a site, and leaves what is there', () => {
  writeFileSync(join(folder, 'mine.txt'), '');
  assert.equal(cachewalk('copy', '.').status, 0);
  const there = (name) => existsSync(join(folder, name));
  const wanted = [
    'mine.txt',
    'cachewalk.js',
    'embed.html',
    'wasm/kahn.wasm',
    'THIRD-PARTY-NOTICES.md',
  ];
  assert.deepEqual([...wanted, 'node'].filter(there), wanted);
  writeFileSync(join(folder, 'index.html'), 'mine');
  const { status, stderr } = cachewalk('copy', '.');
  assert.deepEqual([status, /index\.html.*--force/.test(stderr)], [2, true]);
  assert.equal(cachewalk('copy', '--force', '.').status, 0);
});

test('--version gives the version, and help for a command gives the usage', () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  assert.equal(cachewalk('--version').stdout, `${version}\n`);
  assert.equal(cachewalk('help', 'run').stdout, cachewalk('help').stdout);
});

test('an executable without an ending is a file, and a wrong command says the right one', () => {
  const source =
    '#include <vector>\nstruct Pair { int a, b; }; std::vector<Pair> all(2); int main() {}';
  writeFileSync(join(folder, 'game.cpp'), source);
  writeFileSync(join(folder, 'game.log'), ' L 1000,8\n S 1040,4\n');
  assert.equal(spawnSync('g++', ['-g', 'game.cpp', '-o', 'game'], { cwd: folder }).status, 0);
  assert.equal(json('run', 'game').state.type, 'Pair');
  assert.match(cachewalk('profile', 'game').stderr, /game is a binary.*valgrind.*--binary game/);
  assert.match(cachewalk('layouts', 'game.log').stderr, /game.log is a trace.*Name the binary/);
  assert.match(cachewalk('profile', 'game.log', 'b.log').stderr, /several files with --data/);
  // Where there is nothing to save, the user's own types come before the library's.
  const unimproved = json('layouts', 'game', '--json').find((each) => each.size === each.smallest);
  assert.equal(unimproved.name, 'Pair');
});
