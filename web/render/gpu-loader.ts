// three.js is a large download, so a page fetches it only when a scene needs it.
// Until then, and where WebGL is missing, the 2D canvas draws the shapes.
import type { sharedGpu } from './gpu.ts';

let shared: typeof sharedGpu | undefined;

/** Returns whether it came after this call. If it fails to come, the next scene asks again. */
export async function loadGpu(): Promise<boolean> {
  if (shared) return false;
  shared = (await import('./gpu.ts').catch(() => undefined))?.sharedGpu ?? shared;
  return shared !== undefined;
}

/** The page's renderer, or null if it has not been loaded or WebGL is missing. */
export const loadedGpu: typeof sharedGpu = () => shared?.() ?? null;
