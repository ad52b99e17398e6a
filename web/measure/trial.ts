// What <cachewalk-measure> runs and shows: a scene's kernels, or a user's program.
import type { TemplateResult } from 'lit/html.js';

export interface Outcome {
  text: string;
  failed: boolean;
}

export interface Watcher {
  signal: AbortSignal;
  /** Without arguments, only the figures have changed. */
  update(progress?: { share: number; doing: string }): void;
}

export interface Trial {
  /** Begins afresh. The figures that it has when it is cancelled stay. */
  run(watcher: Watcher): Promise<Outcome>;
  readonly hasFigures: boolean;
  /** What stands beside the buttons, and what under them. */
  heading(restart: () => void): TemplateResult[];
  about?(): TemplateResult;
  remarks(): string[];
  figures(width: number): TemplateResult[];
  csv(): string;
}

/** How a worker's answers end. */
export type Last = { kind: 'done' } | { kind: 'failed'; message: string };

/** Gives a new worker its one order. It is ended with its last answer, or by the signal. */
export function inWorker<Report extends { kind: string }>(
  worker: Worker,
  order: unknown,
  signal: AbortSignal,
  receive: (report: Report) => void,
): Promise<void> {
  return new Promise<void>((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({ message }) =>
      reject(new Error(message || 'The worker could not be started.'));
    worker.onmessage = ({ data }: MessageEvent<Last>) => {
      if (data.kind === 'done') resolve();
      else if (data.kind === 'failed') reject(new Error(data.message));
      else if (!signal.aborted) receive(data);
    };
    worker.postMessage(order);
  }).finally(() => worker.terminate());
}
