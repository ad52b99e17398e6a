// Keeps build/public up to date for `npm run dev`. A change to the engine outdates every module,
// so only the scene on screen is built at once, and each of the others when a page asks for it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildWasm } from './cmake.ts';
import { addCoursePictures, gatherPublicFiles, publicFolder } from './public-files.ts';
import { sceneIds } from './scenes.ts';

/** The build target that makes a served file, if one does. */
function targetOf(path: string): string | undefined {
  const [, folder, name = ''] = /^\/(wasm|kernels|inspector)\/([\w-]+)\./.exec(path) ?? [];
  if (!folder) return path.endsWith('/debug-info.wasm') ? 'debug-info' : undefined;
  return folder === 'kernels' && !name.endsWith('-threads') ? `${name}-kernels` : name;
}

export class LiveBuild {
  #queue: Promise<void> = Promise.resolve();
  /** The targets that were built since the last change; undefined before any change. */
  #fresh: Set<string> | undefined;
  #known = sceneIds();
  #shown: string | undefined;

  changed(): Promise<void> {
    const added = sceneIds().filter((scene) => !this.#known.includes(scene));
    this.#fresh = new Set();
    return this.#build([...(this.#shown ? [this.#shown] : []), ...added]).then(() => {
      this.#known = sceneIds();
    });
  }

  /** Resolves when the file at `path` can be served. */
  upToDate(path: string): Promise<void> {
    const target = targetOf(path);
    if (target && sceneIds().includes(target)) this.#shown = target;
    const built = this.#build(target ? [target] : []);
    // These are made from every scene, so a build of a few leaves them out.
    return /^\/lessons\/.*\.svg$/.test(path) ? this.#inTurn(() => this.#addPictures(path)) : built;
  }

  async #addPictures(path: string): Promise<void> {
    if (existsSync(join(publicFolder, path))) return;
    await buildWasm([], { quiet: true });
    await gatherPublicFiles();
    await addCoursePictures();
  }

  #build(targets: string[]): Promise<void> {
    return this.#inTurn(async () => {
      const fresh = this.#fresh;
      const stale = targets.filter((target) => fresh && !fresh.has(target));
      if (stale.length === 0) return;
      await buildWasm(stale, { quiet: true });
      await gatherPublicFiles();
      for (const target of stale) fresh?.add(target);
    });
  }

  /** Builds run one after another. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
