// The largest files that the scenes' pages allow, each made when it is asked for.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { need } from '../shell.ts';

const scrambled = (index: number): number => Math.imul(index + 1, 0x9e3779b1) >>> 0;

export function lines(count: number, line: (index: number) => string): string {
  const BATCH = 100_000;
  const batch = (first: number): string =>
    Array.from({ length: Math.min(BATCH, count - first) }, (_, at) => line(first + at)).join('\n');
  return Array.from({ length: Math.ceil(count / BATCH) }, (_, at) => batch(at * BATCH)).join('\n');
}

export const numbers = (): string => lines(1e6, (index) => `${scrambled(index)}`);
export const words = (): string => lines(1e6, (index) => `w${scrambled(index)}`);
/** Of 390 MB. */
export const wideTable = (): string =>
  `key,remark\n${lines(1e6, (index) => `${scrambled(index)},`.padEnd(389, 'remark '))}`;

const place = (index: number): [number, number] => [
  scrambled(index) / 4e6,
  scrambled(scrambled(index) >>> 7) / 4e6,
];

export const pointTable = (): string => `x,y\n${lines(5e5, (index) => place(index).join())}`;
export const mesh = (): string =>
  lines(5e5, (index) => `v ${place(index).join(' ')} ${index % 997}`);
export const pointObjects = (): string =>
  JSON.stringify(
    Array.from({ length: 5e5 }, (_, index) => {
      const [x, y] = place(index);
      return { x, y, remark: 'a hundred megabytes '.repeat(7) };
    }),
  );

/** Every edge leads to a higher node. */
function edges(between: string, prefix = 'n'): string {
  return lines(5e5, (index) => {
    const from = index % 99_999;
    const to = from + 1 + ((scrambled(index) >>> 8) % Math.min(2000, 99_999 - from));
    return `${prefix}${from}${between}${prefix}${to}`;
  });
}

export const edgeTable = (): string => `from,to\n${edges(',')}`;
export const dot = (): string => `digraph {\n${edges(' -> ', 'n'.repeat(55))}\n}`;
export const mermaid = (): string => `flowchart LR\n${edges(' --> ')}`;

export const classTree = (): string => lines(499, (index) => `C${index + 1} : C${index >> 1}`);

const record = (name: string): string => `struct ${name} { char a; double b; int c[4]; short d; };`;

/** Of 300,000 tokens. */
export const header = (prefix = 'S', count = 14_900): string =>
  lines(count, (index) => record(`${prefix}${index}`));

/** With its includes, of 1,000,000 tokens in 2,000 files. */
export const HEADERS: Record<string, () => string> = Object.fromEntries([
  ['all.h', () => lines(1999, (index) => `#include "part${index}.h"`)],
  ...Array.from({ length: 1999 }, (_, at) => [`part${at}.h`, () => header(`P${at}_`, 24)]),
]);

/** Compiles C, and returns the binary or, if it is traced, its log. */
async function built(input: string, flags: string[], traced = false): Promise<Buffer> {
  const cwd = mkdtempSync(join(tmpdir(), 'cachewalk-'));
  const run = (tool: string, ...args: string[]): unknown =>
    execFileSync(need(tool, 'The row longest-task makes its files with it.'), args, { cwd, input });
  try {
    run('gcc', '-g', ...flags, '-xc', '-', '-o', 'sum');
    if (traced) run('valgrind', '--tool=lackey', '--trace-mem=yes', '--log-file=log', './sum');
    return await readFile(join(cwd, traced ? 'log' : 'sum'));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** With 100,000 types. The worker's time grows with a binary's size, and the page's with its types. */
export const binary = (): Promise<Buffer> =>
  built(header('S', 100_000), ['-c', '-fno-eliminate-unused-debug-types']);

const SUM = `#include <stdio.h>
int values[1 << 20];
int main(void) {
  while (getchar() != EOF) continue;
  for (unsigned i = 0; i < 900000; ++i) values[i * 97 % (1 << 20)] += i;
}`;

/** A binary, and its log of over 300 MB. */
export const TRACED = {
  sum: () => built(SUM, ['-no-pie']),
  'sum.log': () => built(SUM, ['-no-pie'], true),
};

/** Of 16 MB, with 10,000 functions. */
export function source(): string {
  const remarks = lines(19, () => '// '.padEnd(78, 'remark '));
  const call = (index: number): string => (index === 0 ? 'x' : `f${index - 1}(x + 1)`);
  const functions = lines(1e4, (at) => `${remarks}\nint f${at}(int x) { return ${call(at)}; }`);
  return `${functions}\nint main() { return f9999(0) == 0; }\n`;
}

/** It unpacks to nearly 8 MB. */
export function link(): string {
  const packed = deflateSync(`data=${'1234%0A'.repeat(999_000)}`).toString('base64url');
  return `#version=1&scene=colony&z=${packed}`;
}

/** Of 30,000,000 accesses, in 390 MB. */
export const trace = (): string =>
  lines(
    3e7,
    (index) =>
      `${index % 4 ? 'R' : 'W'} 0x${(0x10000000 + (scrambled(index) >>> 10) * 8).toString(16)}`,
  );

/** Of nearly 400 MB, with 200,000 regions that hold 64 MB. */
export function recording(): string {
  const REGIONS = 200_000;
  const address = (index: number): string =>
    `0x${(0x55d000000000 + (index % REGIONS) * 336).toString(16)}`;
  const event = (index: number): string =>
    index % 8 === 7
      ? `step\t0\t0\tvisit\t${index}`
      : `write\t${address(scrambled(index))}\t${scrambled(index).toString(16).padStart(16, '0')}`;
  return [
    'cachewalk-recording 1\ntype\t1\t320\tNode\nfield\t0\t8\t40\tunsigned\tvalues',
    lines(REGIONS, (index) => `region\t${address(index)}\t1\t1\tnode\t${'00'.repeat(320)}`),
    lines(6_600_000, event),
    'end\n',
  ].join('\n');
}
