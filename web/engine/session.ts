// An open scenario: its variants, their shared timeline, and the step being shown. It runs alike in
// a page, a worker and Node. Await each call that moves it before making the next.

import type { HashedState, Watch } from './boundary.ts';
import {
  blamedOn,
  comparedName,
  comparedNames,
  comparedTexts,
  diagnosticsIn,
  withFirstAsData,
  wordedFor,
} from './compared-data.ts';
import { InputError, quoted } from './errors.ts';
import { firstPartOf, type Host, sceneModule, textFrom } from './host.ts';
import { Instance } from './instance.ts';
import { beginningOf } from './long-text.ts';
import { locate } from './position.ts';
import { isProgram, layOut, prepareData } from './preparation.ts';
import type { PreparedData } from './prepared.ts';
import { AMPLE_ROOMS, frugalRooms } from './room.ts';
import { checkScenario } from './scenario.ts';
import { tourLayoutOf } from './scene-module.ts';
import { snapshotOf } from './snapshot.ts';
import { checkTargets } from './stray-targets.ts';
import { partOf, type Task } from './task.ts';
import { Timeline } from './timeline.ts';
import type { Diagnostic, Position, Scenario, SceneDescription, Snapshot } from './types.ts';
import { Variant } from './variant.ts';
import { variantInputs } from './variant-input.ts';

export interface OpenOptions extends Task {
  /** Bytes for keyframes, shared among the variants. */
  keyframeBudget?: number;
  /** False keeps every access from the cache model. */
  traced?: boolean;
  /** Does not wait for the rest of a module in parts, so that any call may throw Incomplete. */
  early?: boolean;
  /** Reserves little more memory than the run uses, at the price of starting again more often. */
  frugal?: boolean;
}

const HUGE = 192 * 2 ** 20;
const KEYFRAME_BUDGET = 384 * 2 ** 20;
/** No example's data is as long as this. */
const DATA_START = 4096;

function blaming(label: string): (error: unknown) => never {
  return (error) => {
    throw blamedOn(label, error);
  };
}

export class Session {
  timeline: Timeline;
  step = 0;
  private layout: string | undefined;

  private constructor(
    private readonly host: Host,
    /** As it was given, with later changes to its ops; without ops or data while it is the tour. */
    public scenario: Scenario,
    readonly description: SceneDescription,
    readonly variants: [Variant, ...Variant[]],
    /** The ops and data that are running, the tour's included. */
    private readonly running: { ops: string; data: string | undefined },
    /** For each variant, if there is data. */
    private readonly prepared: PreparedData[],
  ) {
    this.timeline = new Timeline(variants);
    this.layout = scenario.layout;
  }

  /** Runs the whole scenario once, and stands at its end. */
  static async open(host: Host, input: unknown, options: OpenOptions = {}): Promise<Session> {
    const { at: _at, ...scenario } = withFirstAsData(checkScenario(input));
    const module = await (options.early ? firstPartOf : sceneModule)(host, scenario.scene);
    const { keyframeBudget: budget = KEYFRAME_BUDGET, frugal } = options;
    const rooms = frugal ? frugalRooms(budget + 4 * (scenario.data?.length ?? 0)) : AMPLE_ROOMS;
    const create = (): Promise<Instance> =>
      Instance.create(module, rooms[0].arena, rooms[0].maximum);
    const first = await create();
    const description = first.description();
    if (description.input === '' && (scenario.files || comparedNames(scenario).length > 0))
      throw new InputError(`the scene ${description.id} takes no data, and no further files`);
    const inputs = variantInputs(scenario);
    const tour = first.tour(inputs[0].settings.params, inputs[0].settings.compare);
    const touring = scenario.ops === undefined && scenario.data === undefined;
    const sample = touring || description.needsData ? tour.data : undefined;
    const keyframeBudget = budget / inputs.length;

    const variants: Variant[] = [];
    const readings: PreparedData[] = [];
    for (const { label, settings, data = sample, rest } of inputs) {
      const instance = variants.length === 0 ? first : await create();
      const { params } = instance.tour(settings.params);
      const shared = comparedName(label) === undefined ? readings[0] : undefined;
      const differs = shared?.params.some((name) => params[name] !== tour.params[name]) ?? true;
      const prepared =
        data !== undefined && differs
          ? await prepareData(host, description, data, params, options, rest).catch(blaming(label))
          : shared;
      if (prepared) readings.push(prepared);
      const load = {
        ...settings,
        data: prepared?.parts ?? prepared?.text,
        givenData: beginningOf(data ?? '').slice(0, DATA_START),
        keyframeBudget,
        traced: options.traced ?? true,
      };
      variants.push(new Variant(label, module, instance, load, rooms));
    }
    const running = {
      ops: touring ? tour.ops : (scenario.ops ?? ''),
      data: scenario.data ?? sample,
    };
    const all = variants as [Variant, ...Variant[]];
    const session = new Session(host, scenario, description, all, running, readings);
    if (touring && module.isInParts && description.input === 'graph')
      session.layout ??= await textFrom(host, tourLayoutOf(description.id));
    await session.runOps(running.ops, options);
    return session;
  }

  get steps(): number {
    return this.timeline.steps;
  }

  /** For what all variants answer alike, such as how ops are read and how wide a text is. */
  get engine(): Instance {
    return this.variants[0].instance;
  }

  /** One that was opened early is, until `complete`. */
  get isPartial(): boolean {
    return this.variants.some(({ instance }) => instance.isPartial);
  }

  /** Then drawing it may take long, and so may a snapshot that lists its items. */
  get isLarge(): boolean {
    return this.variants.some(({ arenaBytes }) => arenaBytes > AMPLE_ROOMS[0].arena);
  }

  /** Then going over its ops or its units takes long. */
  get isLong(): boolean {
    return this.variants.some(({ ops, unitEnds }) => ops.length > 2e4 || unitEnds.length > 1e6);
  }

  get isHuge(): boolean {
    return this.variants.some(({ arenaBytes }) => arenaBytes > HUGE);
  }

  get isTour(): boolean {
    return this.scenario.ops === undefined && this.scenario.data === undefined;
  }

  get ops(): string {
    return this.running.ops;
  }

  /** Of compared files, the one that stays when Compare is turned off. */
  get data(): string | undefined {
    return this.running.data;
  }

  /** Whether the data came with the tour or a preset, and the scene can do without it. */
  get hasSpareSample(): boolean {
    const { data } = this.running;
    if (data === undefined || this.description.needsData || this.scenario.files) return false;
    const samples = [
      this.variants[0].instance.tour(this.scenario.params ?? {}),
      ...this.description.presets,
    ];
    return samples.some((each) => each.data === data);
  }

  /** What the data's reader decided or left out. */
  get notes(): string[] {
    if (this.isTour) return [];
    return this.readings.flatMap(([label, { notes }]) =>
      notes.map((note) => wordedFor(label, note)),
    );
  }

  /** The compiler's warnings about a program, each followed by its notes. */
  get diagnostics(): Diagnostic[] {
    return this.readings.flatMap(([label, { diagnostics = [] }]) =>
      diagnosticsIn(label, diagnostics),
    );
  }

  /** The same run, with its data parsed and its shapes placed, so that it needs no reader. */
  standalone(): Scenario {
    // A tour is written out, since a later release may have another.
    const { files, ...settings } = this.scenario;
    const scenario: Scenario = { ...settings, ops: this.running.ops };
    if (this.layout !== undefined) scenario.layout = this.layout;
    if (this.comparesData) return this.withFilesPrepared(scenario);
    const [first, ...others] = new Set(this.prepared);
    const compared = this.variants[0].label.split('=')[0] ?? '';
    const compiled = isProgram(this.description);
    const staysRaw =
      !compiled && (first?.params.includes(compared) || this.borrowsCaption(this.running.data));
    const parsed = staysRaw ? undefined : first?.text;
    if (staysRaw && files) scenario.files = files;
    // Each variant finds the program that was built with its params.
    const builds = others.map(({ text }, index) => [`variant-${index + 2}.cwp`, text]);
    if (compiled && builds.length > 0) scenario.files = Object.fromEntries(builds);
    if (this.running.data !== undefined) scenario.data = parsed ?? this.running.data;
    return scenario;
  }

  /** Waits for the rest of the module, and runs again whatever was abandoned for want of it. */
  async complete(task: Task = {}): Promise<void> {
    const { step } = this;
    const restarted = await Promise.all(this.variants.map((variant) => variant.complete()));
    if (!restarted.includes(true)) return;
    await this.runOps(this.running.ops, task);
    await this.seek(step, task);
  }

  /** Replaces the ops and stands at their end. If that fails or is cancelled, nothing changes. */
  async setOps(ops: string, task: Task = {}): Promise<void> {
    const { step } = this;
    try {
      await this.runOps(checkScenario({ scene: '', ops }).ops ?? '', task);
    } catch (error) {
      await this.runOps(this.running.ops, {});
      await this.seek(step);
      throw error;
    }
    const keepsSample = this.isTour && !this.description.needsData;
    const { layout: _layout, ...scenario } = this.scenario;
    this.scenario = { ...scenario, ops };
    if (keepsSample && this.running.data !== undefined) this.scenario.data = this.running.data;
    this.running.ops = ops;
  }

  /** The text of the ops up to the current step. */
  opsSoFar(): string {
    return this.step === this.steps ? this.ops : this.timeline.opsUpTo(this.step).join('; ');
  }

  /** The text with `more` after the ops `before`, which by default are those that are running. */
  withOps(more: string, before = this.ops): string {
    return this.engine.joinOps(before, more);
  }

  withMoreTicks(more: number): string {
    return this.engine.withMoreTicks(more);
  }

  async resolve(position: Position, task: Task = {}): Promise<number> {
    const { step, sought } = locate(this.timeline, position, this.engine.mainFile());
    if (sought === undefined) return step;
    const found: number[] = [];
    for (const variant of this.variants) {
      // One program may be C, and another C++.
      const watch = locate(this.timeline, position, variant.instance.mainFile()).sought?.watch;
      const at = await this.search(variant, watch ?? sought.watch, step, true, task, sought.count);
      if (at !== undefined) found.push(at);
    }
    if (found.length > 0) return Math.min(...found);
    const otherwise = this.comparesData
      ? sought.otherwise.replace(/ main\.c(pp)? /, ' each program ')
      : sought.otherwise;
    throw new InputError(`position ${quoted(String(position))}: ${otherwise}`);
  }

  /** If it is cancelled, the variants stand nowhere in particular: seek again before drawing. */
  async seek(position: Position, task: Task = {}): Promise<void> {
    const step = await this.resolve(position, task);
    for (const [index, variant] of this.variants.entries()) {
      const part = partOf(task, index, this.variants.length);
      await variant.seek(this.timeline.stepOf(variant, step), part);
    }
    this.step = step;
  }

  /** The first step after `from`, or the last up to it, at which the watch is met. */
  async search(
    variant: Variant,
    watch: Watch,
    from: number,
    forwards: boolean,
    task: Task = {},
    count = 1,
  ): Promise<number | undefined> {
    const start = this.timeline.stepOf(variant, from);
    const own = await variant.search(watch, start, forwards, task, count);
    await variant.seek(this.timeline.stepOf(variant, this.step), task);
    return own === undefined ? undefined : this.timeline.stepFor(variant, own);
  }

  snapshot(): Snapshot {
    return snapshotOf(this, (variant) => variant.instance.state())();
  }

  /** The same without holding the page up. What it returns stays true when the run moves on. */
  async keepSnapshot(task: Task): Promise<() => Snapshot> {
    const kept = new Map<Variant, () => HashedState>();
    for (const variant of this.variants) kept.set(variant, await variant.instance.keepState(task));
    return snapshotOf(this, (variant) => kept.get(variant)?.() as HashedState);
  }

  private get comparesData(): boolean {
    return comparedName(this.variants[0].label) !== undefined;
  }

  /** Each text that was read, with the label of its variant. */
  private get readings(): [string, PreparedData][] {
    return this.prepared
      .slice(0, this.comparesData ? undefined : 1)
      .map((each, index) => [this.variants[index]?.label ?? '', each]);
  }

  /** Each compared file is stored under its name, parsed or compiled. */
  private withFilesPrepared({ data: _data, ...scenario }: Scenario): Scenario {
    const files = [...comparedTexts(this.scenario)].map(([name, text], index) => {
      const staysRaw = !isProgram(this.description) && this.borrowsCaption(text);
      return [name, staysRaw ? text : (this.prepared[index]?.text ?? text)];
    });
    return { ...scenario, files: Object.fromEntries(files) };
  }

  /** Whether an example's `say` stands beside other data. Once parsed, that could pass for its own. */
  private borrowsCaption(own: string | undefined): boolean {
    const [{ ops, instance }] = this.variants;
    if (!ops.some((op) => op.ofExample)) return false;
    const examples = [instance.tour({}), ...this.description.presets];
    return examples.every(({ data }) => data !== own);
  }

  private async runOps(ops: string, task: Task): Promise<void> {
    for (const [index, variant] of this.variants.entries()) {
      await variant
        .setOps(ops, partOf(task, index, this.variants.length))
        .catch(blaming(variant.label));
      const { cut } = variant;
      if (!cut) continue;
      variant.cut = undefined;
      this.scenario = { ...this.scenario, params: { ...this.scenario.params, ...cut } };
      for (const other of this.variants) if (other !== variant) await other.limitTo(cut);
      return this.runOps(ops, task);
    }
    checkTargets(this.variants.map(({ ops }) => ops));
    this.timeline = await new Timeline(this.variants).build(task);
    await this.seek(this.steps, task);
    for (const variant of this.variants) variant.chapters = variant.instance.chapters();
    await this.placeShapes();
  }

  /** Variants share the first one's layout, unless each has its own data. */
  private async placeShapes(): Promise<void> {
    const layouts: (string | undefined)[] = [];
    for (const { instance } of this.comparesData ? this.variants : [this.variants[0]])
      layouts.push(
        await layOut(this.host, this.description, instance.layoutRequest(), this.layout),
      );
    for (const [index, { instance }] of this.variants.entries())
      instance.setLayout(layouts[this.comparesData ? index : 0] ?? '');
    this.layout = [...new Set(layouts)].join('') || undefined;
  }
}
