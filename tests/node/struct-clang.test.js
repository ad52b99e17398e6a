// The scene struct against clang, on all four targets.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { emscripten } from '../../scripts/toolchain/emscripten.ts';
import { clang, clangLayouts, comparable, TRIPLES } from './clang-layouts.js';
import { randomDeclarations } from './random-declarations.js';
import { needs, seeded, stateOf } from './support.js';

const TARGETS = Object.keys(TRIPLES);
const layoutOf = (data, type, more = {}) =>
  stateOf({ scene: 'struct', data, params: { type, count: 1 }, ...more });

test('random classes are laid out as clang lays them out', needs(clang), async () => {
  const random = seeded(Number(process.env.SEED ?? 1));
  const count = Number(process.env.FUZZ_ROUNDS ?? 100);
  const cases = Array.from({ length: count }, (_, i) => randomDeclarations(random, i));
  const all = [cases.map(({ text }) => text).join(''), cases.flatMap(({ types }) => types)];
  const truths = TARGETS.map((target) => clangLayouts(target, ...all));
  for (const { text, types } of cases) {
    const type = types.at(-1);
    const { targets } = await layoutOf(text, type);
    for (const [i, target] of TARGETS.entries()) {
      assert.deepEqual(
        comparable(targets[target]),
        truths[i].get(type),
        `${type} on ${target}\n${text}`,
      );
    }
  }
});

test('the code that reorder gives compiles to the layout that it shows', needs(clang), async () => {
  const random = seeded(Number(process.env.SEED ?? 2));
  for (const target of TARGETS) {
    const [texts, shown] = [[], new Map()];
    let smaller = 0;
    for (let i = 0; i < Number(process.env.FUZZ_ROUNDS ?? 48) / 4; i++) {
      const { text, types } = randomDeclarations(random, i, 5);
      const type = types.at(-1);
      const scenario = {
        scene: 'struct',
        data: text,
        params: { type, target, count: 1 },
        ops: 'reorder',
      };
      const [before, after] = [await stateOf(scenario, 'start'), await stateOf(scenario)];
      assert.ok(after.size <= before.size);
      smaller += after.size < before.size ? 1 : 0;
      texts.push(`${text}namespace reordered {\n${after.code}}\n`);
      shown.set(`reordered::${type}`, comparable(after));
    }
    assert.ok(smaller > 0);
    const truth = clangLayouts(target, texts.join(''), [...shown.keys()]);
    for (const [i, [type, layout]] of [...shown].entries()) {
      assert.deepEqual(layout, truth.get(type), `${type} on ${target}\n${texts[i]}`);
    }
  }
});

test(
  'every class of a header full of awkward C++ is laid out as clang lays it out',
  needs(clang),
  async () => {
    const text = readFileSync(new URL('fixtures/awkward-header.txt', import.meta.url), 'utf8');
    const types = [...text.matchAll(/\/\/ check (.*)/g)].map(([, type]) => type);
    assert.ok(types.length > 15);
    const truths = TARGETS.map((target) => clangLayouts(target, text, types));
    for (const type of types) {
      const { targets } = await layoutOf(text, type);
      for (const [i, target] of TARGETS.entries()) {
        assert.deepEqual(
          [type, target, comparable(targets[target])],
          [type, target, truths[i].get(type)],
        );
      }
    }
  },
);

const LIBRARY_TYPES = `string wstring string_view vector<int> vector<bool> deque<int> list<int>
  forward_list<int> map<int,int> multiset<int> unordered_map<int,int> unordered_set<int> queue<int>
  stack<int> priority_queue<int> array<short,3> pair<char,double> optional<double> optional<char>
  variant<char,short> variant<int,double,std::string> bitset<9> bitset<65> span<int> span<int,2>
  unique_ptr<int> unique_ptr<int[]> unique_ptr<int,void(*)(int*)> shared_ptr<int> weak_ptr<int>
  function<void(int)> any reference_wrapper<int> complex<float> atomic<bool> atomic<int64_t>
  atomic<void*> atomic_flag mutex recursive_mutex shared_mutex condition_variable thread mt19937
  filesystem::path chrono::milliseconds chrono::hours chrono::steady_clock::time_point byte
  unique_ptr<int,Final> unique_ptr<int,Empty> map<int,int,Final>
  size_t int_fast16_t uintptr_t time_t nullptr_t`.split(/\s+/);
const HEADERS = `any array atomic bitset chrono complex condition_variable cstdint deque filesystem
  forward_list functional list map memory mutex optional queue random set shared_mutex span stack
  string thread unordered_map unordered_set variant vector`.split(/\s+/);

// The derived class shows whether the member makes its holder's tail padding reusable.
async function libraryAssertions(target) {
  const holders = LIBRARY_TYPES.map(
    (type, i) =>
      `struct H${i} { std::${type} member; short s; char c; }; struct D${i} : H${i} { char d; };`,
  );
  const fields = LIBRARY_TYPES.map(
    (type, i) => `char before${i}; std::${type} m${i}; D${i} d${i};`,
  );
  const functors = ['Empty', 'Final final'].map(
    (name) => `struct ${name} { void operator()(int*); bool operator()(int, int) const; };`,
  );
  const text = `${functors.join('\n')}\n${holders.join('\n')}\nstruct All {\n${fields.join('\n')}\n};\n`;
  const assertions = (await layoutOf(text, 'All')).targets[target].fields.map(
    ({ name, offset, size }) => {
      const test = `__builtin_offsetof(All, ${name}) == ${offset} && sizeof(All::${name}) == ${size}`;
      return `static_assert(${test}, "${LIBRARY_TYPES[name.replace(/\D/g, '')]}");`;
    },
  );
  return [...HEADERS.map((header) => `#include <${header}>`), text, ...assertions].join('\n');
}

function assertCompiles(compiler, flags, input, env = process.env) {
  const all = [...flags, '-std=c++20', '-w', '-fsyntax-only', '-xc++', '-'];
  const { status, stderr } = spawnSync(compiler, all, { input, env, encoding: 'utf8' });
  assert.equal(status, 0, stderr?.split('\n').slice(0, 12).join('\n'));
}

const host =
  process.platform === 'linux' && { x64: 'linux-x64', arm64: 'linux-arm64' }[process.arch];

test(
  'std:: types are laid out as in libstdc++',
  host ? needs('g++') : { skip: 'not on Linux' },
  async () => {
    assertCompiles('g++', [], await libraryAssertions(host));
  },
);

test("std:: types are laid out as in Emscripten's libc++", async () => {
  const { home, env } = await emscripten();
  assertCompiles(
    join(home, 'em++'),
    ['-Wno-version-check'],
    await libraryAssertions('wasm32'),
    env,
  );
});
