// npm run build: everything that ships, into dist/.
import { chmodSync, cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rolldown } from 'vite';
import { compilerFiles } from '../../web/node/compiler-files.ts';
import {
  bundleNode,
  bundlePages,
  bundleStandalone,
  bundleWorkers,
  distFolder,
} from '../building/bundle.ts';
import { addNotices } from '../building/notices.ts';
import { reportSizes } from '../building/size-report.ts';
import { root, run, say } from '../shell.ts';
import wasm from './wasm.ts';

export default async function build(): Promise<void> {
  say('Building the C++');
  await wasm([]);
  say('Bundling');
  const pages = (await bundlePages()) as Rolldown.RolldownOutput;
  await bundleStandalone();
  await bundleWorkers();
  for (const [path, bytes] of await compilerFiles()) writeFileSync(join(distFolder, path), bytes);
  await bundleNode();
  await run(join(root, 'node_modules/.bin/tsc'), ['-p', 'web/api']);
  await addNotices();
  chmodSync(join(distFolder, 'node/cli.js'), 0o755);
  cpSync(join(root, 'native/record'), join(distFolder, 'include'), { recursive: true });
  cpSync(join(root, 'LICENSE'), join(distFolder, 'LICENSE'));
  reportSizes(pages);
}
