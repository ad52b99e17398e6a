// One run of a scenario: the only one, or one of those that Compare keeps in lockstep.
import type { Chapter, LoadSettings, PlannedOp, Watch } from './boundary.ts';
import { throwAtItsLine } from './compile-error.ts';
import { ArenaFull, Instance } from './instance.ts';
import { AMPLE_ROOMS, OutOfMemory, type Rooms } from './room.ts';
import type { SceneModule } from './scene-module.ts';
import { readTable } from './table.ts';
import { inSlices, type Slices, type Task, WORK_AT_A_TIME } from './task.ts';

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
  private misses: Record<'byUnit' | 'byStep', ArrayLike<number>> = { byUnit: [], byStep: [] };
  /** Among `rooms`. */
  private room = 0;
  /** One that has only begun, or a trap, leaves the instance unfit for another. */
  private loading: 'not begun' | 'begun' | 'done' = 'not begun';

  constructor(
    /** Such as `probing=linear`; empty without Compare. */
    readonly label: string,
    readonly module: SceneModule,
    public instance: Instance,
    private readonly settings: LoadSettings,
    private readonly rooms: Rooms = AMPLE_ROOMS,
  ) {}

  get arenaBytes(): number {
    return this.rooms[this.room]?.arena ?? 0;
  }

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
      const [room, next] = [this.rooms[this.room], this.rooms[this.room + 1]];
      const mayGetMore = error instanceof OutOfMemory && next?.maximum !== room?.maximum;
      if (trapped) this.loading = 'begun';
      if (!next || !(error instanceof ArenaFull || mayGetMore)) throw error;
      await this.restart(this.room + 1);
      await this.setOps(ops, task);
    }
  }

  seek(step: number, task: Task): Promise<void> {
    const target = firstAtLeast(this.unitEnds, step);
    let from: number | undefined;
    return inSlices(task, async (slices) => {
      const unit = await this.instance.seek(step, WORK_AT_A_TIME, this.pausable(slices));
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
      result = await this.instance.search(this.pausable(slices));
      const share = (result.reached - from) / ((forwards ? this.steps : 0) - from);
      return result.done ? undefined : Math.max(0, share);
    });
    return result.found || undefined;
  }

  /** Exact for the early steps; beyond them a unit's misses are spread evenly over its steps. */
  missesUpTo(step: number): number {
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
    await this.restart(this.room);
  }

  /** Gives the instance the rest of its module. Returns whether the ops have to be set again. */
  async complete(): Promise<boolean> {
    await this.instance.complete();
    if (this.instance.spoiled) await this.restart(this.room);
    return this.loading !== 'done';
  }

  /** A program's units are short, and it can be cut short only between two. */
  private pausable(slices: Slices): Slices | undefined {
    return this.isProgram ? undefined : slices;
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

  private async restart(room: number): Promise<void> {
    const { arena, maximum } = this.rooms[room] ?? this.rooms[0];
    this.instance = await Instance.create(this.module, arena, maximum);
    this.room = room;
    this.loading = 'not begun';
  }

  private async runOps(ops: string, task: Task): Promise<void> {
    if (this.loading === 'begun') await this.restart(this.room);
    if (this.loading === 'not begun') {
      this.loading = 'begun';
      await this.instance.load(this.settings, task).catch(throwAtItsLine);
    }
    this.loading = 'done';
    const units = await this.instance.edit(ops, task);
    task.onStoppable?.(() => this.cutShort());
    this.isProgram = this.instance.mainFile() !== '';
    await inSlices(task, async (slices) => {
      const unit = await this.instance.advance(WORK_AT_A_TIME, this.pausable(slices));
      return unit === undefined ? undefined : unit / units;
    }).finally(() => task.onStoppable?.(undefined));
    const planned = await this.instance.outline(task);
    const unitEnds = await this.instance.series('unitEnds', task);
    const byUnit = await this.instance.series('unitMisses', task);
    const byStep = await this.instance.series('stepMisses', task);
    [this.ops, this.unitEnds, this.misses] = [planned, unitEnds, { byUnit, byStep }];
    const marks = this.isProgram ? readTable(this.instance.sourceText('#marks')) : [];
    this.marks = marks.map(([name = '', step]) => ({ name, step: Number(step) }));
  }
}
