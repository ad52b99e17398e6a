// Gathers into build/public the files that are served as they are, and that a Host reads.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Instance } from '../../web/engine/instance.ts';
import { SceneModule } from '../../web/engine/scene-module.ts';
import type { SceneDescription } from '../../web/engine/types.ts';
import { nodeHost } from '../../web/node/host.ts';
import { root } from '../shell.ts';
import { compiledExamples, compiledForArticles } from './examples.ts';
import { coursePictures, courseTexts } from './lessons.ts';
import { sourceFiles } from './source-files.ts';

export const publicFolder = join(root, 'build/public');

const PARSERS = ['web-tree-sitter/web-tree-sitter.wasm', 'tree-sitter-cpp/tree-sitter-cpp.wasm'];

function filesIn(folder: string, pattern: RegExp): string[] {
  const path = join(root, folder);
  const names = existsSync(path) ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [];
  return names.filter((name) => pattern.test(name)).sort();
}

function placeFor(path: string): string {
  mkdirSync(dirname(join(publicFolder, path)), { recursive: true });
  return join(publicFolder, path);
}

function publish(from: string, to: string): void {
  copyFileSync(join(root, from), placeFor(to));
}

async function describe(path: string): Promise<SceneDescription> {
  const whole = await WebAssembly.compile(readFileSync(join(root, path)));
  return (await Instance.create(new SceneModule(whole, nodeHost, ''), 1 << 20)).description();
}

export async function gatherPublicFiles(): Promise<void> {
  rmSync(publicFolder, { recursive: true, force: true });
  const scenes: SceneDescription[] = [];
  for (const name of filesIn('build/wasm/scenes', /\.wasm$/)) {
    // A build tree keeps the modules of scenes that have since been removed.
    const source = `native/scenes/${name.slice(0, -5).replaceAll('-', '_')}/scene.cpp`;
    if (!existsSync(join(root, source))) continue;
    publish(`build/wasm/scenes/${name}`, `wasm/${name}`);
    scenes.push(await describe(`build/wasm/scenes/${name}`));
  }
  for (const folder of ['kernels', 'inspector']) {
    for (const name of filesIn(`build/wasm/${folder}`, /\.(wasm|m?js)$/)) {
      publish(`build/wasm/${folder}/${name}`, `${folder}/${name}`);
    }
  }
  // The compiler uses it too, but a site without compiler/ still has to read binaries.
  for (const name of filesIn('build/wasm/compiler', /\.wasm$/)) {
    publish(`build/wasm/compiler/${name}`, `binaries/${name}`);
  }
  const sources = await sourceFiles();
  for (const [path, text] of sources) writeFileSync(placeFor(path), text);
  writeFileSync(placeFor('sources.json'), JSON.stringify([...sources.keys()]));
  for (const path of PARSERS) publish(`node_modules/${path}`, `parsers/${path.split('/')[1]}`);
  scenes.sort((a, b) => a.order - b.order);
  writeFileSync(join(publicFolder, 'scenes.json'), JSON.stringify(scenes));
  for (const [path, text] of courseTexts()) writeFileSync(placeFor(path), text);
  if (!scenes.some(({ id }) => id === 'program')) return;
  const programs = [...(await compiledExamples()), ...(await compiledForArticles())];
  for (const [path, bytes] of programs) writeFileSync(placeFor(path), bytes);
}

export async function addCoursePictures(): Promise<void> {
  for (const [path, svg] of await coursePictures()) writeFileSync(placeFor(path), svg);
}
