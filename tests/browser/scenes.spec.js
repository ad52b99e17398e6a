// Every registered scene, in the lab.
import { sceneDescriptions } from '../../web/node/host.ts';
import { snapshotOf } from '../node/support.js';
import { accessibilityFaults, expect, expectPainted, paneOf, snapshot, test } from './support.js';

for (const { id } of sceneDescriptions()) {
  test(`${id} paints its tour, agrees with Node and passes axe`, async ({ page, openLab }) => {
    await openLab(`scene=${id}&at=end`);
    const expected = await snapshotOf({ scene: id });
    expect((await snapshot(page)).hash).toBe(expected.hash);
    await page.evaluate((step) => window.cachewalk.seek(step), Math.ceil(expected.steps * 0.7));
    for (const name of ['structure', 'memory']) await expectPainted(paneOf(page, name));
    await expect(page.locator('.listing [aria-current]')).not.toContainText('could not');
    expect(await accessibilityFaults(page)).toEqual([]);
  });
}
