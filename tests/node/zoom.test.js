// The + button keeps something in sight, in every scene that zooms.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { zoomCentre } from '../../web/player/zoom-centre.ts';
import { open } from './support.js';

function itemsInSight({ shapes }) {
  return shapes.filter(({ clip, tip, bytes, x, y, w, h }) => {
    if (!clip || !tip || !bytes) return false;
    return x + w > clip.x && x < clip.x + clip.w && y + h > clip.y && y < clip.y + clip.h;
  });
}

for (const scene of ['quadtree', 'collisions', 'kahn']) {
  test(`${scene} still shows items after each click on +`, async () => {
    const { instance } = (await open({ scene })).variants[0];
    for (const size of [
      { width: 666, height: 238 },
      { width: 1200, height: 330 },
      { width: 342, height: 328 },
    ]) {
      let look = { zoom: 1, panX: 0, panY: 0 };
      for (let clicks = 0; clicks <= 8; clicks++) {
        const list = instance.draw('structure', { ...size, ...look });
        assert.ok(itemsInSight(list).length > 0, `${clicks} clicks at ${size.width} px`);
        const [x, y] = zoomCentre(list.shapes);
        const { zoom, panX, panY } = look;
        look = { zoom: zoom * 1.5, panX: x - (x - panX) * 1.5, panY: y - (y - panY) * 1.5 };
      }
    }
  });
}

test('the wheel zooms about the pointer only where that is over what zooms', async () => {
  const { instance } = (await open({ scene: 'quadtree' })).variants[0];
  const { shapes } = instance.draw('structure', { width: 830, height: 330 });
  assert.deepEqual(zoomCentre(shapes, [60, 70]), [60, 70]);
  assert.deepEqual(zoomCentre(shapes, [700, 70]), zoomCentre(shapes));
});
