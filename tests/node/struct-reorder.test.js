// The code that reorder gives, put in place of the user's class: it must compile, give the layout
// shown on every target, and mean the same or say what to check.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { clang, clangLayouts, comparable, TRIPLES } from './clang-layouts.js';
import { needs, seeded, snapshotOf, stateOf } from './support.js';

const MARKERS = `#define UCLASS(...)
#define UPROPERTY(...)
#define GENERATED_BODY()
#define NO_COPY(type)
`;

// `holds` is a constant expression that is true of the class as declared. `size` is on linux-x64.
const CASES = {
  'a type that names an earlier field': {
    code: 'struct S { char items[3]; char name[2]; double d; long n[sizeof(name)]; decltype(items)* more; short s; };',
    size: 40,
  },
  'a width and an alignment that name an earlier field': {
    code: 'struct S { short a; double d; long b : sizeof(a); char c; alignas(sizeof(c) * 8) char e; };',
    size: 24,
  },
  'members that are no fields, and name one': {
    code: `class S {
      char name[3];
      double d;
    public:
      using Name = decltype(name);
      static constexpr int length = sizeof(Name);
      enum { twice = 2 * length };
      auto get() const -> decltype(name)&;
      static_assert(sizeof(name) < sizeof(d));
    private:
      long values[twice];
      struct Inner { char copy[sizeof(name)]; } inner;
      char last;
    };`,
    holds: 'S::twice == 6',
  },
  'parameters and inner members that only share a name with a field': {
    code: `struct S {
      char size;
      void resize(const int size, char* data);
      struct Inner { int size; char data[sizeof(size)]; };
      void (*grow)(int size);
      char data;
      Inner inner;
      struct node* node;
      struct node* next;
    };`,
    size: 40,
    order: 'grow node next inner size data',
  },
  'a field or a method that hides a type': {
    before: 'struct Colour { char r; }; struct Depth { char z; };',
    code: 'struct S { Colour tint; Depth near; int Depth() const; double Colour; char c; int i; short s; double d; };',
  },
  'a default value that reads an earlier field': {
    code: 'struct S { char tag = 1; int size = 4; char* data = new char[size]; char end = 0; constexpr ~S() { delete[] data; } };',
    holds: 'S().data != nullptr',
    order: 'size tag end data',
    caption: /No order is smaller while data stays after size/,
  },
  'default values that read each other, with room to gain': {
    code: 'struct S { char a = 3; long b = a * 2; char c{a}; long d = this->c + b; char e = 0; };',
    holds: 'S().d == 9',
    size: 24,
  },
  'a default value that calls a method': {
    code: `struct S { char a = 1; long b = 2; char c = 3; long total = sum(); char e = 0; long f = 0; char g = 0;
      constexpr long sum() const { return a + b + c; } };`,
    holds: 'S().total == 6',
    size: 40,
  },
  "a constructor's list": {
    code: `struct S {
      constexpr S(char n) : size(n), area{size * 2L}, c(1), x(0) {}
      char size; long area; char c; long x;
    };`,
    holds: 'S(4).area == 8',
    size: 24,
    says: /-Wreorder.*line 2/,
  },
  'a parameter that hides the field of its name': {
    code: 'struct S { constexpr S(char size) : size(size), area(size), c(0) {} char size; long area; char c; };',
    holds: 'S(4).area == 4',
    order: 'area size c',
  },
  'a constructor outside the class': {
    code: 'struct S { constexpr S(); char size; long area; char c; long x; };',
    after: 'constexpr S::S() : size(4), area(size), c(0), x(0) {}',
    holds: 'S().area == 4',
    size: 24,
  },
  'initialisers with effects, where their order is free to keep': {
    code: 'struct S { constexpr S(int n) : a(n++), b(n++), c(0), d(0) {} char a; long b; char c; long d; };',
    holds: 'S(1).a == 1 && S(1).b == 2',
    size: 24,
  },
  'initialisers with effects, where it is not': {
    code: 'struct S { S(int n) : a(n++), b(n), c(n++) {} char a; long b; char c; };',
    size: 16,
    says: /initialised in another order.*b before a/,
  },
  'fields with destructors': {
    before: 'struct Lock { ~Lock(); char c; }; struct Worker { ~Worker(); void* p; };',
    code: 'struct S { Lock lock; Worker worker; Lock other; };',
    says: /destroyed in its reverse: worker before lock/,
  },
  'a bit-field without a name': {
    before: 'typedef char flags;',
    code: 'struct S { flags a; double d; flags b : 3, : 2; char : 1; int i; flags c; };',
    caption: /No order is smaller\./,
  },
  'a trailing array of one': {
    code: 'struct S { char kind; int count; char flags; short length; double values[1]; };',
    order: 'count length kind flags values',
  },
  'a last field that ends in such an array': {
    before: 'struct Name { int length; char text[1]; };',
    code: 'struct S { char a; int b; char c; Name name; };',
    order: 'b a c name',
  },
  'a flexible array, and a marker of no elements': {
    code: 'struct S { char a; int b; char c; char from[0]; char d; int e; char f; double rest[]; };',
    order: 'b a c from e d f rest',
  },
  'a #define that is used inside and after the class': {
    code: `struct S {
      char a;
#define LENGTH 4  // of a name
      double d;
      char name[LENGTH], b;
    };`,
    holds: 'LENGTH == 4',
    size: 16,
    keeps: ['#define LENGTH 4  // of a name', 'char name[LENGTH];'],
  },
  'a macro that is defined twice': {
    before: '#define COUNT WIDTH',
    code: `struct S {
#define WIDTH 3
      char a[COUNT];
#undef WIDTH
#define WIDTH 2
      double d[WIDTH];
      char c;
      double e;
    };`,
    holds: 'sizeof(S::a) == 3 && sizeof(S::d) == 16',
    size: 32,
  },
  'fields that only some targets or builds have': {
    code: `struct S {
      char a;
#ifdef _WIN32
      short handle;
#else
      long file;
#endif
      char b;
#if defined __wasm__ || defined EDITOR
      int page = b;
#endif
      double d;
      char c;
#ifdef __aarch64__
      double arm;
#endif
    };`,
    size: 24,
    keeps: ['#ifdef _WIN32\n      short handle;\n#else\n      long file;\n#endif', 'int page = b;'],
  },
  'an #if inside a method, a list and a declaration': {
    code: `struct S {
      constexpr S() : a(1)
#ifdef __wasm__
        , d(a)
#endif
      {}
      char a;
      double d = 0;
#ifdef _WIN32
      short
#else
      char
#endif
      b = 0, c = 0;
      double e = 0;
    };`,
    holds: 'S().a == 1',
    size: 24,
  },
  'an #if that cuts across its head': {
    code: '#ifdef _WIN32\nstruct S { char a;\n#else\nstruct S { char a;\n#endif\n double d; char c; };',
    compiles: false, // its first lines are outside the class
    says: /#if is settled for this target/,
  },
  'a label inside an #if': {
    code: 'class S {\n char a;\n#ifndef TESTING\npublic:\n#endif\n double d;\n char c;\n};',
    says: /access label inside #if/,
  },
  "Unreal's markers, and macros that are defined away": {
    code: `UCLASS(Blueprintable, meta = (Name = "S"))
class S {
  GENERATED_BODY()
  UPROPERTY(Edit)
  bool on;
  // Seen by all.
public:  // really
  NO_COPY(S);
  UPROPERTY() double time;
  UPROPERTY() char a, b;
  // The end.
};`,
    params: { defines: 'NO_COPY=' },
    size: 16,
    keeps: [
      'UCLASS(Blueprintable, meta = (Name = "S"))\nclass S {\n  GENERATED_BODY()\n',
      'UPROPERTY(Edit)\n  bool on;',
      'UPROPERTY() double time;',
      'UPROPERTY() char a, b;',
      ...['NO_COPY(S);', '// Seen by all.', '// really', '// The end.'],
    ],
  },
  'macros that make members': {
    before:
      '#define TWO(a, b) char a; double b;\n#define NAMED public: static constexpr int id = 7; private:\n#define TEXT char*',
    code: 'struct S { TWO(a, b) NAMED TEXT p, c; };',
    holds: 'S::id == 7',
    size: 24,
    keeps: ['NAMED'],
    says: /macros that make fields are written out/,
  },
  'types that are defined with their fields': {
    code: `struct S {
      enum : char { x, y } axis, other;
      struct { char c; } first, second;
      double table[y + 1];
      struct tag { int i; /* kept */ } tag, *next;
      union { char u; short v; };
      long w = v;
      char z;
    };`,
    holds: '__is_same(decltype(S::first), decltype(S::second))',
    keeps: ['/* kept */', 'struct tag tag;'],
  },
  'comments on a declaration that is taken apart': {
    code: 'struct S {\n  // Above.\n  char a, /* A, */\n  // P.\n  *p;  // Beside.\n  char b;\n};',
    keeps: ['// Above.\n  char a;  /* A, */', '// P.\n  char *p;  // Beside.'],
  },
  'a declaration of fields and a method, and one with a macro that is defined away': {
    code: 'struct S { char a, b, f(); double d; char c NO_COPY(c), e; };',
    params: { defines: 'NO_COPY=' },
    keeps: ['char a, b, f();', 'char c NO_COPY(c), e;'],
  },
  'braces that fill it by position': {
    code: 'struct S {\n char a; double d; char c;\n static S one() { return {1, 2, 3}; }\n};',
    after: 'S all[] = {{1, 2, 3}};\nS none{};\nint f(S s) { auto [a, d, c] = s; return a; }',
    says: /braces or bindings in lines 3, 5, 7 of your text/,
    caption: /Check the notes above the code/,
  },
  'code that counts on offsets or on the order of comparison': {
    code: 'struct S {\n char a; double d; char c, e;\n char at(int i) { return (&c)[i]; }\n int operator<=>(const S&) const\n = default;\n};',
    after: 'int offset = __builtin_offsetof(S, d);',
    compiles: false, // without <compare>
    says: /lines 3, 7 of your text may rely on the old offsets.*operator<=>/,
  },
  'a plain struct': {
    code: 'struct S { char a; double d; char c; };',
    caption: /No order is smaller\. Check any initialisers/,
  },
};

for (const [name, example] of Object.entries(CASES)) {
  const { before, code, after = '', holds = 'true', keeps = [], compiles = true } = example;
  test(`reorder copes with ${name}`, needs(clang), async () => {
    const around = (own) => `${before ? `${before}\n` : ''}${own}\n${after}\n`;
    const params = { type: 'S', count: 1, ...example.params };
    const { state, caption } = await snapshotOf({
      scene: 'struct',
      data: around(code),
      params,
      ops: 'reorder',
    });
    for (const target of compiles ? Object.keys(TRIPLES) : []) {
      const text = `${MARKERS}${around(state.code)}static_assert(${holds});`;
      const truth = clangLayouts(target, text, ['S']).get('S');
      assert.deepEqual(comparable(state.targets[target]), truth, `${target}\n${state.code}`);
    }
    if (example.size) assert.equal(state.size, example.size);
    if (example.order) assert.equal(state.fields.map((each) => each.name).join(' '), example.order);
    if (example.caption) assert.match(caption, example.caption);
    for (const text of keeps) assert.ok(state.code.includes(text), `${text}\n\n${state.code}`);
    const cautions = /^(\/\/.*\n)*/.exec(state.code)[0].replaceAll('\n//', '');
    if (example.says) assert.match(cautions, example.says);
    else assert.match(cautions, /^(\/\/ Check: to quiet -Wreorder[^:]*)?$/);
  });
}

test('an order that stands needs no caution', async () => {
  const data = 'struct S { double d; char c; }; S s = {1, 2};';
  const { code } = await stateOf({ scene: 'struct', data, ops: 'reorder' });
  assert.equal(code, 'struct S {\n  double d;\n  char c;\n};\n');
});

/** A class whose every field is a constant that may depend on those before it. */
function tangledClass(random, id) {
  const pick = (list) => list[random(list.length)];
  const [lines, list, fields] = [[], [], []];
  for (let i = 0; i < 8; i++) {
    const [name, other] = [`f${i}`, fields.length > 0 && random(3) === 0 && pick(fields)];
    const value = other ? `${other} + 1` : i;
    let type = pick(['char', 'char', 'short', 'int', 'double', 'long long']);
    if (fields.length > 0 && random(6) === 0) type = `decltype(${pick(fields)})`;
    if (random(6) === 0) {
      lines.push(pick([`using T${i} = ${type};`, `#undef M${id}\n#define M${id} ${type}`]));
      type = lines.at(-1).startsWith('using') ? `T${i}` : `M${id}`;
    }
    const listed = random(3) === 0;
    if (listed) list.push(`${name}(${value})`);
    lines.push(`${type} ${name}${listed ? '' : ` = ${value}`};`);
    fields.push(name);
    if (random(5) === 0) {
      const macro = pick(['_WIN32', '__wasm__', '__linux__']);
      const otherwise = random(2) ? `#else\nchar h${i} = 0;\n` : '';
      lines.push(`#ifdef ${macro}\nint g${i} = ${pick(fields)};\n${otherwise}#endif`);
    }
  }
  const start = `constexpr S()${list.length > 0 ? ` : ${list.join(', ')}` : ''} {}`;
  return { code: `struct S {\n${start}\n${lines.join('\n')}\n};\n`, fields };
}

test('random classes keep their types and values on every target', needs(clang), async () => {
  const random = seeded(Number(process.env.SEED ?? 3));
  const [texts, states] = [[], []];
  let smaller = 0;
  for (let id = 0; id < Number(process.env.FUZZ_ROUNDS ?? 40); id++) {
    const { code, fields } = tangledClass(random, id);
    const params = { target: Object.keys(TRIPLES)[id % 4], count: 1 };
    const scenario = { scene: 'struct', data: code, params, ops: 'reorder' };
    const state = await stateOf(scenario);
    smaller += state.size < (await stateOf(scenario, 'start')).size ? 1 : 0;
    const [was, now] = [`was${id}::S()`, `now${id}::S()`];
    const same = fields.map(
      (name) =>
        `static_assert(${was}.${name} == ${now}.${name} &&
          __is_same(decltype(${was}.${name}), decltype(${now}.${name})));`,
    );
    texts.push(
      `namespace was${id} {\n${code}}\nnamespace now${id} {\n${state.code}}\n${same.join('\n')}\n`,
    );
    states.push(state);
  }
  assert.ok(smaller > states.length / 2);
  const types = states.map((_, id) => `now${id}::S`);
  for (const target of Object.keys(TRIPLES)) {
    const truth = clangLayouts(target, texts.join(''), types);
    for (const [id, { targets }] of states.entries())
      assert.deepEqual(
        comparable(targets[target]),
        truth.get(types[id]),
        `${target}\n${texts[id]}`,
      );
  }
});
