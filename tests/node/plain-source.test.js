// The folding's rules, and what holds for every structure. plain_test compiles and runs the result.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { foldedFile, structureFiles } from '../../scripts/folding/cache.ts';
import { fold } from '../../scripts/folding/fold.ts';
import { COLUMNS } from '../../scripts/folding/layout.ts';
import { isStatement } from './statements.js';

const inFunction = (lines) => `void run() {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;

/** The plain lines of a function's body, and for each event the lines that it marks. */
async function folded(...lines) {
  const { text, marks } = await fold('example.hpp', inFunction(lines));
  const plain = text.split('\n').map((line) => line.trim());
  const marked = marks.map(({ event, plain: [first, last] }) => [
    event,
    plain.slice(first - 1, last),
  ]);
  const body = plain.slice(plain.indexOf('void run() {') + 1, plain.lastIndexOf('}'));
  return { body, marked: Object.fromEntries(marked) };
}

describe('folding', () => {
  for (const [real, plain] of [
    ['use(probe.load(a[i]).key);', 'use(a[i].key);'],
    ['use(probe.load(*p).key);', 'use((*p).key);'],
    ['use(2 * probe.load(left ? a : b));', 'use(2 * (left ? a : b));'],
    ['probe.store(left ? a : b, probe.load(c));', '(left ? a : b) = c;'],
    ['probe.store(n, probe.load(n) + 1);', '++n;'],
    ['probe.store(n, n - (a - b));', 'n -= a - b;'],
    ['probe.store(n, n - a - b);', 'n = n - a - b;'],
    ['probe.store(a[i++], a[i++] + 2);', 'a[i++] = a[i++] + 2;'],
    ['probe.count(Counter::reads, ++n);', '++n;'],
    ['p = Probe::template allocate<T>(n, "name");', 'p = allocate<T>(n);'],
    ['p = new (probe.template allocate<T>(1, "name")) T(x);', 'p = new T(x);'],
    ['probe.load(a[i++]);', 'i++;'],
    ['sort<Probe>(items, probe);', 'sort(items);'],
    ['print("probe.load(x)");', 'print("probe.load(x)");'],
  ]) {
    test(`${real} is ${plain}`, async () => assert.deepEqual((await folded(real)).body, [plain]));
  }

  test('branches and locals that only a step needed go with it', async () => {
    const { body } = await folded(
      'const int before = size;',
      'grow();',
      'if (size > before) probe.step("grown", before);',
      'shown = true;  // probe only',
    );
    assert.deepEqual(body, ['grow();']);
  });

  test('a call stays when only a step needed its result', async () => {
    const { body } = await folded('const int left = drop();', 'probe.step("drop", left);');
    assert.deepEqual(body, ['drop();']);
  });

  test('a function that stops being a template becomes inline', async () => {
    const source = 'template <class Probe>\nint get(int& a) {\n  return Probe::load(a);\n}\n';
    assert.equal((await fold('a.hpp', source)).text, 'inline int get(int& a) {\n  return a;\n}\n');
  });

  test('a private method that is left empty goes, but a return through it stays', async () => {
    const source = `class A {
 public:
  void run() {
    if (done) return tally();
    work();
  }

 private:
  void tally() { probe.count(Counter::runs); }
};
`;
    const { text } = await fold('a.hpp', source);
    assert.match(text, /if \(done\) return;\n +work\(\);/);
    assert.doesNotMatch(text, /tally|private/);
  });

  test('a member for the probe goes with its assignments, unless they set more', async () => {
    const withBody = (body) =>
      `struct A {\n  void f() { ${body} }\n  int seen;  // probe only\n};\n`;
    const { text } = await fold('a.hpp', withBody('seen = n; ++n;'));
    assert.equal(text, 'struct A {\n  void f() { ++n; }\n};\n');
    await assert.rejects(fold('a.hpp', withBody('seen = ++n;')), /`seen`, but more is set/);
  });

  test('an array of Arrays keeps every element, and loses only their labels', async () => {
    const withList = (probe, list) =>
      `struct A {\n  using Row = Array<int${probe}>;\n  Row rows[2]{${list}};\n};\n`;
    const { text } = await fold('a.hpp', withList(', Probe', 'Row("a", 64), Row("b", 64)'));
    assert.equal(text, withList('', 'Row(/*alignment=*/64), Row(/*alignment=*/64)'));
  });

  test('what it cannot fold safely is refused, with its place', async () => {
    const refused = (message, ...lines) => assert.rejects(folded(...lines), message);
    await refused(/example\.hpp:3: .*`advance\(\)`/, 'a();', 'if (advance()) probe.step("x");');
    await refused(/example\.hpp:2: .*no rule removes/, 'probe.unheard_of(a);');
    await refused(/none fits "mark: b\(\)"/, 'a();', 'probe.step("x");  // mark: b()');
    await refused(/no other step shares/, 'a();', 'probe.step("x"); probe.step("y");');
  });
});

describe('a step marks', () => {
  test('the statement before it, or the test that led to it', async () => {
    const { marked } = await folded(
      'if (a > b) {',
      '  probe.step("compare");',
      '  probe.store(a, b);',
      '  probe.count(Counter::moves);',
      '  probe.step("move");',
      '  next();',
      '}',
    );
    assert.deepEqual(marked, { compare: ['if (a > b) {'], move: ['a = b;'] });
  });

  test('the return that a guard let it reach', async () => {
    const { marked } = await folded(
      'if (!at) return nullptr;',
      'probe.step("found");',
      'return at;',
    );
    assert.deepEqual(marked, { found: ['return at;'] });
  });

  test('what its comment names', async () => {
    const { marked } = await folded(
      'first();',
      'second();',
      'probe.step("one");  // mark: first',
      'probe.step("both");  // mark: first ...',
      '// mark: next',
      'probe.step("ahead");',
      'third();',
    );
    assert.deepEqual(marked, {
      one: ['first();'],
      both: ['first();', 'second();'],
      ahead: ['third();'],
    });
  });
});

for (const path of structureFiles()) {
  test(`${path} folds to code that fits the pane, with a statement for each step`, async () => {
    const source = readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
    const { text, marks } = await foldedFile(path);
    const forms = { plain: text.split('\n'), real: source.split('\n') };
    const steps = forms.real.flatMap((line, at) => (/(\.|::)step\("/.test(line) ? [at + 1] : []));
    assert.deepEqual(
      marks.map(({ step }) => step),
      steps,
    );
    assert.doesNotMatch(
      text,
      /\bprobe\.\w|\bProbe\b|\/\/ (mark:|probe only|probe note)|\n\n\n| \n/,
    );
    for (const [form, lines] of Object.entries(forms)) {
      assert.deepEqual(
        lines.filter((line) => line.length > COLUMNS),
        [],
      );
      for (const {
        event,
        [form]: [first],
      } of marks) {
        assert.ok(first > 1 && isStatement(lines[first - 1]), `${event}: ${lines[first - 1]}`);
      }
    }
  });
}
