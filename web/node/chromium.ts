import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chromium-headless-shell',
];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** Software WebGL, pixels that do not depend on earlier frames, and none of the browser's own network traffic. */
export const CHROMIUM_FLAGS = [
  '--enable-unsafe-swiftshader',
  '--disable-partial-raster',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
];

/** The browser named by CACHEWALK_CHROMIUM or found on the PATH; else Playwright has to bring one. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CACHEWALK_CHROMIUM ?? [...onPath, MAC_CHROME].find(existsSync);
}
