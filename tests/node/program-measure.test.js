// A program outside the scene, as Measure runs it. One program chooses its case by its argument.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Process } from '../../web/measure/program/plain-program.ts';
import { csvOfRows, remarksOf, summaryOf } from '../../web/measure/program/rows.ts';
import { timeProgram } from '../../web/measure/program/timing.ts';
import { nodeHost } from '../../web/node/host.ts';
import { moduleOf } from '../../web/program/compiled.ts';
import { compileProgram } from '../../web/program/publish.ts';
import { stateOf } from './support.js';

const SOURCE = `#include <stdio.h>
#include <stdlib.h>
int runs;
void* volatile kept;
int deep(volatile int n) { kept = (void*)&n; return deep(n + 1) ^ n; }
int main(int argc, char** argv) {
  int megabytes = 0;
  switch (argv[1][0]) {
    case 'a': for (int i = 2; i < argc; i++) printf("[%s]", argv[i]);
              for (int c; (c = getchar()) != EOF;) putchar(c);
              return fopen("/etc/hostname", "r") != NULL;
    case 'f': return 7 + runs++;
    case 'm': while ((kept = malloc(1 << 20))) megabytes++;
              return megabytes;
    case 'o': for (;;) printf("%4000d", 1);
    case 's': return deep(0);
    case 't': fputs("no more\\n", stderr); abort();
    case 'x': throw 1;
  }
}`;
const { text } = await compileProgram(nodeHost, {
  scene: 'program',
  data: SOURCE,
  params: { optimise: 2 },
});
const module = await Process.moduleOf(moduleOf(text));
const run = (args, stdin = '') => new Process(module, { args, stdin }).run(() => 0);

test('it gets the arguments and input that the scene gives it, and no files', async () => {
  const params = { args: `a  "b \\"c" 'd\\e' '' f\\ g h"i j"k größe€€€€`, stdin: '1 2\né' };
  const { exit, output } = run(params.args, params.stdin);
  assert.deepEqual([exit, output], [0, '[b "c][d\\e][][f g][hi jk][größe€€€€]1 2\né']);
  assert.equal((await stateOf({ scene: 'program', data: text, params })).output, output);
});

test('its memory and its output are bounded, and a trap is put into words', async () => {
  const megabytes = run('memory').exit;
  assert.ok(megabytes > 450 && megabytes < 512, `${megabytes}`);
  for (const [args, why] of [
    ['output', /^wrote more than 1 MB$/],
    ['stack', /^overflowed the stack$/],
    ['trap', /^ended in a trap \(unreachable\), after “no more”$/],
    ['x', /^threw an exception$/],
  ]) {
    assert.match((await timeProgram(moduleOf(text), { args, stdin: '' })).stopped, why);
  }
});

test('each sample is one run of a fresh instance', async () => {
  let time = 0;
  const now = () => {
    time += 20;
    return time;
  };
  const timing = await timeProgram(moduleOf(text), { args: 'fresh', stdin: '' }, undefined, now);
  const spread = { median: 20, least: 20, most: 20 };
  assert.deepEqual(timing, { ...spread, samples: 9, tick: 20, shortest: 200, exit: 7 });
});

test('a time is given only where it means something', () => {
  const row = (label, median, more = {}) => ({
    ...{ label, cache: { spec: 'l1' }, optimise: '2' },
    timing: { median, least: median * 0.9, most: median * 1.1, samples: 9, shortest: 1, exit: 0 },
    ...more,
  });
  assert.equal(summaryOf([row('', 12.34)]), 'The program took 12.3 ms.');
  assert.match(summaryOf([row('', 0.4)]), /under 1 ms, which is too short to time/);
  assert.equal(summaryOf([row('a', 30), row('b', 10)]), 'b took 10 ms, and a 3.0 times as long.');
  assert.match(summaryOf([row('a', 11), row('b', 10)]), /about as long/);
  const rows = [
    row('a', 5, { simulated: { misses: 9, status: 'limit', fault: null } }),
    row('b', 0, { timing: { stopped: 'threw an exception' } }),
  ];
  assert.deepEqual(remarksOf(rows), [
    'Traced, a is stopped by a limit, so its misses are of a part only.',
    'b threw an exception, so it was not timed.',
  ]);
  assert.match(csvOfRows(rows), /\nprogram,a,2,5,4.5,5.5,9,,9,l1,.*\nprogram,b,2,,,,,,,,"b threw/s);
});
