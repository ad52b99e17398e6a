// Measuring a user's program: each variant is built at -O2, timed untraced, and then traced.
import { html, type TemplateResult } from 'lit/html.js';
import { messageOf } from '../../engine/errors.ts';
import { prepareData } from '../../engine/preparation.ts';
import type { Session } from '../../engine/session.ts';
import type { Task } from '../../engine/task.ts';
import type { Scenario } from '../../engine/types.ts';
import { cacheOf } from '../../engine/variant-cache.ts';
import { type VariantInput, variantInputs } from '../../engine/variant-input.ts';
import { pageHost } from '../../player/page-host.ts';
import { settingsOf } from '../../program/compiled.ts';
import { NO_COMPILER } from '../../program/release.ts';
import { type ShownVariant, screenOf } from '../on-screen.ts';
import { inWorker, type Outcome, type Trial, type Watcher } from '../trial.ts';
import { charts } from './bars.ts';
import { csvOfRows, type Row, remarksOf, summaryOf } from './rows.ts';
import type { Order, Report } from './worker.ts';

/** For one run. */
const TIME_LIMIT_S = 10;
const VERBS = { time: 'Timing', simulate: 'Simulating' };

const AS_BUILT =
  'This site has no compiler, so the program is timed as it was built, without optimisation. ' +
  '“npx cachewalk serve” opens a lab that has one.';

type Progress = (share: number, doing: string) => void;

/** Carries out an order for a row. A run that is timed cannot report, so its silence is watched. */
async function carryOut(order: Order, row: Row, signal: AbortSignal, tell: Progress) {
  const stop = new AbortController();
  signal.throwIfAborted();
  signal.addEventListener('abort', () => stop.abort());
  let watchdog = 0;
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  try {
    await inWorker<Report>(worker, order, stop.signal, (report) => {
      clearTimeout(watchdog);
      if (report.kind === 'time') row.timing = report.timing;
      if (report.kind === 'misses') row.simulated = report.simulated;
      if (report.kind !== 'progress') return;
      if (order.job === 'time')
        watchdog = window.setTimeout(() => stop.abort(), TIME_LIMIT_S * 1000);
      tell(report.share, `${VERBS[order.job]} ${row.label || 'the program'}`);
    });
  } catch (error) {
    if (signal.aborted || !stop.signal.aborted) throw error;
    row.timing = { stopped: `was stopped at the limit of ${TIME_LIMIT_S} seconds` };
  } finally {
    clearTimeout(watchdog);
  }
}

export class ProgramTrial implements Trial {
  private rows: Row[] = [];
  private lacksCompiler = false;
  /** With each variant's compiled program. */
  private readonly scenario: Scenario;
  private readonly variants: ShownVariant[];
  private readonly compared: string;

  constructor(
    private readonly session: Session,
    private readonly filesUrl: string,
  ) {
    this.scenario = session.standalone();
    this.variants = screenOf(session).variants;
    this.compared = session.variants[0].label.split('=')[0] ?? '';
  }

  get hasFigures(): boolean {
    return this.rows.some(({ timing }) => timing);
  }

  async run({ signal, update }: Watcher): Promise<Outcome> {
    const { session, filesUrl, scenario } = this;
    const inputs = variantInputs(scenario);
    const jobs = this.variants.map(({ label, params }) => {
      const row: Row = { label, cache: cacheOf(session, label) };
      const order = { filesUrl, params, compiled: '', cache: row.cache.spec };
      return { row, order: { ...order, seed: scenario.seed ?? 1 } };
    });
    const rows = jobs.map(({ row }) => row);
    this.rows = rows;
    let done = 0;
    const tell: Progress = (share, doing) =>
      update({ share: (done + share) / (3 * jobs.length), doing });

    // Nothing else runs while a program is timed.
    for (const [index, { row, order }] of jobs.entries()) {
      const input = inputs[index] ?? inputs[0];
      const onProgress: Task['onProgress'] = (share, doing) => tell(share, doing ?? '');
      order.compiled = await this.build(input, order.params, { signal, onProgress });
      row.optimise = settingsOf(order.compiled).optimise;
      done++;
    }
    for (const { row, order } of jobs) {
      const twin = jobs.find(
        ({ order: { compiled, params } }) =>
          compiled === order.compiled &&
          params.args === order.params.args &&
          params.stdin === order.params.stdin,
      );
      row.timing = twin?.row.timing;
      if (!row.timing) await carryOut({ ...order, job: 'time' }, row, signal, tell);
      done++;
    }
    for (const { row, order } of jobs) {
      tell(0, `${VERBS.simulate} ${row.label || 'the program'}`);
      await carryOut({ ...order, job: 'simulate' }, row, signal, tell);
      done++;
    }
    return { text: summaryOf(rows), failed: false };
  }

  heading(): TemplateResult[] {
    const level = this.compared === 'optimise' ? 'each level' : this.lacksCompiler ? '-O0' : '-O2';
    return [
      html`<p class="about">Runs the program, built at ${level}, untraced in this browser's
        WebAssembly engine, with the same arguments and input.</p>`,
    ];
  }

  remarks(): string[] {
    return [...(this.lacksCompiler ? [AS_BUILT] : []), ...remarksOf(this.rows)];
  }

  figures(): TemplateResult[] {
    return [
      charts(this.rows),
      html`<p class="note">Each run has a fresh instance, and includes starting up and printing. A
        bar is the median after a warm-up, and its line spans the fastest run and the slowest. The
        simulation knows nothing of branches or of this processor's prefetching.</p>`,
    ];
  }

  csv(): string {
    return csvOfRows(this.rows);
  }

  /** A comparison of the levels keeps them. Without a compiler, the build on screen has to do. */
  private async build(
    { data = '', rest }: VariantInput,
    shown: Record<string, string>,
    task: Task,
  ): Promise<string> {
    const { files } = rest;
    const builtWith = async (change: Record<string, string>): Promise<string> => {
      const given = [...rest.given, ...Object.keys(change)];
      const [{ description }, params] = [this.session, { ...shown, ...change }];
      return (await prepareData(pageHost, description, data, params, task, { files, given })).text;
    };
    try {
      return await builtWith(this.compared === 'optimise' ? {} : { optimise: '2' });
    } catch (error) {
      if (!messageOf(error).endsWith(NO_COMPILER)) throw error;
      this.lacksCompiler = true;
      return builtWith({});
    }
  }
}
