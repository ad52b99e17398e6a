// node scripts/run.mjs wasm [SCENE…]: just the modules, which is all that the Node tests need.
import { buildWasm } from '../building/cmake.ts';
import { divideCoreScenes } from '../building/parts.ts';
import { addCoursePictures, gatherPublicFiles } from '../building/public-files.ts';

export default async function wasm(targets: string[]): Promise<void> {
  // Programs are compiled, and binaries are read, with the help of a second module.
  const readsDwarf = targets.some((target) => ['program', 'struct', 'trace'].includes(target));
  await buildWasm(readsDwarf ? [...targets, 'debug-info'] : targets);
  await gatherPublicFiles();
  if (targets.length > 0) return;
  await divideCoreScenes();
  await addCoursePictures();
}
