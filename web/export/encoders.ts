// Canvases to files: PNG with its description inside, GIF and MP4.
import { InputError } from '../engine/errors.ts';

/** Each frame is the one canvas, painted anew. */
export type Film = AsyncIterable<{ canvas: HTMLCanvasElement; ms: number }>;

const PNG_HEADER_BYTES = 33;

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

export async function encodePng(canvas: HTMLCanvasElement, description: string): Promise<Blob> {
  const plain = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!plain) throw new InputError('this picture is too large for the browser');
  const body = new TextEncoder().encode(`iTXtDescription\0\0\0\0\0${description}`);
  const word = (value: number): ArrayBuffer => {
    const view = new DataView(new ArrayBuffer(4));
    view.setUint32(0, value);
    return view.buffer;
  };
  const chunk = [word(body.length - 4), body, word(crc32(body))];
  return new Blob([plain.slice(0, PNG_HEADER_BYTES), ...chunk, plain.slice(PNG_HEADER_BYTES)], {
    type: 'image/png',
  });
}

function pixelsOf(canvas: HTMLCanvasElement): Uint32Array {
  const { width, height } = canvas;
  const copy = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!copy) throw new InputError('this picture is too large for the browser');
  copy.drawImage(canvas, 0, 0);
  return new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer);
}

export async function encodeGif(film: Film): Promise<Blob> {
  const { GifWriter } = await import('./gif.ts');
  const gif = new GifWriter();
  for await (const { canvas, ms } of film) gif.add(pixelsOf(canvas), canvas.width, ms);
  return new Blob([gif.finish()], { type: 'image/gif' });
}

/** H.264 where the browser can encode it, and else VP9 or AV1. */
export async function encodeMp4(film: Film): Promise<Blob> {
  const { BufferTarget, CanvasSource, getFirstEncodableVideoCodec, Mp4OutputFormat, Output } =
    await import('./mediabunny.ts');
  const output = new Output({
    format: new Mp4OutputFormat({ fastStart: 'in-memory' }),
    target: new BufferTarget(),
  });
  let source: InstanceType<typeof CanvasSource> | undefined;
  let time = 0;
  for await (const { canvas, ms } of film) {
    if (!source) {
      const { width, height } = canvas;
      const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1'], { width, height });
      if (!codec)
        throw new InputError(
          'this browser cannot encode video of that size; a GIF needs no encoder',
        );
      source = new CanvasSource(canvas, { codec, bitrate: width * height * 6 });
      output.addVideoTrack(source);
      await output.start();
    }
    // Long frames upset the encoder's rate control, and some players' seeking.
    for (const end = time + ms; time < end; ) {
      const part = Math.min(end - time, 200);
      await source.add(time / 1000, part / 1000);
      time += part;
    }
  }
  await output.finalize();
  return new Blob([output.target.buffer ?? ''], { type: 'video/mp4' });
}
