// Frames of pixels as a GIF. A pixel that stays as it was is left transparent, as most are.
//
// A frame has 255 colours. Flat areas get theirs exactly: were they approximated, the place that a
// shape has left would differ from the ground around it, and stay as a ghost.
import { applyPalette, GIFEncoder, quantize } from 'gifenc';

const UNCHANGED = 255;
/** The rest of the palette goes to the smoothed edges of shapes and letters. */
const MOST_FLAT_COLOURS = 96;

/** The colours that cover most of the frame in runs, each with its place in the palette. */
function flatColours(pixels: Uint32Array): Map<number, number> {
  const areas = new Map<number, number>();
  for (let start = 0, end = 0; start < pixels.length; start = end) {
    const colour = pixels[start] ?? 0;
    while (pixels[end] === colour) end++;
    if (end - start > 2) areas.set(colour, (areas.get(colour) ?? 0) + end - start);
  }
  const largest = [...areas].sort((a, b) => b[1] - a[1]).slice(0, MOST_FLAT_COLOURS);
  return new Map(largest.map(([colour], index) => [colour, index]));
}

export class GifWriter {
  private readonly gif = GIFEncoder();
  private before: Uint32Array | undefined;
  private flatBefore = new Map<number, number>();

  /** `pixels` are RGBA bytes, row by row, and as many in every frame. */
  add(pixels: Uint32Array, width: number, ms: number): void {
    const flat = flatColours(pixels);
    // A colour that has become flat is painted again, as it may only have been approximated.
    const risen = new Set([...flat.keys()].filter((colour) => !this.flatBefore.has(colour)));
    const indices = new Uint8Array(pixels.length).fill(UNCHANGED);
    const edges: number[] = [];
    for (let at = 0; at < pixels.length; at++) {
      const colour = pixels[at] ?? 0;
      if (colour === this.before?.[at] && !risen.has(colour)) continue;
      const index = flat.get(colour);
      if (index === undefined) edges.push(at);
      else indices[at] = index;
    }
    const palette = [...flat.keys()].map((colour) => [0, 8, 16].map((by) => (colour >> by) & 255));
    if (edges.length > 0) {
      const rgba = new Uint8ClampedArray(Uint32Array.from(edges, (at) => pixels[at] ?? 0).buffer);
      palette.push(...quantize(rgba, UNCHANGED - flat.size));
      const nearest = applyPalette(rgba, palette);
      for (const [index, at] of edges.entries()) indices[at] = nearest[index] ?? 0;
    }
    while (palette.length <= UNCHANGED) palette.push([0, 0, 0]);
    this.gif.writeFrame(indices, width, pixels.length / width, {
      palette,
      delay: ms,
      transparent: true,
      transparentIndex: UNCHANGED,
      dispose: 1,
    });
    [this.before, this.flatBefore] = [pixels, flat];
  }

  finish(): Uint8Array<ArrayBuffer> {
    this.gif.finish();
    return this.gif.bytes();
  }
}
