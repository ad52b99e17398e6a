import { chromium } from 'playwright-core';
import { CHROMIUM_FLAGS, findChromium } from '../../../web/node/chromium.ts';
import { LAB_HEADERS, serveFolder } from '../../../web/node/server.ts';
import { distFolder } from '../../building/bundle.ts';
import { say } from '../../shell.ts';
import { LARGEST_RUNS } from '../largest-runs.ts';
import { filesFor, useRun } from '../page-tasks.ts';
import type { Row } from '../row.ts';

const FREEZE_MS = 200;

export default {
  about:
    'the longest task of the lab’s thread / 200 ms; loading, seeking and playing the largest runs',
  target: { atMost: 1 },
  builds: [],
  needsPages: true,
  packages: ['chromium-headless-shell', 'valgrind'],
  async run() {
    const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
    const made = new Map<string, () => string | Promise<Buffer>>();
    const server = await serveFolder(distFolder, [0], LAB_HEADERS, made);
    const details: Record<string, Record<string, number>> = {};
    try {
      for (const [scene, runs] of Object.entries(LARGEST_RUNS)) {
        for (const [name, run] of Object.entries(runs)) {
          const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
          for (const file of filesFor(run)) made.set(...file);
          const longest = await useRun(page, server.url, run);
          details[`${scene} ${name}`] = longest;
          say(`${scene} ${name}: ${JSON.stringify(longest)}`);
          await page.close();
        }
      }
    } finally {
      await Promise.all([browser.close(), server.close()]);
    }
    const longest = Math.max(...Object.values(details).flatMap((each) => Object.values(each)));
    return { ratio: longest / FREEZE_MS, details };
  },
} satisfies Row;
