// npm run docs [SCENE…]: rewrites the scenes' tables in the manual, and its pictures.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Session } from '../../web/engine/session.ts';
import { nodeHost, sceneDescriptions } from '../../web/node/host.ts';
import { distFolder } from '../building/bundle.ts';
import { referencePages, withParts } from '../docs/reference.ts';
import { takeScreenshots } from '../docs/screenshots.ts';
import { root, run, SetupError, say } from '../shell.ts';
import build from './build.ts';

const pictures = join(root, 'docs/pictures');

/** Late in the tour, and at a step of one of the scene's own ops. */
async function tellingStep(scene: string): Promise<number> {
  const session = await Session.open(nodeHost, { scene });
  const common = session.description.ops.filter((op) => op.common).map(({ name }) => name);
  for (let step = Math.floor(session.steps * 0.8); step < session.steps; step++) {
    await session.seek(step);
    if (!common.includes(session.snapshot().event)) return step;
  }
  return session.steps;
}

async function render(
  file: string,
  scene: string,
  options: Record<string, string | number>,
): Promise<void> {
  say(`Rendering ${file}`);
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  const command = [join(distFolder, 'node/cli.js'), 'render', scene, ...flags];
  await run(process.execPath, [...command, '-o', join(pictures, file)]);
}

export default async function docs(only: string[]): Promise<void> {
  await build();
  const scenes = sceneDescriptions();
  for (const [name, parts] of referencePages(scenes)) {
    const path = join(root, name);
    if (!existsSync(path)) throw new SetupError(`Write ${name} first. Every scene has a page.`);
    writeFileSync(path, withParts(readFileSync(path, 'utf8'), parts));
  }
  await run(join(root, 'node_modules/.bin/biome'), ['format', '--write', 'docs']);
  for (const { id } of scenes.filter((scene) => only.length === 0 || only.includes(scene.id))) {
    const look = { panes: 'structure caption', width: 860, height: 400, scale: 1 };
    await render(`${id}.png`, id, { at: await tellingStep(id), ...look });
  }
  if (only.length > 0) return;
  await render('stepping.gif', 'robin-hood', {
    ...{ from: 'crowded', to: '5:0', speed: 0.6 },
    ...{ panes: 'structure source memory caption', width: 900, height: 480 },
  });
  await takeScreenshots(pictures);
}
