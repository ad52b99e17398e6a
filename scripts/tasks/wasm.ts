// node scripts/run.mjs wasm [SCENE…]: just the modules, which is all that the Node tests need.
import { buildWasm } from '../building/cmake.ts';
import { gatherPublicFiles } from '../building/public-files.ts';

export default async function wasm(targets: string[]): Promise<void> {
  // Programs are compiled with the help of a second module.
  await buildWasm(targets.includes('program') ? [...targets, 'debug-info'] : targets);
  await gatherPublicFiles();
}
