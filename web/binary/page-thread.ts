import { InputError } from '../engine/errors.ts';
import { workerFrom } from '../program/page-thread.ts';
import type { Answer, BinaryJob } from './protocol.ts';

const PROGRESS_MS = 150;

/** Cancelling ends the worker, and so does its answer, which gives its memory back. */
export function tableFromWorker(
  address: string,
  job: BinaryJob,
  onProgress: (share: number) => void,
  signal: AbortSignal | undefined,
): Promise<string> {
  signal?.throwIfAborted();
  const worker = workerFrom(address);
  // One large unit or section takes seconds with no report.
  let share = 0;
  const ticking = setInterval(() => onProgress(share), PROGRESS_MS);
  return new Promise<string>((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({ message }) =>
      reject(
        new InputError(`the reader of binaries stopped: ${message ?? 'it could not be loaded'}`),
      );
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if ('share' in data) share = data.share;
      else if ('table' in data) resolve(data.table);
      else reject(new InputError(data.refusal));
    };
    worker.postMessage(job);
  }).finally(() => {
    clearInterval(ticking);
    worker.terminate();
  });
}
