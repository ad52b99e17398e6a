// A program as a .cwp file. It is compiled and its directions are checked, but it is not run.
import { InputError } from '../engine/errors.ts';
import { type Host, sceneModule } from '../engine/host.ts';
import { ArenaFull, Instance } from '../engine/instance.ts';
import { isProgram, prepareData } from '../engine/preparation.ts';
import type { PreparedData } from '../engine/prepared.ts';
import type { Task } from '../engine/task.ts';
import type { Scenario } from '../engine/types.ts';
import { throwAtItsLine } from '../program/compile-error.ts';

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
