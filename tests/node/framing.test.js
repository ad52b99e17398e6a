// What `hide` leaves out of a picture, and how `view` frames it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { render } from '../../dist/node/index.js';
import { EXTRAS } from '../../web/engine/extras.ts';
import { drawFramed, framingOf, framingText, parseFraming } from '../../web/render/framing.ts';
import { open, scenesUnderTest } from './support.js';

const TABLE = { scene: 'robin-hood', ops: 'insert 1 17 33; note buckets[1] "<a> & b"' };
const file = async (...request) => Buffer.from(await render(...request)).toString();

test('each word of hide takes its own part out of a picture', async () => {
  const panes = 'structure memory cache';
  const parts = {
    headings: />MEMORY</,
    legend: />padding</,
    addresses: />0x1000/,
    counts: />model cycles</,
  };
  for (const hide of Object.keys(parts)) {
    const svg = await file(TABLE, 'svg', { panes, hide });
    for (const [part, pattern] of Object.entries(parts))
      assert.equal(pattern.test(svg), part !== hide, `${part}, with ${hide} hidden`);
    assert.ok(svg.includes('>&#60;a&#62; &#38; b</text>'));
  }
});

test('mistakes in hide and view are refused by name', async () => {
  for (const [options, message] of [
    [{ hide: 'legends' }, /unknown part to hide "legends"\. Did you mean "legend"/],
    [{ view: 'zoom=0' }, /zoom must be a number from 0\.5 to 4096, not "0"/],
    [{ view: 'centre=1' }, /centre must be two numbers/],
    [{ view: 'memory=byte' }, /Did you mean "bytes"/],
    [{ view: 'pan=1,2' }, /unknown part of view "pan"/],
  ])
    await assert.rejects(render(TABLE, 'html', options), message);
});

test('an offline page and a picture take hide and view', async () => {
  const options = { hide: 'legend readout', view: 'memory=bytes' };
  assert.match(await file(TABLE, 'html', options), /hide="legend readout"\s+view="memory=bytes"/);
  assert.notEqual(await file(TABLE, 'svg', { view: options.view }), await file(TABLE, 'svg'));
});

for (const scenario of [
  { scene: 'quadtree' },
  { scene: 'quadtree', params: 'dimensions=3' },
  { scene: 'kahn' },
  { scene: 'collisions', ops: 'tick 2' },
]) {
  test(`${scenario.scene} ${scenario.params ?? ''}: a view gives back the pose, at any size`, async () => {
    const { engine } = await open(scenario);
    const size = { width: 900, height: 400 };
    const pose = { zoom: 3, panX: -500, panY: -260, level: -1 };
    const text = framingText(framingOf(engine.draw('structure', { ...size, ...pose }), pose));
    assert.match(text, /^zoom=3 (centre|turn)=/);
    const again = drawFramed(engine, 'structure', size, parseFraming(text)).pose;
    assert.ok(Math.hypot(again.panX - pose.panX, again.panY - pose.panY) < 1.5, text);
    const small = drawFramed(engine, 'structure', { width: 344, height: 300 }, parseFraming(text));
    assert.equal(framingText(framingOf(small.list, small.pose)), text);
  });
}

test('the centre of a view stays in the middle as it zooms', async () => {
  const { engine } = await open({ scene: 'quadtree' });
  for (const size of [
    { width: 900, height: 400 },
    { width: 344, height: 300 },
  ]) {
    const draw = (view) => drawFramed(engine, 'structure', size, parseFraming(view)).list;
    const { home, shapes } = draw('');
    const item = shapes.find(({ id, bytes, clip, w }) => id && bytes && clip && w < 30);
    const centre = [
      (item.x + item.w / 2 - home.x) / home.w,
      (item.y + item.h / 2 - home.y) / home.h,
    ];
    const { x, y, w, h } = draw(`zoom=4 centre=${centre}`).shapes.find(({ id }) => id === item.id);
    assert.ok(Math.hypot(x + w / 2 - home.x - home.w / 2, y + h / 2 - home.y - home.h / 2) < 1);
  }
});

for (const { id } of scenesUnderTest()) {
  test(`${id}: with everything hidden, each pane still draws, and writes no address`, async () => {
    const session = await open({ scene: id });
    for (const share of [0.3, 0.6, 1]) {
      await session.seek(Math.round(session.steps * share));
      for (const pane of ['structure', 'memory', 'cache']) {
        for (const width of [344, 900]) {
          const { shapes } = session.engine.draw(pane, { width, height: 300, hidden: EXTRAS });
          assert.ok(
            shapes.length > 0 && shapes.every(({ x, y, w, h }) => Number.isFinite(x + y + w + h)),
          );
          const addresses = shapes
            .map(({ text }) => text)
            .filter((text) => /0x1[\da-f]{5}\b/.test(text));
          assert.deepEqual(addresses, [], `${pane} at ${width}, step ${session.step}`);
        }
      }
    }
  });
}
