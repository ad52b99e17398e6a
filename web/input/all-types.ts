// The layouts of all the types in a scenario of the scene struct.
import { areLong } from '../engine/errands.ts';
import { InputError } from '../engine/errors.ts';
import { type Host, sceneModule } from '../engine/host.ts';
import { Instance } from '../engine/instance.ts';
import { normalised } from '../engine/line-ends.ts';
import { hasRecordedTypes } from '../engine/preparation.ts';
import { writeTable } from '../engine/table.ts';
import type { Task } from '../engine/task.ts';
import type { AllTypes, Scenario } from '../engine/types.ts';
import { surveyOf } from '../layouts/survey.ts';
import { TypeTable } from '../layouts/type-table.ts';

export async function allTypes(
  host: Host,
  { data = '', params: own = {}, files = {} }: Scenario,
  withFields: boolean,
  task: Task = {},
): Promise<AllTypes> {
  const instance = await Instance.create(await sceneModule(host, 'struct'));
  const { params } = instance.tour(own);
  const text = normalised(data);
  if (hasRecordedTypes(text)) {
    const table = await TypeTable.of(text, task);
    const survey = withFields
      ? surveyOf(host, table.text, { withFields }, task)
      : table.survey(host, task);
    return { ...(await survey), notes: [] };
  }
  if (text.startsWith('#cachewalk '))
    throw new InputError('this holds no list of types. Give the binary or the header itself.');
  const job = { text, files, params: own, withFields };
  const elsewhere = areLong(job) && (await host.inWorker?.('listTypes', job, task));
  if (elsewhere) return elsewhere;
  const { surveyRows } = await import('./readers/declarations.ts');
  const context = { params, given: Object.keys(own), files, host, task };
  const { rows, notes } = await surveyRows(text, context);
  const targets = instance.description().params.find(({ name }) => name === 'target')?.choices;
  const target = targets?.indexOf(params.target ?? '') ?? 0;
  return { ...(await surveyOf(host, writeTable(rows), { target, withFields }, task)), notes };
}
