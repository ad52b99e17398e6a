// The .cwp file that `cachewalk compile` writes: a build for each compared setting.
import { throwAtItsLine } from '../engine/compile-error.ts';
import { InputError } from '../engine/errors.ts';
import { type Host, sceneModule } from '../engine/host.ts';
import { ArenaFull, Instance } from '../engine/instance.ts';
import { isProgram, prepareData } from '../engine/preparation.ts';
import type { PreparedData } from '../engine/prepared.ts';
import { parseCompare } from '../engine/scenario.ts';
import type { Task } from '../engine/task.ts';
import type { Scenario } from '../engine/types.ts';
import { joinBuilds } from './compiled.ts';
import { BUILD_PARAMS } from './order.ts';
import { packed } from './packing.ts';

/** One build. It is compiled and its directions are checked, but it is not run. */
export async function compileProgram(
  host: Host,
  { scene, params = {}, data, files }: Scenario,
  task: Task = {},
): Promise<PreparedData> {
  const instance = await Instance.create(await sceneModule(host, scene));
  const description = instance.description();
  if (!isProgram(description)) throw new InputError(`the scene ${scene} has nothing to compile`);
  const tour = instance.tour(params);
  const rest = { files, given: Object.keys(params) };
  const source = data ?? tour.data ?? '';
  const compiled = await prepareData(host, description, source, tour.params, task, rest);
  // Loading reads the directions, before it needs room for the program's memory.
  await instance
    .load({ params: {}, cache: '', data: compiled.text, seed: 1, keyframeBudget: 0, traced: false })
    .catch((error: unknown) => error instanceof ArenaFull || throwAtItsLine(error));
  return compiled;
}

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
