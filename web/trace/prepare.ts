// Joins a log with its binary's symbols and sources, into the one text that the scene reads.
// native/scenes/trace/symbols.hpp is the other side.

import { InputError } from '../engine/errors.ts';
import { normalised } from '../engine/line-ends.ts';
import { beginningOf } from '../engine/long-text.ts';
import { checkVersion } from '../engine/scenario.ts';
import { type Row, writeTable } from '../engine/table.ts';
import { listed } from '../engine/wording.ts';
import {
  binaryName,
  commandOf,
  isSymbols,
  matchSources,
  type OwnFile,
  ownFiles,
  symbolsName,
} from './symbols.ts';

const HEADING = '#cachewalk trace 1\n';
const END_OF_TABLE = '\nlog\n';
const MOST_NAMED = 3;

/** The log alone, also of a text that was joined before. */
export function logIn(data: string): string {
  if (!beginningOf(data).startsWith(HEADING)) return data;
  return data.slice(data.indexOf(END_OF_TABLE) + END_OF_TABLE.length);
}

/** Of several: the one named after the log, or of the program that the log or its name tells. */
function symbolsFor(
  log: string,
  files: Record<string, string>,
  given?: string,
): string | undefined {
  const tables = Object.values(files).filter(isSymbols);
  if (tables.length < 2) return tables[0];
  const name = given ?? Object.keys(files).find((each) => files[each] === log) ?? '';
  const paired = files[symbolsName(name)];
  if (paired !== undefined && isSymbols(paired)) return paired;
  for (const program of [commandOf(log), name.replace(/\.\w+$/, '')]) {
    const [table, other] = tables.filter((each) => binaryName(each) === program);
    if (table && !other) return table;
  }
  throw new InputError(
    `data: which of ${tables.map(binaryName).join(' and ')} made this log? ` +
      'Name each log after its binary, as game.log is after game.',
  );
}

function missingNote(binary: string, missing: OwnFile[]): string[] {
  if (missing.length === 0) return [];
  const names = missing.slice(0, MOST_NAMED).map(({ name }) => name);
  if (missing.length > MOST_NAMED) names.push(`${missing.length - MOST_NAMED} more files`);
  const list = listed(names);
  return [`${binary} came without the source of ${list}, so those lines are ranked but not shown.`];
}

/** The text is in parts, so that a long log need not be copied. `name` is the log's. */
export function joinedTrace(
  data: string,
  files: Record<string, string>,
  name?: string,
): { parts: string[]; notes: string[] } {
  const log = logIn(data);
  const symbols = symbolsFor(log, files, name)?.replace(/^\uFEFF/, '');
  if (symbols === undefined) return { parts: [data], notes: [] };
  checkVersion(/^#cachewalk symbols (\d+)/.exec(symbols)?.[1], 'table of symbols');
  const own = ownFiles(symbols);
  const sources = matchSources(
    own.map(({ path }) => path),
    Object.keys(files),
  );
  const rows = own.map(({ number, path, name }): Row => {
    const text = files[sources.get(path) ?? ''] ?? '';
    return ['own', number, name, normalised(text)];
  });
  const missing = own.filter(({ path }) => !sources.has(path));
  return {
    parts: [HEADING, symbols, `\n${writeTable(rows)}${END_OF_TABLE}`, log],
    notes: missingNote(binaryName(symbols), missing),
  };
}
