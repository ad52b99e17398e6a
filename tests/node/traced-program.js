// Small programs that are built with the machine's compilers and traced with Valgrind.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const GRID = {
  'src/grid.c': `#include "walks.h"

enum { N = 96 };
static long grid[N][N] __attribute__((aligned(64)));
static int visits[N * N] __attribute__((aligned(64)));

void fill(void) {
  for (int row = 0; row < N; row++)
    for (int column = 0; column < N; column++)
      grid[row][column] = row ^ column; // fills
}

long by_columns(void) {
  long sum = 0;
  for (int column = 0; column < N; column++)
    for (int row = 0; row < N; row++)
      sum += grid[row][column]; // strides
  return sum;
}

int main(void) {
  fill();
  long sum = by_columns();
  count(visits, N * N);
  return sum == visits[7];
}
`,
  'src/walks.h': `static inline void count(int* counts, int size) {
  for (int i = 0; i < size; i++)
    counts[i * 17 % size] += i; // hops
}
`,
};

/** The number of the line that has this comment. */
export const lineOf = (text, comment) =>
  text.split('\n').findIndex((line) => line.endsWith(`// ${comment}`)) + 1;

/** A folder with these files, until `after` is called back. */
export function workshop(after, files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cachewalk-')));
  after(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const run = (line) => {
    const [command, ...args] = line.split(' ');
    execFileSync(command, args, { cwd: folder, env: { PATH: process.env.PATH }, stdio: 'pipe' });
  };
  const read = (name) => readFileSync(path(name), 'utf8');
  /** Leaves NAME and NAME.log, and returns the log. */
  const trace = (name, compile) => {
    run(`${compile} -o ${name}`);
    run(`valgrind --tool=lackey --trace-mem=yes --log-file=${name}.log ./${name}`);
    return read(`${name}.log`);
  };
  return { folder, path, write, run, read, trace };
}
