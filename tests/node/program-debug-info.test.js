// The reader of DWARF, against LLVM's symbolizer and against what the compiler itself works out.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { InputError } from '../../web/engine/errors.ts';
import { inertImports } from '../../web/engine/scene-module.ts';
import { readTable } from '../../web/engine/table.ts';
import { packagedFolder } from '../../web/node/compiler-thread.ts';
import { nodeHost } from '../../web/node/host.ts';
import { readDebugInfo } from '../../web/program/debug-info.ts';
import { Llvm } from '../../web/program/llvm.ts';
import { LLVM, SYSROOT } from '../../web/program/release.ts';
import { C_SOURCES, CPP_SOURCES, FACTS } from './debug-info-programs.js';

const packaged = (file) => readFileSync(new URL(file.packaged, packagedFolder()));
const llvm = new Llvm(await WebAssembly.compile(packaged(LLVM)), packaged(SYSROOT), []);
const reader = await WebAssembly.compile(await nodeHost.bytes('binaries/debug-info.wasm'));

async function tool(command, files) {
  const { failed, output, messages } = await llvm.run(command, files);
  assert.ok(!failed, messages);
  return output;
}

async function build(sources, ...flags) {
  const objects = [];
  for (const path of Object.keys(sources).filter((name) => /\.c(pp)?$/.test(name))) {
    const driver = path.endsWith('.c') ? ['clang'] : ['clang++', '-std=c++20'];
    const command = [...driver, ...flags, '-c', `.${path}`, '-o', '-'];
    objects.push([`${path}.o`, await tool(command, Object.entries(sources))]);
  }
  const folder = '/usr/lib/wasm32-wasip1';
  const inputs = [`${folder}/crt1-command.o`, ...objects.map(([path]) => path)];
  const libraries = [`-L${folder}`, '-lc++', '-lc++abi', '-lc', '--allow-undefined'];
  const module = await tool(['wasm-ld', ...inputs, ...libraries, '-o', '-'], objects);
  return { module, own: Object.keys(sources) };
}

/** The rows as objects. The first type and the first scope stand for none. */
async function read({ module, own }, withLibrary = false) {
  const { files, rows } = await readDebugInfo(reader, module, own, withLibrary);
  const [types, scopes, lines, allocations] = [[{}], [{ variables: [] }], [], []];
  const variable = () => scopes.at(-1).variables.at(-1);
  const add = {
    type: (kind, name, size, element, family) =>
      types.push({ kind, name, size, element, family, members: [], arguments: [], values: [] }),
    member: (name, offset, type, bit, width) =>
      types.at(-1).members.push({ name, offset, type, bit, width }),
    argument: (type) => types.at(-1).arguments.push(type),
    value: (...value) => types.at(-1).values.push(value),
    scope: (parent, kind, name, file, line, type) =>
      scopes.push({ parent, kind, name, file, line, type, variables: [] }),
    variable: (name, type, file, line, role) =>
      scopes.at(-1).variables.push({ name, type: types[type], file, line, role, where: [] }),
    where: (from, to, location) => variable().where.push({ from, to, location }),
    length: (location) => Object.assign(variable(), { length: location }),
    line: (address, file, line, scope) => lines.push({ address, file, line, scope }),
    allocates: (from, to, type) => allocations.push({ from, to, type: types[type] }),
  };
  for (const [kind, ...cells] of readTable(rows)) {
    const numbers = kind === 'length' ? 0 : kind === 'where' ? 2 : cells.length;
    add[kind](...cells.map((cell, at) => (at < numbers && /^-?\d+$/.test(cell) ? +cell : cell)));
  }
  return { files, types, scopes, lines, allocations, globals: scopes[0].variables };
}

const lineOf = (path, text) => CPP_SOURCES[path].split(text)[0].split('\n').length;
const namesOf = (list) => list.map(({ name }) => name);

function only(list, name) {
  const found = list.filter((each) => each.name === name);
  assert.equal(found.length, 1, `${name} among ${namesOf(list).join('; ')}`);
  return found[0];
}

const DEBUG = ['-g', '-fstandalone-debug'];
const plain = await build(CPP_SOURCES, ...DEBUG, '-O0');
const optimised = await build(CPP_SOURCES, ...DEBUG, '-O2');
const optimisedC = await build(C_SOURCES, '-gdwarf-4', '-O2');
const optimisedC5 = await build(C_SOURCES, '-gdwarf-5', '-O2');
const info = await read(plain);
const local = (name) => only(only(info.scopes, 'main').variables, name);

test("sizes, offsets, bits and addresses equal the compiler's own", async () => {
  const module = await WebAssembly.compile(plain.module);
  const { exports } = await WebAssembly.instantiate(module, inertImports(module));
  const bitsTo = ({ members }, name) =>
    members.flatMap((member) => {
      const inner = member.name === '' ? bitsTo(info.types[member.type], name) : [];
      const start = member.offset * 8 + member.bit;
      return member.name === name ? [start] : inner.map((bits) => start + bits);
    });
  const firstBit = (text) => bitsTo(only(info.types, text.split(', ')[0]), text.split(', ')[1])[0];
  const answers = {
    sizeof: (name) => only(info.types, name).size,
    offsetof: (field) => firstBit(field) / 8,
    FIRST_BIT: firstBit,
    ADDRESS: (name) =>
      Buffer.from(only(info.globals, name).where[0].location, 'hex').readInt32LE(1),
  };
  for (const [index, fact] of FACTS.entries()) {
    const [, question, subject] = /^(\w+)\((.*)\)$/.exec(fact);
    assert.equal(answers[question](subject), exports.fact(index), fact);
  }
});

test('types have the names that a programmer writes, and their kinds', () => {
  const expected = {
    ...{ enemies: 'struct vector<Enemy>', names: 'struct map<int, string>' },
    ...{ high: 'struct priority_queue<int>', three: 'struct array<int, 3>' },
    low: 'struct priority_queue<int, vector<int>, greater<int>>',
    ...{ owner: 'struct unique_ptr<Node>', leaf: 'struct Tree<double, 3>::Leaf' },
    ...{ colour: 'unsigned game::Colour', scale: 'struct lambda', row: 'pointer int(*)[3]' },
    ...{ function: 'pointer int(*)(int)', text: 'pointer const char*', raw: 'pointer void*' },
    ...{ small: 'signed signed char', unit: 'char char8_t' },
  };
  for (const [name, type] of Object.entries(expected)) {
    assert.equal(`${local(name).type.kind} ${local(name).type.name}`, type);
  }
  const { family, arguments: given } = local('names').type;
  assert.equal(family, 'std::map');
  assert.deepEqual(namesOf(given.slice(0, 2).map((type) => info.types[type])), ['int', 'string']);
  assert.deepEqual([local('function').type.element, local('raw').type.element], [0, 0]);
  assert.equal(info.types[only(info.globals, 'grid').type.element].name, 'int[3]');
  assert.deepEqual(local('colour').type.values.flat(), ['red', 0, 'green', 200]);
  assert.deepEqual(local('sign').type.values, [['minus_one', -1]]);
});

test('members leave out statics and virtual bases, and keep the vptr', () => {
  const members = (type) => only(info.types, type).members;
  assert.deepEqual(namesOf(members('Enemy')), ['tag', 'x', 'name']);
  assert.deepEqual(namesOf(members('Shared')), ['_vptr$Shared', 'own']);
  assert.deepEqual(
    members('Bits').map(({ width }) => width),
    [3, 7, 0, 40],
  );
  assert.notDeepEqual(members('string'), []);
});

test('units share their types, and a declaration leads to the definition in another', () => {
  assert.deepEqual(namesOf(info.types[local('hidden').type.element].members), ['secret']);
  const { variables } = only(info.scopes, 'other');
  assert.equal(only(variables, 'tree').type, local('tree').type);
  assert.deepEqual(namesOf(only(variables, 'list').type.members), ['unlike_the_first']);
  assert.deepEqual(namesOf(local('list').type.members), ['head']);
});

test('only what the user wrote, and the linker kept, is listed', () => {
  assert.deepEqual(info.files, plain.own);
  const functions = info.scopes.filter(({ kind }) => kind === 'function');
  assert.deepEqual(namesOf(functions).sort(), [
    ...['Base::f', 'Derived::g', 'List::push', 'Other::g', 'Tree<int>::insert', 'fact', 'lambda'],
    ...['main', 'other', 'square', 'start-up', 'sum<int, int>'],
  ]);
  const placeOf = (name) => [only(functions, name).file, only(functions, name).line];
  assert.deepEqual(placeOf('List::push'), [1, lineOf('/main.cpp', 'List::push')]);
  assert.deepEqual(placeOf('start-up'), [1, lineOf('/main.cpp', 'early')]);
  assert.deepEqual(placeOf('square'), [2, lineOf('/lib/shapes.hpp', 'square')]);
  const globals = ['Enemy::made', 'Enemy::most', 'early', 'game::score', 'grid'];
  assert.deepEqual(namesOf(info.globals).sort(), globals);
  // DW_OP_consts -7, DW_OP_stack_value
  assert.equal(only(info.globals, 'Enemy::most').where[0].location, '11799f');
});

test('variables include this, captures, bindings, packs and statics', async () => {
  const variablesOf = (name) => namesOf(only(info.scopes, name).variables);
  assert.deepEqual(variablesOf('List::push'), ['this', 'value']);
  assert.deepEqual(variablesOf('lambda'), ['argc', 'tree', 'by']);
  assert.deepEqual(variablesOf('sum<int, int>'), ['parts#0', 'parts#1']);
  assert.deepEqual(variablesOf('square'), ['x', 'calls']);
  const all = info.scopes.flatMap(({ variables }) => variables);
  assert.equal(only(all, 'key').line, lineOf('/main.cpp', '[key, name]'));
  assert.ok(!namesOf(all).some((name) => name.startsWith('__')));
  assert.match(only((await read(optimised)).globals, 'calls').where[0].location, /^03/);
});

test("C has typedefs' names, flexible members and arrays of variable length", async () => {
  const { scopes, types } = await read(await build(C_SOURCES, '-g', '-O0'));
  const variable = (name) => only(only(scopes, 'main').variables, name);
  assert.equal(variable('point').type.name, 'Point');
  const bytes = types[only(only(types, 'Packet').members, 'bytes').type];
  assert.deepEqual([bytes.kind, bytes.size], ['array', 0]);
  const arrays = ['line', 'rows', 'square'].map(variable);
  assert.deepEqual(
    arrays.map(({ type }) =>
      [type.size, types[type.element].kind, types[type.element].size].join(),
    ),
    ['0,signed,4', '0,array,12', '0,raw,0'],
  );
  for (const { length } of arrays) assert.match(length, /^91/);
  assert.equal(new Set(arrays.map(({ length }) => length)).size, 3);
});

/**
 * The frames, from the innermost, at both sides of each of those edges and at addresses spread over
 * the code before them. The symbolizer takes a millisecond for each.
 */
async function symbolized({ module }, edges) {
  const stride = Math.ceil(Math.max(...edges) / 400);
  const spread = Array.from({ length: 400 }, (_, index) => index * stride);
  const addresses = [...new Set([...spread, ...edges, ...edges.map((edge) => edge - 1)])];
  const options = ['-e', '/a.wasm', '-i', '--functions=short', '--output-style=JSON'];
  const command = ['addr2line', ...options, ...addresses.map((each) => each.toString(16))];
  const answers = JSON.parse(Buffer.from(await tool(command, [['/a.wasm', module]])).toString());
  return answers.map(({ Address, Symbol: frames }) => [Number(Address), frames]);
}

const absolute = (path) => new URL(`file:///${path.replace(/^\/+/, '')}`).pathname;
/** The constructors and destructors of these classes are the compiler's, and a thunk has no name. */
const IMPLICIT = /^~?(Enemy|List|Base|Other|Derived|Shared|\(unnamed .*|)$/;

for (const [title, program] of Object.entries({ plain, optimised, optimisedC })) {
  test(`each address has the symbolizer's line and calls: ${title}`, async () => {
    const { files, lines, scopes } = await read(program);
    const edges = lines.map(({ address }) => address);
    let [inScope, inlined] = [0, 0];
    for (const [address, frames] of await symbolized(program, edges)) {
      const row = lines.findLast((each) => each.address <= address) ?? { scope: 0, line: 0 };
      const isListed = ({ FunctionName: name, StartFileName: file }) =>
        (files.includes(absolute(file)) && !IMPLICIT.test(name)) ||
        name.startsWith('__cxx_global_var_init');
      const expected = frames
        .filter(isListed)
        .map(({ FileName, Line }) => [Line && files.indexOf(absolute(FileName)) + 1, Line]);
      const found = [];
      for (let [at, place] = [row.scope, row]; at !== 0; at = scopes[at].parent) {
        if (scopes[at].kind === 'block') continue;
        found.push([place.file, place.line]);
        place = scopes[at];
      }
      assert.deepEqual(found, expected, `at ${address}: ${JSON.stringify(frames)}`);
      if (found.length === 0) assert.equal(row.line, 0);
      inScope += found.length > 0;
      inlined += found.length > 0 && frames.length > 1;
    }
    assert.ok(inScope > 100 && (program === plain || inlined > 20), `${inScope}, ${inlined}`);
  });
}

for (const [title, program] of Object.entries({ plain, optimised })) {
  test(`allocating code is where the symbolizer finds it, with its type: ${title}`, async () => {
    const { allocations } = await read(program);
    const edges = allocations.flatMap(({ from, to }) => [from, to]);
    for (const [address, frames] of await symbolized(program, edges)) {
      const allocates = frames.some(({ FunctionName, StartFileName }) =>
        /allocator\.h allocate$|__libcpp_allocate</.test(`${StartFileName} ${FunctionName}`),
      );
      const rows = allocations.filter(({ from, to }) => from <= address && address < to);
      assert.equal(rows.length, +allocates, `at ${address}`);
    }
    assert.deepEqual([...new Set(allocations.map(({ type }) => type.name))].sort(), [
      ...['Enemy', '__tree_node<__value_type<int, string>, void*>', 'short'],
    ]);
  });
}

test('with the library, its headers have functions and lines too', async () => {
  const { files, scopes, lines, globals } = await read(plain, true);
  assert.deepEqual(files.slice(0, 3), plain.own);
  for (const path of files.slice(3)) assert.ok(llvm.read(path), path);
  const index = only(scopes, 'vector<Enemy>::operator[]');
  assert.deepEqual(namesOf(index.variables), ['this', '__n']);
  const header = Buffer.from(llvm.read(files[index.file - 1])).toString();
  assert.match(header.split('\n')[index.line - 1], /operator\[\]\(size_type __n\)/);
  assert.ok(lines.some(({ file, scope }) => file === index.file && scopes[scope] === index));
  assert.deepEqual(namesOf(globals), namesOf(info.globals));
});

test('lists of locations have absolute addresses, and DWARF 5 gives the same rows', async () => {
  const version4 = await read(optimisedC);
  const { scopes, lines } = version4;
  const weigh = only(scopes, 'weigh');
  const start = lines.findIndex(({ scope }) => scopes[scope] === weigh);
  const end = lines.slice(start).find(({ scope }) => scope === 0);
  const { where } = only(weigh.variables, 'total');
  // At first it is DW_OP_consts 0, and later a DW_OP_WASM_location.
  assert.deepEqual([where[0].from, where[0].location], [lines[start].address, '11009f']);
  assert.match(where.at(-1).location, /^ed/);
  assert.ok(where[0].to <= where.at(-1).from && where.at(-1).to <= end.address);
  assert.deepEqual(await read(optimisedC5), version4);
});

test('what is no module, has no DWARF or is cut short is refused with the cause', async () => {
  const refused = (module, message) =>
    assert.rejects(read({ module, own: [] }), { name: 'InputError', message });
  await refused(Buffer.from('int main() {}'), /not a WebAssembly module/);
  await refused((await build(C_SOURCES)).module, /compile with -g/);
  await refused(plain.module.subarray(0, plain.module.length - 5000), /ends too soon/);
});

test('damaged sections give rows or an InputError', async () => {
  let refusals = 0;
  for (const { module, own } of [optimisedC, optimisedC5]) {
    const start = Buffer.from(module).indexOf('.debug_');
    const change = fc.tuple(fc.integer({ min: start, max: module.length - 1 }), fc.nat(255));
    for (const changes of fc.sample(fc.array(change, { minLength: 1 }), {
      seed: 1,
      numRuns: 100,
    })) {
      const damaged = module.slice();
      for (const [at, byte] of changes) damaged[at] = byte;
      await readDebugInfo(reader, damaged, own, true).catch((error) => {
        assert.ok(error instanceof InputError, error.stack);
        // That is the wording for a trap, which would mean that a check is missing.
        assert.doesNotMatch(error.message, /too large, or damaged/);
        refusals++;
      });
    }
  }
  assert.ok(refusals > 50, `${refusals}`);
});
