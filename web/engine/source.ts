// The source that a step is shown in. scripts/folding/ makes each structure's plain form.
import { mayPass } from './errors.ts';
import type { Host } from './host.ts';
import { textFrom } from './host.ts';
import type { Instance } from './instance.ts';
import type { SourcePlace } from './types.ts';

/** The first line and the last, from 1. */
export type Lines = [number, number];

/** Where to look in one form of a structure's file. */
export interface LineMap {
  /** The line to start at while nothing is marked. */
  opening: number;
  /** By the line of a step's call, the statements that did its work. */
  marks: Record<number, Lines>;
}

/** The contents of `source/FILE.json`. The file with its probes is `source/FILE.txt`. */
export interface PlainFile {
  text: string;
  plain: LineMap;
  real: LineMap;
}

/** Stands for a line that keeps its number but is not shown, as one that holds only a direction. */
export const LEFT_OUT = '\f';

export interface ShownSource {
  text: string;
  opening: number;
  marked?: Lines;
  /** A scene's own document, such as a log, has just one form. */
  hasProbes?: boolean;
}

const fetched = new WeakMap<Host, Map<string, Promise<string | PlainFile>>>();

function published(host: Host, path: `${string}.txt`): Promise<string>;
function published(host: Host, path: `${string}.json`): Promise<PlainFile>;
function published(host: Host, path: string): Promise<string | PlainFile> {
  const files = fetched.get(host) ?? new Map<string, Promise<string | PlainFile>>();
  fetched.set(host, files);
  let file = files.get(path);
  if (!file) {
    file = textFrom(host, `source/${path}`).then((text) =>
      path.endsWith('.json') ? JSON.parse(text) : text,
    );
    files.set(path, file);
    file.catch((error: unknown) => mayPass(error) && files.delete(path));
  }
  return file;
}

export async function shownSource(
  host: Host,
  instance: Instance,
  { file, line }: SourcePlace,
  withProbes = false,
): Promise<ShownSource> {
  const own = instance.sourceText(`#bare ${file}`) || instance.sourceText(file);
  if (own) return { text: own, opening: 1, marked: line > 0 ? [line, line] : undefined };
  const [{ text, plain, real }, probed] = await Promise.all([
    published(host, `${file}.json`),
    withProbes ? published(host, `${file}.txt`) : undefined,
  ]);
  const { opening, marks } = withProbes ? real : plain;
  return { text: probed ?? text, opening, marked: marks[line], hasProbes: true };
}
