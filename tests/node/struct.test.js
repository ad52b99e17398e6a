// The scene struct: known layouts, refusals, reorder and loops. struct-clang.test.js holds it
// against a compiler.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { InputError } from '../../web/engine/errors.ts';
import { layoutProblems } from './layout-check.js';
import { assertRefused, open, seeded, snapshotOf, stateOf } from './support.js';

const scenario = (data, params = {}, ops = undefined) => ({ scene: 'struct', data, params, ops });
const layout = (...parts) => stateOf(scenario(...parts));
const refused = (data, pattern, params) => assertRefused(scenario(data, params), pattern);
const offsets = ({ fields }) => Object.fromEntries(fields.map((each) => [each.name, each.offset]));

async function sizes(data, params) {
  const { targets } = await layout(data, params);
  return ['linux-x64', 'windows-x64', 'wasm32'].map((target) => targets[target].size);
}

test('tail padding, bit-fields and the vptr differ between targets', async () => {
  assert.deepEqual(
    await sizes('class B{int a; bool b;}; class F: public B{bool c;};'),
    [8, 12, 12],
  );
  assert.deepEqual(await sizes('struct S{char a:4; char b:6; short c:2;};'), [2, 4, 2]);
  assert.deepEqual(
    await sizes('class B{virtual void f(); int a;}; class D: B{int b;};'),
    [16, 24, 12],
  );
});

test('a long double is aligned as Emscripten has it, and library types as their sources do', async () => {
  assert.deepEqual(await sizes('struct S { char c; long double d; };'), [32, 16, 24]);
  assert.deepEqual(await sizes('struct S { int i; std::mt19937 r; };'), [5008, 5004, 2504]);
  assert.deepEqual(
    await sizes('#pragma pack(1)\nstruct S { char c; std::atomic<int> n; };'),
    [5, 8, 5],
  );
  const final = 'struct F final {}; struct S {';
  assert.deepEqual(await sizes(`${final} std::unique_ptr<int, F> p; };`), [16, 16, 8]);
  await refused(`${final} std::unordered_set<int, F> s; };`, /a hash that is final/);
});

test('a bit-field has its width and its bit from the start of the struct', async () => {
  const { fields } = await layout('struct S { short s; unsigned a : 3, : 2, b : 7; };');
  assert.deepEqual(fields, [
    { name: 's', offset: 0, size: 2 },
    { name: 'a', offset: 2, size: 1, bits: 3, bitOffset: 16 },
    { name: 'b', offset: 2, size: 2, bits: 7, bitOffset: 21 },
  ]);
});

test('the tour runs without the parser', async () => {
  const session = await open({ scene: 'struct' });
  const parsed = await layout(session.snapshot().state.code);
  assert.match(session.variants[0].instance.tour({}).data, /^#cachewalk declarations/);
  assert.deepEqual(parsed.targets, session.snapshot().state.targets);
});

test('the type is found by its short name, its typedef or its template arguments', async () => {
  const data = `namespace a::b { struct P { struct Q { char c[3]; }; int i; }; }
    typedef struct { double d; } R; template <class T> struct V { T x, y; }; struct Hash {};`;
  const size = async (type) => (await layout(data, { type })).size;
  assert.deepEqual(
    await Promise.all(['', 'P', 'a::b::P', 'P::Q', 'Q', 'R', 'V<unsigned short>'].map(size)),
    [8, 4, 4, 3, 3, 8, 4],
  );
  await refused(data, /unknown type "Rr".*Did you mean "R"/, { type: 'Rr' });
  await refused('namespace a { struct S {}; } namespace b { struct S {}; }', /any of a::S, b::S/, {
    type: 'S',
  });
  assert.equal(
    (await layout('template <class T> struct V { T x; }; using D = V<double>;')).size,
    8,
  );
  assert.equal((await layout('struct A { int a; }\nstruct B { char b; }')).type, 'B');
  await refused('template <class T> struct V { T x; };', /only templates.*V<int>/);
});

test('every unknown type is named, and its size can be given', async () => {
  const data = 'struct A {\n  bool on;\n  FName name;\n  TArray<int> list;\n  Other* fine;\n};';
  await refused(data, /line 3, column 3: the type FName is unknown; so is TArray<int>\..*sizes/);
  const state = await layout(data, { sizes: 'FName=12:4, TArray=16:8 TArray@wasm32=12:4' });
  assert.deepEqual(offsets(state), { on: 0, name: 4, list: 16, fine: 32 });
  assert.equal(state.targets.wasm32.size, 32);
  assert.match(state.assumptions.join(), /FName is 12 bytes/);
  await refused(data, /multiple of the alignment/, { sizes: 'FName=12:8' });
  await refused(data, /Name=SIZE:ALIGNMENT/, { sizes: 'FName=12' });
});

test('a given size is not enough where the inside of the type matters', async () => {
  const derived = 'struct D : Base { virtual void f(); char c; };';
  await refused(derived, /only the size of Base is known/, { sizes: 'Base=16:8' });
  assert.deepEqual(offsets(await layout(derived, { sizes: 'Base=16:8:virtual' })), {
    Base: 0,
    c: 16,
  });
  assert.equal(offsets(await layout(derived, { sizes: 'Base=16:8:plain' })).c, 24);
  const tail = 'struct B { Name n; char b; }; struct D : B { char d; };';
  await refused(tail, /whether Name has constructors/, { sizes: 'Name=4:4' });
  assert.deepEqual(await sizes(tail, { sizes: 'Name=4:4:class' }), [8, 12, 8]);
  assert.deepEqual(await sizes(tail, { sizes: 'Name=4:4:plain' }), [12, 12, 12]);
});

test('what is not supported, or cannot be known, is refused by name', async () => {
  const cases = [
    ['struct B { int a; }; struct D : virtual B {};', /virtual inheritance, from B/],
    ['struct S { char a[COUNT]; };', /the constant COUNT is unknown/],
    ['constexpr int f() { return 2; } struct S { char a[f()]; };', /f\(…\) is a call/],
    ['enum E { a = BIT(40) }; struct S { E e; };', /BIT/],
    ['struct S { Q_OBJECT\n public: int a; };', /Q_OBJECT looks like a macro/],
    ['struct S { int a; DECLARE_FIELDS(S) int b; };', /DECLARE_FIELDS/],
    ['struct S { int a GUARDED_BY(m); };', /GUARDED_BY/],
    ['struct S { float v[4] ALIGN(16); };', /ALIGN/],
    ['struct S { ALIGN16 float v[4]; };', /ALIGN16/],
    ['struct S { MY_VIRTUAL Result f(); int a; };', /MY_VIRTUAL/],
    ['struct S { STDMETHOD(Run)(int); int a; };', /STDMETHOD/],
    ['struct S { char c; int a; } PACKED;', /PACKED/],
    ['typedef struct { char c; int a; } __packed S;', /__packed/],
    ['struct ALIGNED(16) S { int a; };', /ALIGNED/],
    ['PACK_BEGIN\nstruct S { char c; int a; };', /PACK_BEGIN/],
    ['struct S { int a;\n#include "more.inc"\n};', /#include inside a class/],
    ['struct S { char c;\n#pragma pack(1)\nint a; };', /#pragma pack changes inside/],
    ['#pragma pack(WIDTH)\nstruct S { int a; };', /pack\(WIDTH\)/],
    ['#pragma ms_struct on\nstruct S { int a; };', /ms_struct/],
    ['struct S { int a __attribute__((mode(DI))); };', /attribute mode/],
    ['struct S { float _Complex z; };', /_Complex/],
    ['struct S { char a : 9; };', /wider than its type/],
    ['struct S { char a[1 / 0]; };', /\/ has no defined result/],
    ['struct S { S inner; };', /depends on itself/],
    ['struct F; struct S { F f; };', /the type F is unknown/],
    ['struct S { int a; }; struct S { char b; }; struct T { S s; };', /S is defined twice/],
    ['struct S { std::tuple<int, char> t; };', /std::tuple<int, char> is unknown/],
    ['struct A { int n; }; struct S { std::set<int, A> s; };', /a comparison that holds data/],
    [
      'template <class T> struct V { T x; }; template <class T> struct V<T*> {}; struct S { V<int*> v; };',
      /partial specialisation/,
    ],
    ['template <class... T> struct V {}; struct S { V<int> v; };', /variadic/],
    ['struct S { int a;', /line 1, column 10: this \{ is never closed/],
    ['#if 1\nstruct S { int a; };', /line 1.*no #endif/],
    ['struct S { int a int b; };', /cannot be read/],
    ['struct S { void f()\n int b; };', /line 2.*semicolon/],
    ['int main() { return 0; }', /defines no struct/],
  ];
  for (const [data, pattern] of cases)
    await refused(data, pattern).catch((error) => assert.fail(`${data}\n${error.message}`));
});

test('a fault spoils only the types and the targets that depend on it', async () => {
  const data = 'struct Bad : virtual X { @ }; struct S { Bad* p; int Bad::*m; };';
  const { size, targets } = await layout(data);
  assert.equal(size, 16);
  assert.match(targets['windows-x64'].error, /pointer to a member/);
  await refused(data, /pointer to a member.*on windows-x64/, { target: 'windows-x64' });
});

test('macros from elsewhere can be given, and what is assumed of the rest is said', async () => {
  const data = `struct ENGINE_API S { GENERATED_BODY() NO_COPY(S); UPROPERTY(Edit) char a[N];
    FORCEINLINE int f() { return 1; }\n#if EDITOR\n  int extra;\n#endif\n};`;
  const plain = await layout(data, { defines: 'N=3, NO_COPY=' });
  assert.equal(plain.size, 3);
  assert.match(plain.assumptions.join(' '), /ENGINE_API, FORCEINLINE.*not defined.*EDITOR/);
  assert.equal((await layout(data, { defines: '-DN=(2+3) -DEDITOR NO_COPY(x)=' })).size, 12);
});

test('C is read too', async () => {
  const data = `struct list { struct item { _Bool on; } first; };
    typedef struct s { struct item i; int class; _Alignas(8) char new[2]; _Atomic(int) n;
    enum { no, yes } private; char *restrict p; } s_t`;
  assert.deepEqual(offsets(await layout(data)), {
    i: 0,
    class: 4,
    new: 8,
    n: 12,
    private: 16,
    p: 24,
  });
});

test('library and SIMD types have their sizes, and the library is named', async () => {
  assert.deepEqual(
    await sizes('struct S { std::string s; std::vector<Unknown> v; };'),
    [56, 56, 24],
  );
  assert.deepEqual(
    await sizes('using namespace std; struct S { map<int, string> m; };'),
    [48, 16, 12],
  );
  assert.deepEqual(await sizes('struct S { char c; __m128 v; float32x4_t w; };'), [48, 48, 48]);
  assert.equal((await layout('struct S { std::mutex m; };')).library, 'libstdc++');
  assert.match((await layout('struct S { __m256 v; };')).targets.wasm32.error, /__m256/);
});

test('input beyond a limit is refused', async () => {
  const doubling = (make) => Array.from({ length: 40 }, (_, i) => make(i, i + 1)).join('\n');
  await refused(`${doubling((a, b) => `#define M${b} M${a} M${a}`)}\nM40`, /making 300,000 tokens/);
  await refused(
    `struct S0 { char c; };${doubling((a, b) => `struct S${b} { S${a} a, b; };`)}`,
    /1 GiB/,
  );
  await refused(`struct S { char a[${'('.repeat(500)}1${')'.repeat(500)}]; };`, /100 levels/);
  await refused(
    'template <int N> struct R { R<N + 1> a; R<N + 2> b; }; struct S { R<0> r; };',
    /200 levels/,
  );
  await refused(`struct S { ${'int a;'.repeat(2001)} };`, /2,000 members/);
  await refused(`struct S { ${'int a;'.repeat(20_001)} };`, /20,000 declarations/);
  await refused(`struct B {}; struct S : ${'B, '.repeat(1000)}B {};`, /1,000 bases/);
  await refused(`struct S {\nint ${'*'.repeat(300_000)}a; };`, /line 2.*300,000 tokens/);
  await refused(`struct S { char a[${'1+'.repeat(2000)}1]; };`, /4,000 tokens/);
  await refused(`struct S { ${'std::vector<'.repeat(33)}int${'>'.repeat(33)} a; };`, /32 levels/);
  await refused(' '.repeat(2_000_001), /2 MB/);
  await assertRefused(scenario('struct S { char a[999]; };', { count: 1e6 }, 'loop a'), /64 MiB/);
});

function* permutations(list) {
  if (list.length === 0) yield [];
  for (const [i, first] of list.entries()) {
    for (const rest of permutations(list.toSpliced(i, 1))) yield [first, ...rest];
  }
}

test('reorder finds the smallest of all orders, where sorting by alignment would not', async () => {
  const random = seeded(5);
  const kinds = [
    [1, 1],
    [3, 1],
    [2, 2],
    [6, 2],
    [4, 4],
    [8, 8],
    [1, 4],
    [2, 8],
    [4, 16],
  ];
  const up = (value, step) => Math.ceil(value / step) * step;
  let beatsSorting = 0;
  for (let round = 0; round < 15; round++) {
    const start = 9 + random(7);
    const fields = Array.from({ length: 6 }, () => kinds[random(kinds.length)]);
    const align = Math.max(8, ...fields.map(([, each]) => each));
    const size = (order) =>
      up(
        order.reduce((end, [bytes, each]) => up(end, each) + bytes, start),
        align,
      );
    const least = Math.min(...Array.from(permutations(fields), size));
    beatsSorting += least < size(fields.toSorted((a, b) => b[1] - a[1])) ? 1 : 0;
    const members = fields.map(([bytes, each], i) => `alignas(${each}) char f${i}[${bytes}];`);
    const data = `struct B { virtual ~B(); char b[${start - 8}]; }; struct S : B { ${members.join(' ')} };`;
    assert.equal((await layout(data, {}, 'reorder')).size, least, data);
  }
  assert.ok(beatsSorting > 3);
});

test('the code to copy keeps comments, methods and access', async () => {
  const data = `class S {
 public:
  bool on;  // is it?
  // In seconds.
  double time = 0;
  int get() const { return n; }
 private:
  char c, *p;
  void hide();
};`;
  const session = await open(scenario(data, {}, 'reorder'));
  const code = `class S {
public:
  int get() const { return n; }
  // In seconds.
  double time = 0;
private:
  char *p;
public:
  bool on;  // is it?
private:
  char c;
  void hide();
};
`;
  assert.deepEqual(session.variants[0].instance.moment().listing, {
    title: 'S in 24 bytes on linux-x64',
    text: code,
  });
});

test('a loop reads the same values however they are stored, and fetches fewer lines', async () => {
  const data = `struct V { float x, y, z; };
    struct E { V position, velocity; int id; float health; char name[14]; short a : 3, b : 9; };`;
  const run = (layout, ops) => snapshotOf(scenario(data, { layout, count: 1000 }, ops));
  const all = (ops) => Promise.all(['aos', 'split', 'soa'].map((layout) => run(layout, ops)));
  const whole = await all('loop position velocity');
  assert.deepEqual(
    whole.map(({ cache }) => cache.levels[0].misses),
    [750, 375, 376],
  );
  const sums = [];
  for (const results of [
    whole,
    await all('reorder; loop b position.y name'),
    await all('loop a'),
  ]) {
    const [first, ...others] = results.map(({ state }) => state.loop.checksum);
    assert.deepEqual(others, [first, first]);
    sums.push(first);
  }
  assert.equal(new Set([0, ...sums]).size, 4);
  await assertRefused(scenario(data, {}, 'loop helth'), /unknown field "helth".*"health"/);
});

test('a packed field is seen to straddle two lines', async () => {
  const data = 'struct __attribute__((packed)) P { char c; double d; char e; };';
  const session = await open(scenario(data, { count: 8 }, 'loop d'));
  assert.equal(session.snapshot().cache.levels[0].accesses, 9);
  await session.seek(session.steps - 1); // element 6 has d at bytes 61 to 68
  assert.match(session.snapshot().caption, /Element 6: its d starts in one cache line/);
});

test('a damaged header is read or refused, and what is read can be drawn', async () => {
  const text = readFileSync(new URL('fixtures/awkward-header.txt', import.meta.url), 'utf8');
  const types = [...text.matchAll(/\/\/ check (.*)/g)].map(([, type]) => type);
  const random = seeded(Number(process.env.SEED ?? 9));
  const seen = new Set();
  for (let round = 0; round < Number(process.env.FUZZ_ROUNDS ?? 20); round++) {
    const words = text.split(/(?<=\w)\b|(?<=[;,<>*:])/);
    const plain = words.flatMap((word, i) =>
      /[(){}[\]#\\"']/.test(word) && random(60) ? [] : [i],
    );
    for (let i = random(60); i >= 0; i--)
      words[plain[random(plain.length)]] = words[plain[random(plain.length)]];
    try {
      const session = await open(
        scenario(words.join(''), { type: types[random(types.length)] }, 'reorder'),
      );
      for (const width of [330, 830]) {
        const list = session.variants[0].instance.draw('structure', { width, height: 300 });
        assert.deepEqual(layoutProblems(list), []);
      }
      seen.add('read');
    } catch (error) {
      assert.ok(error instanceof InputError, error.stack);
      seen.add('refused');
    }
  }
  assert.equal(seen.size, 2);
});
