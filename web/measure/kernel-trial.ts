// Measuring a scene: one of its plan's workloads, over a range of sizes.
import { html, type TemplateResult } from 'lit/html.js';
import type { Session } from '../engine/session.ts';
import { valueIn } from '../render/arrangement.ts';
import { method, plots, table } from './figures.ts';
import type { Report } from './measurement.ts';
import { planFor, screenOf } from './on-screen.ts';
import type { Plan } from './plan.ts';
import { Results } from './results.ts';
import { timingWorker } from './timing-worker.ts';
import { inWorker, type Outcome, type Trial, type Watcher } from './trial.ts';
import type { Order } from './worker.ts';

/** A scene's own cache is tiny, to be watched; this one is like the cache that is being timed. */
const USUAL_CACHE = '32K,8,64';

export class KernelTrial implements Trial {
  private results: Results;

  private constructor(
    private readonly plan: Plan,
    /** Titles by spec. */
    private readonly caches: Map<string, string>,
    private readonly order: Order,
  ) {
    this.results = this.noResults();
  }

  /** Begins with the workload that is nearest to the session's present step. */
  static async of(session: Session, filesUrl: string): Promise<KernelTrial> {
    const { scene, seed = 1, cache } = session.scenario;
    const caches = new Map(
      session.description.cachePresets.map(({ spec, title }) => [spec, title]),
    );
    for (const { label } of session.variants) {
      const own = label.startsWith('cache=') ? valueIn(label) : cache;
      if (own && !caches.has(own)) caches.set(own, `This run's: ${own}`);
    }
    const screen = screenOf(session);
    const order = { scene, seed, screen, filesUrl, cache: USUAL_CACHE, workload: 0 };
    return new KernelTrial(await planFor(scene, screen), caches, order);
  }

  get hasFigures(): boolean {
    return this.results.figures.length > 0;
  }

  async run({ signal, update }: Watcher): Promise<Outcome> {
    const results = this.noResults();
    this.results = results;
    await inWorker<Report>(timingWorker(), this.order, signal, (report) => {
      results.add(report);
      update(report.kind === 'progress' ? report : undefined);
    });
    return { text: results.summary(), failed: !this.hasFigures };
  }

  heading(restart: () => void): TemplateResult[] {
    const { plan, caches, order } = this;
    const chosen = (event: Event): string => (event.target as HTMLSelectElement).value;
    const choose = (change: Partial<Order>): void => {
      Object.assign(order, change);
      restart();
    };
    const option = (value: string | number, title: string, current: string | number) =>
      html`<option value=${value} ?selected=${value === current}>${title}</option>`;
    return [
      html`<label>Work
        <select @change=${(event: Event) => choose({ workload: Number(chosen(event)) })}>
          ${plan.workloads.map(({ title }, index) => option(index, title, order.workload))}
        </select>
      </label>`,
      html`<label>Simulated cache
        <select ?disabled=${!this.results.simulated}
          @change=${(event: Event) => choose({ cache: chosen(event) })}>
          ${[...caches].map(([spec, title]) => option(spec, title, order.cache))}
        </select>
      </label>`,
    ];
  }

  about(): TemplateResult {
    const { results } = this;
    return html`
      <p class="about">${results.workload.about} It makes its own data, and
        does not repeat this run's ops.</p>
      ${results.contrast().map((sentence) => html`<p class="remark">${sentence}</p>`)}`;
  }

  remarks(): string[] {
    return this.results.remarks();
  }

  figures(width: number): TemplateResult[] {
    return [plots(this.results, width), method(this.results), table(this.results)];
  }

  csv(): string {
    return this.results.csv();
  }

  private noResults(): Results {
    const { plan, order } = this;
    const workload = plan.workloads[order.workload] ?? plan.workloads[0];
    return new Results(plan, workload, order, order.screen);
  }
}
