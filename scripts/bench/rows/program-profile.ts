import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareData } from '../../../web/engine/preparation.ts';
import { Session } from '../../../web/engine/session.ts';
import type { Snapshot } from '../../../web/engine/types.ts';
import { nodeHost, sceneDescriptions } from '../../../web/node/host.ts';
import { need, SetupError } from '../../shell.ts';
import { clock, script } from '../contenders.ts';
import { PAGE_RANK } from '../page-rank.ts';
import { type Contender, race } from '../race.ts';
import type { Row } from '../row.ts';

const LEAST_ACCESSES = 100_000_000;
const PARAMS = { optimise: '2' };

interface Profiler extends Contender {
  /** Of the first level, in the latest run. */
  counts(): { accesses: number; misses: number };
}

async function compiled(): Promise<string> {
  const description = sceneDescriptions().find(({ id }) => id === 'program');
  if (!description) throw new SetupError('The scene program is not built.');
  const defaults = description.params.map((param) => [param.name, String(param.default)]);
  const params = { ...Object.fromEntries(defaults), ...PARAMS };
  return (await prepareData(nodeHost, description, PAGE_RANK, params)).text;
}

/** What `cachewalk profile` does, with its own cache, whose misses are classed. */
function ours(data: string): Profiler {
  let snapshot: Snapshot | undefined;
  const run = async (): Promise<void> => {
    const session = await Session.open(nodeHost, { scene: 'program', data, params: PARAMS });
    snapshot = session.snapshot();
  };
  const counts: Profiler['counts'] = () => {
    const { accesses = 0, misses = 0 } = snapshot?.cache.levels[0] ?? {};
    return { accesses, misses };
  };
  const result = (): unknown => {
    const { lines = [], objects = [] } = snapshot?.profile ?? {};
    for (const rows of [lines, objects]) {
      const total = rows.reduce((sum, { accesses }) => sum + accesses, 0);
      if (total >= LEAST_ACCESSES && total === counts().accesses) continue;
      throw new SetupError(`The profile has ${total} accesses, of ${counts().accesses}.`);
    }
    return snapshot?.state.output;
  };
  return { ...script({ run, result }), counts };
}

/** The last line of a shell's `times` has its children's user and system time. */
function processorTime(report: string): number {
  const times = [...report.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return times.reduce((sum, [, m, s]) => sum + (Number(m) * 60 + Number(s)) * 1000, 0);
}

function cachegrind(): Profiler {
  const advice = 'The row program-profile races Cachegrind.';
  const [compiler, valgrind] = [need('c++', advice), need('valgrind', advice)];
  const folder = mkdtempSync(join(tmpdir(), 'cachewalk-'));
  writeFileSync(join(folder, 'main.cpp'), PAGE_RANK);
  execFileSync(compiler, ['-std=c++20', '-O2', '-g', 'main.cpp', '-o', 'main'], { cwd: folder });
  const command = [valgrind, '--tool=cachegrind', '--cache-sim=yes', '--D1=32768,8,64', './main'];
  let [output, report] = ['', ''];
  const time = (): number => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(
      'sh',
      ['-c', '"$@" && times >&2', 'sh', ...command],
      { cwd: folder, encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } },
    );
    if (status !== 0) throw new SetupError(`Cachegrind failed:\n${stderr}`);
    [output, report] = [stdout, stderr];
    return clock.kind === 'wall' ? performance.now() - start : processorTime(report);
  };
  const count = (pattern: RegExp): number => Number(pattern.exec(report)?.[1]?.replaceAll(',', ''));
  return {
    time,
    result: () => output,
    counts: () => ({
      accesses: count(/D +refs: +([\d,]+)/),
      misses: count(/D1 +misses: +([\d,]+)/),
    }),
    close: () => rmSync(folder, { recursive: true }),
  };
}

export default {
  about: 'profiling PageRank at -O2 by line and object / Cachegrind; over 100,000,000 accesses',
  target: { atMost: 2 },
  builds: ['program', 'debug-info'],
  packages: ['valgrind'],
  async run() {
    const profilers = { ours: ours(await compiled()), cachegrind: cachegrind() };
    const times = await race(profilers);
    const counts = { ourCounts: profilers.ours.counts(), itsCounts: profilers.cachegrind.counts() };
    return { ratio: times.ours / times.cachegrind, details: { ...times, ...counts } };
  },
} satisfies Row;
