// Where the engine's files come from: a server, a disk, or the inside of an exported page.
import type { Errand, JobOf, ReadingJob, ResultOf } from './errands.ts';
import { InputError, unknownWord } from './errors.ts';
import type { PreparedData } from './prepared.ts';
import { SceneModule } from './scene-module.ts';
import type { Row } from './table.ts';
import type { Task } from './task.ts';

/** The readers of users' data, which web/input/ has. */
export interface Readers {
  read(host: Host, job: ReadingJob<string>, task: Task): Promise<PreparedData>;
  /** Answers a scene's layout request. */
  layOut(input: string, request: string): Promise<Row[] | undefined>;
  /** A log with its binary's symbols and sources, in pieces. `name` is the log's. */
  joinTrace(
    log: string,
    files: Record<string, string>,
    name: string | undefined,
  ): Promise<{ parts: string[]; notes: string[] }>;
}

export interface Host {
  /** The ids of the scenes that there are modules for. */
  readonly scenes: readonly string[];
  /** A file of the build, such as `wasm/kahn.wasm`. */
  bytes(path: string): Promise<Uint8Array<ArrayBuffer>>;
  /** That file's absolute address, if it has one that a script can be imported from. */
  url?(path: string): string;
  /** A host without them takes only data that is already prepared. */
  readers?: Readers;
  /** Does it where that holds no page up. Undefined if there is no such place. */
  inWorker?<Name extends Errand>(
    errand: Name,
    job: JobOf<Name>,
    task: Task,
  ): Promise<ResultOf<Name> | undefined>;
}

export async function textFrom(host: Host, path: string): Promise<string> {
  return new TextDecoder().decode(await host.bytes(path));
}

const compiled = new WeakMap<Host, Map<string, Promise<SceneModule>>>();

export async function sceneModule(host: Host, scene: string): Promise<SceneModule> {
  const module = await firstPartOf(host, scene);
  await module.complete();
  return module;
}

/** Compiles from bytes and not from a stream, so that a wrong MIME type does no harm. */
export async function firstPartOf(host: Host, scene: string): Promise<SceneModule> {
  if (!host.scenes.includes(scene)) throw unknownWord('scene', scene, host.scenes);
  if (!globalThis.WebAssembly) throw new InputError('this browser has WebAssembly turned off');
  const modules = compiled.get(host) ?? new Map<string, Promise<SceneModule>>();
  compiled.set(host, modules);
  let module = modules.get(scene);
  if (!module) {
    module = host
      .bytes(`wasm/${scene}.wasm`)
      .then(async (bytes) => new SceneModule(await WebAssembly.compile(bytes), host, scene));
    modules.set(scene, module);
    module.catch(() => modules.delete(scene));
  }
  return module;
}
