// A compiled program whose module, rows or directions are damaged runs, or is refused with a message.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { layouts } from '../../web/api/index.ts';
import { Session } from '../../web/engine/session.ts';
import { programOf } from '../../web/lab/code/program.ts';
import { sealed, unsealed } from '../../web/program/checksum.ts';
import { moduleOf, partsOf } from '../../web/program/compiled.ts';
import { packed, unpacked } from '../../web/program/packing.ts';
import { damageRow, FIGURES, fuzz, lookThrough, mangled, rowsIn, tableFrom } from './damage.js';
import { playNatively } from './native-twin.js';
import { assertRefused, open, withoutCompiler } from './support.js';
import { Assembler, scenarioOf } from './wasm-module.js';

/** Of those that open, every so many also run under the sanitizers. */
const NATIVE_EVERY = 10;
const STOCK = await unpacked(readFileSync('tests/fixtures/v2/stock.cwp', 'utf8'));
const STOCK_INPUT = { args: '10', stdin: 'oak 1 elm 2 oak 3' };

const SOURCE = `
#include <stdlib.h>
enum Colour { red, black };
struct Node { struct Node* next; enum Colour colour; unsigned bits : 3; union { char name[4]; float real; }; };
int grid[4][4];
struct Node* head;
static int total(const struct Node* node) {
  return node ? node->bits + total(node->next) : 0;
}
int main(int argc, char** argv) {
  int counts[argc + 3];
  struct Node local = {0, black, 2};
  for (int i = 0; i < argc + 3; ++i) {
    struct Node* node = malloc(sizeof *node);
    *node = local;
    node->next = head;
    head = node;
    grid[i][i] = counts[i] = total(head);
  }
  free(head);
  return counts[argc];
}`;

const EXPRESSIONS = [
  '',
  '91',
  '917f',
  '9180808040',
  '03ffffffff',
  'ed00ff01',
  'ed0001',
  '06',
].concat(['309f9301', '93ffffffff0f', '9f9300', '1c22', '23ffffffffffffffffff01']);
const CODE_SECTION = 10;
const KINDS = ['signed', 'real', 'char', 'bool', 'pointer', 'array', 'struct', 'union', 'raw'];

function damaged(text, random) {
  const choose = (options) => options[random(options.length)];
  const rows = rowsIn(unsealed(text));
  const rowOf = (...kinds) => choose(rows.filter(([kind]) => kinds.includes(kind)));
  const changeByte = () => {
    const row = rowOf('module');
    const bytes = Buffer.from(row[1], 'base64');
    // Each section is as likely. The program's own code comes early in its section.
    const parts = partsOf(bytes);
    const part = choose([choose(parts), parts.find(([id]) => id === CODE_SECTION) ?? bytes]);
    const at = random(Math.min(part.length, choose([8, 1000, 1000, Infinity])));
    part[at] = choose([random(256), random(8), 0xff, part[at] + 1, part[at] - 1]);
    row[1] = bytes.toString('base64');
  };
  const changeNumber = () => {
    const row = rowOf(choose(['type', 'type', 'member', 'scope', 'variable', 'where', 'line']));
    const cell = choose([...row.keys()].filter((each) => /^\d+$/.test(row[each])));
    row[cell] = choose([choose(FIGURES), random(16), Number(row[cell]) + 1]);
  };
  const changeExpression = () => {
    const row = rowOf('where', 'length', 'scope');
    row.push(choose([row.pop(), '', choose(EXPRESSIONS)]) + choose(EXPRESSIONS));
  };
  const changeKind = () => rowOf('type').splice(1, 1, choose(KINDS));
  // A type's element, or a member's or an argument's type, becomes that very type.
  const closeLoop = () => {
    const row = rowOf(choose(['type', 'type', 'member']), 'argument');
    const types = rows.slice(0, rows.indexOf(row) + 1).filter(([kind]) => kind === 'type');
    row[{ type: 4, argument: 1, member: 3 }[row[0]]] = types.length;
  };
  const moveRow = () => {
    const [row] = rows.splice(4 + random(rows.length - 6), 1);
    rows.splice(4 + random(rows.length - 5), 0, row);
  };
  const edits = [changeByte, changeNumber, changeNumber, changeExpression, changeKind, moveRow];
  edits.push(closeLoop);
  const count = random(4);
  for (let left = count; left > 0; --left) choose(edits)();
  if (count === 0) damageRow(rows, random);
  // With a checksum that fits, so that the damage reaches the scene.
  return sealed(tableFrom(rows));
}

/** Returns a way to run and draw each damaged program. */
function player(params, places) {
  let ran = 0;
  return async (data) => {
    const scenario = { scene: 'program', data, params: { ...params, limit: 1 } };
    const session = await Session.open(withoutCompiler, scenario);
    await lookThrough(session, places);
    if (++ran % NATIVE_EVERY === 0) playNatively('program', session.variants[0], session.ops);
  };
}

for (const optimise of ['0', '2']) {
  test(`damage to a program built with -O${optimise} crashes nothing`, async (context) => {
    const params = { language: 'c', optimise };
    const whole = await open({ scene: 'program', data: SOURCE, params });
    assert.equal(whole.snapshot().state.exit, 4, 'two nodes of 2');
    const [play, { data }] = [player({}), whole.standalone()];
    await fuzz(context, 100, (random) => play(damaged(data, random)));
  });
}

test('damage to a program with standard containers and directions crashes nothing', (context) => {
  const play = player(STOCK_INPUT);
  return fuzz(context, 50, (random) => play(damaged(STOCK, random)));
});

test('the editor, Embed, Measure and Types take a damaged program, or refuse it', (context) =>
  fuzz(context, 60, async (random) => {
    const rows = rowsIn(unsealed(STOCK));
    for (let left = 2 + random(12); left > 0; left--) damageRow(rows, random);
    const data = sealed(tableFrom(rows));
    const uses = [
      () => programOf({ scene: 'program', data }),
      async () => unpacked(await packed(data)),
      () => partsOf(moduleOf(data)),
      () => layouts({ data }),
      async () => lookThrough(await open({ scene: 'struct', data, ops: 'reorder' }), 1),
    ];
    await uses[random(uses.length)]();
  }));

const OPERANDS =
  `0 1 -1 2 64 4294967296 9223372036854775807 (1<<63) 0.0 1.5 "oak" 'a' nullptr $misses
  $i heap codes recent mask head total count name stock deliveries each argv bulk heap[2] deliveries[0]
  deliveries[1].name stock["oak"] stock.size() *argv **argv heap[0..6] deliveries[0..2]`.split(
    /\s+/,
  );
const SIGNS = '+ - * / % << >> & | ^ && || == != < >='.split(' ');

/** Well formed, so that it is worked out, whether or not it makes sense. */
function formula(random, depth = 2) {
  const any = (options) => options[random(options.length)];
  const inner = () => formula(random, depth - 1);
  if (depth === 0 || random(2) === 0) return any(OPERANDS);
  return any([
    () => `(${inner()}${any(SIGNS)}${inner()})`,
    () => `(${inner()}${any(SIGNS)}${inner()})`,
    () => `${any(['heap', 'name', 'argv', 'stock', 'deliveries', inner()])}[${inner()}]`,
    () => `${any(['heap', 'name', 'argv', 'deliveries'])}[${inner()}..${inner()}]`,
    () => `${any(['-', '!', '~', '*', 'old'])}(${inner()})`,
    () => `(${inner()}?${inner()}:${inner()})`,
  ])();
}

function direction(random) {
  const any = (words) => words.split(' ')[random(words.split(' ').length)];
  const value = () => formula(random);
  const shapes = { tree: 'children keys', grid: 'columns', row: 'at', ring: 'first', lines: 'at' };
  const shape = any(Object.keys(shapes).join(' '));
  const option = () => `${any(`first count used at ${shapes[shape]} ${shapes[shape]}`)}=${value()}`;
  const drawing = () =>
    `draw ${any('heap heap name deliveries argv mask Delivery.name')} as ${shape} ` +
    `${any(`hex bits row ${shape === 'tree' ? 'order=sorted' : 'row'}`)} ${option()} ${option()}`;
  const forms = [
    drawing,
    drawing,
    () => `say {${value()}${any(' :hex :bits')}}`,
    () => `if (${value()}) ${any('flush footprints reset-counters')}; mark here`,
    () => `focus ${value()}; note ${value()} {${value()}}`,
  ];
  return forms[random(forms.length)]();
}

/** Directions are read when a program loads, so these need no compiler. */
function withDirections(change) {
  const rows = rowsIn(unsealed(STOCK));
  const main = rows.find(([kind]) => kind === 'file');
  main[3] = change(main[3].split('\\n')).join('\\n');
  return sealed(tableFrom(rows));
}

test('a mangled direction is followed or refused', (context) => {
  const play = player(STOCK_INPUT, 8);
  const pieces = [
    ...'{}()[]"\';:=,.*$ ',
    '..',
    '...',
    '->',
    '*/',
    '/*',
    '\\\\',
    'é',
    ' as ',
    '@cw',
  ];
  return fuzz(context, 60, (random) =>
    play(
      withDirections((lines) => {
        const directed = [...lines.keys()].filter((at) => lines[at].includes('@cw'));
        const at = directed[random(directed.length)];
        const [code, words] = lines[at].split('@cw');
        return lines.with(at, `${code}@cw${mangled(words, pieces, random)}`);
      }),
    ),
  );
});

test('a direction with any formula is followed or refused', (context) => {
  const play = player(STOCK_INPUT, 8);
  return fuzz(context, 60, (random) =>
    play(
      withDirections((lines) =>
        lines.map((line) => {
          if (line.includes('@cw only')) return '';
          return line.includes('@cw mark add')
            ? `// @cw ${direction(random)}`
            : line.replace(/\/\/ @cw \.\.\..*/, '');
        }),
      ),
    ),
  );
});

test('a direction that nests as deep as it can is followed or refused', async () => {
  const directed = (words) => ({
    scene: 'program',
    params: STOCK_INPUT,
    data: withDirections((lines) =>
      lines.with(lines.indexOf('  // @cw focus heap[1..2]'), `// @cw ${words}`),
    ),
  });
  const nested = `${'('.repeat(64)}7${')'.repeat(64)}`;
  const session = await open(directed(`say {${nested}} {${'-'.repeat(398)}7}`));
  await session.seek('@31');
  assert.equal(session.snapshot().caption, '7 7');
  await assertRefused(directed(`say {${'('.repeat(199)}7${')'.repeat(199)}}`), /nested too deeply/);
  await assertRefused(directed(`hide ${'stock.'.repeat(100_000)}name`), /400 characters/);
});

test('a module that is not base64 is refused by Embed and by Measure', async () => {
  const data = sealed(unsealed(STOCK).replace(/^module\t.*/m, '$&=x'));
  const refusal = { name: 'InputError', message: /damaged: its module is not base64/ };
  await assert.rejects(packed(data), refusal);
  assert.throws(() => moduleOf(data), refusal);
});

test('a type that holds or refers to itself, or doubles with each level, is refused', async () => {
  const module = new Assembler();
  module.define([], null, []);
  const nested = (levels, inner) =>
    Array.from({ length: levels }, (_, level) => [
      ['type', 'union', 'U', 4, 0, ''],
      ...['a', 'b'].map((name) => ['member', name, 0, inner(level), 0, 0]),
    ]).flat();
  const refuses = (rows, message) => assertRefused(scenarioOf(module.bytes(), rows), message);
  await refuses(
    nested(2, (level) => 2 - level),
    /a type holds itself/,
  );
  await refuses(
    nested(60, (level) => level),
    /too many members/,
  );
  await refuses([['type', 'reference', 'R', 4, 1, '']], /a reference leads to another/);
});
