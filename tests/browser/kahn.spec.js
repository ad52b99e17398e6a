// Kahn's sort in the lab: starting from nothing.
import { expect, snapshot, test } from './support.js';

async function clearAndType(page, ops) {
  await page.getByRole('button', { name: 'Clear' }).click();
  await page.evaluate(() => window.cachewalk.ready);
  await page.evaluate((text) => window.cachewalk.run(text), ops);
  return (await snapshot(page)).state;
}

test("Clear drops the example's graph, so that ops build a new one", async ({ page, openLab }) => {
  await openLab('scene=kahn&at=end');
  expect((await clearAndType(page, 'edge a b; sort')).order).toEqual(['a', 'b']);
  await page.reload();
  await page.evaluate(() => window.cachewalk.ready);
  expect((await snapshot(page)).state.nodeCount).toBe(2);
});

test("Clear keeps the reader's own graph", async ({ page, openLab }) => {
  await openLab('scene=kahn&data=x+y&ops=edge+y+z&at=end');
  expect((await clearAndType(page, 'edge y a; sort')).order).toEqual(['x', 'y', 'a']);
});
