// A program as a .cwp file. It is compiled, but not run.
import { InputError } from '../engine/errors.ts';
import { type Host, sceneModule } from '../engine/host.ts';
import { Instance } from '../engine/instance.ts';
import { isProgram, type PreparedData, prepareData } from '../engine/preparation.ts';
import type { Task } from '../engine/task.ts';
import type { Scenario } from '../engine/types.ts';
import { FIRST_ARENA } from '../engine/variant.ts';

export async function compileProgram(
  host: Host,
  { scene, params = {}, data, files }: Scenario,
  task: Task = {},
): Promise<PreparedData> {
  const instance = await Instance.create(await sceneModule(host, scene), FIRST_ARENA);
  const description = instance.description();
  if (!isProgram(description)) throw new InputError(`the scene ${scene} has nothing to compile`);
  const tour = instance.tour(params);
  const rest = { files, given: Object.keys(params) };
  return prepareData(host, description, data ?? tour.data ?? '', tour.params, task, rest);
}
