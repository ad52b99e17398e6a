// Several headers together: includes, the list of all their types, and the command line's part.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allTypes } from '../../web/input/all-types.ts';
import { nodeHost } from '../../web/node/host.ts';
import { assertRefused, open, stateOf } from './support.js';
import { cachewalk, json, write } from './work-folder.js';

const VEC = '#pragma once\nstruct Vec { float x, y; };\n';
const BODY = '#include "vec.h"\nstruct Body { char awake; Vec at; double mass; };\n';

const scenario = (data, files, params = {}) => ({ scene: 'struct', data, files, params });
const sizeOf = async (...parts) => (await stateOf(scenario(...parts))).size;
const surveyOf = (...parts) => allTypes(nodeHost, scenario(...parts), true);
const sizesIn = ({ layouts }) => Object.fromEntries(layouts.map(({ name, size }) => [name, size]));

test('an include is followed from its own folder, and then by the end of a path', async () => {
  assert.equal(await sizeOf(BODY, { 'vec.h': `\uFEFF${VEC.replaceAll('\n', '\r\n')}` }), 24);
  assert.equal(await sizeOf(BODY, { 'include/math/vec.h': VEC }), 24);
  const files = {
    'a/size.h': '#define N 3',
    'b/size.h': '#define N 5',
    'b/row.h': '#include "size.h"\ntypedef char Row[N];',
  };
  assert.equal(await sizeOf('#include <b/row.h>\nstruct S { Row r; };', files), 5);
  const byMacro = '#define H "a/size.h"\n#if __has_include("a/size.h")\n#include H\n#endif\n';
  assert.equal(await sizeOf(`${byMacro}struct S { char c[N]; };`, files), 3);
  const own =
    '#include <sys/types.h>\n#ifdef N\nstruct S { int a; };\n#else\nstruct S { char c; };\n#endif';
  assert.equal(await sizeOf(own, { 'types.h': '#define N' }), 1);
});

test('each target includes its own files, and packing carries across them', async () => {
  const data = `#ifdef _WIN32\n#include "win.h"\n#else\n#include "posix.h"\n#endif
    #include "pack.h"\nstruct S { char c; Handle h; };`;
  const { targets } = await stateOf(
    scenario(data, {
      'win.h': 'struct Handle { void* p; };',
      'posix.h': 'struct Handle { int fd; };',
      'pack.h': '#pragma pack(1)',
    }),
  );
  assert.deepEqual([targets['linux-x64'].size, targets['windows-x64'].size], [5, 9]);
});

test('guards end a cycle of includes, and a cycle without them is refused', async () => {
  const a = '#ifndef A\n#define A\n#include "b.h"\nstruct A1 { B b; char c; };\n#endif\n';
  const b = '#pragma once\n#include "a.h"\nstruct B { int n; };';
  assert.equal(await sizeOf(a, { 'a.h': a, 'b.h': b }), 8);
  const loop = { 'b.h': '#include "b.h"\nstruct B { int n; };' };
  await assertRefused(scenario('#include "b.h"\nstruct A { B b; };', loop), /^b\.h, line 1.*guard/);
});

test('an include inside a class adds its fields, and they can be reordered', async () => {
  const data = '#define F(t, n) t n;\nstruct S {\n  char a;\n#include "f.def"\n};';
  const files = { 'f.def': 'F(double, b)\nF(char, c)\n' };
  const { size, code } = await stateOf({ ...scenario(data, files), ops: 'reorder' });
  assert.equal(size, 16);
  assert.match(code, /struct S \{\n {2}double b;\n {2}char a;\n {2}char c;\n\};/);
});

test('a type of an included file is shown in that file', async () => {
  const session = await open(scenario(BODY, { 'vec.h': `// Maths.\n${VEC}` }, { type: 'Vec' }));
  assert.equal(session.snapshot().source.line, 3);
  assert.equal(session.variants[0].instance.sourceText('declarations'), `// Maths.\n${VEC}`);
});

test('a refusal names the file and the line, or the include that is missing', async () => {
  const unknown = { 'vec.h': '\n\nstruct Vec {\n  real x;\n};' };
  await assertRefused(scenario(BODY, unknown), /^vec\.h, line 4, column 3: the type real.*binary/);
  await assertRefused(scenario('struct A {', { 'vec.h': VEC }), /^data, line 1.*never closed/);
  await assertRefused(scenario(BODY), /^data, line 2.*"vec\.h" was not found.*-I/);
  await assertRefused(scenario(BODY, { 'vec.h': '\nstruct Vec {' }), /^vec\.h, line 2.*closed/);
});

test('an include that is missing or unreadable stops only the types that need it', async () => {
  const data = '#include "log.h"\nstruct S { int a; };';
  assert.match((await open(scenario(data))).notes.join(), /"log\.h" was not found/);
  const session = await open(scenario(data, { 'log.h': '#if LEVEL(2)\n#endif' }));
  assert.equal(session.snapshot().state.size, 4);
  assert.match(session.notes.join(), /without its includes: log\.h, line 1.*LEVEL/);
});

test('files that lack their includes are read as one, in either order', async () => {
  const [grid, config] = ['struct Grid { Cell c[N]; };', '#define N 3\ntypedef short Cell;'];
  const { size, assumptions } = await stateOf(scenario(grid, { 'config.h': config }));
  assert.deepEqual([size, assumptions.length], [6, 1]);
  assert.equal(await sizeOf(config, { 'grid.h': grid }), 6);
  assert.deepEqual(sizesIn(await surveyOf(grid, { 'config.h': config })), { Grid: 6 });
  const rivals = { 'config.h': config, 'other.h': 'typedef long Cell;' };
  await assertRefused(scenario(grid, rivals), /Cell|constant N/);
});

test('files that use the same names keep their own meanings', async () => {
  const text = (type) =>
    `typedef ${type} T; struct Node { T v; }; struct L_${type} { Node n[2]; };`;
  const parts = [text('char'), { 'b.h': text('int') }];
  const sizes = { Node: 1, L_char: 2, 'Node [b.h]': 4, L_int: 8 };
  assert.deepEqual(sizesIn(await surveyOf(...parts)), sizes);
  for (const [type, size] of Object.entries(sizes))
    assert.equal(await sizeOf(...parts, { type }), size);
});

test('every class is listed under a name that opens it, with its reordered size', async () => {
  const data = `#include "vec.h"
    namespace n { struct Outer { struct Inner { char a; long b; char c; } i; }; }
    typedef struct { char a; int b; char c; struct Deep { short s; } d; } *Handle, Plain;
    template <class T> struct Two { T a, b; }; using Doubles = Two<double>;
    struct stat { int size; }; extern int stat;
    struct Tied { char a; double b; char c; double rest[1]; };
    struct Lost { Unknown u; };`;
  const files = { 'vec.h': VEC };
  const { layouts, refused } = await surveyOf(data, files, { target: 'wasm32' });
  assert.deepEqual(layouts.map(({ name }) => name).sort(), [
    ...['Deep', 'Doubles', 'Plain', 'Tied', 'Vec'],
    ...['n::Outer', 'n::Outer::Inner', 'struct stat'],
  ]);
  assert.deepEqual(
    refused.map(({ name }) => name),
    ['Lost'],
  );
  for (const { name: type, size, smallest, fields } of layouts) {
    const run = scenario(data, files, { type, target: 'wasm32' });
    const [before, after] = [await stateOf(run), await stateOf({ ...run, ops: 'reorder' })];
    assert.deepEqual(
      [type, size, fields, smallest],
      [type, before.size, before.fields, after.size],
    );
  }
});

test('a long list is whole, or says where the rest is', async () => {
  const many = (make) => Array.from({ length: 70 }, (_, i) => make(i)).join('\n');
  const data = many((i) => `#ifdef M${i}\n#endif\nstruct S${i} { int a; };`);
  const notes = (await open(scenario(data))).notes.join('\n');
  assert.match(notes, /S11 and 58 more\. "cachewalk layouts"/);
  assert.match(notes, /M68, M69\./);
  await assertRefused(scenario(data, {}, { type: 'Other' }), /cachewalk layouts/);
  await assertRefused(scenario(`struct S { ${many((i) => `U${i} u${i};`)} };`), /U68, U69\./);
  const twins = many((i) => `namespace n${i} { struct S {}; }`);
  await assertRefused(scenario(twins, {}, { type: 'S' }), /58 more.*cachewalk layouts/);
});

test('a long list of types is made in slices, and can be cancelled', async () => {
  const data = Array.from({ length: 4000 }, (_, i) => `struct S${i} { char c; int n${i}; };`);
  const cancel = new AbortController();
  const task = { signal: cancel.signal, onProgress: () => cancel.abort() };
  await assert.rejects(allTypes(nodeHost, scenario(data.join('\n')), false, task), {
    name: 'AbortError',
  });
});

test('a figure keeps the included files only if it has to read them again', async () => {
  const run = scenario(BODY, { 'vec.h': VEC });
  for (const compare of [undefined, 'defines=A,B']) {
    const stored = (await open({ ...run, compare })).standalone();
    assert.deepEqual([(await stateOf(stored)).size, 'files' in stored], [24, !!compare]);
  }
});

test('the command line takes several files, a folder and -I', () => {
  write({
    'game/body.h': BODY,
    'game/rank.h': 'struct Wasteful { char a; double b; char c; double d; char e; };',
    'game/.git/old.h': 'struct Old { int a; };',
    'maths/vec.h': VEC,
    'all.h': '#include <game/body.h>\n',
  });
  const listed = (...args) =>
    json('layouts', ...args, '--json').map(({ name, size, smallest }) => [name, size, smallest]);
  const all = [
    ['Wasteful', 40, 24],
    ['Body', 24, 24],
    ['Vec', 8, 8],
  ];
  assert.deepEqual(listed('game', '-I', 'maths'), all);
  assert.deepEqual(listed('game/rank.h', 'game/body.h', 'maths/vec.h'), all);
  assert.equal(json('run', 'all.h', '-I.', '-Imaths').state.type, 'Body');
  const second = ['--data', 'game/body.h', '--data', 'game/rank.h', '--set', 'type=Wasteful'];
  assert.equal(json('run', 'struct', ...second).state.size, 40);
  assert.match(cachewalk('layouts', 'game').stderr, /Body has no layout: body\.h, line 2/);
});

test('of two files with one name, the folder of -I decides', () => {
  write({
    'two/app/top.h': '#include <size.h>\n#include "old/row.h"\nstruct S { Row r; char c[N]; };',
    'two/app/old/row.h': '#include "size.h"\ntypedef char Row[OLD];',
    'two/app/old/size.h': '#define OLD 10',
    'two/new/size.h': '#define N 3',
  });
  assert.equal(json('run', 'two/app/top.h', '-I', 'two/new').state.size, 13);
});

test('a folder is read from the files that include the others', () => {
  write({
    'lib/a.h': '#ifdef WIDE\nstruct A { double n; };\n#else\nstruct A { char n; };\n#endif',
    'lib/z.h': '#define WIDE\n#include "a.h"',
  });
  const types = json('layouts', 'lib', '--json').map(({ name, size }) => [name, size]);
  assert.deepEqual(types, [['A', 8]]);
});

test('a .c file is C, and so are the headers beside it', () => {
  write({
    'c/door.h': 'typedef int bool;\nstruct Door { bool open; char key; };',
    'c/door.c': '#include "door.h"\nvoid open(struct Door* door) {}',
  });
  assert.equal(json('layouts', 'c', '--json')[0].size, 8);
  const size = (...args) => json('run', 'struct', '--data', 'c/door.c', ...args).state.size;
  assert.deepEqual([size(), size('--set', 'language=c++')], [8, 2]);
});

test('compared headers each include their own files', () => {
  write({
    'old/body.h': BODY,
    'old/vec.h': VEC,
    'new/body.h': BODY,
    'new/vec.h': VEC.replace('float', 'double'),
  });
  const files = ['--data', 'old/body.h', '--data', 'new/body.h'];
  const { variants } = json('run', 'struct', ...files, '--compare', 'data=old/body.h|new/body.h');
  assert.deepEqual(
    variants.map(({ state }) => state.size),
    [24, 32],
  );
});
