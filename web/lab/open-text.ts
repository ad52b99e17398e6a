// Opens the text of a file, or pasted text, in the scene or the screen that it is for.
import { InputError } from '../engine/errors.ts';
import { beginningOf } from '../engine/long-text.ts';
import { hasRecordedTypes } from '../engine/preparation.ts';
import { parseCompare, parseScenario } from '../engine/scenario.ts';
import type { Scenario, SceneDescription } from '../engine/types.ts';
import { isLesson, isScenario, linkIn, sceneFor } from '../input/recognise.ts';
import { pageHost } from '../player/page-host.ts';
import { withoutProse } from '../program/includes.ts';
import { LARGEST_IN_PAGE } from './files.ts';
import { type Lab, PROGRAM } from './lab.ts';

const LONGEST_PROGRAM = 16_000_000;

let lastOpened: { name: string | undefined; text: string } | undefined;

/** A scenario's `data` has no name, but Compare has to call it something. */
export const nameOnDisk = (data: string | undefined): string | undefined =>
  lastOpened?.text === data ? lastOpened?.name : undefined;

export function nameData(text: string, name: string | undefined): void {
  lastOpened = { name, text };
}

async function savedScenario({ player }: Lab, text: string): Promise<Scenario> {
  const parsed =
    text.length > LARGEST_IN_PAGE &&
    (await player.wait(async (task) => pageHost.inWorker?.('parseScenario', { text }, task)));
  if (!parsed) return parseScenario(text);
  return { ...parsed.rest, ...(parsed.text !== undefined && { data: parsed.text }) };
}

/** Whether this is a compiled program, or source that has a `main`. */
export function isProgramText(text: string): boolean {
  if (/^\uFEFF?#cachewalk program /.test(beginningOf(text))) return true;
  if (text.length > LONGEST_PROGRAM || isScenario(text) || isLesson(text)) return false;
  const code = /\bmain\s*\(/.test(text) && (sceneFor(text) ?? 'struct') === 'struct';
  return code && /(?<!(\.|::|->)\s*)\bmain\s*\([^;{}]*\)[^;{}]{0,40}\{/.test(withoutProse(text));
}

/**
 * The scene that takes this data: its own if it is of a known kind, and else the one on screen. The
 * scene `struct` keeps a whole program's text, to lay out its types.
 */
export function takerOf(lab: Lab, text: string): SceneDescription | undefined {
  const shown = lab.scenario?.scene;
  const runs = isProgramText(text) && (shown !== 'struct' || text.includes('#cachewalk program'));
  const scene = runs ? PROGRAM : (sceneFor(text) ?? shown);
  return lab.scenes.find(({ id }) => id === scene);
}

/** Other settings stay, but not those that said how to read the last file. */
export function scenarioFor(lab: Lab, data: string, own: Record<string, string>): Scenario {
  const taker = takerOf(lab, data);
  if (!taker?.input) {
    const takers = lab.scenes.filter(({ input }) => input !== '').map(({ title }) => title);
    throw new InputError(`this scene takes no data. Choose one that does: ${takers.join(', ')}.`);
  }
  const { authored } = lab.player;
  const current: Scenario = authored?.scene === taker.id ? authored : { scene: taker.id };
  const {
    ops: _ops,
    layout: _layout,
    files: _files,
    params: before = {},
    compare,
    ...settings
  } = current;
  const stays = (name: string): boolean =>
    name !== 'data' &&
    !(name === 'target' && hasRecordedTypes(data)) &&
    !taker.params.some((param) => param.ofData && param.name === name);
  const kept = Object.entries(before).filter(([name]) => stays(name));
  const compared = compare !== undefined && stays(parseCompare(compare).name) && { compare };
  return { ...settings, ...compared, params: { ...Object.fromEntries(kept), ...own }, data };
}

/** Opens a link, a lesson, a scenario or data. `params` are for reading data. */
export async function openText(
  lab: Lab,
  text: string,
  params: Record<string, string> = {},
  fileName?: string,
  files?: Scenario['files'],
): Promise<void> {
  const link = linkIn(text);
  if (link) return lab.address.follow(link);
  if (isLesson(text)) return (await lab.learnScreen()).openOwn(text);
  if (isScenario(text)) return lab.open(await savedScenario(lab, text));
  const scenario = scenarioFor(lab, text, params);
  if (scenario.scene !== PROGRAM) {
    const language = fileName?.endsWith('.c') && { params: { language: 'c', ...scenario.params } };
    await lab.open({ ...scenario, ...(scenario.scene === 'struct' && { files, ...language }) });
    lastOpened = { name: fileName, text };
    return;
  }
  if (!isProgramText(text)) throw new InputError('this is not a program: it has no main function');
  await lab.open(scenario, { played: true }).catch((error: unknown) => {
    // The editor is the place to put it right.
    if (!lab.code?.shown) throw error;
  });
}

/** Text that could not be opened, on its way to the dialog in which the reader can put it right. */
export interface Refused {
  text: string;
  fileName: string | undefined;
  error: unknown;
  /** The headers that came with it. */
  files?: Scenario['files'];
  params?: Record<string, string>;
}
