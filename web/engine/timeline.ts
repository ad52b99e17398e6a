// The timeline that a reader sees. Under Compare each unit lasts as long as its slowest variant
// takes, and the others wait at its end; so all of them begin every key or tick together. A
// program's units are the stretches between its marks.
import { stepsBeforeMeetings } from './meetings.ts';
import { inSlices, type Task } from './task.ts';
import { firstAtLeast, type Variant } from './variant.ts';

export interface OpSpan {
  /** From 1; loading the data is 0. */
  number: number;
  name: string;
  text: string;
  mark: string | undefined;
  /** Its steps are those after `start`, up to and including `end`. */
  start: number;
  end: number;
  firstUnit: number;
  units: number;
}

/** A variant's units, as the timeline counts them. */
interface Units {
  ops: { firstUnit: number; units: number }[];
  ends: ArrayLike<number>;
}

function unitsOf(variants: readonly Variant[]): Units[] {
  if (variants.length === 1 || !variants[0]?.isProgram)
    return variants.map(({ ops, unitEnds }) => ({ ops, ends: unitEnds }));
  const meetings = stepsBeforeMeetings(variants.map(({ marks }) => marks));
  return variants.map((variant, index) => {
    const own = variant.ops[0]?.units ?? 0;
    const stretches = [...(meetings[index] ?? []), variant.stepsBefore(own)];
    const ops = variant.ops.map(({ firstUnit, units }, op) =>
      op === 0
        ? { firstUnit, units: stretches.length }
        : { firstUnit: firstUnit - own + stretches.length, units },
    );
    return { ops, ends: [...stretches, ...variant.unitEnds.subarray(own)] };
  });
}

export class Timeline {
  readonly ops: OpSpan[] = [];
  private readonly opEnds: number[] = [];
  /** The steps up to the end of each unit. */
  private unitEnds: Uint32Array;
  private readonly own: Units[];

  /** It has no steps until it is built. */
  constructor(private readonly variants: readonly [Variant, ...Variant[]]) {
    this.own = unitsOf(variants);
    this.unitEnds = variants[0].unitEnds;
  }

  get steps(): number {
    return this.opEnds.at(-1) ?? 0;
  }

  async build(task: Task): Promise<this> {
    const { ops } = this.variants[0];
    const units = ops.map((_, op) => Math.max(...this.own.map((v) => v.ops[op]?.units ?? 0)));
    const alone = this.variants.length === 1;
    if (!alone) this.unitEnds = new Uint32Array(units.reduce((a, b) => a + b, 0));
    let firstUnit = 0;
    await inSlices({ ...task, onProgress: undefined }, () => {
      const op = this.ops.length;
      if (!ops[op]) return undefined;
      const [{ number, name, text, mark }, count = 0] = [ops[op], units[op]];
      if (!alone) this.fill(op, firstUnit, count);
      const [start, end] = [this.before(firstUnit), this.before(firstUnit + count)];
      this.ops.push({ number, name, text, mark, start, end, firstUnit, units: count });
      this.opEnds.push(end);
      firstUnit += count;
      return op / ops.length;
    });
    return this;
  }

  /** The op that `step` belongs to; undefined for step 0. */
  opAt(step: number): OpSpan | undefined {
    return step === 0 ? undefined : this.ops[firstAtLeast(this.opEnds, step)];
  }

  /** The names of the ops' marks, and of those that a program has passed. */
  get markNames(): string[] {
    const passed = this.variants.flatMap(({ marks }) => marks.map(({ name }) => name));
    return [...new Set([...this.ops.flatMap((op) => op.mark ?? []), ...passed])];
  }

  /** An op's mark, or else a program's when it is passed for that time. */
  markedStep(name: string, time = 1): number | undefined {
    const op = this.ops.find(({ mark }) => mark === name);
    if (op) return time === 1 ? op.start : undefined;
    const steps = this.variants.flatMap((variant) => {
      const mark = variant.marks.filter((each) => each.name === name)[time - 1];
      return mark ? [this.stepFor(variant, mark.step)] : [];
    });
    return steps.length > 0 ? Math.min(...steps) : undefined;
  }

  /** The ops that have begun by `step`, with a tick in progress cut off there. */
  opsUpTo(step: number): string[] {
    return this.ops
      .filter((op) => op.number > 0 && (op.start < step || op.end <= step))
      .map((op) => (op.name === 'tick' && op.end > step ? `tick ${step - op.start}` : op.text));
  }

  /** The ops that end after `step`, with what is left of a tick in progress. By default, all. */
  opsAfter(step = -1): string[] {
    return this.ops
      .filter((op) => op.number > 0 && op.end > step)
      .map((op) => (op.name === 'tick' && op.start < step ? `tick ${op.end - step}` : op.text));
  }

  /** Where ops that are entered at `step` would begin. */
  entryStep(step: number): number {
    const op = this.opAt(step);
    const loaded = this.ops[0]?.number === 0 ? this.ops[0].end : 0;
    return op?.name === 'tick' ? step : (op?.end ?? loaded);
  }

  /** The step that `variant` shows at this step of the timeline. */
  stepOf(variant: Variant, step: number): number {
    if (this.variants.length === 1 || step === 0) return step;
    const op = firstAtLeast(this.opEnds, step);
    const unit = firstAtLeast(this.unitEnds, step);
    const own = unitOf(
      this.own[this.variants.indexOf(variant)],
      op,
      unit - (this.ops[op]?.firstUnit ?? 0),
    );
    const offset = step - this.before(unit);
    const share = offset / (this.before(unit + 1) - this.before(unit));
    const walked = variant.ops[op]?.walks ? Math.ceil(share * own.steps - 1e-9) : offset;
    return own.start + Math.min(walked, own.steps);
  }

  /** The first step of the timeline at which `variant` shows its own step `own`. */
  stepFor(variant: Variant, own: number): number {
    let [low, high] = [0, this.steps];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.stepOf(variant, middle) < own) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** There can be ten million units, so this makes no objects. */
  private fill(op: number, firstUnit: number, count: number): void {
    const { unitEnds } = this;
    for (const { ops, ends } of this.own) {
      const { firstUnit: from = 0, units = 0 } = ops[op] ?? {};
      for (let unit = 0, start = ends[from - 1] ?? 0; unit < units; unit++) {
        const end = ends[from + unit] ?? 0;
        unitEnds[firstUnit + unit] = Math.max(unitEnds[firstUnit + unit] ?? 0, end - start);
        start = end;
      }
    }
    for (let unit = firstUnit, end = this.before(unit); unit < firstUnit + count; unit++) {
      end += unitEnds[unit] ?? 0;
      unitEnds[unit] = end;
    }
  }

  private before(unit: number): number {
    return this.unitEnds[unit - 1] ?? 0;
  }
}

/** A variant with fewer units in this op than the others takes no steps in the rest. */
function unitOf(
  own: Units | undefined,
  op: number,
  unit: number,
): { start: number; steps: number } {
  const { firstUnit = 0, units = 0 } = own?.ops[op] ?? {};
  const before = (index: number): number => own?.ends[firstUnit + Math.min(index, units) - 1] ?? 0;
  const start = before(unit);
  return { start, steps: before(unit + 1) - start };
}
