// A program's figures, one row for each variant, and what is said of them.
import { type Cell, csvOf } from '../csv.ts';
import { BUSY, rounded } from '../results.ts';
import type { Timed, Timing } from './timing.ts';
import type { Simulated } from './worker.ts';

export interface Row {
  /** Such as `defines=SOA`; empty without Compare. */
  label: string;
  cache: { spec: string; name: string };
  /** The -O of the build that is timed. */
  optimise?: string;
  timing?: Timing;
  simulated?: Simulated;
}

const nameOf = ({ label }: Row): string => label || 'The program';

/** Its time, if it has one that means something. */
export function timeOf({ timing }: Row): Timed | undefined {
  return timing && 'median' in timing && timing.median >= timing.shortest ? timing : undefined;
}

/** Why a row has no time, in words that follow its name. */
function lackOf(row: Row): string | undefined {
  const { timing } = row;
  if (!timing || timeOf(row)) return undefined;
  if ('stopped' in timing) return `${timing.stopped}, so it was not timed`;
  return `ran in under ${rounded(timing.shortest)} ms, which is too short to time`;
}

export function summaryOf(rows: Row[]): string {
  const timed = rows.flatMap((row) => {
    const time = timeOf(row);
    return time ? [{ name: nameOf(row), time }] : [];
  });
  const [fastest, ...others] = timed.sort((a, b) => a.time.median - b.time.median);
  const [only, second] = rows;
  if (!fastest)
    return only && !second ? `The program ${lackOf(only)}.` : 'No variant could be timed.';
  const took = `took ${rounded(fastest.time.median)} ms`;
  const slowest = others.at(-1);
  if (!slowest) return `${fastest.name} ${took}.`;
  if (others.every(({ time }) => time === fastest.time)) return `The program ${took}.`;
  const ratio = (slowest.time.median / fastest.time.median).toFixed(1);
  const isAlike = ratio === '1.0' || (+ratio < 1.5 && slowest.time.least <= fastest.time.most);
  const longer = isAlike ? 'about as long' : `${ratio} times as long`;
  return `${fastest.name} ${took}, and ${slowest.name} ${longer}.`;
}

function remarksOn(row: Row, isAlone: boolean): (string | false | undefined)[] {
  const { timing, simulated } = row;
  const [name, lack] = [nameOf(row), lackOf(row)];
  const traced = `Traced, ${row.label || 'the program'}`;
  const { status, fault } = simulated ?? {};
  return [
    !isAlone && lack && `${name} ${lack}.`,
    timing && 'exit' in timing && timing.exit !== 0 && `${name} exits with code ${timing.exit}.`,
    fault
      ? `${traced} ends in a fault, ${fault.kind}, at line ${fault.line}. Its misses stop there.`
      : status === 'limit' && `${traced} is stopped by a limit, so its misses are of a part only.`,
  ];
}

export function remarksOf(rows: Row[]): string[] {
  const times = rows.flatMap((row) => timeOf(row) ?? []);
  const isShort = (row: Row): boolean => !!row.timing && 'median' in row.timing && !timeOf(row);
  return [
    ...rows.flatMap((row) => remarksOn(row, rows.length === 1)),
    rows.some(isShort) &&
      'Give it more data, and print a result: the optimiser drops work whose result is not used.',
    new Set(times).size < times.length &&
      'Variants that differ in neither code nor input share one time.',
    times.some(({ least, most }) => most > 2 * least) && BUSY,
  ].flatMap((remark) => remark || []);
}

export function csvOfRows(rows: Row[]): string {
  const header = [
    ...['scene', 'variant', 'optimise', 'measured_ms_median', 'measured_ms_least'],
    ...['measured_ms_most', 'samples', 'timer_step_ms', 'simulated_misses', 'simulated_cache'],
    'remark',
  ];
  const cellsOf = (row: Row): Cell[] => {
    const { label, optimise, simulated, cache } = row;
    const time = timeOf(row);
    const remarks = remarksOn(row, false).filter(Boolean);
    return [
      ...['program', label, optimise, time?.median, time?.least, time?.most, time?.samples],
      ...[time?.tick, simulated?.misses, simulated && cache.spec, remarks.join(' ')],
    ];
  };
  return csvOf([header, ...rows.map(cellsOf)]);
}
