// The build's files, as a page gets them.
import { InputError, NotFetched } from '../engine/errors.ts';
import { firstPartOf, type Host } from '../engine/host.ts';
import type { PreparedData } from '../engine/prepared.ts';

/**
 * Each served file's address, written in by scripts/building/bundle.ts in the form that bundlers
 * follow, so that a site which imports the element takes the files along.
 */
declare const CACHEWALK_FILES: Record<string, string>;

export async function fetchBytes(address: string, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const unanswered = (): never => {
    throw new NotFetched(name);
  };
  const response = await fetch(address).catch(unanswered);
  if (!response.ok) throw new NotFetched(name, response.status);
  return new Uint8Array(await response.arrayBuffer().catch(unanswered));
}

const files = CACHEWALK_FILES;

/** The folder that Cachewalk is served from, unless a bundler has scattered its files. */
export const filesAddress = files['scenes.json']?.match(/^(http.*\/)scenes\.json$/)?.[1];

/** Only what a figure can need is listed. The lab's own files lie in the folder. */
function url(path: string): string {
  const unlisted = filesAddress && !path.startsWith('source/') ? filesAddress + path : undefined;
  const address = Object.hasOwn(files, path) ? files[path] : unlisted;
  if (!address) throw new InputError(`${path} is not among Cachewalk's files`);
  return address;
}

export const pageHost: Host = {
  scenes: Object.keys(files).flatMap((path) => /^wasm\/([^/]*)\.wasm$/.exec(path)?.[1] ?? []),
  bytes: async (path) => fetchBytes(url(path), path),
  url,
  startCompiler: async (receive) =>
    (await import('../program/page-thread.ts')).startPageThread(url('compiler/'), receive),
  async readBinaries(...order) {
    const worker = { address: url('binaries/worker.js'), name: 'the reader of binaries' };
    return (await import('../worker/job.ts')).runJob(worker, ...order);
  },
  // A page's policy may forbid the worker, and the text is then read in the page.
  async readLongText(job, { onProgress = () => {}, signal }) {
    if (!filesAddress?.startsWith(`${origin}/`)) return undefined;
    const { runJob, WorkerStopped } = await import('../worker/job.ts');
    const worker = { address: url('readers/worker.js'), name: 'the reader' };
    return runJob<PreparedData>(worker, job, onProgress, signal).catch((error: unknown) =>
      error instanceof WorkerStopped ? undefined : Promise.reject(error),
    );
  },
};

/** Fetches a scene beside the scripts that will run it. A failure shows when it is opened. */
export function fetchAhead(scene: string | null | undefined): void {
  if (scene) firstPartOf(pageHost, scene).catch(() => {});
}

export function labAddress(given: string | null): string | undefined {
  if (given === null) return filesAddress && `${filesAddress}index.html`;
  const known = given !== '' && URL.canParse(given, document.baseURI);
  const address = known ? new URL(given, document.baseURI) : undefined;
  return address?.protocol.startsWith('http') ? address.href.split('#')[0] : undefined;
}
