// One job in a worker of its own: the page's side, and the worker's.
import { InputError, messageOf } from '../engine/errors.ts';
import { type Parcel, receiver, send } from './pieces.ts';

type Progress = (share: number, doing?: string) => void;

type Answer<Result> = { progress: Parameters<Progress> } | Parcel<Result> | { refusal: string };

/** The worker could not be loaded, or has crashed. */
export class WorkerStopped extends InputError {}

const PROGRESS_MS = 150;

/** A worker has to come from the page's origin. One from a blob does, and can import any other. */
export function workerFrom(address: string): Worker {
  if (new URL(address).origin === self.origin) return new Worker(address, { type: 'module' });
  const script = new Blob([`import ${JSON.stringify(address)};`], { type: 'text/javascript' });
  return new Worker(URL.createObjectURL(script), { type: 'module' });
}

/** Cancelling ends the worker, and so does its answer, which gives its memory back. */
export async function runJob<Result>(
  { address, name }: { address: string; name: string },
  job: unknown,
  onProgress: Progress,
  signal: AbortSignal | undefined,
): Promise<Result> {
  signal?.throwIfAborted();
  const stopped = (why = 'it could not be loaded'): Error =>
    new WorkerStopped(`${name} stopped: ${why}`);
  let worker: Worker;
  try {
    worker = workerFrom(address);
  } catch (error) {
    throw stopped(messageOf(error));
  }
  // Parts of a job take seconds with no report.
  let progress: Parameters<Progress> = [0];
  const ticking = setInterval(() => onProgress(...progress), PROGRESS_MS);
  return new Promise<Result>((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({ message }) => reject(stopped(message));
    const receive = receiver<Result>(resolve);
    worker.onmessage = ({ data }: MessageEvent<Answer<Result>>) => {
      if ('progress' in data) ({ progress } = data);
      else if ('refusal' in data) reject(new InputError(data.refusal));
      else receive(data);
    };
    send(job, (parcel) => worker.postMessage(parcel)).catch(reject);
  }).finally(() => {
    clearInterval(ticking);
    worker.terminate();
  });
}

export function takeJobs<Job, Result>(
  work: (job: Job, onProgress: Progress) => Promise<Result>,
): void {
  const answer = (message: Answer<Result>): void => self.postMessage(message);
  const receive = receiver<Job>((job) => {
    work(job, (...progress) => answer({ progress })).then(
      (result) => send(result, answer),
      (error: unknown) => answer({ refusal: messageOf(error) }),
    );
  });
  self.onmessage = ({ data }: MessageEvent<Parcel<Job>>) => receive(data);
}
