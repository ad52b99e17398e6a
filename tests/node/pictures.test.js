// Exported pictures and films: their options, their size, and that they hold all that they should.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { InputError, render } from '../../dist/node/index.js';
import { Kind } from '../../web/engine/display-list.ts';
import { framesOf } from '../../web/export/frames.ts';
import { drawSheet } from '../../web/export/sheet.ts';
import { nodeHost } from '../../web/node/host.ts';
import { pictureOf } from '../../web/node/pictures.ts';
import { Role } from '../../web/render/theme.ts';
import { needs, open, scenesUnderTest } from './support.js';

const TABLE = { scene: 'robin-hood', ops: 'insert 1 17; mark ready; insert 33 2' };
const text = async (...request) => Buffer.from(await render(...request)).toString();
const wordsIn = ({ shapes }) => shapes.map((shape) => shape.text).filter(Boolean);

function assertRefuses(format, options, message) {
  return assert.rejects(render(TABLE, format, options), (error) => {
    assert.ok(error instanceof InputError, error.stack);
    assert.match(error.message, message);
    return true;
  });
}

async function filmOf(scenario, options) {
  const frames = [];
  for await (const { list } of framesOf(nodeHost, await open(scenario), options, {}))
    frames.push(list);
  return frames;
}

test('render refuses bad options by name, in every format', async () => {
  for (const [options, message] of [
    [{ width: 'abc' }, /^width must be a number from 100 to 8000, not "abc"/],
    [{ width: '1px}</style><script>' }, /^width must be a number/],
    [{ height: Number.NaN }, /^height must be a number/],
    [{ scale: 100 }, /^scale must be a number/],
    [{ speed: 0 }, /^speed must be a number/],
    [{ theme: '"><script>' }, /^unknown theme/],
    [{ panes: ['structure'] }, /^panes must be text, not a list/],
    [{ panes: ' ' }, /^panes must be at least one pane/],
    [{ alt: 5 }, /^alt must be text/],
    [{ from: {} }, /^from must be text/],
    ['dark', /options must be an object/],
  ]) {
    for (const format of ['svg', 'html', 'png']) await assertRefuses(format, options, message);
  }
});

test('render still takes the options that version 1.0.0 could draw', async (t) => {
  const { mock } = t.mock.method(process, 'emitWarning', () => {});
  const svg = await text(TABLE, 'svg', { width: 5000, scale: 6, hieght: 500 });
  assert.match(svg, /^<svg[^>]* width="5000"/);
  assert.equal(mock.callCount(), 1);
  assert.match(mock.calls[0].arguments[0], /"hieght". Did you mean "height"/);
  assert.equal(await text(TABLE, 'html', { theme: 'auto' }), await text(TABLE, 'html'));
  assert.match(await text(TABLE, 'svg', { width: 200 }), /^<svg[^>]* width="200"/);
});

test('a reversed range is refused for a page as for a film', async () => {
  for (const format of ['html', 'gif'])
    await assertRefuses(format, { from: 'end', to: 'ready' }, /"from" comes after "to"/);
});

test('height is that of the whole picture, unless its panes need more, which is then said', async () => {
  const heightOf = async (...request) => Number(/height="(\d+)"/.exec(await text(...request))[1]);
  assert.equal(await heightOf(TABLE, 'svg', { height: 800 }), 800);
  const least = await heightOf(TABLE, 'svg', { height: 100 });
  assert.ok(least > 100 && least < 400);
  const notes = [];
  for (const height of [least, 100])
    await pictureOf(await open(TABLE), 'svg', { height }, (note) => notes.push(note));
  assert.deepEqual(notes, [
    `these panes need a height of ${least}, not 100. Choose fewer for less.`,
  ]);
  assert.match(await text(TABLE, 'html', { height: 500 }), /<cachewalk-figure [^>]*height="500"/);
});

test('at a given height the panes fill the picture, and none passes its edge', async () => {
  const fields = Array.from({ length: 30 }, (_, index) => `int f${index};`).join(' ');
  for (const scenario of [
    { ...TABLE, compare: 'probing=robin-hood,linear,quadratic,double' },
    { scene: 'struct', data: `struct Long { ${fields} };` },
  ]) {
    const panes = ['structure', 'caption', 'memory', 'table'];
    const list = await drawSheet(nodeHost, await open(scenario), {
      width: 960,
      height: 1000,
      panes,
    });
    const cards = list.shapes.slice(1).filter(({ kind, clip }) => kind === Kind.box && !clip);
    const bottom = Math.max(...cards.map(({ y, h }) => y + h));
    assert.ok(bottom > 985 && bottom <= 1000, `${bottom}`);
    const lost = list.shapes.filter(({ text, clip, y }) => text && clip && y > clip.y + clip.h);
    assert.deepEqual(wordsIn({ shapes: lost }), []);
  }
});

test('a film has room for its longest caption, and its frames are of one size', async () => {
  const long = Array.from({ length: 90 }, (_, index) => `word${index}`).join(' ');
  const scenario = { scene: 'robin-hood', ops: `insert 1 17; say "${long}"; insert 2` };
  for (const compare of [undefined, 'probing=robin-hood,linear,chained']) {
    const frames = await filmOf({ ...scenario, compare }, { width: 640, panes: 'caption table' });
    assert.equal(new Set(frames.map(({ height }) => height)).size, 1);
    assert.ok(frames.some((frame) => wordsIn(frame).join(' ').includes(long)));
    for (const { shapes, height } of frames) assert.ok(shapes.every(({ y }) => y < height));
  }
});

test('a film has room for a pane that would scroll', async () => {
  const fields = Array.from({ length: 30 }, (_, index) => `int f${index};`).join(' ');
  const scenario = { scene: 'struct', data: `struct Long { ${fields} };` };
  const last = (await filmOf(scenario, { panes: 'structure', speed: 16 })).at(-1);
  const { y, clip } = last.shapes.find((shape) => shape.text === 'f29');
  assert.ok(y < clip.y + clip.h && y < last.height);
});

test('a picture shows no button or handle, and asks for no click', async () => {
  const buttons = /^(\+ node|to the crowd|to one pair|body by body|range|hot\/cold)$/;
  for (const { id } of scenesUnderTest()) {
    const session = await open({ scene: id });
    for (const share of [0, 0.3, 0.6, 1]) {
      await session.seek(Math.floor(session.steps * share));
      const list = await drawSheet(nodeHost, session, { width: 960, panes: ['structure'] });
      const controls = list.shapes.filter(
        ({ text, op }) => /^(Click|Drag) /.test(text) || (op && buttons.test(text)),
      );
      assert.deepEqual(wordsIn({ shapes: controls }), [], id);
      const handles = list.shapes.filter(({ tip }) => /^Drag to (?!move the camera)/.test(tip));
      assert.equal(handles.length, 0, id);
    }
  }
});

test('a GIF ends on its last step, without ghosts', needs('ffmpeg', '-version'), async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'cachewalk-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const [gif, png] = ['film.gif', 'last.png'].map((name) => join(folder, name));
  const pixels = (bytes) => new Uint32Array(Uint8Array.from(PNG.sync.read(bytes).data).buffer);
  for (const theme of ['light', 'dark']) {
    const width = 480;
    const options = { width, panes: 'structure caption', scale: 1, theme };
    writeFileSync(gif, await render(TABLE, 'gif', { ...options, from: 'ready', speed: 2 }));
    assert.equal(spawnSync('ffmpeg', ['-y', '-i', gif, '-update', '1', png]).status, 0);
    const last = pixels(readFileSync(png));
    const wanted = pixels(Buffer.from(await render(TABLE, 'png', options)));
    // Only the smoothed edges may be approximated.
    const flat = (at) => [-width, -1, 1, width].every((by) => wanted[at + by] === wanted[at]);
    assert.equal(wanted.filter((colour, at) => colour !== last[at] && flat(at)).length, 0, theme);
  }
});

test('a PNG is made of more data than a browser takes in one message', async () => {
  const comment = `==1== ${'x'.repeat(1000)}\n`;
  const scenario = { scene: 'trace', data: ` L 7ff00398,8\n${comment.repeat(120_000)}` };
  const png = await render(scenario, 'png', { width: 400, height: 400, scale: 1 });
  assert.equal(PNG.sync.read(Buffer.from(png)).height, 400);
});

test('a picture of the source is plain, and highlights the work of its step', async () => {
  const session = await open(TABLE);
  await session.seek('end');
  const { shapes } = await drawSheet(nodeHost, session, { width: 800, panes: ['source'] });
  const code = shapes.filter(({ text }) => /^\s*\d+\s/.test(text ?? ''));
  const marked = code.filter(({ ink }) => ink === Role.ink).map(({ text }) => text);
  assert.equal(code.length, 9);
  assert.equal(marked.length, 1);
  assert.match(marked[0], /buckets_\[at\.slot\]\s=\s\{key/);
  assert.doesNotMatch(code.map(({ text }) => text).join(), /probe\./);
});
