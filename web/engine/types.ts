// The shapes that are public: scenarios, snapshots and scenes' descriptions.

export type ParamValue = string | number | boolean;

export interface Scenario {
  version?: number;
  scene: string;
  seed?: number;
  params?: Record<string, ParamValue>;
  /** The text of the user's file. */
  data?: string;
  /** Further texts by name, such as a program's headers, or other data to compare. */
  files?: Record<string, string>;
  ops?: string;
  cache?: string;
  compare?: string;
  /** Where a scenario file opens. */
  at?: Position;
  /** A stored placement of the scene's shapes, which saves loading a layout library. */
  layout?: string;
}

/** A step number, `start`, `end`, a mark, `OP:OFFSET`, `MARK:EVENT`, or a program's `@LINE:RUN`. */
export type Position = number | string;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface LevelCounts {
  accesses: number;
  hits: number;
  misses: number;
  evictions: number;
  compulsory: number;
  capacity: number;
  conflict: number;
  writeBacks: number;
}

/** Simulated figures. */
export interface CacheCounts {
  levels: [LevelCounts, ...LevelCounts[]];
  bytesFetched: number;
  bytesUsed: number;
  lineSize: number;
  prefetches: number;
  /** Lines written back to RAM, and stores that went through to it. */
  memoryWrites: number;
  cycles: number;
}

export interface SourcePlace {
  file: string;
  line: number;
}

/** What the compiler says about a place in the user's files. Lines and columns count from 1. */
export interface Diagnostic extends SourcePlace {
  column: number;
  /** A note belongs to the error or warning before it. */
  severity: 'error' | 'warning' | 'note';
  message: string;
}

/** Simulated figures, of the first level. */
export interface ProfileCounts {
  accesses: number;
  misses: number;
}

export interface ProfilePart extends ProfileCounts {
  name: string;
  /** By its misses. */
  bytesFetched: number;
  /** Of those, the bytes that were touched before their line left the cache. */
  bytesUsed: number;
}

/** A variable with the memory that it owns. */
export interface ProfiledObject extends ProfilePart {
  type: string;
  /** Its kinds of memory, such as a hash table's nodes and its buckets. */
  parts: ProfilePart[];
  /** Such as `Enemy.health`. */
  fields: ProfilePart[];
}

/** Up to the current step, with the most misses first. */
export interface Profile {
  lines: (SourcePlace & ProfileCounts)[];
  objects: ProfiledObject[];
  /** Of a trace. */
  functions?: ({ name: string } & ProfileCounts)[];
}

export interface Snapshot {
  scene: string;
  step: number;
  steps: number;
  event: string;
  caption: string;
  hash: string;
  source: SourcePlace;
  state: Record<string, Json>;
  cache: CacheCounts;
  profile?: Profile;
  /** In a variant's snapshot: its setting, such as `probing=linear`. */
  variant?: string;
  variants?: Snapshot[];
}

/** A struct, class or union. Sizes are in bytes. */
export interface TypeLayout {
  name: string;
  size: number;
  align: number;
  /** In holes and at the tail. */
  padding: number;
  /** Its size after reordering. */
  smallest: number;
  /** As in the state of the scene struct. */
  fields?: Json[];
  /** Where it is defined, if its file is known, such as `body.h:12`. */
  place?: string;
  /** It is the standard library's or the system's. */
  library?: true;
  /** The debug information does not tell what another order would give. */
  fixed?: true;
}

export interface ParamDescription {
  name: string;
  help: string;
  kind: 'integer' | 'number' | 'choice' | 'flag' | 'text';
  default: ParamValue;
  /** Whether `set` can change it during a run. */
  live: boolean;
  /** Whether it says how to read one file, and so means nothing for the next. */
  ofData: boolean;
  min?: number;
  max?: number;
  choices?: string[];
}

export interface OpDescription {
  name: string;
  usage: string;
  help: string;
  example: string;
  common: boolean;
}

export interface Preset {
  id: string;
  title: string;
  params?: string;
  ops?: string;
  compare?: string;
  cache?: string;
  data?: string;
}

export interface SceneDescription {
  id: string;
  title: string;
  lesson: string;
  group: string;
  order: number;
  source: string;
  cache: string;
  variants: string;
  simulation: boolean;
  input: string;
  inputHelp: string;
  needsData: boolean;
  params: ParamDescription[];
  ops: OpDescription[];
  presets: Preset[];
  cachePresets: { name: string; title: string; spec: string }[];
}

export interface Refused {
  name: string;
  error: string;
}

export interface Survey {
  /** Those that reordering saves most of come first. */
  layouts: TypeLayout[];
  /** The types that have no layout. */
  refused: Refused[];
}

export interface AllTypes extends Survey {
  /** What the reader decided or left out. */
  notes: string[];
}
