// The scene struct with language=c, and what it says where C and C++ differ.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { clang, clangLayouts, comparable, TRIPLES } from './clang-layouts.js';
import { layoutProblems } from './layout-check.js';
import { randomC } from './random-declarations.js';
import { assertRefused, needs, open, seeded, stateOf } from './support.js';

const TARGETS = Object.keys(TRIPLES);
const PRELUDE = `#include <stdalign.h>\n#include <stdbool.h>\n#include <stddef.h>
typedef unsigned short char16_t;\n`;

const inCpp = (data, params = {}) => ({ scene: 'struct', data, params: { count: 1, ...params } });
const inC = (data, params = {}) => inCpp(data, { language: 'c', ...params });
const notesOf = async (scenario) => (await open(scenario)).notes.join('\n');

async function assertAsClang(cases, prelude = '') {
  const all = [prelude + cases.map(({ text }) => text).join('\n'), cases.map(({ type }) => type)];
  const truths = TARGETS.map((target) => clangLayouts(target, ...all, 'c'));
  for (const { text, type } of cases) {
    const { targets } = await stateOf(inC(prelude + text, { type }));
    for (const [i, target] of TARGETS.entries()) {
      const truth = truths[i].get(type.split(' ').at(-1));
      assert.deepEqual(comparable(targets[target]), truth, `${type} on ${target}\n${text}`);
    }
  }
}

test('random structs are laid out as clang -x c lays them out', needs(clang), async () => {
  const random = seeded(Number(process.env.SEED ?? 1));
  const cases = Array.from({ length: Number(process.env.FUZZ_ROUNDS ?? 60) }, (_, i) => {
    const { text, types } = randomC(random, i);
    return { text, type: types.at(-1) };
  });
  await assertAsClang(cases, PRELUDE);
});

test('names, scopes and headers mean what they do to clang -x c', needs(clang), async () => {
  const texts = [
    'typedef enum { false, true } bool; struct S { bool on; char c[true + 1]; _Bool b; };',
    '#ifdef __cplusplus\ntypedef bool on;\n#else\ntypedef int on;\n#endif\nstruct S { on f; };',
    '#include <stdbool.h>\n#ifndef bool\ntypedef int bool;\n#endif\nstruct S { bool a, b; };',
    '#if __STDC_VERSION__ >= 201112L\nstruct S { char c; _Alignas(8) char d; };\n#endif',
    'typedef char wchar_t; struct try { short this; }; struct S { struct try new; wchar_t w; };',
    'struct O { struct I { enum { N = 3 } e; } i; }; struct S { struct I i; char c[N]; };',
    'typedef short S; typedef long T; struct S { S a; T T; T b; char rest[]; };',
    '#include <stdatomic.h>\nstruct S { atomic_bool b; atomic_ulong l; char c; int *_Atomic p; };',
    'static inline void f(void) { __asm__("" ::: "memory"); } struct S { int mutable : 3; };',
  ];
  for (const text of texts) await assertAsClang([{ text, type: 'struct S' }]);
});

test('an empty struct has no bytes in C, except with MSVC, and can be drawn', async () => {
  const session = await open({ ...inC('struct Nothing {};'), ops: 'reorder' });
  const { targets } = session.snapshot().state;
  assert.deepEqual(
    TARGETS.map((target) => targets[target].size),
    [0, 4, 0, 0],
  );
  const list = session.variants[0].instance.draw('structure', { width: 600, height: 300 });
  assert.deepEqual(layoutProblems(list), []);
});

test('fields that are named as keywords of C++ keep their names in the code', async () => {
  const data = 'struct class {\n  char new, try;\n  double operator;\n  _Atomic(int) virtual;\n};';
  const state = await stateOf({ ...inC(data), ops: 'reorder; loop operator' });
  assert.deepEqual([state.type, state.size], ['class', 16]);
  assert.equal(
    state.code,
    'struct class {\n  double operator;\n  _Atomic(int) virtual;\n  char new;\n  char try;\n};\n',
  );
});

test('a note says where the other language would differ, and only there', async () => {
  const data = 'typedef int bool;\nstruct Door { bool open; char key; };';
  assert.match(await notesOf(inCpp(data)), /In C .* Door \(8 bytes, not 2\).*language=c\./);
  assert.match(await notesOf(inC(data)), /In C\+\+ .* Door \(2 bytes, not 8\).*language=c\+\+/);
  const moved = 'struct E {}; struct S { struct E e; char c; double d; };';
  assert.match(await notesOf(inCpp(moved)), /S \(other offsets\)/);
  for (const same of [
    'struct S { int a;\n#ifdef __cplusplus\n  int get() const;\n#endif\n};',
    'namespace n { struct A { int a; }; } struct E {}; struct S { E e; int n; };',
  ])
    assert.doesNotMatch(await notesOf(inCpp(same)), /differ/);
});

test('text in the other language is refused with the way to read it', async () => {
  await assertRefused(inCpp('struct S { double operator; };'), /set language=c\./);
  await assertRefused(inCpp('struct S { atomic_int n; };'), /set language=c\./);
  for (const [data, cause] of [
    ['class S { int a; };', /line 1, column 1: this is C\+\+/],
    ['struct S { std::string s; };', /column 12: this is C\+\+/],
    ['struct B { int a; }; struct S : B {};', /no base classes/],
    ['struct S { int a; int f(); };', /no methods/],
    ['struct S { static int a; int b; };', /no static members/],
  ]) {
    await assertRefused(inC(data), cause);
    await assertRefused(inC(data), /set language=c\+\+/);
  }
});

test('what the reader cannot do in C is refused, and points to the binary', async () => {
  const atomic = 'struct P { char a[3]; }; struct S { _Atomic struct P p; };';
  await assertRefused(inC(atomic), /_Atomic struct.*binary that was built with -g/);
  const { size, targets } = await stateOf(inC('struct S { struct T { int a; }; char c; };'));
  assert.equal(size, 1);
  assert.match(targets['windows-x64'].error, /MSVC makes a member/);
});

test('a macro that is not defined is named, with the param that defines it', async () => {
  const trailing = 'struct S { char c; int n; } __on_its_own_line;';
  for (const [data, macro] of [
    [trailing, '__on_its_own_line'],
    ['struct S { struct { int n; } __cache_aligned; };', '__cache_aligned'],
    ['struct S { int n __cache_aligned; };', '__cache_aligned'],
    ['struct S { z_const char *name; };', 'z_const'],
    ['struct S { char far_away *name; };', 'far_away'],
    ['struct S { z_const struct T *t; };', 'z_const'],
    ['struct S {\n  int n;\n  COMMON_FIELDS\n  PRIVATE_FIELDS\n};', 'COMMON_FIELDS'],
    ['struct S {\n  COMMON_FIELDS\n  PRIVATE_FIELDS;\n};', 'COMMON_FIELDS'],
  ]) {
    for (const scenario of [inC(data), inCpp(data)])
      await assertRefused(scenario, new RegExp(`${macro} looks like a macro.*defines=${macro}=`));
  }
  const defines = '__on_its_own_line=__attribute__((aligned(64)))';
  assert.equal((await stateOf(inC(trailing, { defines }))).size, 64);
  assert.equal((await stateOf(inC('struct S { int n; } instance;'))).size, 4);
});

test('preprocessed text says which system it was made for', async () => {
  const struct = 'typedef signed long int __int64_t;\nstruct S { __int64_t n; };';
  const markers = '# 0 "<built-in>"\n# 1 "/usr/include/x86_64-linux-gnu/bits/types.h" 1 3 4\n';
  const said = async (data) => (await stateOf(inC(data, { target: 'wasm32' }))).assumptions.join();
  assert.match(await said(markers + struct), /preprocessed for linux-x64.*other targets may be/);
  assert.match(await said(struct), /preprocessed for one system/);
  assert.equal(await said('#include <stdio.h>\n#line 7 "parse.y"\nstruct S { long n; };'), '');
});
