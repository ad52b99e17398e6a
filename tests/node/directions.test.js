// Directions in a program's comments: docs/directions.md.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compile, render } from '../../web/api/index.ts';
import { Flag } from '../../web/engine/display-list.ts';
import { LEFT_OUT, shownSource } from '../../web/engine/source.ts';
import { nodeHost } from '../../web/node/host.ts';
import { layoutProblems } from './layout-check.js';
import { open, seeded } from './support.js';

const scene = 'program';
const run = (data, rest) => open({ scene, data, ...rest });

async function story(session) {
  const steps = [];
  for (let step = 1; step <= session.steps; step++) {
    await session.seek(step);
    const { event, source, caption } = session.snapshot();
    steps.push({ event, line: source.line, caption });
  }
  return steps;
}

async function captionAt(session, position) {
  await session.seek(position);
  return session.snapshot().caption;
}

async function pictureAt(session, position, size = { width: 800, height: 460 }) {
  await session.seek(position);
  const list = session.variants[0].instance.draw('structure', size);
  assert.deepEqual(layoutProblems(list), []);
  const cells = list.shapes.filter((shape) => shape.bytes > 0 && shape.text !== '');
  const rows = [...new Set(cells.map(({ y }) => y))]
    .sort((a, b) => a - b)
    .map((y) => cells.filter((cell) => cell.y === y).sort((a, b) => a.x - b.x));
  return {
    shapes: list.shapes,
    cells,
    words: list.shapes.map(({ text }) => text),
    rows: rows.map((row) => row.map(({ text }) => text).join(' ')),
  };
}

const manual = [...readFileSync('docs/directions.md', 'utf8').matchAll(/```cpp\n(.*?)```/gs)].map(
  ([, code]) => code,
);

test("the manual's examples run, and say what it says", async () => {
  const [queue, totals, skips, ...rest] = await Promise.all(manual.map((code) => run(code)));
  assert.equal(await captionAt(queue, 'full'), 'The queue is full, and has wrapped round.');
  assert.equal(await captionAt(queue, '@7:3'), '30 joins the queue in slot 0.');
  assert.deepEqual(
    (await story(totals)).filter(({ line }) => line === 7).map(({ caption }) => caption),
    [
      '3 takes the total from 0 to 3. There is room for 7 more.',
      '8 takes the total from 3 to 11. That is more than ten.',
      '20 takes the total from 11 to 31. That is more than ten.',
    ],
  );
  const steps = await story(skips);
  assert.deepEqual(
    steps.find(({ event }) => event === 'skip').caption,
    'The table has 100 entries.',
  );
  assert.deepEqual(
    steps.filter(({ line }) => line >= 5 && line <= 8),
    [],
  );
  assert.equal(await captionAt(rest.at(-1), 'found'), 'The search missed 3 times.');
  for (const session of [skips, ...rest]) {
    await session.seek('end');
    assert.equal(session.snapshot().state.exit, 0);
  }
});

test('a value in a caption is what the compiler makes of the same expression', async () => {
  const random = seeded(5);
  const signs = '+ - * & | ^ < <= > >= == != && ||'.split(' ');
  const atoms = ['a', 'b', 'v[1]', 'v[b & 3]', 'p->x', '(*p).y', '7', '0x1f', '-a', '!b', '~a'];
  const expression = (depth) => {
    if (depth === 0) return atoms[random(atoms.length)];
    const [x, y] = [expression(depth - 1), expression(random(depth))];
    const forms = [`(${x})`, `${x} / 3`, `${x} % 5`, `(${x} ? ${y} : b)`, `((${x}) >> 1)`];
    return forms[random(14)] ?? `${x} ${signs[random(signs.length)]} ${y}`;
  };
  const lines = Array.from({ length: 80 }, () => expression(3)).map(
    (each) => `  r = ${each};  // @cw say {r} is {0 + (${each})}`,
  );
  const head = `#pragma clang diagnostic ignored "-Wparentheses"
struct P { long long x, y; } q{-4, 9}, *p = &q;
long long a = 13, b = 6, r, v[4] = {2, -30, 5, 11};\nint main() {\n`;
  const steps = await story(await run(`${head}${lines.join('\n')}\n}`));
  const told = steps.map(({ caption }) => /^(-?\d+) is (\S+)$/.exec(caption)).filter(Boolean);
  assert.equal(told.length, 80);
  for (const [index, [, compiled, worked]] of told.entries())
    assert.equal(worked, compiled, lines[index]);
});

test('captions read containers, texts and notations, and stay as written', async () => {
  const session = await run(`#include <map>
#include <string>
#include <vector>
enum class Mood { calm, angry };
int main() {
  std::map<std::string, int> ages{{"Ann", 31}};
  std::vector<double> v{0.5, 2};
  std::string name = "<b>*Bo*";
  unsigned char tag = 47; Mood mood = Mood::angry; int* none = nullptr;
  tag += 0;  // @cw mark a; say {ages["Ann"]}; {v.size()} {v[0] * 3} {tag:hex} {tag:bits} {name}
  tag += 0;  /* @cw mark b; say {{x}} *it* <i> {mood} {mood == Mood::angry} {*none} {v[9]} */
  const char* text = "// @cw nonsense"; // see @cw nonsense
}`);
  assert.equal(await captionAt(session, 'a'), '31; 2 1.5 0x2f 0010 1111 <b>*Bo*');
  assert.equal(await captionAt(session, 'b'), '{x} *it* <i> angry true ? ?');
});

const LOOPS = `int cells[64];
int sum(int n) {
  int total = 0;
  for (int i = 0; i < n; ++i)
    // @cw mark add
    total += cells[i];
  return total;
}
int main() {
  // @cw skip
  for (int i = 0; i < 64; ++i)
    cells[i] = i;
#ifdef SLOW
  sum(0);
  sum(0);
#endif
  // @cw mark sum
  return sum(3);
}`;

test('passing over code changes the steps, and nothing else', async () => {
  const directed = await run(LOOPS);
  const plain = await run(LOOPS.replaceAll('@cw', ''));
  assert.equal(plain.steps - directed.steps, 2 * 64);
  await Promise.all([directed.seek('end'), plain.seek('end')]);
  for (const key of ['cache', 'state', 'profile'])
    assert.deepEqual(directed.snapshot()[key], plain.snapshot()[key]);
});

test('with "skip unsaid", the steps are the captions', async () => {
  const said = LOOPS.replace('mark add', 'if (i != 1) say Cell {i} makes {total}.');
  const session = await run(`// @cw skip unsaid\n${said}`);
  assert.deepEqual(
    (await story(session)).map(({ caption, event }) => (event === 'exit' ? event : caption)),
    ['Cell 0 makes 0.', 'Cell 2 makes 3.', 'exit'],
  );
  assert.equal(session.snapshot().state.exit, 3);
});

test('a mark is a position, at which compared programs meet', async () => {
  const session = await run(LOOPS, { compare: 'defines=FAST|SLOW' });
  const places = async (position) => {
    await session.seek(position);
    return session.snapshot().variants.map(({ source, state }) => {
      return [source.line, state.stack.at(-1).variables.i];
    });
  };
  for (const time of [1, 2, 3]) {
    assert.deepEqual(await places(`add:${time}`), [
      [6, time - 1],
      [6, time - 1],
    ]);
  }
  await assert.rejects(session.seek('add:4'), /add is not passed 4 times/);
  await assert.rejects(session.seek('ad'), /add/);
});

test('a search starts cold and counts only itself', async () => {
  const session = await run(`alignas(64) int cells[64];
int main() {
  for (int& cell : cells) cell = 1;
  // @cw flush; reset-counters; footprints
  int a = cells[0] + cells[1];
  return a + cells[40];  // @cw mark last; say {$misses} {$accesses} {$missed}
}`);
  assert.equal(await captionAt(session, 'last'), '2 3 1');
  const { profile } = session.snapshot();
  assert.match(await captionAt(session, 'end'), /2 simulated misses in 3 accesses/);
  assert.deepEqual(profile.lines.map(({ line }) => line).sort(), [5, 6]);
  const { cells } = await pictureAt(session, 'last');
  assert.equal(cells.filter(({ text, fillAlpha }) => text === '1' && fillAlpha === 1).length, 3);
});

/** The linker would drop the globals `used` if nothing referred to them. */
async function drawn(code, ...used) {
  const uses = used.map((name, index) => `auto* p${index} = &${name};`).join(' ');
  const names = used.map((_, index) => `; hide p${index}`).join('');
  return pictureAt(
    await run(`${code}\nint main() {\n  ${uses}  // @cw mark here${names}\n}`),
    'here',
  );
}
const numbers = (count) => Array.from({ length: count }, (_, i) => i + 1).join(', ');

test('an array is drawn as the tree that it stands for', async () => {
  const keys = `int keys[] = {${numbers(11)}};`;
  const rowsWith = async (options) =>
    (await drawn(`// @cw draw keys as ${options}\n${keys}`, 'keys')).rows;
  assert.deepEqual(await rowsWith('tree'), ['1', '2 3', '4 5 6 7', '8 9 10 11']);
  assert.deepEqual(await rowsWith('tree first=1 count=5'), ['2', '3 4', '5 6']);
  assert.deepEqual(await rowsWith('tree children=3'), ['1', '2 3 4', '5 6 7 8 9 10 11']);
  assert.deepEqual(await rowsWith('tree keys=3'), ['1 2 3', '4 5 6 7 8 9 10 11']);
  assert.deepEqual(await rowsWith('tree order=sorted count=7'), ['4', '2 6', '1 3 5 7']);
  assert.deepEqual(await rowsWith('grid columns=4'), ['1 2 3 4', '5 6 7 8', '9 10 11']);
});

test("above a function, a parameter's shape holds for its caller's variable too", async () => {
  const session = await run(`// @cw draw keys as tree
int first(int* keys) { return keys[0]; }
int main() {
  int* keys = new int[3]{1, 2, 3};
  return first(keys);  // @cw mark here
}
// @cw only keys`);
  assert.deepEqual((await pictureAt(session, 'here')).rows, ['1', '2 3']);
});

test('all of a large tree shows on a phone, with the values of its path', async () => {
  const session = await run(`// @cw draw keys as tree first=1
// @cw only keys
int keys[128];
int main() {
  for (int i = 0; i < 128; ++i) keys[i] = i;
  // @cw footprints
  for (int k = 1; k < 128;) k = 2 * keys[k] + k % 2;
  return 0;  // @cw mark here
}`);
  const { shapes, words } = await pictureAt(session, 'here', { width: 340, height: 300 });
  for (const key of [1, 3, 7, 15, 31, 63, 127]) assert.ok(words.includes(String(key)), key);
  assert.ok(shapes.filter(({ bytes }) => bytes === 4).length > 115);
});

test('a low pane has a tree from its root to its leaves, or says which levels it has', async () => {
  const search = (size) =>
    run(`// @cw draw keys as tree lines first=1
// @cw only keys
alignas(64) int keys[${size}];
int main() {
  // @cw skip
  for (int i = 0; i < ${size}; ++i) keys[i] = i;
  // @cw flush; footprints
  for (int k = 1; k < ${size};) k = 2 * keys[k] + 1;
  return 0;  // @cw mark here
}`);
  const LOW = { width: 340, height: 230 };
  const small = await pictureAt(await search(128), 'here', LOW);
  for (const key of ['1', '127']) assert.ok(small.words.includes(key), key);
  assert.equal(small.shapes.filter(({ bytes }) => bytes === 64).length, 8);
  assert.ok(!small.words.some((word) => word.startsWith('levels')));
  const { words } = await pictureAt(await search(4096), 'here', LOW);
  assert.ok(words.includes('4095'));
  assert.match(words.join('|'), /levels \d to 12 of 12/);
});

test('what is pointed at comes into view, in a row and among cache lines', async () => {
  for (const shape of ['', '// @cw draw keys as lines']) {
    const data = `${shape}
int keys[4000], sum;
int main() {
  // @cw skip
  for (int i = 0; i < 4000; ++i) keys[i] = i == 2000 ? 777 : i == 700 ? 555 : 1;
  sum = 1;  // @cw mark here
  // @cw focus keys[700]
  sum = 2;  // @cw mark directed
}`;
    const wordsAt = async (at, ops) => (await pictureAt(await run(data, { ops }), at)).words;
    assert.ok(!(await wordsAt('here')).includes('777'));
    assert.ok((await wordsAt('here', 'note keys[2000] "halfway"')).includes('777'), shape);
    assert.ok((await wordsAt('directed')).includes('555'), shape);
  }
});

test('rows of cache lines break where the lines do', async () => {
  const { rows } = await drawn(
    `struct alignas(64) { long long before[5], keys[13]; } s = {
{}, {${numbers(13)}}};\n// @cw draw s.keys as lines\n// @cw hide s.before`,
    's',
  );
  assert.deepEqual(rows, ['1 2 3', '4 5 6 7 8 9 10 11', '12 13']);
});

test('a ring has its cells on a circle, and only those in use filled', async () => {
  const { cells, shapes } = await drawn(
    `// @cw draw slots as ring first=6 count=4\nint slots[8] = {${numbers(8)}};`,
    'slots',
  );
  assert.deepEqual(cells.map(({ text }) => text).sort(), ['1', '2', '7', '8']);
  const all = shapes.filter(({ bytes }) => bytes === 4);
  assert.equal(all.filter(({ flags }) => flags & Flag.dashed).length, 4);
  const mean = (key) => all.reduce((sum, cell) => sum + cell[key], 0) / 8;
  const radii = all.map(({ x, y }) => Math.round(Math.hypot(x - mean('x'), y - mean('y'))));
  assert.equal(new Set(radii).size, 1);
});

test('numbers are drawn in hex or as bits', async () => {
  const { words, rows } = await drawn(
    `unsigned char bytes[2] = {171, 5}, mask = 6, flags = 129;
// @cw draw bytes as hex; draw mask as bits; draw flags as bits grid`,
    'bytes',
    'mask',
    'flags',
  );
  assert.ok(rows.includes('ab 05') && rows.includes('1 0 0 0 0 0 0 1'), String(rows));
  assert.ok(words.includes('0000 0110') || words.includes('00000110'), String(words));
});

test('what is hidden is left out of the picture, but not of the state', async () => {
  const code = `struct Foe { int x, y, health; } foes[2] = {{11, 12, 13}, {21, 22, 23}};
int spare = 77, kept = 88;`;
  const valuesWith = async (direction) => {
    const { cells } = await drawn(`${code}\n// @cw ${direction}`, 'foes', 'spare', 'kept');
    return [...new Set(cells.map(({ text }) => text).filter((text) => /^\d\d$/.test(text)))].sort();
  };
  assert.deepEqual(await valuesWith('fields Foe x; hide spare'), ['11', '21', '88']);
  assert.deepEqual(await valuesWith('hide Foe.x foes.y; only foes'), ['13', '23']);
  const session = await run(`${code}\n// @cw only kept\nint main() { return spare + kept; }`);
  await session.seek(1);
  assert.equal(session.snapshot().state.globals.spare, 77);
});

test('a mistake is reported at its line, when running and when compiling', async () => {
  const mistakes = {
    'sya hello': /unknown direction "sya".*say/,
    'say {totl}': /there is no variable "totl"/,
    'say {foe.helth}': /helth.*health/,
    'say {total +}': /./,
    'say {total': /never closed/,
    'say {total[1]}': /int is no array/,
    'mark end': /a mark's name/,
    'skip begin': /has no skip end/,
    'skip end': /has no skip begin/,
    'else say no': /else has no if/,
    'if (old(total)) flush': /cannot use old/,
    'flush now': /out of place/,
    'draw cells as blob': /unknown shape "blob"/,
    'draw cell as tree': /cell.*cells/,
    'draw cells as tree colums=2': /unknown option "colums"/,
    'draw cells as ring columns=2': /option of a grid/,
    'draw total as tree': /cannot take a shape/,
    'fields Foe speed': /speed/,
  };
  const withDirection = (text) => `struct Foe { int health; } foe;\nint cells[4];\nint main() {
  int total = foe.health + cells[0];\n  // @cw ${text}\n  return total;\n}`;
  const isAtItsLine = (pattern) => (error) => {
    assert.match(error.message, /^main\.cpp:5:3: error: @cw: /);
    assert.match(error.message, pattern);
    return error.diagnostics[0].line === 5;
  };
  for (const [text, pattern] of Object.entries(mistakes))
    await assert.rejects(run(withDirection(text)), isAtItsLine(pattern), text);
  await assert.rejects(compile({ scene, data: withDirection('sya') }), isAtItsLine(/sya/));
});

test('directions work in a file with CRLF, in C, and in a header', async () => {
  const data = '#include "a.h"\r\nint main(void) {\r\n  return twice(4);\r\n}\r\n';
  const header = `int twice(int n) {\r\n  // @cw mark in\r\n  // @cw say {n}\r\n  // @cw ... doubled\r
  return 2 * n;\r\n}\r\n`;
  const session = await run(data, { files: { 'a.h': header }, params: { language: 'c' } });
  assert.equal(await captionAt(session, 'in'), '4 doubled');
});

test('the source that a reader sees has no directions, and keeps its line numbers', async () => {
  const data = `int main() {\n  // @cw say One.\n  int a = 1;  // @cw mark here\n  return a;  // real\n}`;
  const [{ instance }] = (await run(data)).variants;
  const { text } = await shownSource(nodeHost, instance, { file: 'main.cpp', line: 3 });
  assert.deepEqual(text.split('\n').slice(1, 4), [
    LEFT_OUT,
    '  int a = 1;',
    '  return a;  // real',
  ]);
  const picture = await render({ scene, data, at: 'here' }, 'svg', { panes: 'source' });
  const svg = new TextDecoder().decode(picture);
  assert.match(svg, /3\s+int\sa\s=\s1;</);
  assert.doesNotMatch(svg, /@cw/);
});
