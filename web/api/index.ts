// import { … } from 'cachewalk': scenarios in Node, on the same wasm as the page.

import { readBinaries } from '../binary/read.ts';
import { unknownWord } from '../engine/errors.ts';
import { checkScenario } from '../engine/scenario.ts';
import type {
  Diagnostic,
  Position,
  Scenario,
  SceneDescription,
  Snapshot,
  TypeLayout,
} from '../engine/types.ts';
import {
  checkPicture,
  FORMATS,
  type Format,
  openAt,
  PICTURE_OPTIONS,
  type PictureOptions,
} from '../export/request.ts';
import { allTypes } from '../input/all-types.ts';
import { nodeHost, sceneDescriptions } from '../node/host.ts';
import { pictureOf } from '../node/pictures.ts';
import { readTracedBinary } from '../node/traced-binary.ts';
import { compileBuilds } from '../program/publish.ts';
import { binaryName, symbolsName } from '../trace/symbols.ts';

export { CompileError } from '../engine/compile-error.ts';
export { InputError } from '../engine/errors.ts';
export type * from '../engine/types.ts';
export { presetOf as preset } from '../node/host.ts';
export type { Format, PictureOptions };

/** An open scenario. Await each call before the next. */
export interface Walk {
  readonly steps: number;
  /** What the data's reader decided or left out. */
  readonly notes: string[];
  /** The compiler's warnings about a program. */
  readonly diagnostics: Diagnostic[];
  seek(position: Position): Promise<Snapshot>;
  /** Runs ops after the current one, in place of any that followed. */
  run(ops: string): Promise<Snapshot>;
  snapshot(): Snapshot;
}

export function scenes(): SceneDescription[] {
  return sceneDescriptions();
}

/** Stands at the scenario's `at`, or else at its end. Bad input rejects with an InputError. */
export async function open(scenario: Scenario): Promise<Walk> {
  const session = await openAt(nodeHost, checkScenario(scenario));
  const snapshot = (): Snapshot => session.snapshot();
  return {
    get steps() {
      return session.steps;
    },
    notes: session.notes,
    diagnostics: session.diagnostics,
    seek: (position) => session.seek(position).then(snapshot),
    run: (ops) => session.setOps(session.withOps(ops, session.opsSoFar())).then(snapshot),
    snapshot,
  };
}

export async function run(scenario: Scenario, at?: Position): Promise<Snapshot> {
  return (await open(at === undefined ? scenario : { ...scenario, at })).snapshot();
}

/** The bytes of a file. PNG, GIF and MP4 need Chromium. */
export async function render(
  scenario: Scenario,
  format: Format,
  options: PictureOptions = {},
): Promise<Uint8Array> {
  if (!FORMATS.includes(format)) throw unknownWord('format', String(format), FORMATS);
  const picture = checkPicture(options);
  // Not an error, because a caller may pass an object that holds other settings too.
  for (const name of Object.keys(options).filter((each) => !PICTURE_OPTIONS.includes(each))) {
    process.emitWarning(unknownWord('option', name, PICTURE_OPTIONS).message, 'CachewalkWarning');
  }
  return pictureOf(await openAt(nodeHost, checkScenario(scenario)), format, picture);
}

/** For a trace's `files`: the symbols of the binary at this path, and the sources that it names. */
export async function binaryFiles(path: string): Promise<Record<string, string>> {
  const { symbols, sources } = await readTracedBinary(path);
  return { [symbolsName(binaryName(symbols))]: symbols, ...sources };
}

/** The types of these binaries, as `data` for the scene struct. */
export async function binaryTypes(...binaries: Uint8Array[]): Promise<string> {
  const name = (index: number): string =>
    binaries.length > 1 ? `binary ${index + 1}` : 'the binary';
  return readBinaries(
    nodeHost,
    binaries.map((bytes, index) => ({ name: name(index), bytes })),
    'types',
  );
}

/** Every type in a scenario's `data` that has a layout, those with most to save first. */
export async function layouts(scenario: Omit<Scenario, 'scene'>): Promise<TypeLayout[]> {
  return (await allTypes(nodeHost, checkScenario({ ...scenario, scene: 'struct' }), true)).layouts;
}

/** The text of a .cwp file: a program's `data` that opens with no compiler, in each variant. */
export async function compile(scenario: Scenario): Promise<string> {
  return (await compileBuilds(nodeHost, checkScenario(scenario))).text;
}
