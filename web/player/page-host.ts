// The build's files, as a page gets them.
import { InputError, NotFetched } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import { loadGpu } from '../render/gpu-loader.ts';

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
  scenes: Object.keys(files).flatMap((path) => /^wasm\/(.*)\.wasm$/.exec(path)?.[1] ?? []),
  async bytes(path) {
    const renderer = path.startsWith('wasm/') && path !== 'wasm/program.wasm' && loadGpu();
    return (await Promise.all([fetchBytes(url(path), path), renderer]))[0];
  },
  url,
  startCompiler: async (receive) =>
    (await import('../program/page-thread.ts')).startPageThread(url('compiler/'), receive),
  readBinaries: async (...order) =>
    (await import('../binary/page-thread.ts')).tableFromWorker(url('binaries/worker.js'), ...order),
};

export function labAddress(given: string | null): string | undefined {
  if (given === null) return filesAddress && `${filesAddress}index.html`;
  const known = given !== '' && URL.canParse(given, document.baseURI);
  const address = known ? new URL(given, document.baseURI) : undefined;
  return address?.protocol.startsWith('http') ? address.href.split('#')[0] : undefined;
}
