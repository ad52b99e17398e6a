// Users' files and pasted text, coming in and going out.
import { InputError } from '../engine/errors.ts';
import { parseCompare, parseScenario } from '../engine/scenario.ts';
import type { Scenario, SceneDescription } from '../engine/types.ts';
import { save } from '../export/save.ts';
import { checkFileSize, decodeText } from '../input/decode.ts';
import { isScenario, linkIn, sceneFor } from '../input/recognise.ts';
import type { Lab } from './lab.ts';

export async function textOf(file: File): Promise<string> {
  checkFileSize(file.size, file.name);
  return decodeText(new Uint8Array(await file.arrayBuffer()), file.name);
}

export function saveScenario(scenario: Scenario): void {
  const text = `${JSON.stringify(scenario, null, 2)}\n`;
  save(`${scenario.scene}.json`, new Blob([text], { type: 'application/json' }));
}

/** The scene that takes this data: its own if it is of a known kind, and else the one on screen. */
export function takerOf(lab: Lab, text: string): SceneDescription | undefined {
  const scene = sceneFor(text) ?? lab.player.authored?.scene;
  return lab.scenes.find(({ id }) => id === scene);
}

/** Other settings stay, but not those that said how to read the last file. */
function scenarioFor(lab: Lab, data: string, own: Record<string, string>): Scenario {
  const taker = takerOf(lab, data);
  if (!taker?.input) {
    const takers = lab.scenes.filter(({ input }) => input !== '').map(({ title }) => title);
    throw new InputError(`this scene takes no data. Choose one that does: ${takers.join(', ')}.`);
  }
  const { authored } = lab.player;
  const current: Scenario = authored?.scene === taker.id ? authored : { scene: taker.id };
  const { ops: _ops, layout: _layout, params: before = {}, compare, ...settings } = current;
  const stays = (name: string): boolean =>
    !taker.params.some((param) => param.ofData && param.name === name);
  const kept = Object.entries(before).filter(([name]) => stays(name));
  const compared = compare !== undefined && stays(parseCompare(compare).name) && { compare };
  return { ...settings, ...compared, params: { ...Object.fromEntries(kept), ...own }, data };
}

/** Opens a link, a scenario or data. `params` are for reading data. */
export async function openText(
  lab: Lab,
  text: string,
  params: Record<string, string> = {},
): Promise<void> {
  const link = linkIn(text);
  if (link) return lab.address.follow(link);
  return lab.open(isScenario(text) ? parseScenario(text) : scenarioFor(lab, text, params));
}

/** Text that could not be opened, on its way to the dialog in which the reader can put it right. */
export interface Refused {
  text: string;
  fileName: string | undefined;
  error: unknown;
}
