// npm run bench [-- --only NAME]… [--json] [--clock wall|cpu]
// See docs/contributing/benchmark.md.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { messageOf, unknownWord } from '../../web/engine/errors.ts';
import { clock } from '../bench/contenders.ts';
import type { Outcome, Row } from '../bench/row.ts';
import { buildNative, buildWasm } from '../building/cmake.ts';
import { gatherPublicFiles } from '../building/public-files.ts';
import { root, SetupError, say } from '../shell.ts';
import { debianPackages, isDebian } from '../toolchain/debian.ts';
import buildAll from './build.ts';

type Report = { name: string; met: boolean } & Outcome & Pick<Row, 'about' | 'target'>;

function readOptions(args: string[]): { names: string[]; json: boolean; kind: typeof clock.kind } {
  const all = readdirSync(join(root, 'scripts/bench/rows')).map((file) => file.slice(0, -3));
  const options = {
    only: { type: 'string', multiple: true },
    json: { type: 'boolean', default: false },
    clock: { type: 'string', default: 'wall' },
  } as const;
  try {
    const { only = all, json, clock: kind } = parseArgs({ args, options }).values;
    for (const name of only) if (!all.includes(name)) throw unknownWord('row', name, all);
    if (kind !== 'wall' && kind !== 'cpu') throw unknownWord('clock', kind, ['wall', 'cpu']);
    return { names: only, json, kind };
  } catch (error) {
    throw new SetupError(messageOf(error));
  }
}

async function build(rows: Row[]): Promise<void> {
  const needed = (list: (row: Row) => string[] | undefined): string[] => [
    ...new Set(rows.flatMap((row) => list(row) ?? [])),
  ];
  if (isDebian()) await debianPackages(needed((row) => row.packages));
  await buildWasm(needed((row) => row.builds));
  await (rows.some((row) => row.needsPages) ? buildAll() : gatherPublicFiles());
  const native = needed((row) => row.nativeBuilds);
  if (native.length > 0) await buildNative(native);
}

function rounded(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isInteger(value) ? +value.toPrecision(4) : value;
}

function print({ name, ratio, target, met, about, details }: Report): void {
  const goal = 'atMost' in target ? `≤ ${target.atMost}` : `≥ ${target.atLeast}`;
  console.log(`${name}: ${ratio.toFixed(2)} (${goal}, ${met ? 'met' : 'MISSED'})\n  ${about}`);
  for (const [key, value] of Object.entries(details)) {
    console.log(`    ${key}: ${JSON.stringify(value, rounded)}`);
  }
}

export default async function bench(args: string[]): Promise<void> {
  const { names, json, kind } = readOptions(args);
  clock.kind = kind;
  const rows = new Map<string, Row>();
  for (const name of names) {
    const row: Row = (await import(`../bench/rows/${name}.ts`)).default;
    if (!row.needsPages || args.some((each) => each.endsWith(name))) rows.set(name, row);
  }
  await build([...rows.values()]);
  // V8 would start in its baseline compiler, and never replaces a function while it runs.
  setFlagsFromString('--no-liftoff');

  const reports: Report[] = [];
  for (const [name, { about, target, run }] of rows) {
    say(`Measuring ${name}`);
    const { ratio, details } = await run();
    const met = 'atMost' in target ? ratio <= target.atMost : ratio >= target.atLeast;
    const report = { name, ratio, target, met, about, details };
    reports.push(report);
    if (!json) print(report);
  }
  const machine = { processor: cpus()[0]?.model, cores: cpus().length, node: process.version };
  if (json) console.log(JSON.stringify({ rows: reports, clock: kind, machine }, rounded, 2));
}
