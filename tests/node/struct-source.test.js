// The scene struct: what its source pane shows and marks, and its colours in the memory pane.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open } from './support.js';

const HEADER = `#pragma once
struct Base { int id; };

// A ship.
class Ship : public Base {
 public:
  // Not virtual: it is called often.
  int level() const { return tier; }
  virtual void update();

 private:
  char tier;  // and not speed
  double speed,
         heading;
  /* flags */ unsigned flags : 3;
  union {
    char code;
    short number;
  };
  struct { float x, y; } place;
};
int after;
`;

function shown(session) {
  const { event, source } = session.snapshot();
  const text = session.variants[0].instance.sourceText(source.file);
  return { event, text, line: text.split('\n')[source.line - 1]?.trim() };
}

async function everyStep(scenario) {
  const session = await open({ scene: 'struct', ...scenario });
  const steps = [];
  for (let step = 1; step <= session.steps; step++) {
    await session.seek(step);
    steps.push(shown(session));
  }
  return steps;
}

const marks = (steps) => steps.map(({ event, line }) => `${event}: ${line}`);

test("a layout shows the user's text, and marks the member that is placed", async () => {
  const steps = await everyStep({ data: HEADER, ops: '' });
  assert.ok(steps.every(({ text }) => text === HEADER));
  assert.deepEqual(marks(steps), [
    'begin: class Ship : public Base {',
    'vptr: virtual void update();',
    'base: class Ship : public Base {',
    'field: char tier;  // and not speed',
    'field: double speed,',
    'field: heading;',
    'bit-field: /* flags */ unsigned flags : 3;',
    'field: union {',
    'field: struct { float x, y; } place;',
    'tail: };',
  ]);
});

test('reorder shows the code that it gives, and marks each field in turn', async () => {
  const data = 'struct S {\n  char a;\n  // after a\n  double b;\n  char c;\n};\n';
  const steps = (await everyStep({ data, ops: 'reorder' })).slice(5);
  const session = await open({ scene: 'struct', data, ops: 'reorder' });
  assert.ok(steps.every(({ text }) => text === session.snapshot().state.code));
  assert.deepEqual(marks(steps), [
    'begin: struct S {',
    'field: double b;',
    'field: char a;',
    'field: char c;',
    'tail: };',
  ]);
});

test('a loop is written out for the way in which its elements are stored', async () => {
  const written = {
    aos: [/^Ship elements\[2\];/, 'use(elements[i].place.x, elements[i].flags);'],
    split: [/^} hot\[2\];/, 'use(hot[i].place.x, hot[i].flags);'],
    soa: [/\[2\];/, 'use(place[i].x, flags[i].flags);'],
  };
  for (const [layout, [array, read]] of Object.entries(written)) {
    const scenario = { data: HEADER, params: { layout, count: 2 }, ops: 'loop place.x flags' };
    const [arrange, ...reads] = (await everyStep(scenario)).slice(-3);
    assert.match(arrange.line, array);
    assert.deepEqual(marks(reads), [`read: ${read}`, `read: ${read}`]);
  }
});

test('once a loop is left behind, the declarations are shown again', async () => {
  const data = 'struct S {\n  int a;\n};\n';
  for (const then of ['set target=wasm32', 'reorder']) {
    const { text, line } = shown(await open({ scene: 'struct', data, ops: `loop a; ${then}` }));
    assert.deepEqual([text, line], [data, '};']);
  }
});

test('of a very long text, only the chosen class is shown and stored', async () => {
  const data = `${'// far from the class\n'.repeat(3000)}\nint x;\nstruct S {\n  char a;\n  int b;\n};\n`;
  const steps = await everyStep({ data, ops: '' });
  assert.deepEqual(marks(steps).slice(1, 3), ['field: char a;', 'field: int b;']);
  assert.ok((await open({ scene: 'struct', data })).standalone().data.length < 1000);
});

test('a type that the text does not declare says so', async () => {
  const params = { type: 'std::pair<char, int>' };
  const steps = await everyStep({ data: 'struct S { int a; };', params, ops: '' });
  for (const { line } of steps) assert.match(line, /^\/\/ .*pair.* is not declared in your text/);
});

test('a field has one colour in both panes, whatever its order and its array', async () => {
  const view = { width: 900, height: 700 };
  const data = 'struct V { float x, y; }; struct S { char a; V b; double c; short d; };';
  const coloursOf = async (ops, layout = 'aos') => {
    const session = await open({ scene: 'struct', data, params: { layout, count: 2 }, ops });
    const { shapes } = session.variants[0].instance.draw('structure', view);
    const memory = session.variants[0].instance.draw('memory', view).shapes;
    return ['a', 'b', 'c', 'd'].map((name) => {
      const names = new RegExp(`^(\\w+ ${name}:|(Read|Stop reading) ${name}$)`);
      const { fill } = shapes.find(({ tip, fillAlpha, stroke }) => {
        return names.test(tip) && fillAlpha > 0 && stroke > 0;
      });
      const swatch = memory[memory.findLastIndex(({ text, bytes }) => text === name && !bytes) - 1];
      assert.equal(swatch.fill, fill, `${name} after "${ops}" in ${layout}`);
      return fill;
    });
  };
  const declared = await coloursOf('');
  assert.equal(new Set(declared).size, 4);
  assert.deepEqual(await coloursOf('reorder'), declared);
  assert.deepEqual(await coloursOf('loop b.y', 'split'), declared);
  assert.deepEqual(await coloursOf('loop c', 'soa'), declared);
});
