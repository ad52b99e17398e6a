// The figures of one measurement, as they come in, and their forms as text.
import { formatParams } from '../engine/scenario.ts';
import { withCommas } from '../engine/wording.ts';
import { contrast } from './contrast.ts';
import { csvOf } from './csv.ts';
import type { Report, Setting } from './measurement.ts';
import { type Match, matchesIn, type Screen, timedParams, variantsOf } from './on-screen.ts';
import type { Plan, Workload } from './plan.ts';
import type { Sampled } from './sampling.ts';

export interface Figure {
  series: number;
  size: number;
  /** Measured: nanoseconds for each entity. */
  time?: Sampled;
  /** Simulated: first-level misses for each entity. */
  misses?: number;
}

/** To three significant digits, and never with an exponent. */
export function rounded(value: number): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}

export const BUSY =
  'The samples vary widely. Close whatever keeps this machine busy, and run again.';

export class Results {
  /** By size. */
  readonly figures: Figure[] = [];
  readonly notes: string[] = [];
  /** The timer's step, in milliseconds. */
  tick: number | undefined;
  private readonly matches: Match[];

  constructor(
    readonly plan: Plan,
    readonly workload: Workload,
    readonly setting: Setting,
    private readonly screen?: Screen,
  ) {
    this.matches = screen ? matchesIn(plan, workload, screen) : [];
  }

  /** How the work relates to what is on screen. */
  contrast(): string[] {
    return contrast(this.matches);
  }

  add(report: Report): void {
    if (report.kind === 'timer') this.tick = report.tick;
    if (report.kind === 'note') this.notes.push(report.text);
    if (report.kind === 'time') this.figureAt(report).time = report.time;
    if (report.kind === 'misses') this.figureAt(report).misses = report.misses;
  }

  get simulated(): boolean {
    return this.workload.series.some(({ simulate }) => simulate);
  }

  /** The notes, and a warning if the samples of most figures lie far apart. */
  remarks(): string[] {
    const times = this.figures.flatMap(({ time }) => time ?? []);
    const unsteady = times.filter(({ least, most }) => most > 2 * least);
    if (unsteady.length < 4 || unsteady.length * 2 < times.length) return this.notes;
    return [...this.notes, BUSY];
  }

  labelOf({ series }: Figure): string {
    return this.workload.series[series]?.label ?? '';
  }

  /** The fastest against the slowest, at the largest size at which more than one was timed. */
  summary(): string {
    const timed = this.figures.flatMap((figure) =>
      figure.time ? [{ ...figure, median: figure.time.median }] : [],
    );
    const at = (size: number | undefined) => timed.filter((figure) => figure.size === size);
    const largest = timed.findLast(({ size }) => at(size).length > 1) ?? timed.at(-1);
    const [fastest, ...others] = at(largest?.size).sort((a, b) => a.median - b.median);
    if (!fastest) return 'Nothing could be measured.';
    const { entity, sizeName } = this.plan;
    const first =
      `At ${withCommas(fastest.size)} ${sizeName}, ${this.labelOf(fastest)} ` +
      `took ${rounded(fastest.median)} ns per ${entity}`;
    const slowest = others.at(-1);
    if (!slowest || fastest.median === 0) return `${first}.`;
    const ratio = (slowest.median / fastest.median).toFixed(1);
    const longer = ratio === '1.0' ? 'about as long' : `${ratio} times as long`;
    return `${first}, and ${this.labelOf(slowest)} ${longer}.`;
  }

  csv(): string {
    const { scene, cache } = this.setting;
    const header = [
      ...['scene', 'workload', 'series', 'size', 'per', 'measured_ns_median', 'measured_ns_least'],
      ...['measured_ns_most', 'samples', 'runs_per_sample', 'timer_step_ms', 'simulated_misses'],
      ...['simulated_cache', 'variant', 'params'],
    ];
    const rows = this.figures.map((figure) => {
      const { size, time, misses } = figure;
      const series = this.workload.series[figure.series];
      const params = series && this.screen ? timedParams(this.plan, series, this.screen) : [];
      return [
        ...[scene, this.workload.title, this.labelOf(figure), size, this.plan.entity],
        ...[time?.median, time?.least, time?.most, time?.samples, time?.runsPerSample, this.tick],
        ...[misses, misses === undefined ? undefined : cache],
        series && variantsOf(series, this.matches).join(' '),
        formatParams(Object.fromEntries(params)),
      ];
    });
    return csvOf([header, ...rows]);
  }

  private figureAt({ series, size }: Figure): Figure {
    const known = this.figures.find((each) => each.series === series && each.size === size);
    const figure = known ?? { series, size };
    if (!known) this.figures.push(figure);
    return figure;
  }
}
