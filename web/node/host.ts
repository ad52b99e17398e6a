import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BinaryHost } from '../binary/protocol.ts';
import { unknownWord } from '../engine/errors.ts';
import { presetScenario } from '../engine/scenario.ts';
import type { Scenario, SceneDescription } from '../engine/types.ts';
import { readers } from '../input/registry.ts';
import type { CompilerHost } from '../program/protocol.ts';
import { startNodeThread } from './compiler-thread.ts';

/** dist/, when this code runs from dist/node; build/public, when it runs from its source. */
export const filesFolder = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../build/public/' : '../', import.meta.url),
);

export function sceneDescriptions(): SceneDescription[] {
  return JSON.parse(readFileSync(join(filesFolder, 'scenes.json'), 'utf8')) as SceneDescription[];
}

export const nodeHost: BinaryHost & CompilerHost = {
  get scenes() {
    const folder = join(filesFolder, 'wasm');
    const files = existsSync(folder) ? readdirSync(folder) : [];
    return files.filter((file) => file.endsWith('.wasm')).map((file) => file.slice(0, -5));
  },
  bytes: async (path) => new Uint8Array(await readFile(join(filesFolder, path))),
  url: (path) => pathToFileURL(join(filesFolder, path)).href,
  readers,
  startCompiler: startNodeThread,
  readBinaries: async (job, onProgress) =>
    (await import('../binary/tables.ts')).tableOf(job, onProgress),
};

export function presetOf(scene: string, id: string): Scenario {
  const presets = sceneDescriptions().find((each) => each.id === scene)?.presets;
  if (!presets) throw unknownWord('scene', scene, nodeHost.scenes);
  const preset = presets.find((each) => each.id === id);
  if (!preset)
    throw unknownWord(
      'preset',
      id,
      presets.map((each) => each.id),
    );
  return presetScenario(scene, preset);
}
