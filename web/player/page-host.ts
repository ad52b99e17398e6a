// The build's files, as a page gets them.
import type { BinaryHost } from '../binary/protocol.ts';
import { InputError } from '../engine/errors.ts';
import { fetchBytes } from '../engine/fetch-bytes.ts';
import { firstPartOf } from '../engine/host.ts';
import { readers } from '../input/registry.ts';
import type { CompilerHost } from '../program/protocol.ts';

/**
 * Each served file's address, written in by scripts/building/bundle.ts in the form that bundlers
 * follow, so that a site which imports the element takes the files along.
 */
declare const CACHEWALK_FILES: Record<string, string>;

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

export const pageHost: BinaryHost & CompilerHost = {
  scenes: Object.keys(files).flatMap((path) => /^wasm\/([^/]*)\.wasm$/.exec(path)?.[1] ?? []),
  bytes: async (path) => fetchBytes(url(path), path),
  url,
  readers,
  startCompiler: async (receive) =>
    (await import('../program/page-thread.ts')).startPageThread(url('compiler/'), receive),
  async readBinaries(...order) {
    const worker = { address: url('binaries/worker.js'), name: 'the reader of binaries' };
    return (await import('../worker/job.ts')).runJob(worker, ...order);
  },
  inWorker: (errand, job, task) =>
    import('../input/errand.ts').then(({ runErrand }) =>
      runErrand(filesAddress, errand, job, task),
    ),
};

/** Fetches a scene beside the scripts that will run it. A failure shows when it is opened. */
export function fetchAhead(scene: string | null | undefined): void {
  if (scene) firstPartOf(pageHost, scene).catch(() => {});
}

/** Undefined if it is no address. `URL.canParse` would shut out Safari 16. */
export function resolved(address: string): URL | undefined {
  try {
    return new URL(address, document.baseURI);
  } catch {
    return undefined;
  }
}

export function labAddress(given: string | null): string | undefined {
  if (given === null) return filesAddress && `${filesAddress}index.html`;
  const address = given === '' ? undefined : resolved(given);
  return address?.protocol.startsWith('http') ? address.href.split('#')[0] : undefined;
}
