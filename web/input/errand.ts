// The page's side of page-worker.ts.
import type { Errand, JobOf, ResultOf } from '../engine/errands.ts';
import type { Task } from '../engine/task.ts';
import { runJob, WorkerStopped } from '../worker/job.ts';

/**
 * Undefined if a bundler has scattered the files of `folder`, or the page's policy forbids the
 * worker. The page then has to do the work itself.
 */
export function runErrand<Name extends Errand>(
  folder: string | undefined,
  errand: Name,
  job: JobOf<Name>,
  { onProgress = () => {}, signal }: Task,
): Promise<ResultOf<Name> | undefined> {
  if (!folder) return Promise.resolve(undefined);
  const worker = { address: `${folder}readers/worker.js`, name: 'the reader' };
  return runJob<ResultOf<Name>>(worker, { ...job, errand, folder }, onProgress, signal).catch(
    (error: unknown) => (error instanceof WorkerStopped ? undefined : Promise.reject(error)),
  );
}
