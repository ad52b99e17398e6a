// three.js geometries over memory that we already hold. Only a thinned population is copied first.
import {
  BufferAttribute,
  BufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
} from 'three';
import { CHANNELS, type Population } from '../engine/display-list.ts';
import { type Triangles, VERTEX_WORDS } from './triangles.ts';

export function flatGeometry({ floats, count }: Triangles): BufferGeometry {
  const geometry = new BufferGeometry();
  const reals = new InterleavedBuffer(floats.subarray(0, count * VERTEX_WORDS), VERTEX_WORDS);
  const stride = VERTEX_WORDS * 4;
  const bytes = new InterleavedBuffer(new Uint8Array(floats.buffer, 0, count * stride), stride);
  geometry.setAttribute('place', new InterleavedBufferAttribute(reals, 4, 0));
  geometry.setAttribute('extent', new InterleavedBufferAttribute(reals, 4, 4));
  geometry.setAttribute('style', new InterleavedBufferAttribute(reals, 2, 8));
  geometry.setAttribute('fill', new InterleavedBufferAttribute(bytes, 4, 40, true));
  geometry.setAttribute('stroke', new InterleavedBufferAttribute(bytes, 4, 44, true));
  return geometry;
}

export function unitSquare(): BufferGeometry {
  const corners = new Float32Array([0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1]);
  const geometry = new BufferGeometry().setAttribute('corner', new BufferAttribute(corners, 2));
  geometry.setDrawRange(0, 6);
  return geometry;
}

/** The `width` numbers at each multiple of `pitch`. */
function everyNth(all: Float32Array, pitch: number, width: number): Float32Array {
  const some = new Float32Array(Math.ceil(all.length / pitch) * width);
  for (let from = 0, to = 0; from < all.length; from += pitch) {
    for (let part = 0; part < width; part++) some[to++] = all[from + part] ?? 0;
  }
  return some;
}

/** Channels that lie within one record share a buffer, so that an array of structs goes up once. */
export function populationGeometry(
  { memory, count, channels }: Population,
  thinning: number,
): BufferGeometry {
  const geometry = new BufferGeometry();
  const rest = CHANNELS.map((name) => ({ name, ...channels[name] }))
    .filter(({ pointer }) => pointer !== 0)
    .sort((a, b) => a.pointer - b.pointer);
  for (let first = rest[0]; first; first = rest[0]) {
    const { pointer, stride } = first;
    const end = rest.findIndex(
      (each) => each.stride !== stride || each.pointer >= pointer + stride,
    );
    const record = rest.splice(0, end < 0 ? rest.length : Math.max(end, 1));
    const width = ((record.at(-1) ?? first).pointer - pointer) / 4 + 1;
    const all = new Float32Array(memory.buffer, pointer, ((count - 1) * stride) / 4 + width);
    const buffer =
      thinning > 1
        ? new InterleavedBuffer(everyNth(all, (stride / 4) * thinning, width), width)
        : new InterleavedBuffer(all, stride / 4);
    for (const each of record) {
      const offset = (each.pointer - pointer) / 4;
      geometry.setAttribute(each.name, new InterleavedBufferAttribute(buffer, 1, offset));
    }
  }
  geometry.setDrawRange(0, Math.ceil(count / thinning));
  return geometry;
}
