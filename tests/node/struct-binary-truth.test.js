// The layouts of binaries against pahole and clang.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { inspectorSources } from '../../scripts/toolchain/inspector-sources.ts';
import { libdwarfSource } from '../../scripts/toolchain/libdwarf.ts';
import { compiled, layoutsOf, surveyOf, tableOf, tool } from './binaries.js';
import { clang, clangLayouts, comparable } from './clang-layouts.js';
import { randomDeclarations } from './random-declarations.js';
import { needs, seeded, stateOf } from './support.js';

const MEMBER =
  /^\t\S.*?(\w+)(?:\)\(.*\))?(?:\[\d*\])*(?::(\d+))?(?: __attr.*)?; +\/\* +(\d+)(?:: *(\d+))? +(\d+) \*\/$/gm;

function paholeLayouts(binary) {
  const texts = tool('pahole', binary).matchAll(
    /^(?:struct|class) (\S.*?)( : .*)? \{\n(.*?\n)*?\}/gm,
  );
  return [...texts].map(([text, name, bases]) => {
    const figure = (label) =>
      Number(new RegExp(`\\n\\t/\\*.* ${label}: (\\d+)`).exec(text)?.[1] ?? 0);
    const fields = [...text.matchAll(MEMBER)].map(([, field, bits, offset, bit, size]) =>
      bits ? [field, offset * 8 + Number(bit), Number(bits)] : [field, offset * 8, size * 8],
    );
    // pahole counts the holes of bases, of unnamed members and among bit-fields in other ways.
    const isPlain =
      !bases && !/^\t\}(?: __attr.*)?; +\/\*|\w:\d+;/m.test(text) && fields.length > 0;
    const padding = isPlain ? figure('sum holes') + figure('padding') : undefined;
    return { name, size: figure('size'), fields, padding };
  });
}

async function compareWithPahole(binary, least) {
  const ours = await layoutsOf(binary);
  const counts = { types: 0, fields: 0, holes: 0 };
  for (const { name, size, fields, padding } of paholeLayouts(binary)) {
    // pahole leaves out namespaces and writes a template's arguments as the compiler does.
    const named = [...ours.values()].filter((each) => each.name.replace(/.*::/, '') === name);
    if (name.includes('<') && named.length === 0) continue;
    assert.ok(named.length > 0, `${name} is missing`);
    if (named.length > 1) continue;
    const [layout] = named;
    assert.equal(layout.size, size, name);
    // pahole gives no size to a member whose class is defined only in another unit.
    const isWhole = fields.every(([, , bits]) => bits > 0);
    for (const field of fields.filter(([, , bits]) => bits > 0)) {
      const own = layout.fields.find((each) => each.name === field[0]);
      assert.deepEqual(
        [own?.name, own?.bitOffset ?? own?.offset * 8, own?.bits ?? own?.size * 8],
        field,
        name,
      );
    }
    if (padding !== undefined && isWhole)
      assert.equal(layout.padding, padding, `the holes of ${name}`);
    counts.types++;
    counts.fields += fields.length;
    counts.holes += isWhole && padding > 0 ? 1 : 0;
  }
  for (const key of Object.keys(least))
    assert.ok(counts[key] >= least[key], JSON.stringify(counts));
  return counts;
}

for (const compiler of ['gcc', clang]) {
  const flags =
    compiler === 'gcc'
      ? ['-gdwarf-5']
      : ['--no-default-config', '-gdwarf-4', '--gcc-toolchain=/usr', '--sysroot=/'];
  const link = (name, sources, ...more) => {
    const objects = sources.map((source, index) => {
      tool(compiler, ...flags, ...more, '-w', '-fPIC', '-c', source, '-o', `${index}.o`);
      return `${index}.o`;
    });
    tool('gcc', '-shared', ...objects, '-o', name);
    return name;
  };
  const by = compiler === 'gcc' ? 'gcc' : 'clang';

  test(`libdwarf's structs from ${by} are as pahole has them`, needs('pahole'), async (t) => {
    const sources = join(await libdwarfSource(), 'src/lib/libdwarf');
    const names = ['alloc', 'line', 'frame', 'elfread', 'machoread', 'peread', 'debugnames'];
    const paths = names.map((name) => join(sources, `dwarf_${name}.c`));
    const config = join(process.cwd(), 'build/wasm/native/debug_info/libdwarf');
    const library = link('libdwarf.so', paths, `-I${config}`);
    t.diagnostic(
      JSON.stringify(await compareWithPahole(library, { types: 60, fields: 900, holes: 30 })),
    );
  });

  test(`Dear ImGui's classes from ${by} are as pahole has them`, needs('pahole'), async (t) => {
    const { imgui } = await inspectorSources();
    const library = link(
      'libimgui.so',
      ['imgui.cpp', 'imgui_draw.cpp'].map((name) => join(imgui, name)),
    );
    t.diagnostic(
      JSON.stringify(await compareWithPahole(library, { types: 100, fields: 1000, holes: 30 })),
    );
  });
}

const TRIPLES = [
  'x86_64-linux-gnu',
  'aarch64-linux-gnu',
  'i386-linux-gnu',
  'arm64-apple-macos',
  'wasm32-unknown-emscripten',
];
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 40);

function randomObject(triple, seed, leastFields) {
  const random = seeded(Number(process.env.SEED ?? 0) + seed);
  const cases = Array.from({ length: ROUNDS }, (_, i) =>
    randomDeclarations(random, i, leastFields, i % 2 === 1),
  );
  const text = cases.map((each) => each.text).join('');
  const flags = [
    '--no-default-config',
    '-target',
    triple,
    '-std=c++20',
    '-Wno-c++11-narrowing',
    '-c',
    '-g',
  ];
  const whole = ['-fstandalone-debug', '-fno-eliminate-unused-debug-types'];
  return { cases, text, object: compiled(clang, 'random.cpp', text, ...flags, ...whole) };
}

/** clang's dump has no line for the vptr that a class shares with a virtual base. */
const withoutVptrs = ({ size, fields }) => ({
  size,
  fields: fields.filter((each) => !each.startsWith('vptr@')),
});

for (const [index, triple] of TRIPLES.entries()) {
  test(
    `random classes for ${triple}, with virtual bases, lie where clang puts them`,
    needs(clang),
    async (t) => {
      const { cases, text, object } = randomObject(triple, index, 0);
      const types = cases.flatMap((each) => each.types);
      const truth = clangLayouts(triple, text, types);
      const { layouts, refused } = await surveyOf(object);
      const counts = { refused: refused.length, fixed: 0, misaligned: 0, all: types.length };
      for (const { text: own, types: names } of cases) {
        for (const name of names.filter((each) => !refused.some((one) => one.name === each))) {
          const layout = layouts.find((each) => each.name === name);
          assert.ok(layout, `${name} is missing\n${own}`);
          assert.deepEqual(
            withoutVptrs(comparable(layout)),
            withoutVptrs(truth.get(name)),
            `${name}\n${own}`,
          );
          counts.fixed += layout.fixed ? 1 : 0;
          counts.misaligned += layout.align === truth.get(name).align ? 0 : 1;
        }
      }
      t.diagnostic(JSON.stringify(counts));
      // These classes are full of packing and of unnamed bit-fields, which DWARF does not record.
      assert.ok(
        counts.refused < types.length / 20 && counts.fixed < types.length / 4,
        JSON.stringify(counts),
      );
    },
  );
}

test(
  'the code that reorder gives for a binary compiles to the layout that it shows',
  needs(clang),
  async (t) => {
    const [triple] = TRIPLES;
    const { cases, object } = randomObject(triple, 9, 5);
    const [data, layouts] = [await tableOf(object), await layoutsOf(object)];
    const [texts, shown] = [[], new Map()];
    for (const { text, types } of cases) {
      const type = types.at(-1);
      const { size, smallest } = layouts.get(type) ?? {};
      if (smallest === size) continue;
      const state = await stateOf({
        scene: 'struct',
        data,
        params: { type, count: 1 },
        ops: 'reorder',
      });
      assert.equal(state.size, smallest);
      texts.push(`${text}namespace reordered {\n${state.code}}\n`);
      shown.set(`reordered::${type}`, withoutVptrs(comparable(state)));
    }
    t.diagnostic(`${shown.size} were reordered`);
    assert.ok(shown.size > ROUNDS / 8);
    const truth = clangLayouts(triple, texts.join(''), [...shown.keys()]);
    for (const [i, [type, layout]] of [...shown].entries()) {
      assert.deepEqual(layout, withoutVptrs(truth.get(type)), texts[i]);
    }
  },
);
