// From a user's sources to a run: the compiler, its errors, and the ways of doing without it.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { CompileError } from '../../web/engine/compile-error.ts';
import { isAbort } from '../../web/engine/errors.ts';
import { Session } from '../../web/engine/session.ts';
import { compilerFiles } from '../../web/node/compiler-files.ts';
import { packagedFolder } from '../../web/node/compiler-thread.ts';
import { nodeHost, sceneDescriptions } from '../../web/node/host.ts';
import { settingsOf, sourcesOf } from '../../web/program/compiled.ts';
import { leadingIncludes } from '../../web/program/includes.ts';
import { COMPILER_SIZE, COMPILER_VERSION, LLVM, SYSROOT } from '../../web/program/release.ts';
import { scenariosOf, withoutCompiler } from './support.js';

let [compiles, precompiles] = [0, 0];
const host = {
  ...nodeHost,
  async startCompiler(receive) {
    const thread = await nodeHost.startCompiler((answer) => {
      if (answer.kind === 'precompiled') precompiles++;
      receive(answer);
    });
    const post = (job) => {
      compiles++;
      thread.post(job);
    };
    return { ...thread, post };
  },
};

const open = (data, rest = {}, task = {}) =>
  Session.open(host, { scene: 'program', data, ...rest }, task);
const outputOf = (session) => session.snapshot().state.output;
const exitsOf = (session) => session.snapshot().variants.map(({ state }) => state.exit);

async function errorsOf(data, rest) {
  const error = await open(data, rest).then(
    () => assert.fail(`this compiled: ${data}`),
    (thrown) => thrown,
  );
  assert.ok(error instanceof CompileError, error.stack);
  return error;
}

const RETURNS_N = '#ifndef N\n#define N 1\n#endif\nint main() {\n  return N;\n}\n';

test('the stated version and sizes are those of the installed compiler', async () => {
  const folder = packagedFolder();
  const { version } = JSON.parse(readFileSync(new URL('../package.json', folder), 'utf8'));
  assert.equal(version, COMPILER_VERSION);
  for (const { packaged, size } of [LLVM, SYSROOT])
    assert.equal(statSync(new URL(packaged, folder)).size, size);
  const sizes = (await compilerFiles()).map(([, bytes]) => bytes.length / 1e6);
  assert.ok(Math.max(...sizes) < 25, 'some hosts refuse a larger file');
  assert.ok(Math.abs(sizes[0] + sizes[1] - Number.parseFloat(COMPILER_SIZE)) < 1, `${sizes}`);
});

test('C has its own rules, the maths library, long doubles, defines and a fixed date', async () => {
  const session = await open(
    `#include <math.h>
    #include <stdio.h>
    #include <time.h>
    int main(void) {
      int new = sizeof 'a', sizes[new];
      sizes[0] = clock() >= 0;
      printf("%d %d %.2Lf %.3f %s %s %s", new, sizes[0], 1.25L, sqrt(TWO), NAME, __FILE__, __DATE__);
    }`,
    { params: { language: 'c', defines: 'TWO=2, NAME="Zoë"' } },
  );
  assert.equal(outputOf(session), '4 1 1.25 1.414 Zoë main.c Jan  1 1970');
  assert.deepEqual(session.diagnostics, []);
});

test('further files are compiled or included, whichever folders they came with', async () => {
  const files = {
    'one.h': '#pragma once\nint one();',
    'src/one.cpp': '#include "one.h"\nint one() { return 1; }',
    'two.c': 'int two(void) { int class = 2; return class; }',
    'include/lib/four.h': '#include "inner.h"',
    'include/lib/inner.h': 'inline int four() { return 4; }',
    'eight.h': 'inline int eight() { return 8; }',
    'sixteen.cpp': 'int sixteen() { return 16; }',
    'math.h': '#error this is not the standard one',
  };
  const data = `#include <math.h>
    #include <lib/four.h>
    #include <lib/eight.h>
    #include "../one.h"
    #include "sixteen.cpp"
    extern "C" int two();
    int main() { return one() + two() + four() + eight() + sixteen(); }`;
  const session = await open(data, { files });
  assert.equal(session.snapshot().state.exit, 31);
  const stored = session.standalone();
  assert.equal(stored.files, undefined);
  assert.deepEqual(sourcesOf(stored.data), { data, files });
});

test('a file’s name cannot leave the program’s folder or take another’s place', async () => {
  for (const name of ['../a.h', '/usr/include/a.h', 'a//b.h', '', 'main.cpp', 'a"b.h', 'a\nb'])
    await assert.rejects(
      open(RETURNS_N, { files: { [name]: '' } }),
      /^InputError: files: the name/,
    );
  await assert.rejects(open(RETURNS_N, { files: { a: '', 'a/b.h': '' } }), /file and a folder/);
  await assert.rejects(open(RETURNS_N, { files: { 'a.h': 1 } }), /"a\.h" must be text/);
  await assert.rejects(open(RETURNS_N, { files: ['a.h'] }), /must be an object/);
});

test('an error is at its line and column, in the file that has it', async () => {
  const error = await errorsOf('int main() {\n  /* é */ return missing;\n}');
  assert.equal(error.message, "main.cpp:2:18: error: use of undeclared identifier 'missing'");
  const { diagnostics } = await errorsOf('#include "a/b.h"\nint main() {}', {
    files: { 'a/b.h': '\n\nint x = ;' },
  });
  assert.deepEqual(diagnostics, [
    { file: 'a/b.h', line: 3, column: 9, severity: 'error', message: 'expected expression' },
  ]);
});

test('what cannot link or run is said plainly, at its line', async () => {
  const cases = [
    ['int f(int);\nint main() {\n  return f(1);\n}', /^main\.cpp:3:10: .*f\(int\) is used, but no/],
    ['int mian() { return 0; }', /has no function main/],
    ['', /has no function main/],
    ['struct A { virtual void f(); };\nint main() { A a; }', /virtual function of A is declared/],
    ['\n#include <immintrin.h>', /^main\.cpp:2:.*<wasm_simd128\.h>/],
    ['#include <windows.h>', /^main\.cpp:1:.*Windows/],
    ['#include "mine.h"', /add it to the program’s files/],
    ['\n\n#include <setjmp.h>', /^main\.cpp:3:.*longjmp cannot run here$/],
    ['#include <stdlib.h>\nint main() { system("cls"); }', /^main\.cpp:2:.*system cannot run/],
    ['\ntemplate <int N> struct A { A<N + 1> a; };\nA<0> a;', /^main\.cpp:2:.*maximum depth/],
  ];
  for (const [data, pattern] of cases) assert.match((await errorsOf(data)).message, pattern);
  const twice = await errorsOf('int x;\nint main() {}', { files: { 'b.cpp': '\nint x;' } });
  assert.match(twice.message, /^b\.cpp:2:5: error: x is defined twice, in main\.cpp and b\.cpp$/);
});

test('standard input can be long', async () => {
  const data =
    '#include <stdio.h>\nint main() { int n = 0; while (getchar() > 0) n++; printf("%d", n); }';
  assert.equal(outputOf(await open(data, { params: { stdin: '1 2\n'.repeat(9000) } })), '36000');
  await assert.rejects(open(data, { params: { stdin: 'x'.repeat(1_000_001) } }), /1,000,000 char/);
});

test('warnings come with the run, and so does a note on catch', async () => {
  const session = await open(
    'int main() {\n  int n = 2, row[n];  // catch (\n  if (n = 3) try {} catch (...) {}\n}',
  );
  const warnings = session.diagnostics.filter(({ severity }) => severity === 'warning');
  assert.deepEqual(
    warnings.map(({ line, message }) => [line, /assignment as a condition/.test(message)]),
    [[3, true]],
  );
  assert.match(session.notes.join(), /^main\.cpp:3: catch never catches/);
});

test('<bits/stdc++.h> works, and an error inside it is placed at the user’s line', async () => {
  const start = '#include <bits/stdc++.h>\nusing namespace std;\n';
  const session = await open(
    `${start}int main() {
      vector<int> v{12, 18, 8};
      sort(v.begin(), v.end());
      printf("%d %d %d", v[0], __gcd(v[1], v[2]), __lg(1024));
    }`,
  );
  assert.equal(outputOf(session), '8 6 10');
  const { diagnostics } = await errorsOf(
    `${start}struct P {};\nint main() {\n  vector<P> v(2);\n  sort(v.begin(), v.end());\n}`,
  );
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  assert.deepEqual(
    errors.map(({ file, line }) => [file, line]),
    [['main.cpp', 6]],
  );
  assert.match(errors[0].message, /^invalid operands .*'const P'.* \(in __algorithm\/comp\.h:\d+/);
});

test('only includes that nothing can have changed are compiled ahead', () => {
  const leading = (text) => leadingIncludes(text, (name) => name !== 'own.h').join();
  assert.equal(leading('// a\n/* #include <x>\n*/ #include <a> // b\n\n# include<b>\n'), 'a,b');
  assert.equal(leading('#include <a>\n#define NDEBUG\n#include <cassert>\n'), 'a');
  assert.equal(leading('#include <a>\n#include <own.h>\n#include <b>\n'), 'a');
  assert.equal(leading('#include <a>\n#include "own.h"\n#include <b>\n'), 'a');
  assert.equal(leading('#if 0\n#include <a>\n#endif\n'), '');
  assert.equal(leading('// goes on \\\n#include <a>\n'), '');
});

test('defines reach the standard headers, and library=into holds their texts', async () => {
  const data = `#include <cassert>
    #include <utility>
    int main() { int a = 1, b = 2; std::swap(a, b); assert(a == 1); return a; }`;
  const session = await open(data, { params: { defines: 'NDEBUG', library: 'into' } });
  assert.equal(session.snapshot().state.exit, 2);
  assert.match(session.standalone().data, /^file\t__utility\/swap\.h\tlibrary\t.*swap\(_Tp& __x/m);
});

test('only a change to what the compiler reads compiles again', async () => {
  const { data } = (await open(RETURNS_N)).standalone();
  const before = compiles;
  const saved = `\uFEFF${RETURNS_N.replaceAll('\n', '\r\n')}`;
  assert.equal((await open(saved)).standalone().data, data);
  await open(RETURNS_N, { params: { args: 'a', stdin: 'b', limit: 5, show: 'values' } });
  await open(RETURNS_N, { cache: '512,2,64', compare: 'args=a,b' });
  assert.equal(compiles, before);
  assert.deepEqual(exitsOf(await open(RETURNS_N, { compare: 'defines=N=2|N=3' })), [2, 3]);
  assert.equal(compiles, before + 2);
});

test('a compiled program needs no compiler, unless other settings are asked for', async () => {
  const { data } = (
    await open(RETURNS_N, { params: { defines: 'N=7', optimise: 2 } })
  ).standalone();
  const alone = (rest) => Session.open(withoutCompiler, { scene: 'program', data, ...rest });
  const saved = `\uFEFF${data.replaceAll('\n', '\r\n')}`;
  for (const rest of [{}, { data: saved }, { params: { defines: '-DN=7', args: 'a' } }])
    assert.equal((await alone(rest)).snapshot().state.exit, 7);
  await assert.rejects(
    alone({ params: { defines: 'N=8' } }),
    /no compiler.*copy FOLDER --compiler/,
  );
  await assert.rejects(alone({ data: data.slice(0, 200) }), /damaged or cut short/);

  const again = await open(data, { params: { defines: 'N=8' } });
  assert.equal(again.snapshot().state.exit, 8);
  assert.equal(settingsOf(again.standalone().data).optimise, '2');
});

test('a stored comparison of defines needs no compiler either', async () => {
  const stored = (await open(RETURNS_N, { compare: 'defines=N=2|N=3' })).standalone();
  assert.deepEqual(exitsOf(await Session.open(withoutCompiler, stored)), [2, 3]);
});

test('the examples open without the compiler', async () => {
  const description = sceneDescriptions().find(({ id }) => id === 'program');
  for (const [, scenario] of scenariosOf(description)) {
    const params = { ...scenario.params, limit: 1 };
    assert.ok((await Session.open(withoutCompiler, { ...scenario, params })).steps > 0);
  }
});

const bomb = (depth) => `template <class> struct Left; template <class> struct Right;
  template <int N, class T> struct Bomb {
    static const int size = Bomb<N - 1, Left<T>>::size | Bomb<N - 1, Right<T>>::size;
  };
  template <class T> struct Bomb<0, T> { static const int size = 1; };
  int main() { return Bomb<${depth}, int>::size; }`;

test('Cancel ends a template bomb, and the next program finds its headers compiled', async () => {
  const start = '#include <compare>\n';
  await open(start + bomb(1));
  const stop = new AbortController();
  const onProgress = (_share, doing) => doing === 'Compiling…' && stop.abort();
  await assert.rejects(open(start + bomb(40), {}, { signal: stop.signal, onProgress }), isAbort);
  const before = precompiles;
  assert.equal((await open(start + bomb(2))).snapshot().state.exit, 1);
  assert.ok(before > 0 && precompiles === before);
});

test('the time limit ends a template bomb, and the next program compiles', async (t) => {
  const now = performance.now.bind(performance);
  let skipped = 0;
  const { mock } = t.mock.method(performance, 'now', () => now() + skipped);
  const onProgress = () => {
    skipped += 20_000;
  };
  await assert.rejects(open(bomb(41), {}, { onProgress }), /stopped at the limit of 60 seconds/);
  mock.restore();
  assert.equal((await open(bomb(3))).snapshot().state.exit, 1);
});
