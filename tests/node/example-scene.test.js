// The scene that docs/contributing/adding-a-scene.md prints. example-scene.cmake builds it from that page.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { DRAWN_PANES } from '../../web/engine/boundary.ts';
import { Session } from '../../web/engine/session.ts';
import { layoutProblems } from './layout-check.js';

const built = (path) => readFileSync(new URL(`../../build/wasm/example/${path}`, import.meta.url));
const host = { scenes: ['ring-buffer'], bytes: async () => built('example-scene.wasm') };
const open = (scenario) => Session.open(host, { scene: 'ring-buffer', ...scenario });

test("the manual's scene plays its tour, with a caption and a tidy picture at each step", async () => {
  const session = await open({});
  assert.equal(session.steps, 5);
  const [{ instance }] = session.variants;
  for (let step = 1; step <= session.steps; step++) {
    await session.seek(step);
    assert.match(instance.moment().caption, new RegExp(`${step}.* slot ${(step - 1) % 4}`));
    for (const pane of DRAWN_PANES) {
      const list = instance.draw(pane, { width: 330, height: 300 });
      assert.ok(list.shapes.length > 4, pane);
      assert.deepEqual(layoutProblems(list), []);
    }
  }
  assert.deepEqual(session.snapshot().state, { slots: [5, 2, 3, 4] });
});

test("the manual's op refuses what it does not take", async () => {
  await assert.rejects(open({ ops: 'push 1000' }), /0 to 999/);
  await assert.rejects(open({ ops: 'push' }), /push VALUE…/);
});
