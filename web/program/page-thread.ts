import { workerFrom } from '../worker/job.ts';
import type { Answer, Thread } from './protocol.ts';

const NOT_STARTED =
  'the compiler’s worker could not be started. If the page has a content security policy, serve ' +
  'Cachewalk from the page’s own origin, or allow `worker-src blob:`.';

export function startPageThread(folder: string, receive: (answer: Answer) => void): Thread {
  const worker = workerFrom(`${folder}worker.js`);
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
