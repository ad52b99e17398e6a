// What the tests need beyond the build: browsers, GoogleTest, and the peers they compare with.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium } from '../../web/node/chromium.ts';
import { root, run, SetupError, say, which } from '../shell.ts';
import { condaClient, condaPrefix } from './conda.ts';
import { debianPackages, isDebian } from './debian.ts';

const DEBIAN_PACKAGES = [
  ...[
    'g++',
    'ccache',
    'libgtest-dev',
    'chromium-headless-shell',
    'fonts-inter',
    'fonts-jetbrains-mono',
  ],
  ...[
    'robin-map-dev',
    'libplf-colony-dev',
    'graphviz',
    'graphviz-doc',
    'valgrind',
    'gdb',
    'dwarves',
  ],
  ...['ffmpeg', 'hugo'],
  ...['firefox-esr', 'xvfb', 'xauth', 'libgl1-mesa-dri', 'libegl1', 'libgl1', 'libpci3'],
  'webkit2gtk-driver',
];

export async function testTools(): Promise<void> {
  if (isDebian()) await debianPackages(DEBIAN_PACKAGES);
  if (!which('c++')) {
    throw new SetupError('The native tests need a C++20 compiler: install g++ 12 or clang 16.');
  }
  if (!findChromium()) {
    say("Fetching Playwright's Chromium, unless it is there");
    await run(join(root, 'node_modules/.bin/playwright'), ['install', 'chromium']);
  }
}

/** Where CMake should look for GoogleTest, if the system has none. */
export async function googleTestPrefix(): Promise<string | undefined> {
  const systems = ['/usr', '/usr/local', '/opt/homebrew'];
  if (systems.some((prefix) => existsSync(`${prefix}/include/gtest/gtest.h`))) return undefined;
  if (condaClient()) return condaPrefix('gtest', ['gtest']);
  throw new SetupError('The native tests need GoogleTest: install libgtest-dev or googletest.');
}
