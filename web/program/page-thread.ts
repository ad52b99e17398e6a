import { workerFrom } from '../worker/job.ts';
import type { Answer, Thread } from './protocol.ts';
import { fetchCompilerFile } from './site-file.ts';

const NOT_STARTED =
  'the compiler’s worker could not be started. If the page has a content security policy, serve ' +
  'Cachewalk from the page’s own origin, or allow `worker-src blob:`.';

export async function startPageThread(
  folder: string,
  receive: (answer: Answer) => void,
): Promise<Thread> {
  const script = `${folder}worker.js`;
  // A worker that fails to load does not say why, so a missing compiler has to be found out first.
  await (await fetchCompilerFile(script)).arrayBuffer();
  const worker = workerFrom(script);
  worker.onmessage = ({ data }: MessageEvent<Answer>) => receive(data);
  worker.onerror = ({ message }) =>
    receive({
      kind: 'failed',
      message: message ? `the compiler stopped: ${message}` : NOT_STARTED,
    });
  return {
    folder,
    post: (job) => worker.postMessage(job),
    hold() {},
    end: () => worker.terminate(),
  };
}
