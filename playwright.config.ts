import { defineConfig } from '@playwright/test';
import { CHROMIUM_FLAGS, findChromium } from './web/node/chromium.ts';

export default defineConfig({
  testDir: 'tests/browser',
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_FLAGS },
  },
});
