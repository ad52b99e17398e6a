// The first pictures that do not wait for the rest of a core scene's module: those of its tour in a
// figure's usual panes, those of its presets where the budget has room, and the first lesson's.
import type { Host } from '../../web/engine/host.ts';
import { presetScenario } from '../../web/engine/scenario.ts';
import { Session } from '../../web/engine/session.ts';
import type { Scenario } from '../../web/engine/types.ts';
import { sceneDescriptions } from '../../web/node/host.ts';
import { readSource } from '../shell.ts';
import { lessonFiles } from './lessons.ts';

export const CORE_SCENES = readSource('native/wasm/core-scenes.txt').trim().split(/\s+/);

const WITH_PRESETS = ['robin-hood', 'colony', 'boids'];

const WIDTHS = [160, 330, 520, 720, 1100, 1400];
const HEIGHTS = [90, 140, 260, 420];
const PLACES_IN_A_TOUR = 24;

function show(session: Session): void {
  session.snapshot();
  for (const variant of session.variants) {
    const { instance } = variant;
    const { access } = instance.moment();
    if (access) instance.place({ address: BigInt(access.address), size: access.size });
    instance.wasm.cw_was_refused();
    for (const width of WIDTHS) {
      for (const height of HEIGHTS) {
        instance.draw('structure', { width, height });
        instance.draw('memory', { width, height });
      }
    }
  }
}

/** The tour's session comes first. */
export async function showFirstPictures(host: Host, scene: string): Promise<Session[]> {
  const presets = sceneDescriptions().find(({ id }) => id === scene)?.presets ?? [];
  const lesson = lessonFiles()[0]?.lesson.beats[0].figure.scenario;
  const scenarios: [Scenario, places: number][] = [[{ scene }, PLACES_IN_A_TOUR]];
  if (lesson?.scene === scene) scenarios.push([lesson, 1]);
  for (const preset of WITH_PRESETS.includes(scene) ? presets : []) {
    if (preset.id !== 'large') scenarios.push([presetScenario(scene, preset), 1]);
  }
  const sessions: Session[] = [];
  for (const [scenario, places] of scenarios) {
    const session = await Session.open(host, scenario, { frugal: true });
    for (let place = places; place >= 0; place--) {
      await session.seek(Math.round((session.steps * place) / places));
      show(session);
    }
    sessions.push(session);
  }
  return sessions;
}
