// `cachewalk profile`: how a run ended, and its misses by line and by object.
import { nameIn } from '../engine/compared-data.ts';
import { InputError } from '../engine/errors.ts';
import type { Session } from '../engine/session.ts';
import type { Snapshot } from '../engine/types.ts';
import { cacheOf } from '../engine/variant-cache.ts';
import { counted, withCommas } from '../engine/wording.ts';
import { isSourcePath } from '../program/mains.ts';
import { binaryAt } from './data-files.ts';
import { Options, SCENARIO_OPTIONS } from './options.ts';
import { printAccesses } from './profile-accesses.ts';
import { percent, profileTables } from './profile-tables.ts';
import { openIn } from './run.ts';
import { programRequest, requestOf } from './scenario.ts';
import { printable, Terminal } from './terminal.ts';

const USUAL_ROWS = 10;

/** What is read of the state of the scene program. */
interface Ending {
  status?: string;
  exit?: number;
  fault?: { kind: string; line: number };
  leaks?: { blocks: number; bytes: number }[];
}

function endingOf(
  { scene, state, steps, event, caption, source }: Snapshot,
  pathOf: (file: string) => string,
): string[] {
  // The first sentence has the totals, which follow anyway.
  if (scene === 'trace') return event === 'summary' ? (caption.match(/(?<=\. ).+/) ?? []) : [];
  const { status, exit, fault, leaks = [] } = state as Ending;
  const after = `after ${counted(steps, 'step')}`;
  const place = `${pathOf(source.file)}:${fault?.line ?? source.line}`;
  if (fault) return [`The run ended in a fault, ${fault.kind}, at ${place} ${after}.`, caption];
  if (status === 'limit') return [`The run was stopped by a limit at ${place} ${after}.`, caption];
  if (status !== 'exited') return [`The run ended ${after}.`];
  const leaked = leaks.reduce((sum, { blocks }) => sum + blocks, 0);
  const lost = leaked > 0 ? `, and leaked ${counted(leaked, 'block')}` : '';
  return [`The program exited with code ${exit} ${after}${lost}.`];
}

function totalsOf({ cache, step, steps }: Snapshot, cacheName: string): string {
  const [{ accesses, misses }] = cache.levels;
  const range = step < steps ? `, up to step ${withCommas(step)}` : '';
  const rate = accesses > 0 ? ` (${percent(misses, accesses, 1)})` : '';
  return (
    `Simulated with the cache ${cacheName}${range}: ` +
    `${withCommas(misses)} of ${counted(accesses, 'access', 'accesses')} missed the first level${rate}.`
  );
}

function snapshotsOf(session: Session): Snapshot[] {
  const snapshot = session.snapshot();
  return snapshot.variants ?? [snapshot];
}

export async function profile(args: string[]): Promise<void> {
  const options = new Options(args, [...SCENARIO_OPTIONS, 'top']);
  const rows = Math.floor(options.number('top', 1, 1_000_000) ?? USUAL_ROWS);
  const name = options.first;
  const request = await (isSourcePath(name) ? programRequest : requestOf)(options);
  const { at, ...scenario } = request.scenario;
  if (scenario.scene === 'struct' && (await binaryAt(name))) {
    throw new InputError(
      `${name} is a binary, and Cachewalk does not run it. Trace it with "valgrind --tool=lackey ` +
        `--trace-mem=yes --log-file=run.trace", then use "cachewalk profile run.trace --binary ${name}".`,
    );
  }
  const terminal = new Terminal(request);
  const session = await openIn(terminal, scenario);
  const ends = snapshotsOf(session);
  if (ends.every(({ state }) => 'outcomes' in state)) {
    if (options.get('at') === undefined) return printAccesses(session);
    throw new InputError('list=accesses prints the whole trace, so it takes no --at');
  }
  if (!ends[0]?.profile && scenario.scene === 'trace') {
    throw new InputError(
      'a trace has no profile by source line without its binary. Add --binary FILE, or list ' +
        'every access with --set list=accesses; "cachewalk run" gives the total misses.',
    );
  }
  if (!ends[0]?.profile) {
    throw new InputError(
      `the scene ${scenario.scene} has no profile by source line. Name a C or C++ program, as in ` +
        `"cachewalk profile main.cpp"; "cachewalk run" gives any scene's total misses.`,
    );
  }
  if (at !== undefined) await terminal.watch((task) => session.seek(at, task));
  const shown = at === undefined ? ends : snapshotsOf(session);
  const reports = session.variants.flatMap(({ label, instance }, index) => {
    const [end, snapshot] = [ends[index], shown[index]];
    if (!end || !snapshot) return [];
    const sources = {
      pathOf: (file: string) => terminal.pathOf(end.scene === 'trace' ? file : nameIn(label, file)),
      textOf: (file: string) => instance.sourceText(file),
    };
    const lines = [
      ...(label ? [`== ${label} ==`] : []),
      ...endingOf(end, sources.pathOf),
      totalsOf(snapshot, cacheOf(session, label).name),
      ...profileTables(snapshot, sources, rows),
    ];
    return lines.map(printable).join('\n');
  });
  console.log(reports.join('\n\n'));
}
