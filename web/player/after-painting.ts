/**
 * Starts a download that the picture on screen can do without, once that has been shown. If it
 * fails, whatever needs it asks again.
 */
export function afterPainting(fetchAhead: () => Promise<unknown>): void {
  requestAnimationFrame(() => setTimeout(() => fetchAhead().catch(() => {})));
}
