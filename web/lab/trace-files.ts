// A trace's binary and sources in the lab: dropped or picked, together or one after the other.
import { isBinary } from '../binary/kinds.ts';
import { magicOf, readBinaries } from '../binary/read.ts';
import { comparisonOf } from '../engine/compared-data.ts';
import { InputError, isAbort, messageOf } from '../engine/errors.ts';
import { lastPart } from '../engine/last-part.ts';
import type { Scenario } from '../engine/types.ts';
import { sceneFor } from '../input/recognise.ts';
import { logIn } from '../trace/prepare.ts';
import {
  binaryName,
  commandOf,
  isSymbols,
  LARGEST_SOURCE,
  MOST_SOURCES,
  matchSources,
  ownFiles,
  symbolsName,
} from '../trace/symbols.ts';
import type { Dropped } from './code-screen.ts';
import { binaryFilesOf, withFiles } from './compared-files.ts';
import { filesUnder } from './dropped-folders.ts';
import { textOf } from './files.ts';
import type { Lab } from './lab.ts';
import { nameData, scenarioFor } from './open-text.ts';

type Files = Record<string, string>;

const HEAD = 1 << 15;
/** These mean something only with a binary. */
const BINARY_PARAMS = ['only', 'calls', 'base'];

/** The binary that was last dropped by itself. Its log may follow. */
let lone: File | undefined;

/** The scenario on screen, if it runs a trace of the user's. */
export function shownTrace({ player, code, learn }: Lab): Scenario | undefined {
  const { authored } = player;
  const isShown = authored?.scene === 'trace' && !code?.shown && !learn?.shown;
  return isShown && authored.data !== undefined ? authored : undefined;
}

export const tablesIn = (files: Files = {}): string[] => Object.values(files).filter(isSymbols);

const sourcePaths = (files: Files): string[] =>
  tablesIn(files).flatMap((table) => ownFiles(table).map(({ path }) => path));

export function withoutBinary(scenario: Scenario): Scenario {
  const [own, { data, files = {}, params = {} }] = [binaryFilesOf(scenario), scenario];
  const others = <Value>(all: Record<string, Value>, names: string[]): Record<string, Value> =>
    Object.fromEntries(Object.entries(all).filter(([name]) => !names.includes(name)));
  return {
    ...scenario,
    ...(data !== undefined && { data: logIn(data) }),
    files: others(files, Object.keys(own)),
    params: others(params, BINARY_PARAMS),
  };
}

async function isLog(file: File): Promise<boolean> {
  const head = new File([file.slice(0, HEAD)], file.name);
  return sceneFor(await textOf(head).catch(() => '')) === 'trace';
}

/** Those of the dropped files that the tables name, by the tables' paths. */
async function sourcesAmong({ files, entries }: Dropped, paths: string[]): Promise<Files> {
  const folders = entries.filter(({ isDirectory }) => isDirectory);
  const found = new Map(files.map((file) => [file.webkitRelativePath || file.name, file]));
  const names = new Set(paths.map(lastPart));
  for (const folder of folders) {
    found.delete(folder.name);
    for await (const [path, file] of filesUnder(folder, (each) => names.has(lastPart(each))))
      found.set(path, file);
  }
  const sources: Files = {};
  for (const [path, name] of [...matchSources(paths, [...found.keys()])].slice(0, MOST_SOURCES)) {
    const file = found.get(name);
    if (file && file.size <= LARGEST_SOURCE) sources[path] = await textOf(file);
  }
  return sources;
}

async function tablesOf({ player }: Lab, binaries: File[]): Promise<Files> {
  const tables: Files = {};
  for (const file of binaries) {
    if (Object.hasOwn(tables, symbolsName(file.name)))
      throw new InputError(`two binaries are called ${file.name}. Rename one, and its log.`);
    tables[symbolsName(file.name)] = await player.wait((task) =>
      readBinaries(player.host, [{ name: file.name, bytes: file }], 'symbols', task),
    );
  }
  return tables;
}

async function scenarioOfLogs(lab: Lab, logs: File[]): Promise<Scenario> {
  const all = await withFiles([], logs);
  const [name, text] = all[0] ?? ['', ''];
  nameData(text, name);
  const { data, ...settings } = scenarioFor(lab, text, {});
  // The scene's own cache is too small for any real program.
  const scenario = { cache: 'l1', ...settings, at: 'end' };
  if (all.length === 1) return { ...scenario, ...(data !== undefined && { data }) };
  const compare = comparisonOf(all.map(([each]) => each));
  return { ...scenario, files: Object.fromEntries(all), compare };
}

/** A log that comes alone gets the binary that it names, if that is at hand. */
async function openAgain(lab: Lab, log: File): Promise<boolean> {
  const command = commandOf(await log.slice(0, HEAD).text());
  const held = binaryFilesOf(shownTrace(lab) ?? { scene: 'trace' });
  const isHeld = tablesIn(held).some((table) => binaryName(table) === command);
  const waiting = lone?.name === command ? lone : undefined;
  if (!isHeld && !waiting) return false;
  const scenario = await scenarioOfLogs(lab, [log]);
  try {
    await lab.open({ ...scenario, files: waiting ? await tablesOf(lab, [waiting]) : held });
  } catch (error) {
    if (isAbort(error)) throw error;
    await lab.open(scenario);
    lab.player.report(new InputError(`opened without ${command}. ${messageOf(error)}`));
  }
  lone = undefined;
  return true;
}

/** False if the files have nothing to do with a trace's binary. */
export async function takeTraceFiles(lab: Lab, dropped: Dropped): Promise<boolean> {
  const [binaries, logs]: [File[], File[]] = [[], []];
  for (const file of dropped.files.filter(({ webkitRelativePath }) => !webkitRelativePath)) {
    // A folder cannot be read.
    if (await magicOf(file).then(isBinary, () => false)) binaries.push(file);
    else if (await isLog(file)) logs.push(file);
  }
  const [shown, [log]] = [shownTrace(lab), logs];
  if (log && binaries.length === 0) return dropped.files.length === 1 && openAgain(lab, log);
  const base = log ? await scenarioOfLogs(lab, logs) : shown;
  lone = base ? undefined : binaries[0];
  if (!base) return false;

  const kept = Object.entries(base.files ?? {}).filter(
    ([, text]) => binaries.length === 0 || !isSymbols(text),
  );
  const files = { ...Object.fromEntries(kept), ...(await tablesOf(lab, binaries)) };
  const sources = await sourcesAmong(dropped, sourcePaths(files));
  if (binaries.length === 0 && Object.keys(sources).length === 0) return false;
  const at = log ? 'end' : (lab.player.scenario?.at ?? 'end');
  await lab.open({ ...base, files: { ...files, ...sources }, at });
  return true;
}
