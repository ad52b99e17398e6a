// Apart, since a bundler makes a copy of the worker for each place that starts it.
export function timingWorker(): Worker {
  return new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
}
