// three.js is a large download, so a page fetches it only when a scene needs it.
import type { sharedGpu } from './gpu.ts';

let shared: typeof sharedGpu | undefined;

/** If it fails to come, panes draw as they do without WebGL, and the next scene asks again. */
export async function loadGpu(): Promise<void> {
  shared ??= (await import('./gpu.ts').catch(() => undefined))?.sharedGpu;
}

/** The page's renderer, or null if it has not been loaded or WebGL is missing. */
export const loadedGpu: typeof sharedGpu = () => shared?.() ?? null;
