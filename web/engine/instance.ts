// One instance of a scene's module: a typed wrapper over native/wasm/exports.cpp.

import {
  type ByteRange,
  type Chapter,
  DRAWN_PANES,
  type DrawnPane,
  GESTURES,
  type Gesture,
  type HashedState,
  type LoadSettings,
  type Moment,
  type ParsedOp,
  type Place,
  type PlannedOp,
  type Reaction,
  type Tour,
  type View,
  WATCHES,
  type Watch,
} from './boundary.ts';
import { type DisplayList, readDisplayList } from './display-list.ts';
import { InputError } from './errors.ts';
import { EXTRAS } from './extras.ts';
import { piecesOf } from './long-text.ts';
import { Pausing } from './pausing.ts';
import { AMPLE_ROOMS, OutOfMemory } from './room.ts';
import { Incomplete, inertImports, type SceneModule } from './scene-module.ts';
import { writeTable } from './table.ts';
import { inSlices, partOf, Slices, type Task } from './task.ts';
import type { ParamValue, Profile, SceneDescription } from './types.ts';

export class ArenaFull extends InputError {}

interface Exports extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  cw_reserve(bytes: number): number;
  cw_slot(slot: number, size: number, room: number): number;
  cw_was_refused(): number;
  cw_arguments(): number;
  cw_reply(): number;
  cw_load(seed: number, budget: number, hasData: number, traced: number): number;
  cw_read_on(): number;
  cw_edit(): number;
  cw_add_ticks(more: number): number;
  cw_advance(work: number): number;
  cw_seek(step: number, work: number): number;
  cw_begin_search(kind: number, n: number, from: number, forwards: number, count: number): void;
  cw_search(): number;
  cw_cut_short(): number;
  cw_query(query: number): number;
  cw_query_at_length(query: number): number;
  cw_series(which: number): number;
  cw_text_width(size: number, mono: number): number;
  cw_rehearse(): number;
  cw_draw(pane: number): number;
}

const Slot = {
  params: 0,
  cache: 1,
  data: 2,
  argument: 3,
  compare: 4,
  layout: 5,
  addition: 6,
  ops: 7,
};
const Status = { arenaFull: -2, givenUp: -3 };
const QUERIES = [
  ...['description', 'tour', 'outline', 'moment', 'state', 'place', 'inspection', 'reaction'],
  ...['document', 'parsedOps', 'joinedOps', 'opWord', 'profile', 'chapters', 'mainFile', 'target'],
] as const;
const SERIES = ['unitEnds', 'unitMisses', 'stepMisses'] as const;
const PIECE = 2 ** 16;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** For a call that may pause, but cannot be given up. */
const toTheEnd = (task: Task): Slices => new Slices({ ...task, signal: undefined });

export class Instance {
  /** Whether a call was abandoned for want of the module's rest. Only a new instance is sound. */
  spoiled = false;
  private joined: boolean;

  private constructor(
    readonly wasm: Exports,
    private readonly module: SceneModule,
    private readonly pausing: Pausing,
  ) {
    this.joined = !module.isInParts;
  }

  static async create(
    module: SceneModule,
    arena = AMPLE_ROOMS[0].arena,
    maximum?: number,
  ): Promise<Instance> {
    const imports = inertImports(module.first, maximum, () => {
      instance.spoiled = true;
      throw new Incomplete('the scene has not come whole yet');
    });
    const pausing = new Pausing();
    imports.env = { ...imports.env, ...pausing.imports };
    const { exports } = await WebAssembly.instantiate(module.first, imports);
    const instance = new Instance(exports as Exports, module, pausing);
    if (module.isComplete) await instance.complete();
    if (!instance.wasm.cw_reserve(arena)) throw new OutOfMemory();
    instance.wasm._initialize();
    return instance;
  }

  /** Whether any call may throw Incomplete. */
  get isPartial(): boolean {
    return !this.joined || this.spoiled;
  }

  async complete(): Promise<void> {
    if (!this.joined) await this.module.join(this.wasm);
    this.joined = true;
  }

  get memoryBytes(): number {
    return this.wasm.memory.buffer.byteLength;
  }

  description(): SceneDescription {
    return this.json('description');
  }

  /** Also checks the params. */
  tour(params: Record<string, ParamValue>, compare?: string[]): Tour {
    this.putParams(params, compare);
    return this.json('tour');
  }

  async load(settings: LoadSettings, task: Task = {}): Promise<void> {
    const { params, cache, data, seed, keyframeBudget, traced } = settings;
    const pieces = this.putInPieces(Slot.data, [data ?? ''].flat().flatMap(piecesOf));
    await inSlices(partOf(task, 0, 2), () => pieces.next().value);
    this.putParams(params, settings.compare);
    this.put(Slot.cache, cache);
    this.put(Slot.argument, settings.givenData ?? '');
    const args = [seed, keyframeBudget, +(data !== undefined), +traced];
    await this.callAtLength(this.wasm.cw_load, args, new Slices(partOf(task, 1, 2)));
    await inSlices(partOf(task, 1, 2), async (slices) => {
      const share = (await this.callAtLength(this.wasm.cw_read_on, [], slices)) / 1000;
      return share < 1 ? share : undefined;
    });
  }

  /** Returns the number of units. */
  edit(ops: string, task: Task = {}): Promise<number> {
    this.put(Slot.ops, ops);
    return this.callAtLength(this.wasm.cw_edit, [], toTheEnd(task));
  }

  /** Throws an InputError where a quote is never closed. */
  parseOps(text: string): ParsedOp[] {
    this.put(Slot.argument, text);
    return this.json('parsedOps');
  }

  joinOps(before: string, after: string): string {
    this.put(Slot.argument, before);
    this.put(Slot.addition, after);
    return this.text('joinedOps');
  }

  /** The ops of the last `edit`, lengthened. */
  withMoreTicks(more: number): string {
    this.call(() => this.wasm.cw_add_ticks(more));
    return this.replyText();
  }

  /** A value as one word of an op. */
  opWord(value: string): string {
    this.put(Slot.argument, value);
    return this.text('opWord');
  }

  /** Does about `work` accesses' worth, and returns the unit reached, or undefined when done. */
  async advance(work: number, slices?: Slices): Promise<number | undefined> {
    const reached = await this.callAtLength(this.wasm.cw_advance, [work], slices);
    return reached === 0 ? undefined : reached - 1;
  }

  async seek(step: number, work: number, slices?: Slices): Promise<number | undefined> {
    const reached = await this.callAtLength(this.wasm.cw_seek, [step, work], slices);
    return reached === 0 ? undefined : reached - 1;
  }

  /** For the `count`th step after `from` that meets the watch, or the last up to `from`. */
  beginSearch(watch: Watch, from: number, forwards: boolean, count: number): void {
    this.put(Slot.argument, 'event' in watch ? watch.event : 'file' in watch ? watch.file : '');
    this.putView({ width: 0, height: 0, pin: 'address' in watch ? watch : undefined });
    const number = 'line' in watch ? watch.line : 'depth' in watch ? watch.depth : 0;
    this.wasm.cw_begin_search(WATCHES.indexOf(watch.kind), number, from, +forwards, count);
  }

  /** Looks a little further, and leaves the run at no step in particular. */
  async search(slices?: Slices): Promise<{ done: boolean; found: number; reached: number }> {
    await this.callAtLength(this.wasm.cw_search, [], slices);
    return JSON.parse(this.replyText());
  }

  /** Makes an open-ended run end soon. Returns the param that would end it there, if it is one. */
  cutShort(): Record<string, string> | undefined {
    this.call(() => this.wasm.cw_cut_short());
    const [name, value] = this.replyText().split('=');
    return name && value ? { [name]: value } : undefined;
  }

  /** Those that have begun by the current step. */
  chapters(): Chapter[] {
    return this.json('chapters');
  }

  profile(): Profile | undefined {
    const text = this.text('profile');
    return text === '' ? undefined : JSON.parse(text);
  }

  async outline(task: Task): Promise<PlannedOp[]> {
    return (await this.jsonAtLength<PlannedOp[]>('outline', task))();
  }

  /** There can be ten million counts, and a copy has to wait for its fresh pages of memory. */
  async series(which: (typeof SERIES)[number], task: Task): Promise<Uint32Array> {
    this.call(() => this.wasm.cw_series(SERIES.indexOf(which)));
    const [pointer, length] = this.reply();
    const copy = new Uint32Array(length);
    const slices = toTheEnd({ ...task, onProgress: undefined });
    for (let at = 0; at < length; at += PIECE) {
      if (at > 0 && slices.isDue) await slices.rest();
      const counts = new Uint32Array(this.wasm.memory.buffer, pointer, length);
      copy.set(counts.subarray(at, at + PIECE), at);
    }
    return copy;
  }

  moment(): Moment {
    return this.json('moment');
  }

  state(): HashedState {
    return this.json('state');
  }

  /** The same without holding the page up. It is parsed only if someone calls for it. */
  keepState(task: Task): Promise<() => HashedState> {
    return this.jsonAtLength('state', task);
  }

  place(range: ByteRange): Place {
    this.putView({ width: 0, height: 0, pin: range });
    return this.json('place');
  }

  /** The target of a `focus` or a `note` that names just these bytes. */
  target(range: ByteRange): string {
    this.putView({ width: 0, height: 0, pin: range });
    return this.text('target');
  }

  inspection(pin: ByteRange | undefined): string {
    this.putView({ width: 0, height: 0, pin });
    return this.text('inspection');
  }

  react(gesture: Gesture, view: View): Reaction {
    const at = this.putView(view) + 48;
    const { buffer } = this.wasm.memory;
    new Uint32Array(buffer, at).set([GESTURES.indexOf(gesture.kind), gesture.handle, gesture.over]);
    new Float32Array(buffer, at + 12).set([...gesture.start, ...gesture.now]);
    const { ops, address, size } = this.json<{ ops: string; address: string; size: number }>(
      'reaction',
    );
    return { ops, pin: size > 0 ? { address: BigInt(address), size } : undefined };
  }

  sourceText(file: string): string {
    this.put(Slot.argument, file);
    return this.text('document');
  }

  /** The name of the file whose lines are positions; empty in a scene that has none. */
  mainFile(): string {
    return this.text('mainFile');
  }

  layoutRequest(): string {
    this.put(Slot.argument, '#layout request');
    return this.text('document');
  }

  setLayout(table: string): void {
    this.put(Slot.layout, table);
  }

  /** The estimate by which the panes lay out their own text. */
  textWidth(text: string, size: number, mono = false): number {
    this.put(Slot.argument, text);
    return this.wasm.cw_text_width(size, +mono);
  }

  /** Makes the first picture of a huge run quicker. */
  async rehearse(): Promise<void> {
    await this.callAtLength(this.wasm.cw_rehearse, [], new Slices({}));
  }

  draw(pane: DrawnPane, view: View): DisplayList {
    this.putView(view);
    this.call(() => this.wasm.cw_draw(DRAWN_PANES.indexOf(pane)));
    return readDisplayList(this.wasm.memory, this.reply()[0], view.width);
  }

  /** A copy of the module's own memory at that address. */
  bytes({ address, size }: ByteRange): Uint8Array {
    return new Uint8Array(this.wasm.memory.buffer, Number(address), size).slice();
  }

  private call(body: () => number): number {
    try {
      return this.checked(body());
    } catch (error) {
      throw this.explained(error);
    }
  }

  /** For a call that may pause in the middle of a unit. */
  private async callAtLength(
    call: (...args: number[]) => number,
    args: number[],
    slices: Slices | undefined,
  ): Promise<number> {
    try {
      return this.checked(await this.pausing.call(call, args, slices));
    } catch (error) {
      throw this.explained(error);
    }
  }

  private checked(status: number): number {
    if (status >= 0) return status;
    if (status === Status.givenUp) throw new DOMException('cancelled', 'AbortError');
    throw new (status === Status.arenaFull ? ArenaFull : InputError)(this.replyText());
  }

  private explained(error: unknown): unknown {
    // A failed allocation aborts, which is the only trap that valid code can reach.
    const full = error instanceof WebAssembly.RuntimeError && this.wasm.cw_was_refused();
    return full ? new OutOfMemory() : error;
  }

  private reply(): [number, number] {
    const [pointer = 0, size = 0] = new Uint32Array(
      this.wasm.memory.buffer,
      this.wasm.cw_reply(),
      2,
    );
    return [pointer, size];
  }

  private replyText(): string {
    return decoder.decode(new Uint8Array(this.wasm.memory.buffer, ...this.reply()));
  }

  private text(query: (typeof QUERIES)[number]): string {
    this.call(() => this.wasm.cw_query(QUERIES.indexOf(query)));
    return this.replyText();
  }

  private json<T>(query: (typeof QUERIES)[number]): T {
    return JSON.parse(this.text(query)) as T;
  }

  private async jsonAtLength<T>(query: 'outline' | 'state', task: Task): Promise<() => T> {
    await this.callAtLength(this.wasm.cw_query_at_length, [QUERIES.indexOf(query)], toTheEnd(task));
    const text = this.replyText();
    return () => JSON.parse(text) as T;
  }

  /** Writes `text` from byte `at` of a slot, and returns where it ends. */
  private put(slot: number, text: string, at = 0, room = 0): number {
    const bytes = encoder.encode(text);
    const pointer = this.call(() => this.wasm.cw_slot(slot, at + bytes.length, room));
    new Uint8Array(this.wasm.memory.buffer).set(bytes, pointer + at);
    return at + bytes.length;
  }

  /** Yields the share that is done. Chromium takes seconds to encode a long trace in one piece. */
  private *putInPieces(slot: number, texts: string[]): Generator<number, undefined> {
    const length = texts.reduce((sum, text) => sum + text.length, 0);
    let at = this.put(slot, '');
    for (const text of texts) {
      for (let start = 0, end = 0; start < text.length; start = end) {
        end = start + PIECE;
        if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
        at = this.put(slot, text.slice(start, end), at, length + PIECE);
        if (end < text.length) yield at / length;
      }
    }
  }

  private putParams(params: Record<string, ParamValue>, compare: string[] = []): void {
    const rows = Object.entries(params).map(([name, value]) => [name, String(value)]);
    this.put(Slot.params, writeTable(rows));
    this.put(Slot.compare, writeTable([compare]));
  }

  private putView(view: View): number {
    const at = this.wasm.cw_arguments();
    const { buffer } = this.wasm.memory;
    const { width, height, zoom = 1, panX = 0, panY = 0, level = -1, scroll = 0, pin } = view;
    new Float32Array(buffer, at).set([width, height, zoom, panX, panY]);
    new Int32Array(buffer, at + 20).set([level, scroll, pin?.size ?? 0]);
    new DataView(buffer).setBigUint64(at + 32, pin?.address ?? 0n, true);
    const hidden = view.hidden?.reduce((sum, extra) => sum | (1 << EXTRAS.indexOf(extra)), 0);
    const bytes = [view.withoutDetails, view.tabular, hidden, view.withoutNotes];
    new Uint8Array(buffer, at + 40).set(bytes.map((value) => Number(value ?? 0)));
    return at;
  }
}
