// The .cwp file that `cachewalk compile` writes: a build for each compared setting.
import { InputError } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import type { PreparedData } from '../engine/prepared.ts';
import { parseCompare } from '../engine/scenario.ts';
import type { Task } from '../engine/task.ts';
import type { Scenario } from '../engine/types.ts';
import { compileProgram } from '../export/program.ts';
import { joinBuilds } from './compiled.ts';
import { BUILD_PARAMS } from './order.ts';
import { packed } from './packing.ts';

export async function compileBuilds(
  host: Host,
  scenario: Scenario,
  task: Task = {},
): Promise<PreparedData> {
  const { name = '', values = [] } = scenario.compare ? parseCompare(scenario.compare) : {};
  if (name === 'data')
    throw new InputError('a .cwp file holds one program, so compile each compared file by itself');
  const changesBuild = BUILD_PARAMS.some((each) => each === name);
  const builds: PreparedData[] = [];
  for (const change of changesBuild ? values.map((value) => ({ [name]: value })) : [{}]) {
    const params = { ...scenario.params, ...change };
    builds.push(await compileProgram(host, { ...scenario, params }, task));
  }
  const warnings = new Map(
    builds.map(({ diagnostics = [] }) => [JSON.stringify(diagnostics), diagnostics]),
  );
  return {
    text: joinBuilds(await Promise.all([...new Set(builds.map(({ text }) => text))].map(packed))),
    notes: [...new Set(builds.flatMap(({ notes }) => notes))],
    params: BUILD_PARAMS,
    diagnostics: [...warnings.values()].flat(),
  };
}
