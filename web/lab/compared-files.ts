// Comparing data files in the lab. Programs have their own way, in code/compare.ts.
import { comparedNames, comparisonOf, nameOfData } from '../engine/compared-data.ts';
import { failedOp, InputError } from '../engine/errors.ts';
import { MOST_VARIANTS } from '../engine/scenario.ts';
import type { Scenario } from '../engine/types.ts';
import { sceneFor } from '../input/recognise.ts';
import { textOf } from './files.ts';
import { type Lab, PROGRAM } from './lab.ts';
import { nameOnDisk, scenarioFor, takerOf } from './open-text.ts';

export type NamedText = [name: string, text: string];

/** For data that was pasted, or that came in a link. */
const UNNAMED = 'first';

/** `name`, or else `name-2`, with the same ending. Compare separates names by | and ;. */
export function freeName(name: string, taken: string[]): string {
  const [, stem, ending = ''] = /^(.*?)(\.\w+)?$/s.exec(name.trim().replace(/[|;]/g, '-')) ?? [];
  let free = `${stem}${ending}`;
  for (let count = 2; taken.includes(free); count++) free = `${stem}-${count}${ending}`;
  return free;
}

/** The files that go with a trace and are no traces: its binary's symbols, and the sources. */
export function binaryFilesOf(scenario: Scenario): Record<string, string> {
  const all = Object.entries(scenario.files ?? {});
  if (!all.some(([, text]) => text.startsWith('#cachewalk symbols '))) return {};
  const compared = comparedNames(scenario);
  const isLog = ([name, text]: NamedText): boolean =>
    compared.includes(name) || sceneFor(text) === 'trace';
  return Object.fromEntries(all.filter((file) => !isLog(file)));
}

/** Every data file that a scenario holds, whether it is compared or not. The compared come first. */
function filesIn(scenario: Scenario, nameForData = UNNAMED): NamedText[] {
  const { data, files = {} } = scenario;
  const attached = binaryFilesOf(scenario);
  const all = Object.entries(files).filter(([name]) => !Object.hasOwn(attached, name));
  const own = nameOfData(scenario);
  if (data !== undefined && (own !== undefined || !all.some(([, text]) => text === data)))
    all.unshift([own ?? freeName(nameForData, Object.keys(files)), data]);
  const order = comparedNames(scenario);
  const rank = ([name]: NamedText): number => order.concat(name).indexOf(name);
  return all.sort((a, b) => rank(a) - rank(b));
}

/** Those of the run on screen. Data that a tour brought counts too. */
export function shownFiles({ player }: Lab): NamedText[] {
  const { session } = player;
  if (!session) return [];
  const { scenario, data } = session;
  const name = scenario.data === undefined ? 'example' : nameOnDisk(data);
  return filesIn({ ...scenario, data }, name);
}

export async function withFiles(held: NamedText[], files: File[]): Promise<NamedText[]> {
  const all = [...held];
  for (const file of files) {
    const taken = all.map(([name]) => name);
    all.push([freeName(file.name, taken), await textOf(file)]);
  }
  return all;
}

/** Opens these side by side. The settings stay, and so do the reader's ops if every file takes them. */
export async function compareFiles(lab: Lab, all: NamedText[]): Promise<void> {
  const [first, second] = all;
  if (!first || !second || all.length > MOST_VARIANTS)
    throw new InputError(`choose from 2 to ${MOST_VARIANTS} files to compare, not ${all.length}`);
  const taker = takerOf(lab, first[1]);
  const stranger = all.find(([, text]) => takerOf(lab, text) !== taker);
  if (stranger || taker?.id === PROGRAM) {
    const [name, text] = stranger ?? first;
    const scene = takerOf(lab, text)?.title;
    throw new InputError(
      stranger
        ? `${name} is for the scene ${scene}, and ${first[0]} for ${taker?.title}`
        : `${name} is a program. Open it, and choose Compare in Your code.`,
    );
  }
  const { authored } = lab.player;
  const isOwn = authored !== undefined && filesIn(authored).some(([, text]) => text === first[1]);
  const {
    data: _data,
    layout: _layout,
    ...base
  } = isOwn ? authored : scenarioFor(lab, first[1], {});
  const compare = comparisonOf(all.map(([name]) => name));
  const files = { ...binaryFilesOf(base), ...Object.fromEntries(all) };
  const scenario = { ...base, files, compare, at: 'end' };
  await lab.open(scenario).catch((error: unknown) => {
    if (failedOp(error) === undefined) throw error;
    return lab.open({ ...scenario, ops: undefined });
  });
}
