// A damaged compiled program runs, or is refused with a message. FUZZ_ROUNDS makes this longer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DRAWN_PANES } from '../../web/engine/boundary.ts';
import { InputError } from '../../web/engine/errors.ts';
import { sealed } from '../../web/program/checksum.ts';
import { playNatively } from './native-twin.js';
import { assertRefused, open, seeded } from './support.js';
import { Assembler, scenarioOf } from './wasm-module.js';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150);
const NATIVE_ROUNDS = ROUNDS / 10;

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

const NUMBERS = [0, 1, 2, 3, 7, 8, 64, 255, 65536, 1048640, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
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
const KINDS = ['signed', 'real', 'char', 'bool', 'pointer', 'array', 'struct', 'union', 'raw'];

function damaged(text, random) {
  const choose = (options) => options[random(options.length)];
  const rows = text.split('\n').map((line) => line.split('\t'));
  const rowOf = (...kinds) => choose(rows.filter(([kind]) => kinds.includes(kind)));
  const changeByte = () => {
    const row = rowOf('module');
    const bytes = Buffer.from(row[1], 'base64');
    // The program's own code comes early.
    const at = random(choose([bytes.length, 1200]));
    bytes[at] = choose([random(256), random(8), bytes[at] + 1, bytes[at] - 1]);
    row[1] = bytes.toString('base64');
  };
  const changeNumber = () => {
    const row = rowOf(choose(['type', 'type', 'member', 'scope', 'variable', 'where', 'line']));
    const cell = choose([...row.keys()].filter((each) => /^\d+$/.test(row[each])));
    row[cell] = choose([choose(NUMBERS), random(16), Number(row[cell]) + 1]);
  };
  const changeExpression = () => {
    const row = rowOf('where', 'length', 'scope');
    row.push(choose([row.pop(), '', choose(EXPRESSIONS)]) + choose(EXPRESSIONS));
  };
  const changeKind = () => rowOf('type').splice(1, 1, choose(KINDS));
  const moveRow = () => {
    const [row] = rows.splice(4 + random(rows.length - 6), 1);
    rows.splice(4 + random(rows.length - 5), 0, row);
  };
  const edits = [changeByte, changeNumber, changeNumber, changeExpression, changeKind, moveRow];
  for (let count = 1 + random(3); count > 0; --count) choose(edits)();
  // With a checksum that fits, so that the damage reaches the scene.
  return sealed(
    rows
      .slice(1, -2)
      .map((row) => `${row.join('\t')}\n`)
      .join(''),
  );
}

async function lookThrough(session) {
  for (let step = session.steps; step > 0; step -= Math.ceil(session.steps / 4)) {
    await session.seek(step);
    session.snapshot();
    for (const pane of DRAWN_PANES) session.engine.draw(pane, { width: 600, height: 400 });
  }
}

for (const optimise of ['0', '2']) {
  test(`damage to a program built with -O${optimise} crashes nothing`, async () => {
    const params = { language: 'c', optimise };
    const whole = await open({ scene: 'program', data: SOURCE, params });
    assert.equal(whole.snapshot().state.exit, 4, 'two nodes of 2');
    const { data: compiled } = whole.standalone();
    let ran = 0;
    for (let seed = 0; seed < ROUNDS; ++seed) {
      const data = damaged(compiled, seeded(seed));
      try {
        const session = await open({ scene: 'program', data, params: { limit: 1 } });
        await lookThrough(session);
        if (++ran <= NATIVE_ROUNDS) playNatively('program', session.variants[0], session.ops);
      } catch (error) {
        assert.ok(error instanceof InputError, `seed ${seed}: ${error.stack}`);
      }
    }
    assert.ok(ran > ROUNDS / 4 && ran < ROUNDS, `${ran} ran`);
  });
}

test('a type that holds itself, or doubles with each level, is refused', async () => {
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
});
