import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { axisFor } from '../../web/measure/axis.ts';
import { measure } from '../../web/measure/measurement.ts';
import { planFor, screenOf } from '../../web/measure/on-screen.ts';
import { planOf, sizesOf } from '../../web/measure/plan.ts';
import { Results } from '../../web/measure/results.ts';
import { sample, tickOf } from '../../web/measure/sampling.ts';
import { nodeHost } from '../../web/node/host.ts';
import { open, scenesUnderTest } from './support.js';

/** By this clock every sample is long enough, so a kernel runs only a few times. */
function steadyClock() {
  let time = 0;
  return () => (time += 1000);
}

async function resultsOf(scene, plan, workload, cache = '32K,8,64') {
  const results = new Results(plan, workload, { scene, seed: 1, cache });
  for await (const report of measure(nodeHost, results.setting, workload, steadyClock())) {
    results.add(report);
  }
  return results;
}

test('a run far shorter than a tick of the timer is still timed to within 3 %', () => {
  for (const [tick, resets] of [
    [0.1, false],
    [1, false],
    [16, false],
    [0.1, true],
  ]) {
    let time = 0;
    const now = () => {
      time += 1e-4;
      return Math.floor(time / tick) * tick;
    };
    const kernel = {
      run: () => (time += 0.0371),
      reset() {
        if (resets) time += 0.0517;
        return resets;
      },
    };
    assert.ok(Math.abs(tickOf(now) - tick) < 1e-9);
    const { median, samples } = sample(kernel, now, tick);
    assert.ok(Math.abs(median / 0.0371 - 1) < 0.03, `${median} at a tick of ${tick}`);
    assert.equal(samples, 9);
  }
});

test('slow first runs are warm-up, and are in no sample', () => {
  let time = 0;
  const kernel = { run: () => (time += time < 30 ? 10 : 1), reset: () => false };
  assert.equal(sample(kernel, () => time, 0.005).most, 1);
});

test('simulated misses are none while the data fits the cache, and one a line beyond', async () => {
  const plan = await planOf('colony', {});
  const whole = plan.workloads.at(-1);
  const workload = { ...whole, sizes: [256, 16_384], series: whole.series.slice(0, 1) };
  const [small, large] = (await resultsOf('colony', plan, workload)).figures;
  assert.equal(small.misses, 0);
  // An element is 8 bytes and its skip value 2.
  assert.ok(Math.abs(large.misses / (10 / 64) - 1) < 0.02, `${large.misses}`);
});

test('a series that fails leaves a note, and the others go on', async () => {
  const plan = await planOf('colony', {});
  const series = [
    { label: 'broken', kernel: 'no-such-kernel' },
    { label: '=sound, "quoted"', kernel: 'iterate' },
  ];
  const results = await resultsOf('colony', plan, { title: 'T', sizes: [16, 32], series });
  assert.equal(results.notes.length, 1);
  assert.match(results.notes[0], /^Timing broken at 16 failed: unknown kernel/);
  const [header, ...rows] = results.csv().trim().split('\r\n');
  assert.match(header, /measured_ns_median.*simulated_misses/);
  assert.equal(rows.length, 2);
  assert.ok(rows[1].startsWith(`colony,T,"'=sound, ""quoted""",32,element,`), rows[1]);
});

test('samples that lie far apart bring a warning, and steady ones none', async () => {
  const plan = await planOf('colony', {});
  const remarksFor = (most) => {
    const results = new Results(plan, plan.workloads[0], {});
    for (const size of [1, 2, 3, 4]) {
      results.add({ kind: 'time', series: 0, size, time: { median: 1, least: 1, most } });
    }
    return results.remarks();
  };
  assert.deepEqual(remarksFor(1.3), []);
  assert.match(remarksFor(5)[0], /vary widely/);
});

test('an axis starts at zero in round steps, unless its values lie far apart', () => {
  assert.deepEqual(axisFor([3, 17], true).ticks, [0, 5, 10, 15, 20]);
  assert.deepEqual(axisFor([2, 700], true).ticks, [1, 10, 100, 1000]);
  assert.equal(axisFor([2, 700], false).logarithmic, false);
  assert.equal(axisFor([], true).share(0), 0);
});

/** What Measure begins with for this scenario, at that step. */
async function firstResults(scenario, at = 'end') {
  const session = await open(scenario);
  await session.seek(at);
  const screen = screenOf(session);
  const plan = await planFor(scenario.scene, screen);
  return new Results(plan, plan.workloads[0], { scene: scenario.scene }, screen);
}

const kernelsOf = ({ workload }) => workload.series.map(({ kernel }) => kernel);

test('Measure begins with the access pattern of the step on screen', async () => {
  const ops = 'tick 1; mark before; set access=random; tick 1';
  const scenario = { scene: 'particles', params: 'count=50 layout=soa', ops };
  assert.equal((await firstResults(scenario, 'before')).workload.title, 'The full update');
  const results = await firstResults(scenario);
  assert.equal(results.workload.title, 'Whole particles at random');
  assert.deepEqual(results.contrast(), ['The line “soa” has the settings on screen.']);
});

test('under Compare, Measure times the variants on screen and no others', async () => {
  for (const [scene, params, compare, kernels] of [
    ['particles', 'count=50 layout=soa', 'access=random,update', ['soa/random', 'soa/update']],
    ['boids', 'count=50', 'search=quadtree,brute', ['quadtree/aos', 'brute/aos']],
    ['false-sharing', 'kind=padded', 'cores=2,4', ['padded/2', 'padded/4']],
    ['robin-hood', '', 'probing=chained,linear', ['chained/miss', 'linear/miss']],
  ]) {
    const results = await firstResults({ scene, params, compare, ops: '' });
    assert.deepEqual(kernelsOf(results), kernels);
  }
});

test('Measure says which settings on screen it does not time', async () => {
  const said = async (scenario) => (await firstResults({ ...scenario, ops: '' })).contrast();
  assert.deepEqual(await said({ scene: 'collisions', compare: 'cellSize=8,32' }), [
    'Not timed here: cellSize=8. The nearest line, “grid”, has cellSize=32.',
  ]);
  assert.match(
    (await said({ scene: 'robin-hood', params: 'probing=linear' }))[0],
    /“linear” is the nearest.*screen has hash=identity, but this is timed with hash=mixed/,
  );
  assert.deepEqual(await said({ scene: 'kahn', compare: 'cache=1K,2,64|4K,4,64' }), [
    'cache=1K,2,64 and cache=4K,4,64 share the line “kahn, rows”.',
  ]);
});

test('the CSV names each row’s variant and the params that were timed', async () => {
  const scenario = { scene: 'kahn', params: 'algorithm=dfs', compare: 'storage=lists,rows' };
  const results = await firstResults({ ...scenario, ops: '' });
  for (const series of [0, 1]) results.add({ kind: 'misses', series, size: 8, misses: 1 });
  const rows = results.csv().trim().split('\r\n');
  assert.deepEqual(
    rows.map((row) => row.split(',').slice(-2)),
    [
      ['variant', 'params'],
      ['storage=lists', 'algorithm=dfs storage=lists'],
      ['storage=rows', 'algorithm=dfs storage=rows'],
    ],
  );
});

for (const { id, params } of scenesUnderTest()) {
  if (!existsSync(new URL(`../../web/measure/plans/${id}.ts`, import.meta.url))) continue;

  test(`${id}: a choice on screen is timed as it is, or named as a difference`, async () => {
    const defaults = Object.fromEntries(params.map((each) => [each.name, `${each.default}`]));
    for (const { name, choices = [] } of params) {
      for (const value of choices) {
        const shown = { ...defaults, [name]: value };
        const screen = { defaults, variants: [{ label: '', params: shown }] };
        const plan = await planFor(id, screen);
        const [workload] = plan.workloads;
        const [text] = new Results(plan, workload, {}, screen).contrast();
        const series = workload.series.find(({ label }) => text.includes(`“${label}”`));
        const bears = ![...plan.ignores, ...(series.ignores ?? [])].includes(name);
        const timed = String(series.params[name] ?? defaults[name]);
        assert.equal(text.includes(`${name}=${value}`), bears && timed !== value, text);
      }
    }
  });

  test(`${id}: every series of its plan is timed, and simulated if it says how`, async () => {
    const defaults = params.map(({ name, default: value }) => [name, String(value)]);
    const plan = await planOf(id, Object.fromEntries(defaults));
    for (const workload of plan.workloads) {
      const [size] = sizesOf(workload);
      // Threads have tests of their own.
      const series = workload.series.filter(({ loader }) => !loader);
      const results = await resultsOf(id, plan, { ...workload, series, sizes: [size] }, '256,2,64');
      assert.deepEqual(results.notes, []);
      assert.ok(workload.series.length <= 8);
      for (const [index, { label, simulate }] of series.entries()) {
        const { time, misses } = results.figures[index];
        assert.ok(time.median > 0, label);
        assert.equal(misses > 0, simulate?.(size) !== undefined, label);
      }
    }
  });
}
