// Reads the records of native/draw/canvas.hpp out of wasm memory.

export interface Rect {
  x: number;
  y: number;
  w: number;
  h: number;
}

export const Kind = { box: 0, line: 1, polygon: 2, text: 3, population: 4, raster: 5 } as const;
export const Flag = {
  hatched: 1,
  dashed: 2,
  arrow: 4,
  mono: 8,
  strong: 16,
  picks: 32,
  grabs: 64,
  follows: 128,
  control: 256,
  dimmed: 512,
  annotation: 1024,
} as const;
export const Align = { left: 0, centre: 1, right: 2 } as const;
export const Sprite = { dot: 0, square: 1, dart: 2, glow: 3, smoke: 4 } as const;
export const CHANNELS = ['x', 'y', 'dx', 'dy', 'size', 'opacity', 'angle', 'tint'] as const;

export interface Channel {
  /** In wasm memory; 0 for a constant. */
  pointer: number;
  stride: number;
  constant: number;
}

/** Its channels are read in place, so it holds only until the run moves or the pane is redrawn. */
export interface Population {
  memory: WebAssembly.Memory;
  count: number;
  sprite: number;
  scale: [number, number];
  origin: [number, number];
  sizeScale: number;
  opacityScale: number;
  motionScale: number;
  channels: Record<(typeof CHANNELS)[number], Channel>;
}

export interface Raster {
  columns: number;
  rows: number;
  /** A role and an alpha for each texel. */
  texels: Uint8Array;
}

export interface Shape extends Rect {
  kind: number;
  id: number;
  address: bigint;
  bytes: number;
  entryX: number;
  entryY: number;
  radius: number;
  strokeWidth: number;
  fontSize: number;
  text: string;
  tip: string;
  op: string;
  handle: number;
  flags: number;
  fill: number;
  fillAlpha: number;
  stroke: number;
  strokeAlpha: number;
  ink: number;
  align: number;
  /** Below 1 only in the middle of a transition. */
  opacity: number;
  clip: Rect | undefined;
  corners?: Float32Array;
  raster?: Raster;
  population?: Population;
}

export interface DisplayList {
  width: number;
  height: number;
  note: string;
  navigation: 'none' | 'pan' | 'orbit';
  /** The memory pane's scale; -1 in other panes. */
  level: number;
  /** Whether the pane can also be drawn as a table. */
  hasTable?: boolean;
  /** Where all that pans lies before it has. If `turned`, its own x runs down the pane. */
  home?: Rect & { turned: boolean };
  shapes: Shape[];
}

const SHAPE_BYTES = 96;
const decoder = new TextDecoder();

function readPopulation(memory: WebAssembly.Memory, at: number): Population {
  const view = new DataView(memory.buffer, at);
  const word = (index: number): number => view.getUint32(index * 4, true);
  const real = (index: number): number => view.getFloat32(index * 4, true);
  const channels = CHANNELS.map((name, index) => {
    const first = 9 + index * 3;
    return [name, { pointer: word(first), stride: word(first + 1), constant: real(first + 2) }];
  });
  return {
    memory,
    count: word(0),
    sprite: word(1),
    scale: [real(2), real(3)],
    origin: [real(4), real(5)],
    sizeScale: real(6),
    opacityScale: real(7),
    motionScale: real(8),
    channels: Object.fromEntries(channels) as Population['channels'],
  };
}

export function readDisplayList(
  memory: WebAssembly.Memory,
  header: number,
  width: number,
): DisplayList {
  const { buffer } = memory;
  const view = new DataView(buffer);
  const word = (at: number): number => view.getUint32(at, true);
  const real = (at: number): number => view.getFloat32(at, true);
  const strings = decoder
    .decode(new Uint8Array(buffer, word(header + 8), word(header + 12)))
    .split('\0');
  const rect = (at: number): Rect => ({
    x: real(at),
    y: real(at + 4),
    w: real(at + 8),
    h: real(at + 12),
  });
  const clips = Array.from({ length: word(header + 20) }, (_, index) =>
    index === 0 ? undefined : rect(word(header + 16) + index * 16),
  );

  const readShape = (_: unknown, index: number): Shape => {
    const at = word(header) + index * SHAPE_BYTES;
    const bytes = word(at + 8);
    const shape: Shape = {
      kind: view.getUint8(at + 82),
      id: word(at + 12),
      address: bytes > 0 ? view.getBigUint64(at, true) : 0n,
      bytes,
      x: real(at + 16),
      y: real(at + 20),
      w: real(at + 24),
      h: real(at + 28),
      entryX: real(at + 32),
      entryY: real(at + 36),
      radius: real(at + 40),
      strokeWidth: real(at + 44),
      fontSize: real(at + 48),
      text: strings[word(at + 52)] ?? '',
      tip: strings[word(at + 56)] ?? '',
      op: strings[word(at + 60)] ?? '',
      handle: word(at + 64),
      flags: view.getUint16(at + 80, true),
      fill: view.getUint8(at + 83),
      fillAlpha: view.getUint8(at + 84) / 255,
      stroke: view.getUint8(at + 85),
      strokeAlpha: view.getUint8(at + 86) / 255,
      ink: view.getUint8(at + 87),
      align: view.getUint8(at + 88),
      opacity: 1,
      clip: clips[view.getUint8(at + 89)],
    };
    const [data, columns, rows] = [word(at + 68), word(at + 72), word(at + 76)];
    if (shape.kind === Kind.polygon) {
      shape.corners = new Float32Array(buffer, data, columns * 2).slice();
    } else if (shape.kind === Kind.raster) {
      const texels = new Uint8Array(buffer, data, columns * rows * 2).slice();
      shape.raster = { columns, rows, texels };
    } else if (shape.kind === Kind.population) {
      shape.population = readPopulation(memory, data);
    }
    return shape;
  };

  return {
    width,
    height: real(header + 28),
    note: strings[word(header + 24)] ?? '',
    navigation: (['none', 'pan', 'orbit'] as const)[word(header + 32)] ?? 'none',
    level: view.getInt32(header + 36, true),
    hasTable: view.getUint8(header + 40) !== 0,
    home: { ...rect(header + 44), turned: view.getUint8(header + 60) !== 0 },
    shapes: Array.from({ length: word(header + 4) }, readShape),
  };
}

/** Reads entity `index` of a channel. For pictures; live drawing hands the buffers to the GPU. */
export function channelReader(population: Population, channel: Channel): (index: number) => number {
  if (channel.pointer === 0) return () => channel.constant;
  const view = new DataView(population.memory.buffer);
  return (index) => view.getFloat32(channel.pointer + index * channel.stride, true);
}
