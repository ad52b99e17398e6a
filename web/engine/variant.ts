// One run of a scenario: the only one, or one of those that Compare keeps in lockstep.
import { throwAtItsLine } from '../program/compile-error.ts';
import {
  ArenaFull,
  type Chapter,
  Instance,
  type LoadSettings,
  OutOfMemory,
  type PlannedOp,
  type Watch,
} from './instance.ts';
import type { SceneModule } from './scene-module.ts';
import { readTable } from './table.ts';
import { inSlices, type Task, WORK_AT_A_TIME } from './task.ts';

// The arena cannot grow in place, as malloc's heap lies above it. A run that outgrows it starts
// again in a larger one; its addresses stay the same. Pages that are never touched cost nothing.
const ARENA_SIZES = [12, 192, 1152].map((mebibytes) => mebibytes * 2 ** 20);
export const FIRST_ARENA = ARENA_SIZES[0] ?? 0;

/** The index of the first of the ascending `ends` that is at least `value`. */
export function firstAtLeast(ends: ArrayLike<number>, value: number): number {
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ends[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Variant {
  ops: PlannedOp[] = [];
  chapters: Chapter[] = [];
  isProgram = false;
  /** The marks of a program's comments, as its run passes them. */
  marks: { name: string; step: number }[] = [];
  /** The param that ends the run where a reader stopped it. */
  cut: Record<string, string> | undefined;
  /** The steps up to the end of each unit. */
  unitEnds: Uint32Array = new Uint32Array();
  private misses: { byUnit: Uint32Array; byStep: Uint32Array } | undefined;
  /** The index of its size. */
  arena = 0;
  /** One that was cancelled leaves the arena unfit for another. */
  private loading: 'not begun' | 'begun' | 'done' = 'not begun';

  constructor(
    /** Such as `probing=linear`; empty without Compare. */
    readonly label: string,
    readonly module: SceneModule,
    public instance: Instance,
    private readonly settings: LoadSettings,
  ) {}

  get steps(): number {
    return this.unitEnds.at(-1) ?? 0;
  }

  stepsBefore(unit: number): number {
    return this.unitEnds[unit - 1] ?? 0;
  }

  /** Runs whatever of `ops` has not been run yet. */
  async setOps(ops: string, task: Task): Promise<void> {
    try {
      await this.runOps(ops, task);
    } catch (error) {
      const trapped = error instanceof WebAssembly.RuntimeError || error instanceof OutOfMemory;
      if (trapped) await this.restart(this.arena);
      if (!(error instanceof ArenaFull) || this.arena + 1 === ARENA_SIZES.length) throw error;
      await this.restart(this.arena + 1);
      await this.setOps(ops, task);
    }
  }

  seek(step: number, task: Task): Promise<void> {
    const target = firstAtLeast(this.unitEnds, step);
    let from: number | undefined;
    return inSlices(task, async (slices) => {
      const unit = await this.instance.seek(step, WORK_AT_A_TIME, slices);
      from ??= unit;
      return unit === undefined || from === undefined ? undefined : (unit - from) / (target - from);
    });
  }

  /** The `count`th step after `from` that meets the watch, or the last up to it. Seek afterwards. */
  async search(
    watch: Watch,
    from: number,
    forwards: boolean,
    task: Task,
    count = 1,
  ): Promise<number | undefined> {
    let result = { done: false, found: 0, reached: from };
    this.instance.beginSearch(watch, from, forwards, count);
    await inSlices(task, async (slices) => {
      result = await this.instance.search(slices);
      const share = (result.reached - from) / ((forwards ? this.steps : 0) - from);
      return result.done ? undefined : Math.max(0, share);
    });
    return result.found || undefined;
  }

  /** Exact for the early steps; beyond them a unit's misses are spread evenly over its steps. */
  missesUpTo(step: number): number {
    this.misses ??= {
      byUnit: this.instance.series('unitMisses'),
      byStep: this.instance.series('stepMisses'),
    };
    const { byUnit, byStep } = this.misses;
    if (step < byStep.length) return byStep[step] ?? 0;
    const unit = firstAtLeast(this.unitEnds, step);
    const [before, after] = [byUnit[unit - 1] ?? 0, byUnit[unit] ?? 0];
    const start = this.stepsBefore(unit);
    return before + ((after - before) * (step - start)) / (this.stepsBefore(unit + 1) - start);
  }

  /** For a run that has to end where another variant was cut short. Set the ops afterwards. */
  async limitTo(cut: Record<string, string>): Promise<void> {
    this.settings.params = { ...this.settings.params, ...cut };
    await this.restart(this.arena);
  }

  /** Gives the instance the rest of its module. Returns whether the ops have to be set again. */
  async complete(): Promise<boolean> {
    await this.instance.complete();
    if (this.instance.spoiled) await this.restart(this.arena);
    return this.loading !== 'done';
  }

  private cutShort(): boolean {
    const cut = this.instance.cutShort();
    const { params } = this.settings;
    if (Object.entries(cut ?? {}).some(([name, value]) => String(params[name]) !== value)) {
      this.cut = cut;
      this.settings.params = { ...params, ...cut };
    }
    return cut !== undefined;
  }

  private async restart(arena: number): Promise<void> {
    this.instance = await Instance.create(this.module, ARENA_SIZES[arena] ?? 0);
    this.arena = arena;
    this.loading = 'not begun';
  }

  private async runOps(ops: string, task: Task): Promise<void> {
    if (this.loading === 'begun') await this.restart(this.arena);
    if (this.loading === 'not begun') {
      this.loading = 'begun';
      await this.instance.load(this.settings, task).catch(throwAtItsLine);
    }
    this.loading = 'done';
    const units = this.instance.edit(ops);
    task.onStoppable?.(() => this.cutShort());
    const isProgram = this.instance.mainFile() !== '';
    await inSlices(task, async (slices) => {
      // A program's units are short, and it can be cut short only between two.
      const unit = await this.instance.advance(WORK_AT_A_TIME, isProgram ? undefined : slices);
      return unit === undefined ? undefined : unit / units;
    }).finally(() => task.onStoppable?.(undefined));
    this.ops = this.instance.outline();
    this.unitEnds = this.instance.series('unitEnds');
    this.misses = undefined;
    this.isProgram = isProgram;
    const marks = this.isProgram ? readTable(this.instance.sourceText('#marks')) : [];
    this.marks = marks.map(([name = '', step]) => ({ name, step: Number(step) }));
  }
}
