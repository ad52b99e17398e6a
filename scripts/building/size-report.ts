// What a page with one figure downloads. tests/browser/hosting.spec.js counts the same in Chromium.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Rolldown } from 'vite';
import { sceneDescriptions } from '../../web/engine/node-host.ts';
import { SetupError, say } from '../shell.ts';
import { distFolder } from './bundle.ts';

const CORE_SCENES = ['robin-hood', 'colony', 'quadtree', 'kahn', 'particles', 'boids'];
const BUDGET = 350_000;

/** The chunks that hold these modules, and all that they import. */
function chunksFor(output: Rolldown.RolldownOutput['output'], modules: string[]): string[] {
  const chunks = output.filter((file) => file.type === 'chunk');
  const holds = (id: string): boolean => modules.some((path) => id.endsWith(path));
  const names = new Set(
    chunks.filter(({ moduleIds }) => moduleIds.some(holds)).map(({ fileName }) => fileName),
  );
  for (const name of names.add('cachewalk.js')) {
    for (const each of chunks.find(({ fileName }) => fileName === name)?.imports ?? [])
      names.add(each);
  }
  return [...names];
}

export function reportSizes({ output }: Rolldown.RolldownOutput): void {
  const scripts = chunksFor(output, [
    'web/figure/element.ts',
    'web/figure/view.ts',
    'web/render/gpu.ts',
  ]);
  const gzipped = (path: string): number => gzipSync(readFileSync(join(distFolder, path))).length;
  const sizes: [string, number][] = [];
  for (const { id, source } of sceneDescriptions().filter(({ id }) => CORE_SCENES.includes(id))) {
    const files = [...scripts, `wasm/${id}.wasm`, `source/${source}.json`];
    sizes.push([id, files.reduce((sum, path) => sum + gzipped(path), 0)]);
  }
  const report = sizes.map(([scene, size]) => `${scene} ${Math.round(size / 1000)}`).join(', ');
  say(`A page with one figure, in KB gzipped: ${report}`);
  if (sizes.some(([, size]) => size > BUDGET))
    throw new SetupError('A figure is over its budget of 350 KB.');
}
