// Runs a scenario in the native build of its scene, under the sanitizers.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { writeTable } from '../../web/engine/table.ts';

/** The state at the end of each op. */
export function playNatively(id, variant, ops) {
  const { params, cache, data, seed, compare = [] } = variant.settings;
  const table = writeTable(Object.entries(params).map(([name, value]) => [name, String(value)]));
  const compared = writeTable([compare]);
  const whole = Array.isArray(data) ? data.join('') : data;
  const given = Object.entries({ params: table, cache, data: whole, seed, compare: compared, ops });
  const input = writeTable(given.filter(([, value]) => value !== undefined));
  const program = fileURLToPath(new URL(`../../build/native/bin/play-${id}`, import.meta.url));
  const result = spawnSync(program, {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  assert.equal(result.status, 0, result.error?.message ?? result.stderr);
  return result.stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
