// Binaries in the scene struct and in `cachewalk layouts`: each format, and what is refused.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { emscripten } from '../../scripts/toolchain/emscripten.ts';
import { binaryTypes, compile, layouts } from '../../web/api/index.ts';
import { readBinaries } from '../../web/binary/read.ts';
import { InputError } from '../../web/engine/errors.ts';
import { nodeHost } from '../../web/node/host.ts';
import { compiled, folder, GAME, layoutsOf, pathOf, tableOf, tool } from './binaries.js';
import { clang } from './clang-layouts.js';
import { layoutProblems } from './layout-check.js';
import { assertRefused, needs, open, snapshotOf, stateOf } from './support.js';

const cachewalk = (...args) =>
  spawnSync(
    process.execPath,
    ['--import', import.meta.resolve('tsx'), resolve('web/cli/main.ts'), ...args],
    { cwd: folder, encoding: 'utf8' },
  );
const byClang = (name, triple, ...flags) =>
  compiled(
    clang,
    `${name}.cpp`,
    GAME,
    '--no-default-config',
    '-target',
    triple,
    '-c',
    '-fstandalone-debug',
    ...flags,
  );
const byGcc = (name, ...flags) => compiled('g++', `${name}.cpp`, GAME, ...flags);
const copied = (from, to, ...flags) => {
  tool('objcopy', ...flags, from, to);
  return to;
};
const placesOf = ({ fields }) => fields.map(({ name, offset }) => `${name}@${offset}`).join(' ');

const game = byGcc('game', '-g');
const data = await tableOf(game);
const struct = (type, more = {}) => ({ scene: 'struct', data, params: { type }, ...more });

async function assertGame(...names) {
  const all = await layoutsOf(...names);
  const sizes = (name) => [all.get(name)?.size, all.get(name)?.smallest];
  assert.equal(
    placesOf(all.get('Body')),
    'asleep@0 mass@8 position@16 kind@28 flags@28 hit@32 grid@40 tag@64 id@68 weight@68 age@72',
  );
  assert.deepEqual(all.get('Body').fields[4], {
    name: 'flags',
    offset: 28,
    size: 2,
    bits: 9,
    bitOffset: 227,
  });
  assert.equal(
    placesOf(all.get('Diamond')),
    'Left::vptr@0 left@8 Right::vptr@16 right@24 range@32 own@40 big@48 small@56 Named::vptr@64 letter@72 number@76',
  );
  assert.deepEqual(
    ['Body', 'Diamond', 'Small<double, 3>', 'Packed', 'physics::World::Cell'].map(sizes),
    [
      [80, 72],
      [80, 72],
      [40, 32],
      [7, 7],
      [12, 8],
    ],
  );
  assert.deepEqual(sizes('Local'), [12, 8]);
}

const GCC_BUILDS = [
  ['an executable', '-g'],
  ['an optimised executable at a fixed address', '-g', '-O1', '-no-pie'],
  ['a shared library', '-g', '-shared', '-fPIC'],
  ['an object', '-g', '-c'],
  ['DWARF 2', '-gdwarf-2'],
  ['DWARF 4', '-gdwarf-4'],
  ['64-bit DWARF', '-g', '-gdwarf64'],
  ['type units of DWARF 4', '-gdwarf-4', '-fdebug-types-section'],
  ['an object with type units of DWARF 5', '-gdwarf-5', '-fdebug-types-section', '-c'],
  ['link-time optimisation', '-g', '-flto'],
  ['an object with compressed sections', '-g', '-gz', '-c'],
];
for (const [index, [what, ...flags]] of GCC_BUILDS.entries()) {
  test(`${what} from gcc gives the same layouts`, () => assertGame(byGcc(`gcc${index}`, ...flags)));
}

for (const [index, [triple, ...flags]] of [
  ['x86_64-linux-gnu', '-gdwarf-5'],
  ['x86_64-linux-gnu', '-gdwarf-4', '-fdebug-types-section'],
  ['aarch64-linux-gnu', '-gdwarf-4'],
  ['riscv64-linux-gnu', '-gdwarf-5'],
  ['x86_64-apple-macos', '-gdwarf-4'],
  ['arm64-apple-macos', '-gdwarf-5'],
].entries()) {
  test(`clang's object for ${triple} with ${flags.join(' ')} gives them too`, needs(clang), () =>
    assertGame(byClang(`clang${index}`, triple, ...flags)),
  );
}

test('a 32-bit binary has the sizes and the name of its machine', needs(clang), async () => {
  for (const [triple, target, size] of [
    ['wasm32-unknown-emscripten', 'wasm32', 80],
    ['i386-linux-gnu', 'linux-x86', 72],
    ['armv7-linux-gnueabihf', 'arm32', 80],
  ]) {
    const own = await tableOf(byClang('narrow', triple, '-g'));
    const state = await stateOf(struct('Body', { data: own }));
    assert.deepEqual(
      [state.target, Object.keys(state.targets), state.size],
      [target, [target], size],
    );
    assert.equal(state.fields.find(({ name }) => name === 'hit').size, 4);
  }
});

test('sections are unpacked from zlib, its older form and zstd, however well they packed', async () => {
  const long = `struct ${'Long'.repeat(50_000)} { int a; } named;`;
  const plain = compiled('g++', 'long.cpp', GAME + long, '-g');
  for (const method of ['zlib', 'zlib-gnu', 'zstd']) {
    await assertGame(copied(plain, `packed-${method}`, `--compress-debug-sections=${method}`));
  }
  assert.ok(
    readFileSync(pathOf('packed-zstd')).length < readFileSync(pathOf(plain)).length - 150_000,
  );
});

test('a separate debug file and an archive are read, and several files make one list', async () => {
  await assertGame(copied(game, 'game.debug', '--only-keep-debug'));
  const [one, two] = [
    byGcc('one', '-g', '-c'),
    compiled('gcc', 'two.c', 'struct Extra { char a; } extra;', '-g', '-c'),
  ];
  tool('ar', 'rcs', 'libgame.a', one, two);
  await assertGame('libgame.a');
  assert.deepEqual(
    [...(await layoutsOf('libgame.a')).keys()],
    [...(await layoutsOf(one, game, two)).keys()],
  );
  assert.ok((await layoutsOf('libgame.a')).has('Extra'));
});

const { home } = await emscripten();
const llvm = (name) => [join(home, '../../bin', name), join(home, '../bin', name)].find(existsSync);

test('a linked Mach-O file points to its .dSYM, which opens', {
  skip: !(llvm('ld64.lld') && llvm('dsymutil')) && 'needs ld64.lld and dsymutil',
}, async () => {
  const object = byClang('mac', 'arm64-apple-macos', '-g');
  tool(
    llvm('ld64.lld'),
    '-arch',
    'arm64',
    '-platform_version',
    'macos',
    '12',
    '12',
    '-undefined',
    'dynamic_lookup',
    object,
    '-o',
    'mac',
  );
  await assert.rejects(tableOf('mac'), /mac has no debug information: .*dsymutil/);
  tool(llvm('dsymutil'), 'mac');
  await assertGame('mac.dSYM/Contents/Resources/DWARF/mac');
  assert.match(cachewalk('layouts', 'mac.dSYM').stdout, /8 +80 +72 .* Body/);
});

test('a linked wasm module is read', { skip: !llvm('wasm-ld') && 'needs wasm-ld' }, async () => {
  tool(
    llvm('wasm-ld'),
    '--no-entry',
    '--export-all',
    '--allow-undefined',
    byClang('web', 'wasm32-unknown-emscripten', '-g'),
    '-o',
    'web.wasm',
  );
  assert.equal(
    placesOf((await layoutsOf('web.wasm')).get('Small<double, 3>')),
    'count@0 items@8 last@32',
  );
});

test('what cannot be read is refused by name, with the remedy', async () => {
  const whole = readFileSync(pathOf(game));
  const written = (name, bytes) => {
    writeFileSync(pathOf(name), bytes);
    return name;
  };
  const ruined = Buffer.from(whole);
  const [, offset] = /\.debug_info +\w+ +\w+ +(\w+)/.exec(tool('readelf', '-SW', game));
  ruined.fill(0xee, Number.parseInt(offset, 16), Number.parseInt(offset, 16) + 40);
  const linked = copied(
    copied(game, 'bare', '--strip-debug'),
    'linked',
    `--add-gnu-debuglink=${copied(game, 'apart.debug', '--only-keep-debug')}`,
  );
  for (const [name, pattern] of [
    [byGcc('stripped', '-g', '-s'), /^stripped has no debug information: it was stripped.*-g/],
    [linked, /^linked has no debug information: it was moved to apart\.debug\. Give that file/],
    [byGcc('lines', '-g1'), /^lines: the debug information has no struct.*build with -g/],
    [byGcc('split', '-g', '-gsplit-dwarf'), /^split has no debug information: -gsplit-dwarf/],
    [
      written('game.pdb', 'Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0'),
      /^game\.pdb is a PDB\..*target=windows-x64/,
    ],
    [written('game.exe', Buffer.from('4d5a90000300', 'hex')), /^game\.exe is a Windows executable/],
    [
      written('lto.o', Buffer.from('4243c0de3514', 'hex')),
      /^lto\.o is LLVM bitcode.*Give the linked file/,
    ],
    [
      written('half', whole.subarray(0, whole.length / 2)),
      /^half is damaged: it ends too soon\. Copy it again/,
    ],
    [written('ruined', ruined), /^ruined is damaged: .*Copy it again/],
  ]) {
    await assert.rejects(
      tableOf(name),
      (error) => error instanceof InputError && assert.match(error.message, pattern) === undefined,
    );
  }
  truncateSync(pathOf(written('huge', whole)), 1_000_000_001);
  const { status, stderr } = cachewalk('layouts', 'huge');
  assert.deepEqual(
    [status, /huge is larger than the limit of 1 GB/.test(stderr)],
    [2, true],
    stderr,
  );
  await assertRefused({ scene: 'kahn', data }, /this is a binary.*struct/);
  await assertRefused(
    struct('Body', { params: { type: 'Body', target: 'wasm32' } }),
    /binary is for linux-x64/,
  );
});

test('binaries for two machines do not make one list', needs(clang), async () => {
  await assert.rejects(
    tableOf(game, byClang('arm', 'aarch64-linux-gnu', '-g')),
    /arm\.o cannot be used: it is for linux-arm64/,
  );
});

test('a type is found without its namespace, and namesakes are told apart', async () => {
  assert.equal((await stateOf(struct('Cell'))).type, 'physics::World::Cell');
  assert.equal((await stateOf(struct('Small<double,3>'))).size, 40);
  await assertRefused(struct('Bod'), /unknown type "Bod"\. Alike are "Body"\..*cachewalk layouts/);
  const a = compiled('gcc', 'a.c', 'struct node { int key; } a;', '-g', '-c');
  const b = compiled('gcc', 'b.c', '\nstruct node { char c; long key; } b;', '-g', '-c');
  const both = await tableOf(a, b);
  await assertRefused(
    struct('node', { data: both }),
    /any of "node \[a\.c:1\]", "node \[b\.c:2\]"/,
  );
  assert.equal((await stateOf(struct('node [b.c:2]', { data: both }))).size, 16);
});

test('with no type, the one with most to save opens, and a note says so', async () => {
  const session = await open({ scene: 'struct', data });
  assert.equal(session.snapshot().state.type, (await layouts({ data }))[0].name);
  assert.match(session.notes.join(), /has the most to save/);
});

test('a type has its nested members with their cache lines, and they can be looped over', async () => {
  const { members } = await stateOf(struct('Body'));
  assert.deepEqual(members[3], { name: 'position.y', offset: 20, size: 4, line: 0 });
  assert.deepEqual(members.at(-1), { name: 'age', offset: 72, size: 8, line: 1 });
  const misses = async (ops) =>
    (await snapshotOf(struct('Body', { ops, params: { type: 'Body', count: 64 } }))).cache.levels[0]
      .misses;
  assert.equal(await misses('set layout=split; loop position.y'), 12);
  assert.equal(await misses('loop position.y'), 64);
});

test('every type is drawn at every step, wide and narrow, with its table', async () => {
  for (const { name, fields } of await layouts({ data })) {
    const session = await open(struct(name, { ops: `reorder ${fields.at(-1).name}` }));
    for (let step = 0; step <= session.steps; step++) {
      await session.seek(step);
      for (const width of [330, 560, 900]) {
        const list = session.engine.draw('structure', { width, height: 260 });
        assert.deepEqual(layoutProblems(list), [], `${name} at step ${step}, ${width} px`);
        assert.ok(list.shapes.some(({ text }) => text === 'offset'));
      }
    }
  }
});

test('a field behind a base with virtual bases is said to be in its padding only if it is', async () => {
  const session = await open(struct('Diamond'));
  await session.seek(4);
  assert.match(session.snapshot().caption, /^own takes 1 byte and may start anywhere/);
});

test('a figure stores only the chosen type, and needs no reader', async () => {
  const session = await open(struct('Diamond', { ops: 'reorder' }));
  const stored = session.standalone();
  assert.ok(!stored.data.includes('Body') && stored.data.startsWith('#cachewalk declarations 1'));
  assert.deepEqual(await stateOf(stored), session.snapshot().state);
});

test('a class that is only declared is said to be so, until a file defines it', async () => {
  const header = 'struct Device { virtual void poll(); char state; };\n';
  const user = compiled(
    'g++',
    'user.cpp',
    `${header}struct Holder { char a; Device device; char b; }; Holder* holder; char f() { return holder->b; }`,
    '-g',
    '-c',
  );
  const alone = await snapshotOf(struct('Holder', { data: await tableOf(user), ops: 'reorder' }));
  assert.match(alone.state.assumptions[0], /Device is only declared here.*-fstandalone-debug/);
  assert.match(alone.caption, /stays as it is/);
  assert.equal(placesOf(alone.state), 'a@0 device@8 b@24');
  const maker = compiled('g++', 'maker.cpp', `${header}void Device::poll() {}`, '-g', '-c');
  assert.equal((await layoutsOf(user, maker)).get('Holder').smallest, 24);
});

test('a layout that the rules do not explain is shown as recorded, and is not reordered', async () => {
  const object = compiled(
    'gcc',
    'gap.c',
    'struct Gap { char a; int : 32; char b; int c; char d; } gap;',
    '-g',
    '-c',
  );
  const { fields, ...figures } = (await layoutsOf(object)).get('Gap');
  assert.equal(placesOf({ fields }), 'a@0 b@8 c@12 d@16');
  assert.deepEqual(figures, {
    name: 'Gap',
    place: 'gap.c:1',
    size: 20,
    align: 4,
    padding: 13,
    smallest: 20,
    fixed: true,
  });
  const session = await open({ scene: 'struct', data: await tableOf(object) });
  await session.seek(3);
  assert.equal(session.snapshot().caption, 'b is at byte 8, after a gap of 7 bytes.');
});

test('the types of a compiled program open too', async () => {
  const source =
    '#include <vector>\nstruct Base { char tag; };\nstruct Enemy : Base { double health; bool alive; int hits[3]; std::vector<int> path; char team; };\nint main() { Enemy enemy; return enemy.path.size(); }';
  const program = await compile({ scene: 'program', data: source });
  const [first] = await layouts({ data: program });
  assert.deepEqual([first.name, first.size, first.smallest], ['Enemy', 48, 40]);
  const state = await stateOf({ scene: 'struct', data: program, ops: 'reorder' });
  assert.deepEqual([state.target, state.size], ['wasm32', 40]);
  assert.match(state.code, /int hits\[3\];/);
  assert.equal(placesOf(first), 'tag@0 health@8 alive@16 hits@20 path@32 team@44');
});

test('layouts prints a table or JSON, with most to save first, and run opens a binary', async () => {
  const { stdout, status } = cachewalk('layouts', game, '--top', '2');
  assert.equal(status, 0);
  assert.match(
    stdout,
    /^Reordering makes 5 of 11 types smaller.*\n\nsaves +size +reordered +padding +type\n +8 +80 +72 +\d+ +Diamond +\(game\.cpp:10\)\n.*\n$/,
  );
  const all = JSON.parse(cachewalk('layouts', game, '--json').stdout);
  const savings = all.map(({ size, smallest }) => size - smallest);
  assert.deepEqual(
    savings,
    savings.toSorted((a, b) => b - a),
  );
  assert.deepEqual(all, await layouts({ data: await binaryTypes(readFileSync(pathOf(game))) }));
  for (const args of [
    ['run', 'struct', '--data', game],
    ['run', `./${game}`],
  ]) {
    const { state } = JSON.parse(cachewalk(...args, '--set', 'type=Body').stdout);
    assert.deepEqual(state.fields, all.find(({ name }) => name === 'Body').fields);
  }
  assert.match(cachewalk('layouts', game, 'game.cpp').stderr, /game\.cpp is not a binary/);
});

test('two builds of a type are compared side by side', () => {
  mkdirSync(pathOf('new'));
  renameSync(
    pathOf(compiled('g++', 'newer.cpp', GAME.replace('bool asleep;', ''), '-g')),
    pathOf('new/newer'),
  );
  const { stdout, stderr } = cachewalk(
    'run',
    'struct',
    '--data',
    game,
    '--data',
    'new/newer',
    '--compare',
    'data=game|newer',
    '--set',
    'type=Body',
  );
  assert.deepEqual(
    JSON.parse(stdout || stderr).variants.map(({ state }) => state.size),
    [80, 72],
  );
});

test('version 1 of the table of types opens', async () => {
  const stored = readFileSync('tests/fixtures/types-1.txt', 'utf8');
  const state = await stateOf(struct('Diamond', { data: stored, ops: 'reorder' }));
  assert.deepEqual(
    [state.size, state.bases.at(-1)],
    [72, { name: 'Named', offset: 56, virtual: true }],
  );
  const sizes = (await layouts({ data: stored })).map(({ size }) => size);
  assert.deepEqual(sizes, [80, 40, 80, 12, 12, 32, 40, 16, 7, 12, 12]);
});

test('reading reports its progress up to the end', async () => {
  const shares = [];
  const files = [1, 2].map((name) => ({ name: `${name}`, bytes: readFileSync(pathOf(game)) }));
  await readBinaries(nodeHost, files, 'types', { onProgress: (share) => shares.push(share) });
  assert.deepEqual(shares, [0.5, 1]);
});
