// What a page with one figure downloads. tests/browser/first-picture.spec.js counts the same in
// Chromium.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Rolldown } from 'vite';
import { restOf, tourLayoutOf } from '../../web/engine/scene-module.ts';
import { sceneDescriptions } from '../../web/node/host.ts';
import { SetupError, say } from '../shell.ts';
import { distFolder } from './bundle.ts';
import { CORE_SCENES } from './first-pictures.ts';

const BUDGETS = { first: 170_000, all: 350_000 };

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

function gzipped(paths: string[]): number {
  return paths
    .map((path) => join(distFolder, path))
    .filter(existsSync)
    .reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
}

export function reportSizes({ output }: Rolldown.RolldownOutput): void {
  const scenes = sceneDescriptions().filter(({ id }) => CORE_SCENES.includes(id));
  const sizes = scenes.map(({ id, source, input }) => {
    const reader = input === 'graph' ? ['web/input/readers/graph.ts'] : [];
    const modules = ['web/figure/element.ts', 'web/figure/view.ts', ...reader];
    const own = [`wasm/${id}.wasm`, tourLayoutOf(id)];
    const later = [restOf(id), `source/${source}.json`];
    return {
      id,
      first: gzipped([...chunksFor(output, modules), ...own]),
      all: gzipped([...chunksFor(output, [...modules, 'web/render/gpu.ts']), ...own, ...later]),
    };
  });
  const kilobytes = (bytes: number): string => (bytes / 1000).toFixed(1);
  const report = sizes.map(
    ({ id, first, all }) => `${id} ${kilobytes(first)} of ${kilobytes(all)}`,
  );
  say(`Before a figure's first picture, in KB gzipped: ${report.join(', ')}`);
  if (sizes.some(({ first, all }) => first > BUDGETS.first || all > BUDGETS.all))
    throw new SetupError('A figure is over its budget of 170 KB at first, and 350 KB in all.');
}
