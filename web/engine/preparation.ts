// Users' data on its way to C++, through the scene's reader, which is loaded only if it is needed.

import { areLong, WORKER_INPUTS } from './errands.ts';
import { InputError } from './errors.ts';
import type { Host, Readers } from './host.ts';
import { isCompiled } from './is-compiled.ts';
import { beginningOf } from './long-text.ts';
import type { PreparedData } from './prepared.ts';
import { checkVersion } from './scenario.ts';
import { writeTable } from './table.ts';
import type { Task } from './task.ts';
import type { SceneDescription } from './types.ts';

/** What a scenario gives besides its data. */
export interface Accompaniment {
  files?: Record<string, string> | undefined;
  /** The names of the params that it sets. */
  given?: readonly string[];
  /** The data's own, if it is one of several compared files. */
  name?: string | undefined;
}

/** Such data may come in several files, and even in its prepared form it depends on params. */
export const isProgram = ({ input }: SceneDescription): boolean => input === 'program';

/** The types of a binary or of a compiled program, which the scene struct takes besides headers. */
export const hasRecordedTypes = (data: string): boolean =>
  /^\uFEFF?#cachewalk (types|program) /.test(beginningOf(data));

/** A graph of about 40 nodes. */
const LONGEST_LAYOUT_IN_PAGE = 600;

function readersOf({ readers }: Host): Readers {
  if (!readers) throw new InputError('data cannot be read here');
  return readers;
}

/** The scene reads a log itself, so there is work only if a binary comes with it. */
async function preparedTrace(
  host: Host,
  log: string,
  files: Record<string, string>,
  name: string | undefined,
): Promise<PreparedData> {
  checkVersion(/^#cachewalk trace (\d+)/.exec(beginningOf(log))?.[1], 'trace');
  if (Object.keys(files).length === 0) return { text: log, notes: [], params: [] };
  const { parts, notes } = await readersOf(host).joinTrace(log, files, name);
  // Unlike `join`, `+` copies nothing until the text is read.
  return { text: parts.reduce((all, part) => all + part), parts, notes, params: [] };
}

export async function prepareData(
  host: Host,
  description: SceneDescription,
  data: string,
  params: Record<string, string>,
  task: Task = {},
  { files = {}, given = [], name }: Accompaniment = {},
): Promise<PreparedData> {
  const { id, input } = description;
  if (input === '') throw new InputError(`the scene ${id} takes no data`);
  const text = beginningOf(data).startsWith('\uFEFF') ? data.slice(1) : data;
  if (input === 'text' && id !== 'trace') return { text, notes: [], params: [] };
  const [, kind, version] = /^#cachewalk (\S+) (\d+)/.exec(beginningOf(text)) ?? [];
  const isRecorded = input === 'declarations' && hasRecordedTypes(text);
  if (kind === 'types' && !isRecorded) {
    const way = id === 'trace' ? 'Give it beside a trace, with --binary.' : 'It opens in struct.';
    throw new InputError(`data: this is a binary, which ${id} cannot use. ${way}`);
  }
  if (id === 'trace') return preparedTrace(host, text, files, name);
  if (isRecorded) checkVersion(version, 'data');
  // A compiled program's reader knows whether its heading is wrong or only damaged.
  if (kind !== undefined && !isRecorded && !(isProgram(description) && isCompiled(text))) {
    if (kind !== input) throw new InputError(`data: this holds ${kind}, which ${id} cannot use`);
    checkVersion(version, 'data');
    if (!isProgram(description)) return { text, notes: [], params: [] };
  }
  const job = { text, files: input === 'declarations' ? files : {}, params, given };
  const known = !isRecorded && areLong(job) && WORKER_INPUTS.find((each) => each === input);
  const elsewhere = known && (await host.inWorker?.('read', { ...job, input: known }, task));
  if (elsewhere) return elsewhere;
  return readersOf(host).read(host, { ...job, files, input: isRecorded ? 'types' : input }, task);
}

function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** The answer to a scene's layout request: one of those in `known`, if it was made for it. */
export async function layOut(
  host: Host,
  description: SceneDescription,
  request: string,
  known: string | undefined,
): Promise<string | undefined> {
  if (request === '') return undefined;
  const heading = `#cachewalk layout ${fingerprint(request)}\n`;
  const stored = known?.split(/^(?=#cachewalk layout )/m).find((each) => each.startsWith(heading));
  if (stored) return stored;
  const isLong = request.length > LONGEST_LAYOUT_IN_PAGE;
  const elsewhere = isLong && (await host.inWorker?.('layOut', { text: request }, {}));
  if (elsewhere) return heading + elsewhere.text;
  const rows = await readersOf(host).layOut(description.input, request);
  return heading + writeTable(rows ?? []);
}
