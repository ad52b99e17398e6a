// A canvas keeps the font that it was drawn with, so it has to be drawn again when a web font comes.

/** Apart from the fonts' promises, which would keep a closed figure's instances alive. */
const watchers = new Set<() => void>();
const awaited = new WeakSet<FontFace>();

function tellWatchers(): void {
  for (const watcher of watchers) watcher();
}

/** Returns the way to stop. */
export function watchFonts(loaded: () => void): () => void {
  watchers.add(loaded);
  // This also covers fonts that the page declares later, but WebKit never fires it.
  document.fonts.addEventListener('loadingdone', tellWatchers);
  for (const face of document.fonts) {
    if (face.status !== 'loaded' && !awaited.has(face)) face.loaded.then(tellWatchers, () => {});
    awaited.add(face);
  }
  return () => watchers.delete(loaded);
}
