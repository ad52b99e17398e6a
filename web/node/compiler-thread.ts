import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { InputError } from '../engine/errors.ts';
import type { StartThread } from '../program/protocol.ts';

const resolve = (name: string): URL => pathToFileURL(createRequire(import.meta.url).resolve(name));

/** Where the package @yowasp/clang keeps the compiler. */
export function packagedFolder(): URL {
  try {
    return new URL('./', resolve('@yowasp/clang'));
  } catch {
    throw new InputError('the compiler is not installed. Run `npm install @yowasp/clang`.');
  }
}

/** A worker does not inherit the loader that runs TypeScript sources. */
function script(): string {
  const beside = (name: string): string => JSON.stringify(new URL(name, import.meta.url));
  if (!import.meta.url.endsWith('.ts')) return `import(${beside('compiler-worker.js')})`;
  const loader = JSON.stringify(import.meta.resolve('tsx/esm/api'));
  return `import(${loader}).then((tsx) => (tsx.register(), import(${beside('compiler-worker.ts')})))`;
}

export const startNodeThread: StartThread = async (receive) => {
  const folder = packagedFolder().href;
  const worker = new Worker(script(), { eval: true, execArgv: [] });
  worker.on('message', receive);
  worker.on('error', ({ message }) =>
    receive({ kind: 'failed', message: `the compiler stopped: ${message}` }),
  );
  return {
    folder,
    post: (job) => worker.postMessage(job),
    hold: (needed) => (needed ? worker.ref() : worker.unref()),
    end: () => void worker.terminate(),
  };
};
