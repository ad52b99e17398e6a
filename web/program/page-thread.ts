import type { Answer, Thread } from './protocol.ts';

const NOT_STARTED =
  'the compiler’s worker could not be started. If the page has a content security policy, serve ' +
  'Cachewalk from the page’s own origin, or allow `worker-src blob:`.';

/** A worker has to come from the page's origin. One from a blob does, and can import any other. */
export function workerFrom(address: string): Worker {
  if (new URL(address).origin === self.origin) return new Worker(address, { type: 'module' });
  const script = new Blob([`import ${JSON.stringify(address)};`], { type: 'text/javascript' });
  return new Worker(URL.createObjectURL(script), { type: 'module' });
}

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
