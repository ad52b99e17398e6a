// What belongs to a scene, found by its name: the folder robin_hood is the scene robin-hood.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../shell.ts';

export const folderOf = (scene: string): string => scene.replaceAll('-', '_');

export function sceneIds(): string[] {
  return readdirSync(join(root, 'native/scenes'))
    .filter((folder) => existsSync(join(root, 'native/scenes', folder, 'scene.cpp')))
    .map((folder) => folder.replaceAll('_', '-'));
}

/** Its module, and the kernels that Measure runs for it. */
export function wasmTargetsOf(scene: string): string[] {
  const hasKernels = existsSync(join(root, `native/bench/${folderOf(scene)}_kernels.cpp`));
  return hasKernels ? [scene, `${scene}-kernels`] : [scene];
}
