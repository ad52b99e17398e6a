// The C and C++ files among those that are dropped or picked, and in their folders.
import { InputError } from '../engine/errors.ts';
import { withPlainLineEnds } from '../engine/line-ends.ts';
import { isUnseen } from '../input/header-names.ts';
import type { Source } from '../program/order.ts';
import { type Dropped, SOURCE_NAME } from './code-screen.ts';
import { type Found, filesUnder } from './dropped-folders.ts';
import { textOf } from './files.ts';

const MOST_FILES = 2000;
/** Beginning to read one holds the page for about half a millisecond. */
const FILES_AT_A_TIME = 40;

export async function sourcesIn({ files, entries }: Dropped): Promise<Source[]> {
  let found = files.map((file): Found => [file.webkitRelativePath || file.name, file]);
  if (entries.some(({ isDirectory }) => isDirectory)) {
    found = [];
    for (const entry of entries) {
      for await (const each of filesUnder(entry, (path) => SOURCE_NAME.test(path))) {
        if (found.push(each) > MOST_FILES) break;
      }
    }
  }
  found = found.filter(([path]) => SOURCE_NAME.test(path) && !isUnseen(path));
  if (found.length > MOST_FILES) throw new InputError(`the limit is ${MOST_FILES} source files`);
  const read = async ([path, file]: Found): Promise<Source> => [
    path,
    withPlainLineEnds(await textOf(file)),
  ];
  const sources: Source[] = [];
  for (let at = 0; at < found.length; at += FILES_AT_A_TIME)
    sources.push(...(await Promise.all(found.slice(at, at + FILES_AT_A_TIME).map(read))));
  return sources.sort(([a], [b]) => (a < b ? -1 : 1));
}
