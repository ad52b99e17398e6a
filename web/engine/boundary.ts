// What goes into a scene's module and comes out of it. instance.ts carries it across.
import type { Extra } from './extras.ts';
import type { CacheCounts, Json, ParamValue, SourcePlace } from './types.ts';

export const DRAWN_PANES = ['structure', 'memory', 'cache'] as const;
export type DrawnPane = (typeof DRAWN_PANES)[number];

export interface ByteRange {
  address: bigint;
  size: number;
}

/** How a reader is looking at a pane. */
export interface View {
  width: number;
  height: number;
  zoom?: number;
  panX?: number;
  panY?: number;
  level?: number;
  scroll?: number;
  pin?: ByteRange | undefined;
  /** For a newcomer: no figures, charts or finer points. */
  withoutDetails?: boolean;
  /** The cache pane as a table. */
  tabular?: boolean;
  hidden?: readonly Extra[];
  /** Another pane has the notes' labels, so this one only rings their targets. */
  withoutNotes?: boolean;
}

export const GESTURES = ['click', 'drag', 'drop', 'move', 'leave'] as const;

export interface Gesture {
  kind: (typeof GESTURES)[number];
  handle: number;
  over: number;
  start: [number, number];
  now: [number, number];
}

export interface Reaction {
  ops: string;
  pin: ByteRange | undefined;
}

/** An op as the parser reads it, whether or not the scene has such an op. */
export interface ParsedOp {
  text: string;
  name: string;
  args: string[];
}

export interface PlannedOp {
  number: number;
  name: string;
  text: string;
  firstUnit: number;
  units: number;
  walks: boolean;
  mark?: string;
  /** A `say` of the scene's tour or presets, which is shown only where it is true. */
  ofExample?: boolean;
  /** Under Compare, the targets that name nothing in this variant, each with its message. */
  strayTargets?: Record<string, string>;
}

/** The current step without its state. In the caption, \x01 and \x02 enclose what is stressed. */
export interface Moment {
  step: number;
  event: string;
  /** Of calls, in a scene that has them; else 0. */
  depth: number;
  caption: string;
  source: SourcePlace;
  cache: CacheCounts;
  metrics: Record<string, number>;
  params: Record<string, string>;
  /** `set` is that of the first level. */
  access?: { address: string; size: number; set: number };
  listing?: { title: string; text: string };
  /** The ops `focus` and `note` that hold, as written. */
  pointing: string[];
  /** The text of each note whose target exists. */
  notes: string[];
  keyframeBytes: number;
}

export interface HashedState {
  hash: string;
  state: Record<string, Json>;
}

export interface Place {
  path: string;
  value: string;
  activity: string;
  isLine: boolean;
  cached: boolean;
}

export interface Tour {
  ops: string;
  data?: string;
  /** Every param, checked and with the defaults filled in. */
  params: Record<string, string>;
}

export interface LoadSettings {
  params: Record<string, ParamValue>;
  cache: string;
  data: string | string[] | undefined;
  /** The start of the data before a reader prepared it, by which an example's is known. */
  givenData?: string;
  /** Under Compare: the name, and then each variant's value. */
  compare?: string[];
  seed: number;
  keyframeBudget: number;
  traced: boolean;
}

export const WATCHES = ['event', 'write', 'fetch', 'evict', 'line', 'depth'] as const;

export type Watch =
  | { kind: 'event'; event: string }
  | ({ kind: 'write' | 'fetch' | 'evict' } & ByteRange)
  | ({ kind: 'line' } & SourcePlace)
  /** A step in a call that is no deeper than this. */
  | { kind: 'depth'; depth: number };

/** Its steps are those after `start`, up to and including `end`. */
export interface Chapter {
  name: string;
  start: number;
  end: number;
}
