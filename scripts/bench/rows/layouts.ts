import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { need, root, SetupError } from '../../shell.ts';
import { debianFiles, isDebian } from '../../toolchain/debian.ts';
import { stored } from '../../toolchain/store.ts';
import { type Contender, race } from '../race.ts';
import type { Row } from '../row.ts';

const PACKAGE = 'libpython3.11-dbg';
const COPIES = 5;
/** Defined only in the binary's last unit, so whoever lists it has read to the end. */
const LAST_TYPE = 'in_the_last_unit';
const LEAST_COMPARED = 200;

/** By name, which two files may each give to a type of their own. */
type Sizes = Map<string, Set<number>>;

/**
 * pahole 1.24 passes over C++ namespaces, and over the partial units in Debian's own debug files.
 * So this links C from a static library. The program is never run.
 */
async function linkLargeBinary(folder: string): Promise<string> {
  if (!isDebian()) throw new SetupError(`The row layouts needs Debian 12, for ${PACKAGE}.`);
  const gcc = need('gcc', 'The row layouts links its binary with it.');
  const files = await stored(PACKAGE, "Python's debug build", (to) => debianFiles(PACKAGE, to));
  const machine = execFileSync(gcc, ['-dumpmachine'], { encoding: 'utf8' }).trim();
  const archive = join(files, 'usr/lib', machine, 'libpython3.11d.a');
  const [last, binary] = [join(folder, 'last.c'), join(folder, 'large')];
  writeFileSync(last, `struct ${LAST_TYPE} { char a; long b; } last;\nint main(void) {}\n`);
  const archives = Array.from({ length: COPIES }, () => archive);
  execFileSync(gcc, [
    ...['-g', '-no-pie', '-Wl,--allow-multiple-definition,--unresolved-symbols=ignore-all'],
    ...['-Wl,--whole-archive', ...archives, '-Wl,--no-whole-archive', last, '-o', binary],
  ]);
  return binary;
}

/** A whole process, which only the wall clock can time. Its result is what it printed. */
function command(program: string, args: string[]): Contender {
  let output = '';
  const time = (): number => {
    const start = performance.now();
    const run = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 });
    if (run.status !== 0) throw new SetupError(`${run.stderr}${program} failed.`);
    output = run.stdout;
    return performance.now() - start;
  };
  return { time, result: () => output };
}

function sizesIn(output: unknown, line: RegExp): Sizes {
  const sizes: Sizes = new Map();
  for (const { groups: { name = '', size = '' } = {} } of String(output).matchAll(line)) {
    sizes.set(name, (sizes.get(name) ?? new Set()).add(Number(size.replaceAll(',', ''))));
  }
  return sizes;
}

/** Checks each type that pahole lists, and returns their number. It lists none without a tag. */
function compareSizes(outputs: Record<'ours' | 'pahole' | 'paholeThreads', unknown>): number {
  const ours = sizesIn(outputs.ours, /^ *\S+ +(?<size>[\d,]+) +\S+ +\S+ {2}(?<name>\w+)/gm);
  const counts = [outputs.pahole, outputs.paholeThreads].map((output) => {
    const theirs = sizesIn(output, /^(?<name>\w+)\t(?<size>\d+)\t/gm);
    if (!theirs.has(LAST_TYPE) || theirs.size < LEAST_COMPARED) {
      throw new SetupError(`pahole did not read the whole binary: it lists ${theirs.size} types.`);
    }
    for (const [name, sizes] of theirs) {
      const own = ours.get(name) ?? new Set();
      if ([...sizes].every((size) => own.has(size))) continue;
      throw new SetupError(`The sizes of ${name} differ: ours [${[...own]}], its [${[...sizes]}]`);
    }
    return theirs.size;
  });
  return Math.min(...counts);
}

export default {
  about: `cachewalk layouts / pahole --sizes; CPython's debug objects, linked ${COPIES} times over`,
  target: { atMost: 3 },
  builds: ['struct', 'debug-info'],
  packages: ['dwarves', 'gcc', 'libc6-dev'],
  async run() {
    const pahole = need('pahole', 'The row layouts races it.');
    const folder = mkdtempSync(join(tmpdir(), 'cachewalk-'));
    try {
      const binary = await linkLargeBinary(folder);
      // The command runs from its source, so our time includes loading TypeScript.
      const cli = ['--import', 'tsx', 'web/cli/main.ts'];
      const contenders = {
        ours: command(process.execPath, [...cli, 'layouts', binary]),
        pahole: command(pahole, ['--sizes', binary]),
        paholeThreads: command(pahole, ['--sizes', '--jobs', binary]),
      };
      let typesCompared = 0;
      const times = await race(contenders, {
        check: (outputs) => {
          typesCompared = compareSizes(outputs);
        },
      });
      const megabytes = Math.round(statSync(binary).size / 1e6);
      const ratio = times.ours / Math.min(times.pahole, times.paholeThreads);
      return { ratio, details: { ...times, megabytes, typesCompared } };
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
} satisfies Row;
